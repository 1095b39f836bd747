//! The one place outside an engine's crate that names it.

use greenroom_core::tools::{Findings, Info, Progress, Sink};
use greenroom_core::{Engine, Error, Identity, Options, Result};
use greenroom_files::{Game, refusal_of_packed};

use crate::strangers::{refusal_of_stand_in, refusal_of_stranger};

macro_rules! engines {
    ($($(#[$only:meta])? $name:literal, $title:literal, $($module:ident)::+;)*) => {
        const ENGINES: &[EngineKind] = &[$(
            $(#[$only])?
            EngineKind {
                name: $name,
                title: $title,
                detect: $($module)::+::detect,
                open: $($module)::+::open,
                recognises: $($module)::+::tools::recognises,
            },
        )*];

        /// In the engines' order, and apart from them so that a program that only plays links none of it.
        pub(crate) const TOOLS: &[Tools] = &[$(
            $(#[$only])?
            Tools {
                info: $($module)::+::tools::info,
                extract: $($module)::+::tools::extract,
                check: $($module)::+::tools::check,
            },
        )*];
    };
}

engines! {
    "director", "Macromedia Director", greenroom_director;
    "dreamfactory", "CyberFlix DreamFactory", greenroom_dreamfactory;
    "nspace", "n-Space", greenroom_nspace;
    "daggerfall", "Daggerfall", greenroom_daggerfall;
    "grime", "LucasArts GrimE", greenroom_grime;
    "flash", "Macromedia Flash", greenroom_flash;
    #[cfg(test)]
    "toy", "Toy", crate::tests::toy;
}

type Extract = fn(&Game, Option<&str>, &dyn Sink, &dyn Progress) -> Result<Findings>;

/// One of the engines that Greenroom has.
#[derive(Debug)]
pub struct EngineKind {
    name: &'static str,
    title: &'static str,
    /// `None`: not this engine's. An error: this engine's, but damaged or unsupported.
    pub(crate) detect: fn(&Game) -> Option<Result<Identity>>,
    pub(crate) open: fn(&Game, Options) -> Result<Box<dyn Engine>>,
    /// Wider than `detect`: also assets and archives that cannot be played.
    pub(crate) recognises: fn(&Game) -> bool,
}

pub(crate) struct Tools {
    pub info: fn(&Game, Option<&str>) -> Result<Info>,
    pub extract: Extract,
    pub check: fn(&Game, &dyn Progress) -> Result<Findings>,
}

impl EngineKind {
    /// Every engine.
    pub fn all() -> &'static [Self] {
        ENGINES
    }

    /// The name in commands and files, such as `director`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The name for people, such as `Macromedia Director`.
    pub fn title(&self) -> &'static str {
        self.title
    }
}

/// Recognises a playable game by its content.
pub fn detect(game: &Game) -> Result<(&'static EngineKind, Identity)> {
    if let Some(refusal) = game.named().and_then(refusal_of_stand_in) {
        return Err(refusal);
    }
    let mut refusal = None;
    for engine in ENGINES {
        match (engine.detect)(game) {
            // Flash movies beside another engine's game are a part of it.
            Some(Ok(_)) if refusal.is_some() && engine.name == "flash" => {}
            Some(Ok(identity)) => return Ok((engine, identity)),
            Some(Err(error)) => refusal = refusal.or(Some(error)),
            None => {}
        }
    }
    Err(refusal.unwrap_or_else(|| match ENGINES.iter().find(|engine| (engine.recognises)(game)) {
        Some(engine) => {
            Error::unsupported(format!("{} data that can be inspected, but no game to play", engine.title))
        }
        None => unrecognised(game),
    }))
}

/// The archive or installer that was named, or the largest among a folder's first files.
fn packed(game: &Game) -> Option<Error> {
    const MOST_FILES: usize = 64;
    if game.named_file.is_some() {
        return refusal_of_packed(game.named()?);
    }
    let refused =
        game.tree.files().take(MOST_FILES).filter_map(|file| Some((file, refusal_of_packed(file)?)));
    refused.max_by_key(|(file, _)| file.data.size()).map(|(_, refusal)| refusal)
}

pub(crate) fn unrecognised(game: &Game) -> Error {
    if let Some(refusal) = packed(game).or_else(|| refusal_of_stranger(game.named()?)) {
        return refusal;
    }
    let titles = ENGINES.iter().map(|engine| engine.title).collect::<Vec<_>>().join(", ");
    let Some(file) = game.named() else {
        return match game.tree.paths().count() {
            0 => Error::missing("it holds no files"),
            count => {
                Error::unsupported(format!("no game of a known engine ({titles}) among its files ({count})"))
            }
        };
    };
    let error = match file.data.head(1) {
        Err(error) => error,
        Ok(head) if head.is_empty() && file.resource_fork.is_none() => Error::damaged("the file is empty"),
        Ok(_) if greenroom_media::recognises(game) => {
            Error::unsupported("a film, sound or picture, and no game; `info`, `check` and `extract` open it")
        }
        Ok(_) => Error::unsupported(format!("not a file of a known engine ({titles})")),
    };
    error.in_file(&file.path)
}
