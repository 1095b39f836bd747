//! Names the files that people bring in place of a game, and says what to do.

use greenroom_core::Error;
use greenroom_files::File;

/// By a file's first bytes, in any letter case.
const KINDS: &[(&[u8], &str, &str)] = &[
    (b"GRNRMSAV", "a Greenroom save", "open its game, and give it to --load or drop it on the game"),
    (b"version https://git-lfs", "a Git LFS pointer that stands for the real file", "run `git lfs pull`"),
    (b"%PDF", "a PDF document", "open the game's folder or disc image"),
    (b"UnityWeb", "a Unity Web Player game", "Greenroom does not have that engine"),
    (b"\xca\xfe\xba\xbe\0", "a Java class or a Mac OS X program", "if it is a projector, open its folder"),
    (b"[InternetShortcut]", "a link to a web page", "save the page and the game's files, and open those"),
    (b"L\0\0\0\x01\x14\x02", "a Windows shortcut", "open the file that it leads to"),
    (b"d8:announce", "a torrent's description", "open the files that it brings"),
];

/// `is_claimed`: an engine took the file for its own, by its name or its content, and refused it.
pub(crate) fn refusal_of_stranger(file: &File, is_claimed: bool) -> Option<Error> {
    let head = file.data.head(256).ok()?;
    let head = head.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&head).trim_ascii_start();
    let begins = |mark: &[u8]| head.get(..mark.len()).is_some_and(|start| start.eq_ignore_ascii_case(mark));
    let is_page = [&b"<!doctype html"[..], b"<html", b"<head"].into_iter().any(begins);
    let (what, advice) = match KINDS.iter().find(|(mark, ..)| begins(mark)) {
        Some(&(_, what, advice)) => (what, advice),
        None if is_page && !file.name().to_lowercase().contains(".htm") => {
            ("a web page, which a server sent in place of this file", "fetch the game's file again")
        }
        None if is_claimed => return None,
        None if is_page => ("a web page that shows no Shockwave movie", "open the game's .dcr file"),
        None if begins(b"MZ") => (
            "a program that is not a Director projector",
            "open its folder, in case the game's data is there",
        ),
        None => return None,
    };
    Some(Error::unsupported(format!("{what}: {advice}")).in_file(&file.path))
}

#[cfg(test)]
mod tests {
    use crate::{Game, detect};

    #[test]
    fn what_is_no_game_is_named_for_what_it_is() {
        for (name, bytes, what) in [
            ("game.dcr", &b"\n<!DOCTYPE HTML><title>404</title>"[..], "a server sent in place"),
            ("game.dcr", b"version https://git-lfs.github.com/spec/v1\noid sha256:00", "Git LFS pointer"),
            ("index.html", b"<html><p>Welcome", "shows no Shockwave movie"),
            ("quick.sav", b"GRNRMSAV\x01\0\0\0", "a Greenroom save"),
            ("game.unity3d", b"UnityWeb\0", "Unity Web Player"),
        ] {
            let game = Game {
                named_file: Some(name.into()),
                ..Game::from_files([(name.to_owned(), bytes.to_vec())])
            };
            let message = detect(&game).unwrap_err().to_string();
            assert!(message.starts_with(name) && message.contains(what), "{message}");
        }
    }
}
