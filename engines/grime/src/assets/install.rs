//! An install's files as the engine sees them: one set of names, searched in order and patched on loading.

use std::collections::BTreeMap;

use greenroom_core::{Context, Error, Result};
use greenroom_files::{Company, File, Game, Tree};

use crate::format::archive::{self, Archive};
use crate::format::patch::{Patch, Target};
use crate::format::{fold_name, gzip};

pub const SYSTEM_SCRIPT: &str = "_system.lua";
const PATCH_SUFFIX: &str = ".patchr";
/// How the names of archives start, in the order of search. Any other archive comes after these.
const SEARCH_ORDER: [&str; 11] =
    ["datausr.", FIXES, "i9n.", "patch.", "art", "lip.", "local.", "magdemo.", "sfx.", "tile.", "voice"];
/// This one is how the name ends.
const FIXES: &str = "-patch.";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Mod,
    /// `datausr` and the archive of fixes, which do not make it another game.
    Addition,
    Game,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub file: File,
    /// It is in `local`, the archive of the game's scripts.
    pub is_local: bool,
    pub source: Source,
    /// Of two, the lower wins.
    pub rank: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Install {
    /// The names of files beside the game that may be anyone's.
    withheld: Vec<String>,
    /// By folded name, best first.
    entries: BTreeMap<String, Vec<Entry>>,
    /// The game's own, in the order of search.
    pub archives: Vec<(String, Archive)>,
    /// Archives that could not be opened.
    pub errors: Vec<Error>,
    layers: usize,
    art_size: Option<u64>,
    /// For a lone script: files that are found by their paths, and never patched.
    beside: Tree,
}

/// A file as it is loaded.
pub struct Loaded {
    pub bytes: Vec<u8>,
    /// The patch that was applied.
    pub patch: Option<String>,
    /// A mod's patch that fits no version of the file.
    pub misfit: Option<String>,
}

