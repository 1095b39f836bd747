//! Flash movies, which are named to the Flash player by their files or their members.

use greenroom_core::{Error, Result};
use greenroom_files::Tree;
use greenroom_flash::{Library, Renderer, Source};

use crate::format::{AssetId, MemberRef, Movie};

#[derive(Debug)]
pub struct Flash {
    pub library: Library,
    pub renderer: Renderer,
}

/// A member is `FILE#LIBRARY:NUMBER`.
pub fn source(id: &AssetId) -> Source {
    if id.is_file() {
        id.file.clone()
    } else {
        format!("{}#{}:{}", id.file, id.member.library, id.member.number).into()
    }
}

fn member(source: &str) -> Option<(&str, MemberRef)> {
    let (file, (library, number)) =
        source.rsplit_once('#').and_then(|(file, member)| Some((file, member.split_once(':')?)))?;
    Some((file, MemberRef { library: library.parse().ok()?, number: number.parse().ok()? }))
}

impl Flash {
    pub fn new(tree: &Tree) -> Self {
        let (files, mut last) = (tree.clone(), None::<Movie>);
        let mut read = move |path: &str, slot: MemberRef| -> Result<Vec<u8>> {
            let movie = match last.take().filter(|movie| *movie.path == *path) {
                Some(movie) => movie,
                None => {
                    Movie::open(files.get(path).ok_or_else(|| Error::missing("no such movie in the game"))?)?
                }
            };
            last.insert(movie).swf(slot)
        };
        let embedded = Box::new(move |source: &str| member(source).map(|(path, slot)| read(path, slot)));
        Self { library: Library::new(tree.clone(), embedded), renderer: Renderer::default() }
    }
}
