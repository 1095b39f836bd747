//! Puts the files of discs in the place of their images.

use std::collections::{BTreeMap, BTreeSet};

use greenroom_core::{Context, Error, ErrorKind, Result};

use super::cue::Sheet;
use super::{Disc, hfs, iso9660};
use crate::{File, Span, Tree};

/// Only files with these endings are looked into, unless one is named.
const ENDINGS: [&str; 11] =
    [".ecm", ".cue", ".bin", ".cdr", ".chd", ".dmg", ".hfs", ".img", ".iso", ".mdf", ".toast"];

/// What people keep beside a game: notes, manuals and covers.
const PAPERS: [&str; 12] =
    [".txt", ".nfo", ".diz", ".md", ".pdf", ".htm", ".html", ".url", ".jpg", ".jpeg", ".png", ".sfv"];

pub(crate) fn is_paper(path: &str) -> bool {
    PAPERS.iter().any(|ending| path.to_ascii_lowercase().ends_with(ending))
}

fn tree_of(disc: &Disc) -> Result<Tree> {
    Ok(both_sides(disc)?.of_disc(disc.clone()))
}

/// The two sides of a hybrid disc make one tree. Either side is enough if the other cannot be read.
fn both_sides(disc: &Disc) -> Result<Tree> {
    let iso = iso9660::files(disc).map(Tree::from_stored);
    if !hfs::recognises(disc) {
        return iso;
    }
    match (iso, hfs::files(disc).map(Tree::from_stored)) {
        (Ok(iso), Ok(mac)) => Ok(iso.with_mac_side(&mac)),
        (Err(_), mac) if !iso9660::recognises(disc) => mac,
        (iso, mac) => iso.or_else(|error| mac.map_err(|_| error)),
    }
}

/// `None`: the file is no image.
pub(crate) fn image(file: &Span) -> Result<Option<Tree>> {
    if file.head(4)? == b"ECM\0" {
        return Err(Error::unsupported("an ECM image: turn it back into a BIN first, with unecm"));
    }
    Disc::open(file)?.as_ref().map(tree_of).transpose()
}

/// The disc's files, and the paths of the sheet's tracks. `None`: the file is no cue sheet.
pub(crate) fn cue_sheet(file: &File, neighbours: &Tree) -> Result<Option<(Tree, Vec<String>)>> {
    let Some(sheet) = Sheet::read(&file.data)? else { return Ok(None) };
    let (disc, tracks) = sheet.disc(file, neighbours)?;
    Ok(Some((tree_of(&disc)?, tracks)))
}

/// A lone disc's files take its image's folder, or the root if only papers lie outside that folder.
/// Each of several gets a folder with its image's name.
pub(crate) fn all(tree: Tree) -> Result<Tree> {
    let (mut discs, mut images, mut refusal) = (BTreeMap::new(), BTreeSet::new(), None);
    for ending in ENDINGS {
        let named = tree.paths().filter(|path| path.to_ascii_lowercase().ends_with(ending));
        for file in named.filter_map(|path| tree.get(path)) {
            if images.contains(&file.path) {
                continue;
            }
            let opened = match ending {
                ".cue" => cue_sheet(file, &tree),
                _ => image(&file.data).map(|files| files.map(|files| (files, Vec::new()))),
            };
            match opened.in_file(&file.path) {
                Ok(Some((files, tracks))) => {
                    images.extend(tracks.into_iter().chain([file.path.clone()]));
                    let stem = file.path.rsplit_once('.').map_or("", |(stem, _)| stem);
                    discs.entry(stem).or_insert((file.folder(), files));
                }
                // A broken image deep in a folder is an extra, and no reason to refuse the game.
                Err(error) if file.folder().is_empty() => match error.kind() {
                    ErrorKind::Unsupported => refusal = refusal.or(Some(error)),
                    // The image that a sheet misses is likely the one that was refused.
                    ErrorKind::Missing => return Err(refusal.unwrap_or(error)),
                    _ => return Err(error),
                },
                _ => {}
            }
        }
    }
    if discs.is_empty() {
        return refusal.map_or(Ok(tree.clone()), Err);
    }
    let lone = discs.len() == 1;
    let is_all = |folder: &str| tree.paths().all(|path| path.starts_with(folder) || is_paper(path));
    let mounted = discs.iter().fold(Tree::default(), |all, (stem, (folder, files))| {
        all.overlaid(&files.moved_into(match lone {
            true if is_all(folder) => "",
            true => folder,
            false => stem,
        }))
    });
    Ok(mounted.overlaid(&tree.without(&images)))
}
