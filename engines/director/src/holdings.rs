//! The game's files as its scripts see them.

use std::sync::Arc;

use greenroom_files::{Company, File, Game, Tree};

use crate::belongings::Belongings;
use crate::mods::Mods;
use crate::title::{Title, stem};
use crate::world::computer::drives::{Cd, cds};

/// A state holds paths. A save that was made with the game under another name or in another folder is
/// played with the files laid out as they were then.
#[derive(Clone, Debug)]
pub(crate) struct Holdings {
    pub tree: Tree,
    /// The path of the game's first movie, whatever `--start` says.
    pub first: String,
    pub guard: Option<Arc<Belongings>>,
    pub cds: Vec<Cd>,
    pub mods: Arc<Mods>,
}

pub(crate) fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

fn parts(folder: &str) -> Vec<&str> {
    folder.split('/').filter(|part| !part.is_empty()).collect()
}

impl Holdings {
    /// A projector's movies hide files of the same name.
    pub(crate) fn new(game: &Game, title: &Title) -> Self {
        let guard = (game.tree.company() != Company::Alone).then(|| {
            let loose = [&title.first, &title.start].into_iter().filter_map(|path| game.tree.get(path));
            Arc::new(Belongings::new(
                game.tree.clone(),
                title.embedded.iter().chain(loose).cloned().collect(),
            ))
        });
        let tree = guard.clone().map_or_else(|| game.tree.clone(), |guard| game.tree.guarded(guard));
        let tree = Game { tree, ..game.clone() }.modded_tree();
        Self {
            cds: cds(&tree),
            tree: tree.overlaid(&title.embedded.iter().cloned().collect()),
            first: title.first.clone(),
            guard,
            mods: Mods::new(&game.mods, &title.first).into(),
        }
    }

    /// The same files, moved so that the first movie has the path `first`.
    pub(crate) fn with_first_at(&self, first: &str) -> Self {
        let (mut from, mut to) = (parts(folder_of(&self.first)), parts(folder_of(first)));
        while from.last().zip(to.last()).is_some_and(|(from, to)| from.eq_ignore_ascii_case(to)) {
            from.pop();
            to.pop();
        }
        let renamed = self.tree.get(&self.first).map(|file| File { path: first.into(), ..file.clone() });
        let tree = self.tree.moved(&from.join("/"), &to.join("/")).overlaid(&renamed.into_iter().collect());
        Self { cds: cds(&tree), tree, first: first.into(), ..self.clone() }
    }

    /// Where the first movie lay for a save that tells only its `title`, and the movie that was `playing`.
    pub(crate) fn infer_first(&self, title: &str, playing: &str) -> String {
        let (folder, name) = self.first.split_at(self.first.rfind('/').map_or(0, |slash| slash + 1));
        let playing_name = playing.rsplit('/').next().unwrap_or_default();
        if stem(playing_name) == title {
            return playing.into();
        }
        let mut cuts = [0].into_iter().chain(playing.match_indices('/').map(|(slash, _)| slash + 1));
        let cut = cuts.find(|&cut| self.tree.get(&format!("{folder}{}", &playing[cut..])).is_some());
        let folder = cut.filter(|_| self.tree.get(playing).is_none()).map_or(folder, |cut| &playing[..cut]);
        format!("{folder}{title}{}", &name[stem(name).len()..])
    }
}
