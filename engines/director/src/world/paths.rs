//! Paths as scripts write them. The game's tree appears as drive `C:` or as the volume `Game`.

use greenroom_files::File;

use super::Playback;
use crate::format::{Link, Platform};
use crate::title::{is_movie, stem};

const WINDOWS_ROOT: &str = "C:\\";
const MAC_ROOT: &str = "Game:";

/// The parts of a path in any platform's spelling. On the Mac, `::` leads up a folder.
fn parts(path: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut previous_was_empty = false;
    for (index, part) in path.trim().split([':', '\\', '/']).enumerate() {
        match part {
            "" if previous_was_empty && index > 0 && !path.contains('\\') => parts.push(".."),
            "" | "." | "@" => {}
            part => parts.push(part),
        }
        previous_was_empty = part.is_empty();
    }
    parts
}

fn join<'a>(folder: &'a str, parts: &[&'a str]) -> String {
    let mut path: Vec<_> = folder.split('/').filter(|part| !part.is_empty()).collect();
    for &part in parts {
        if part == ".." {
            path.pop();
        } else {
            path.push(part);
        }
    }
    path.join("/")
}

impl Playback<'_> {
    fn folder(&self) -> &str {
        self.world.cast.path().rsplit_once('/').map_or("", |(folder, _)| folder)
    }

    pub(super) fn movie_name(&self) -> &str {
        self.world.cast.path().rsplit('/').next().unwrap_or_default()
    }

    /// `the moviePath`, which ends with a separator.
    pub(super) fn movie_folder_text(&self) -> String {
        let (root, separator) = match self.world.platform() {
            Platform::Mac => (MAC_ROOT, ':'),
            Platform::Windows => (WINDOWS_ROOT, '\\'),
        };
        let folders = self.folder().split('/').filter(|part| !part.is_empty());
        folders.fold(root.to_owned(), |path, folder| format!("{path}{folder}{separator}"))
    }

    /// Where a path may lead. Scripts name their authors' discs, so ever shorter ends of it are tried.
    fn candidates(&self, path: &str) -> Vec<String> {
        let parts = parts(path);
        let is_ours = [WINDOWS_ROOT, MAC_ROOT]
            .iter()
            .any(|root| path.get(..root.len()).is_some_and(|start| start.eq_ignore_ascii_case(root)));
        let exact = is_ours.then(|| join("", &parts[1..]));
        let ends = (0..parts.len())
            .flat_map(|skipped| [self.folder(), ""].map(|folder| join(folder, &parts[skipped..])));
        exact.into_iter().chain(ends).collect()
    }

    fn find(
        &self,
        path: &str,
        spellings: impl Fn(&str) -> Vec<String>,
        fits: fn(&File) -> bool,
    ) -> Option<String> {
        let tree = self.assets.tree();
        let candidates = self.candidates(path);
        let mut near = candidates.iter().flat_map(|path| spellings(path)).filter_map(|path| tree.get(&path));
        let anywhere = || {
            spellings(parts(path).last()?).iter().filter_map(|name| tree.find(name)).find(|file| fits(file))
        };
        near.find(|file| fits(file)).or_else(anywhere).map(|file| file.path.clone())
    }

    /// A movie is named with any extension or none, whichever way it was published.
    pub(super) fn find_movie(&self, name: &str) -> Option<String> {
        let spellings = |path: &str| {
            let bases = [path, stem(path)].into_iter();
            bases
                .flat_map(|base| ["", ".dir", ".dxr", ".dcr"].map(|extension| format!("{base}{extension}")))
                .collect()
        };
        self.find(name, spellings, is_movie).or_else(|| self.find(name, |path| vec![path.into()], |_| true))
    }

    pub(super) fn find_sound(&self, name: &str) -> Option<String> {
        self.find(
            name,
            |path| ["", ".aif", ".aiff", ".wav"].map(|extension| format!("{path}{extension}")).into(),
            |_| true,
        )
    }

    pub(super) fn find_linked(&self, link: &Link) -> Option<String> {
        self.find_sound(&self.world.platform().decode(&[&link.folder[..], b"/", &link.file[..]].concat()))
    }

    /// What the game has written comes before what it was shipped with.
    pub(super) fn read_file(&self, path: &str) -> Option<Vec<u8>> {
        let shipped = || self.assets.tree().read(&self.find(path, |path| vec![path.into()], |_| true)?).ok();
        self.world.save_folder.read(path).map(<[u8]>::to_vec).or_else(shipped)
    }

    pub(super) fn list_folder(&self, path: &str) -> Vec<&str> {
        let candidates = if path.is_empty() { vec![self.folder().into()] } else { self.candidates(path) };
        candidates
            .iter()
            .map(|folder| self.assets.tree().list(folder))
            .find(|names| !names.is_empty())
            .unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_spelling_leads_out_of_the_tree() {
        assert_eq!(join("a/b", &parts("::c:d")), "a/c/d");
        assert_eq!(join("a", &parts("..\\..\\..\\etc\\passwd")), "etc/passwd");
    }
}
