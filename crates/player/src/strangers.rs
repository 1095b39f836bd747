//! Names the files that people bring in place of a game, and says what to do.

use greenroom_core::Error;
use greenroom_files::File;

/// First bytes in any letter case, what has them, and the advice.
type Kind = (&'static [u8], &'static str, &'static str);

const PAGE_IN_PLACE: &str = "a web page, which a server sent in place of this file";
const EMPTY_PAGE: &str = "a web page that shows no Shockwave movie";

/// What a download leaves under a game's own name.
const STAND_INS: &[Kind] = &[
    (b"version https://git-lfs", "a Git LFS pointer that stands for the real file", "run `git lfs pull`"),
    (b"<!doctype html", PAGE_IN_PLACE, "fetch it again"),
    (b"<html", PAGE_IN_PLACE, "fetch it again"),
];

const STRANGERS: &[Kind] = &[
    (b"GRNRMSAV", "a Greenroom save", "open its game, and give it to --load or drop it on the game"),
    (b"<!doctype html", EMPTY_PAGE, "open the game's .dcr file"),
    (b"<html", EMPTY_PAGE, "open the game's .dcr file"),
    (b"%PDF", "a PDF document", "open the game's folder or disc image"),
    (b"UnityWeb", "a Unity Web Player game", "Greenroom does not have that engine"),
    (b"[InternetShortcut]", "a link to a web page", "save the page and the game's files, and open those"),
    (b"L\0\0\0\x01\x14\x02", "a Windows shortcut", "open the file that it leads to"),
    (
        b"MZ",
        "a program that is not a Director projector",
        "open its folder, in case the game's data is there",
    ),
];

fn refusal(file: &File, kinds: &[Kind]) -> Option<Error> {
    let head = file.data.head(256).ok()?;
    let head = head.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&head).trim_ascii_start();
    let begins =
        |(mark, ..): &&Kind| head.get(..mark.len()).is_some_and(|start| start.eq_ignore_ascii_case(mark));
    let (_, what, advice) = kinds.iter().find(begins)?;
    Some(Error::unsupported(format!("{what}: {advice}")).in_file(&file.path))
}

pub(crate) fn refusal_of_stand_in(file: &File) -> Option<Error> {
    let name = file.name().to_lowercase();
    let is_games = [".dcr", ".dir", ".dxr", ".swf", ".exe"].iter().any(|ending| name.ends_with(ending));
    is_games.then(|| refusal(file, STAND_INS))?
}

/// For a file that no engine knows.
pub(crate) fn refusal_of_stranger(file: &File) -> Option<Error> {
    refusal(file, STRANGERS)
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