fn last_part(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// 0 if two paths have the same folders, 1 if those of one are the last of the other's, and otherwise 2.
fn folder_misfit(one: &str, other: &str) -> u8 {
    let [one, other] = [one, other].map(|path| path.rsplit('/').skip(1));
    u8::from(!one.clone().eq(other.clone())) + u8::from(one.zip(other).any(|(one, other)| one != other))
}

pub fn has_archive_name(path: &str) -> bool {
    [".m4b", ".lab"].iter().any(|suffix| fold_name(path).ends_with(suffix))
}

fn search_rank(name: &str) -> usize {
    let name = fold_name(name);
    let fits = |&part: &&str| if part == FIXES { name.contains(part) } else { name.starts_with(part) };
    SEARCH_ORDER.iter().position(fits).unwrap_or(SEARCH_ORDER.len())
}

/// The names of the game's archives end like those of its music and films, so the content decides.
pub fn archives_in(tree: &Tree, only_at_root: bool) -> Vec<&File> {
    let paths = tree.paths().filter(|path| has_archive_name(path) && !(only_at_root && path.contains('/')));
    let mut files: Vec<_> =
        paths.filter_map(|path| tree.get(path)).filter(|file| archive::recognises(&file.data)).collect();
    files.sort_by_key(|file| search_rank(file.name()));
    files
}

fn is_of_a_games_kind(path: &str) -> bool {
    const KINDS: &str = "aif anim animb bik cos cosb exe imc imt jmm lab laf lip lua m4b mat mesh meshb patchr pss scx set setb \
        skl sklb spr sprb sur tab tga tif til wav";
    let name = fold_name(path);
    name.rsplit_once('.').is_some_and(|(_, kind)| KINDS.split(' ').any(|it| it == kind))
}

impl Install {
    pub fn beside(tree: Tree) -> Self {
        Self { beside: tree, ..Self::default() }
    }

    pub fn open(game: &Game) -> Self {
        let mut install = Self::default();
        for tree in game.mods.iter().rev() {
            let (mut archives, loose): (Vec<_>, Vec<_>) =
                tree.files().partition(|file| archive::recognises(&file.data));
            install.add(loose, Source::Mod, false);
            archives.sort_by_key(|file| search_rank(file.name()));
            archives.into_iter().for_each(|file| install.add_archive(file, Source::Mod));
        }
        let mut archives = archives_in(&game.tree, game.named_file.is_some());
        archives.extend(
            game.named().filter(|file| !has_archive_name(&file.path) && archive::recognises(&file.data)),
        );
        let art = archives.iter().find(|file| fold_name(file.name()) == "artall.m4b");
        install.art_size = art.map(|file| file.data.size());
        for file in &archives {
            install.add_archive(
                file,
                if search_rank(file.name()) < 2 { Source::Addition } else { Source::Game },
            );
        }
        let is_loose = |path: &&str| {
            let beside_named = !path.contains('/')
                || ["textures/", "music/", "movies/"]
                    .iter()
                    .any(|folder| fold_name(path).starts_with(folder));
            (game.named_file.is_none() || beside_named) && !archives.iter().any(|file| file.path == *path)
        };
        let (own, others): (Vec<_>, Vec<_>) = (game.tree.paths().filter(is_loose))
            .partition(|path| game.tree.company() == Company::Alone || is_of_a_games_kind(path));
        install.add(own.into_iter().filter_map(|path| game.tree.get(path)), Source::Game, false);
        install.withheld = others.into_iter().map(|path| last_part(&fold_name(path)).into()).collect();
        install
    }

    pub fn withholds(&self, name: &str) -> bool {
        self.all(last_part(&fold_name(name))).is_empty()
            && self.withheld.iter().any(|it| it == last_part(&fold_name(name)))
    }

    fn add_archive(&mut self, file: &File, source: Source) {
        match Archive::open(&file.data).in_file(&file.path) {
            Ok(archive) => {
                self.add(&archive.members, source, fold_name(file.name()).starts_with("local."));
                self.archives.extend((source != Source::Mod).then(|| (file.path.clone(), archive)));
            }
            Err(error) => self.errors.push(error),
        }
    }

    fn add<'a>(&mut self, files: impl IntoIterator<Item = &'a File>, source: Source, is_local: bool) {
        self.layers += 1;
        for file in files {
            let entry = Entry { file: file.clone(), source, is_local, rank: self.layers };
            self.entries.entry(fold_name(file.name())).or_default().push(entry);
        }
    }

    /// Of the game's files of one name, the one in that very folder wins. Scripts say `x.cos` for `x.cosb`.
    pub fn find(&self, name: &str) -> Option<&File> {
        let path = fold_name(name);
        let name = last_part(&path);
        let spellings = [format!("{name}b"), name.into()];
        let entries = spellings.iter().filter_map(|name| self.entries.get(name)).flatten();
        let best = entries.min_by_key(|entry| {
            let misfit = folder_misfit(&fold_name(&entry.file.path), &path);
            ((entry.source == Source::Game).then_some(misfit), entry.rank, misfit)
        });
        best.map(|entry| &entry.file)
            .or_else(|| self.beside.get(&path).or_else(|| self.beside.get(&spellings[0])))
    }

    /// Every file of this name, best first.
    pub fn all(&self, name: &str) -> &[Entry] {
        self.entries.get(name).map_or(&[], Vec::as_slice)
    }

    /// Folded, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(String::as_str)
    }

    /// `NAME.patchr`, `NAME_1.patchr` and so on, best first.
    fn patches(&self, name: &str) -> Vec<&Entry> {
        let number = |other: &str| match other.strip_prefix(name)?.strip_suffix(PATCH_SUFFIX)? {
            "" => Some(0),
            variant => variant.strip_prefix('_')?.parse::<u32>().ok(),
        };
        let near = self.entries.range(name.to_owned()..).take_while(|(other, _)| other.starts_with(name));
        let numbered = near.filter_map(|(other, entries)| Some((number(other)?, entries)));
        let mut patches: Vec<_> =
            numbered.flat_map(|(number, entries)| entries.iter().map(move |entry| (number, entry))).collect();
        patches.sort_by_key(|(number, entry)| (entry.rank, *number));
        patches.into_iter().map(|(_, entry)| entry).collect()
    }

    /// Applies the first patch that is for this file, and takes off a gzip wrapper.
    pub fn load(&self, name: &str) -> Result<Loaded> {
        let file = self.find(name).ok_or_else(|| Error::missing("there is no such file").in_file(name))?;
        let mut loaded = Loaded { bytes: file.read()?, patch: None, misfit: None };
        let mut misfit = None;
        for entry in self.patches(&fold_name(file.name())) {
            let (bytes, patch_name) = (entry.file.read()?, &entry.file.path);
            if Patch::target_of(&bytes).ok() != Some(Target::of(&loaded.bytes)) {
                misfit =
                    misfit
                        .or((entry.source == Source::Mod)
                            .then(|| format!("{patch_name} is not for this {name}")));
                continue;
            }
            // A broken patch costs its fix, not the file.
            match Patch::read(&bytes).and_then(|patch| patch.apply(&loaded.bytes)).in_file(patch_name) {
                Ok(patched) => (loaded.bytes, loaded.patch) = (patched, Some(patch_name.clone())),
                Err(error) => loaded.misfit = Some(error.to_string()),
            }
            misfit.take_if(|_| entry.source == Source::Mod);
            break;
        }
        loaded.misfit = loaded.misfit.or(misfit);
        loaded.bytes = gzip::unwrap(loaded.bytes).in_file(name)?;
        Ok(loaded)
    }

    fn has_archive(&self, start: &str) -> bool {
        self.archives.iter().any(|(path, _)| fold_name(last_part(path)).starts_with(start))
    }

    /// By the size of `artAll.m4b`: German, Italian, Spanish, French, Portuguese and Russian for Windows, and then the
    /// first four for the PlayStation 2.
    pub fn is_translation(&self) -> bool {
        const SIZES: [u64; 10] = [
            18_512_568, 18_513_451, 18_514_404, 18_514_420, 18_515_747, 18_500_052, 34_642_186, 34_642_651,
            34_642_656, 34_593_681,
        ];
        self.art_size.is_some_and(|size| SIZES.contains(&size))
    }

    pub fn is_free_demo(&self) -> bool {
        self.has_archive("magdemo.lab")
    }

    pub fn is_grim_fandango(&self) -> bool {
        ["data00", "gfdemo", "gdemo"].iter().any(|start| self.has_archive(start))
    }

    pub fn title(&self) -> &'static str {
        if self.is_free_demo() {
            "Escape from Monkey Island (demo)"
        } else if self.is_grim_fandango() {
            "Grim Fandango"
        } else if self.has_archive("artmel.m4b") || self.has_archive("artluc.m4b") {
            "Escape from Monkey Island"
        } else {
            "GrimE game"
        }
    }

    /// The game's own files of this name, best first: no mod's, and no addition's.
    pub fn own(&self, name: &str) -> impl DoubleEndedIterator<Item = &Entry> + use<'_> {
        self.all(last_part(&fold_name(name))).iter().filter(|entry| entry.source == Source::Game)
    }
}
