use std::collections::BTreeMap;
use std::sync::Arc;

use greenroom_core::{Context, Error, Result};

use crate::Span;

/// What the user pointed at.
#[derive(Clone, Debug, Default)]
pub struct Game {
    /// The game's own files.
    pub tree: Tree,
    /// The path in `tree` of the one file that was named, if it was a file. `tree` is then its folder.
    pub named_file: Option<String>,
    /// Loose files and archives to lay over the game, later ones on top.
    pub mods: Vec<Tree>,
}

impl Game {
    /// The game's files with the loose files of its mods laid over them.
    pub fn modded_tree(&self) -> Tree {
        self.tree.files().chain(self.mods.iter().flat_map(Tree::files)).cloned().collect()
    }
}

#[derive(Clone, Debug)]
pub struct File {
    /// From the tree's root, with `/` between parts, in the letter case that it has there.
    pub path: String,
    pub data: Span,
    pub resource_fork: Option<Span>,
}

impl File {
    pub fn new(path: impl Into<String>, data: impl Into<Span>) -> Self {
        Self { path: path.into(), data: data.into(), resource_fork: None }
    }

    pub fn name(&self) -> &str {
        self.path.rsplit_once('/').map_or(&self.path, |(_, name)| name)
    }

    /// The path of the folder that holds it; empty at the root.
    pub fn folder(&self) -> &str {
        self.path.rsplit_once('/').map_or("", |(folder, _)| folder)
    }

    pub fn read(&self) -> Result<Vec<u8>> {
        self.data.read_all().in_file(&self.path)
    }
}

/// Files by path, whatever the letter case. Cheap to clone.
#[derive(Clone, Debug, Default)]
pub struct Tree {
    files: Arc<BTreeMap<String, File>>,
}

fn fold(path: &str) -> String {
    path.trim_matches('/').to_lowercase()
}

impl Tree {
    pub fn get(&self, path: &str) -> Option<&File> {
        self.files.get(&fold(path))
    }

    pub fn read(&self, path: &str) -> Result<Vec<u8>> {
        self.get(path).ok_or_else(|| Error::missing("no such file in the game").in_file(path))?.read()
    }

    /// In the order of their lower-case paths.
    pub fn files(&self) -> impl Iterator<Item = &File> {
        self.files.values()
    }

    /// The file of this name that lies nearest the root.
    pub fn find(&self, name: &str) -> Option<&File> {
        let name = fold(name);
        let named = self.files.iter().filter(|(path, _)| path.rsplit('/').next() == Some(&name));
        named.min_by_key(|(path, _)| path.matches('/').count()).map(|(_, file)| file)
    }

    /// The names of the files and folders directly in `folder`, in the order of [`Self::files`].
    pub fn list(&self, folder: &str) -> Vec<&str> {
        let mut prefix = fold(folder);
        if !prefix.is_empty() {
            prefix.push('/');
        }
        let depth = prefix.matches('/').count();
        let inside = self.files.range(prefix.clone()..).take_while(|(path, _)| path.starts_with(&prefix));
        let mut names: Vec<_> = inside.filter_map(|(_, file)| file.path.split('/').nth(depth)).collect();
        names.dedup_by_key(|name| name.to_lowercase());
        names
    }
}

/// Of two files with one path, the later is kept.
impl FromIterator<File> for Tree {
    fn from_iter<I: IntoIterator<Item = File>>(files: I) -> Self {
        Self { files: Arc::new(files.into_iter().map(|file| (fold(&file.path), file)).collect()) }
    }
}
