use std::fs;
use std::path::{Path, PathBuf};

use greenroom_core::{Context, Error, ErrorKind, Result};

use crate::disc::mount;
use crate::disk::{self, DiskFile};
use crate::tree::{Stored, owner_of_side_file, without_version};
use crate::{Company, File, Span, Tree, archive};

/// A game's files, from a folder, a container or memory. They are read when they are needed, and never written.
#[derive(Clone, Debug, Default)]
pub struct Game {
    /// The game's own files.
    #[doc(hidden)]
    pub tree: Tree,
    /// The path in `tree` of the one file that was named, if it was a file. `tree` is then its folder.
    #[doc(hidden)]
    pub named_file: Option<String>,
    /// Loose files and archives to lay over the game, later ones on top.
    #[doc(hidden)]
    pub mods: Vec<Tree>,
}

impl Game {
    /// Opens a folder, a container or a file, and likewise each of `mods`.
    pub fn open(path: &Path, mods: &[PathBuf]) -> Result<Self> {
        let game = match open_whole(path).in_file(&path.to_string_lossy())? {
            Some(tree) if path.is_dir() => {
                let game = Self::from_tree(tree)?;
                Self { tree: game.tree.among(Company::of(path, None)), ..game }
            }
            Some(tree) => Self::from_tree(tree)?,
            None => {
                let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
                let folder = folder.unwrap_or(Path::new("."));
                let (name, stored) = lone_file(path);
                let (mut files, is_all) = disk::list_nearest(folder);
                // Last, so that it wins over a neighbour whose name differs only in case.
                files.push((name.clone(), stored));
                let mut tree = Tree::from_stored(files).among(Company::of(folder, Some(&name)));
                tree.is_cut_short = !is_all;
                Self::naming(&name, tree).or_its_disc()?
            }
        };
        game.with_mods(mods)
    }

    /// Opens one file as it is, without its folder.
    pub fn open_alone(path: &Path) -> Self {
        let (name, stored) = lone_file(path);
        Self::naming(&name.clone(), Tree::from_stored([(name, stored)]))
    }

    /// Opens a container or a lone file that is in memory.
    pub fn from_bytes(name: &str, bytes: Vec<u8>) -> Result<Self> {
        Self::from_span(name, bytes.into())
    }

    /// Opens a container or a lone file that is read as it is needed.
    #[doc(hidden)]
    pub fn from_span(name: &str, file: Span) -> Result<Self> {
        Ok(match archive::open(&file).in_file(name)? {
            Some(tree) => Self::from_tree(tree)?,
            None => {
                Self::naming(name, Tree::from_stored([(name.into(), Stored::Span(file))])).or_its_disc()?
            }
        })
    }

    /// A folder that is in memory, as paths and contents. If a disc image in it is broken, none is opened.
    pub fn from_files(files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Self {
        let files = files.into_iter().map(|(path, bytes)| (path, Stored::Span(bytes.into())));
        let tree = Tree::from_stored(files);
        Self::from_tree(tree.clone()).unwrap_or(Self { tree, ..Self::default() })
    }

    /// A folder whose files are read as they are needed.
    #[doc(hidden)]
    pub fn from_spans(files: impl IntoIterator<Item = (String, Span)>) -> Result<Self> {
        Self::from_tree(Tree::from_stored(files.into_iter().map(|(path, span)| (path, Stored::Span(span)))))
    }

    /// Adds each folder, container or lone file as a mod.
    pub fn with_mods(mut self, paths: &[PathBuf]) -> Result<Self> {
        for path in paths {
            let whole = open_whole(path).in_file(&path.to_string_lossy())?;
            let mut tree = whole.unwrap_or_else(|| Tree::from_stored([lone_file(path)]));
            // A folder that the game has too, or that is named for one of its files, is a place in the game, not a wrapping.
            while tree
                .wrapping_folder()
                .is_some_and(|folder| self.tree.list(folder).is_empty() && !self.tree.has_named(folder))
            {
                tree = tree.unwrapped();
            }
            self.mods.push(tree);
        }
        Ok(self)
    }

    fn from_tree(mut tree: Tree) -> Result<Self> {
        while tree.wrapping_folder().is_some() {
            tree = tree.unwrapped();
        }
        Ok(Self { tree: mount::all(tree)?, ..Self::default() })
    }

    /// If the named file is a disc image or a cue sheet, the disc is the game.
    fn or_its_disc(self) -> Result<Self> {
        let Some(file) = self.named() else { return Ok(self) };
        let disc = match mount::image(&file.data).in_file(&file.path)? {
            None => mount::cue_sheet(file, &self.tree).in_file(&file.path)?.map(|(files, _)| files),
            files => files,
        };
        Ok(disc.map_or(self, |tree| Self { tree, ..Self::default() }))
    }

    fn naming(name: &str, tree: Tree) -> Self {
        let name = without_version(name);
        let file = tree.get(name).or_else(|| tree.get(&owner_of_side_file(name)?));
        let named_file = Some(file.map_or(name, |file| &file.path).to_owned());
        Self { tree, named_file, mods: Vec::new() }
    }

    /// The file that was named, if it was a file.
    #[doc(hidden)]
    pub fn named(&self) -> Option<&File> {
        self.tree.get(self.named_file.as_ref()?)
    }

    /// What the game holds and no engine looks into: an error for each part that is damaged or out of reach,
    /// and the paths of whole archives.
    #[doc(hidden)]
    pub fn unopened(&self) -> Vec<Result<String>> {
        if self.named_file.is_some() {
            return Vec::new();
        }
        let twins = self.tree.hidden_twins().map(|(hidden, shown)| {
            Err(Error::invalid(format!("hidden by {shown}, whose name differs only in letter case"))
                .in_file(hidden))
        });
        let archives = self.tree.paths().filter_map(|path| {
            let file = self.tree.get(path)?;
            let unrecognised =
                || path.to_lowercase().ends_with(".zip").then(|| Err(Error::damaged("not a zip")));
            let opened = archive::open(&file.data).transpose().or_else(unrecognised)?;
            let damage = opened.err().filter(|error| error.kind() != ErrorKind::Unsupported);
            Some(damage.map_or(Ok(path.to_owned()), |error| Err(error.in_file(path))))
        });
        twins.chain(archives).collect()
    }

    /// The game's files with the loose files of its mods laid over them.
    #[doc(hidden)]
    pub fn modded_tree(&self) -> Tree {
        self.mods.iter().fold(self.tree.clone(), |tree, top| tree.overlaid(top))
    }
}

fn lone_file(path: &Path) -> (String, Stored) {
    (disk::name_text(path.file_name().unwrap_or_default()), Stored::Disk(path.into()))
}

/// The tree of a folder or a container; `None` for any other file.
fn open_whole(path: &Path) -> Result<Option<Tree>> {
    let metadata = fs::metadata(path)?;
    if metadata.is_dir() {
        Ok(Some(Tree::from_stored(disk::list_all(path)?)))
    } else if metadata.is_file() {
        archive::open(&Span::new(DiskFile::new(path)))
    } else {
        Err(Error::invalid("neither a file nor a folder"))
    }
}
