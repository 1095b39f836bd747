//! Which of a movie's neighbours are its game's. Movies, casts and media are lent by name. A document is the
//! game's only if the game's own scripts name it or its folder, and never in a folder such as Downloads.

use std::collections::BTreeSet;
use std::sync::{Mutex, OnceLock};

use greenroom_core::{Error, locked};
use greenroom_files::{Company, File, Guard, Tree};

use crate::mentions::{Destinations, last_part, strings};
use crate::source::open_movie;
use crate::title::{is_directors, is_movie, stem};

const MEDIA: &[&str] = &[
    "aif", "aifc", "aiff", "au", "avi", "bmp", "cct", "cst", "cxt", "dcr", "dib", "dir", "dxr", "gif", "hke",
    "jpeg", "jpg", "mid", "mmm", "mov", "mp3", "pct", "pic", "pict", "png", "snd", "swa", "swf", "w3d",
    "wav",
];

pub(crate) const HOW_TO_GIVE: &str =
    "to give the game such files, put it with them in a folder of its own and open that folder";

#[derive(Debug)]
pub(crate) struct Belongings {
    tree: Tree,
    /// Where play may begin.
    roots: Vec<File>,
    /// Worked out only if the game asks for a document or a listing.
    words: OnceLock<BTreeSet<String>>,
    withheld: Mutex<BTreeSet<String>>,
}

impl Belongings {
    pub(crate) fn new(tree: Tree, roots: Vec<File>) -> Self {
        Self { tree, roots, words: OnceLock::new(), withheld: Mutex::default() }
    }

    /// What has been withheld since the last call.
    pub(crate) fn refusals(&self) -> impl Iterator<Item = Error> {
        std::mem::take(&mut *locked(&self.withheld)).into_iter().map(|path| {
            Error::missing(format!(
                "withheld, since it lies beside the game and may not be the game's; {HOW_TO_GIVE}"
            ))
            .in_file(path)
        })
    }

    /// The stem of each part of each path that the roots name, and that the movies and casts which they name do.
    fn gather_words(&self) -> BTreeSet<String> {
        const MOST_MOVIES: usize = 256;
        let mut words: BTreeSet<_> = self.roots.iter().map(|file| word(file.name())).collect();
        words.extend(["shared".into(), "shared cast".into(), "shardcst".into()]);
        let mut unread: Vec<_> =
            self.tree.paths().filter(|path| !self.roots.iter().any(|it| it.path == *path)).collect();
        let mut waiting: Vec<_> = self.roots.iter().collect();
        for _ in 0..MOST_MOVIES {
            let Some(file) = waiting.pop() else { break };
            let Ok(movie) = open_movie(file) else { continue };
            let links = movie.members.values().filter_map(|member| Some(&member.link.as_ref()?.file));
            let links = links.chain(movie.libraries.iter().map(|library| &library.path));
            words.extend(links.map(|path| word(last_part(&movie.config.platform.decode(path)))));
            words.extend(Destinations::of(&movie).names.iter().map(|name| word(name)));
            strings(&movie).for_each(|text| words.extend(text.split(['/', '\\', ':', '?']).map(word)));
            words.remove("");
            let named = unread.extract_if(.., |path| words.contains(&word(last_part(path))));
            waiting.extend(named.filter_map(|path| self.tree.get(path)).filter(|file| is_movie(file)));
        }
        words
    }

    fn is_named(&self, path: &str) -> bool {
        let words = self.words.get_or_init(|| self.gather_words());
        let (first, name) = (word(path.split('/').next().unwrap_or_default()), word(last_part(path)));
        // `"level" & n & ".txt"`
        let series = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let in_named_folder =
            path.contains('/') && self.tree.company() != Company::Strangers && words.contains(&first);
        !path.split('/').any(|part| part.starts_with('.'))
            && (words.contains(&name) || words.contains(series) || in_named_folder)
    }

    fn takes_documents(&self) -> bool {
        self.tree.company() != Company::Strangers
    }
}

fn word(name: &str) -> String {
    stem(name.trim()).to_lowercase()
}

fn is_media(file: &File) -> bool {
    let extension = file.name().rsplit_once('.').map(|(_, extension)| extension.to_lowercase());
    let by_content = || {
        let head = file.data.head(12).unwrap_or_default();
        matches!(head.get(8..), Some(b"AIFF" | b"AIFC" | b"WAVE" | b"AVI "))
            || matches!(head.get(4..8), Some(b"moov" | b"mdat"))
            || file.finder_type.is_some_and(|it| matches!(&it.kind, b"MooV" | b"PICT" | b"AIFF" | b"AIFC"))
            || is_directors(file)
    };
    extension.is_some_and(|extension| MEDIA.contains(&extension.as_str())) || by_content()
}

impl Guard for Belongings {
    fn lends(&self, path: &str, file: &File) -> bool {
        let lends = is_media(file) || (self.takes_documents() && self.is_named(path));
        if !lends {
            locked(&self.withheld).insert(path.into());
        }
        lends
    }

    fn lists(&self, path: &str) -> bool {
        if !self.takes_documents() {
            return self.is_named(path) && self.tree.get(path).is_some_and(is_media);
        }
        // A menu may find its movies by listing them.
        let is_a_movie = match last_part(path).rsplit_once('.') {
            Some((_, ending)) => {
                matches!(&*ending.to_lowercase(), "dir" | "dxr" | "dcr" | "cst" | "cxt" | "cct" | "mmm")
            }
            None => self.tree.get(path).is_some_and(is_movie),
        };
        is_a_movie || self.is_named(path)
    }
}
