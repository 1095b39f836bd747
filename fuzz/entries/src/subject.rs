//! The sound files that inputs are laid over.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use greenroom_core::{Result, locked};
use greenroom_files::{File, Game, Span, Tree};
use greenroom_player::tools::{self, Sink};
use greenroom_player::{InputFile, Player};

use crate::Seeds;
use crate::piece::{Piece, Watched, pieces};

const TOUR: &str = "tour.txt";
/// What `extract` makes that no engine reads.
const CONVERTED: [&str; 7] = [".png", ".wav", ".glb", ".gltf", ".txt", ".svg", ".ls"];

type Files = Vec<(String, Vec<u8>)>;
type Load = Box<dyn Fn(&str) -> Files>;

/// Each is loaded when it is first wanted.
pub struct Subjects {
    load: Load,
    loaded: BTreeMap<&'static str, Subject>,
}

impl Subjects {
    /// `load` gives the files of the subject of that name. A game's include `tour.txt`.
    pub fn new(load: impl Fn(&str) -> Files + 'static) -> Self {
        Self { load: Box::new(load), loaded: BTreeMap::new() }
    }

    pub(crate) fn get(&mut self, name: &'static str) -> &mut Subject {
        let files = || match name {
            "flash" => crate::flash::files(),
            "shockwave" => crate::shockwave::files(),
            _ => (self.load)(name),
        };
        self.loaded.entry(name).or_insert_with(|| Subject::new(files()))
    }
}

pub(crate) struct Subject {
    pub files: BTreeMap<String, Span>,
    pub tour: InputFile,
    under_way: Option<(Player, Span)>,
    members: Option<BTreeMap<String, Span>>,
}

#[derive(Default)]
struct Kept(Mutex<BTreeMap<String, Span>>);

impl Sink for Kept {
    fn write(&self, path: &str, contents: &[u8]) -> Result<()> {
        let name = path.rsplit('/').next().unwrap_or(path);
        if !CONVERTED.iter().any(|ending| name.ends_with(ending)) {
            locked(&self.0).insert(name.into(), contents.to_vec().into());
        }
        Ok(())
    }
}

impl Subject {
    fn new(mut files: Files) -> Self {
        let tour = files.extract_if(.., |file| file.0 == TOUR).next().map(|file| InputFile::parse(&file.1));
        let tour = tour.transpose().expect("a sound tour").unwrap_or_default();
        let files = files.into_iter().map(|(name, bytes)| (name, bytes.into())).collect();
        Self { files, tour, under_way: None, members: None }
    }

    pub fn game(&self) -> Game {
        Game::from_spans(self.files.clone()).expect("a sound game")
    }

    /// What lies inside the game's discs and archives, by name.
    pub fn members(&mut self) -> &BTreeMap<String, Span> {
        if self.members.is_none() {
            let (game, kept) = (self.game(), Kept::default());
            let has_archives = self.files.keys().any(|name| name.ends_with(".m4b") || name.ends_with(".BSA"));
            if has_archives {
                tools::extract(&game, None, &kept, &()).expect("a sound game");
            }
            let mut members = kept.0.into_inner().unwrap_or_else(PoisonError::into_inner);
            let on_discs = game.tree.files().filter(|file| file.on_disc.is_some());
            members.extend(on_discs.map(|file| (file.name().into(), file.data.clone())));
            self.members = Some(members);
        }
        self.members.get_or_insert_default()
    }

    /// Pieces of the members, and of the files where `read` reads them.
    pub fn seeds(&mut self, read: impl FnOnce(Vec<(String, Span)>)) -> Seeds {
        let watched =
            Vec::from_iter(self.files.iter().map(|(name, file)| (name.clone(), Watched::new(file))));
        read(watched.iter().map(|(name, file)| (name.clone(), Span::new(file.clone()))).collect());
        watched.iter().flat_map(|(name, file)| file.pieces(name)).collect()
    }

    pub fn member_seeds(&mut self) -> Seeds {
        self.members().iter().flat_map(|(name, file)| pieces(name, file, Default::default())).collect()
    }

    /// The file or member that a piece names, as the piece leaves it.
    pub fn file(&mut self, piece: &Piece) -> Option<Span> {
        match self.files.get(piece.name) {
            None if piece.offset.is_some() => piece.applied_to(self.members().get(piece.name)),
            file => piece.applied_to(file),
        }
    }

    /// The game with a piece in the place of one of its files, or else laid over it as a mod.
    pub fn altered(&mut self, piece: &Piece) -> Option<Game> {
        let file = self.file(piece)?;
        if !self.files.contains_key(piece.name) {
            return Some(Game { mods: vec![Tree::from_iter([File::new(piece.name, file)])], ..self.game() });
        }
        Game::from_spans(self.files.clone().into_iter().chain([(piece.name.into(), file)])).ok()
    }

    /// A player a third of the way through the tour, as it was left, and its save from there.
    pub fn under_way(&mut self) -> &mut (Player, Span) {
        let started = self.under_way.take().unwrap_or_else(|| {
            let mut player = Player::open(&self.game(), self.tour.options()).expect("a sound game");
            (1..=self.tour.last_tick() / 3).for_each(|tick| player.step(self.tour.at(tick)));
            let save = player.save().expect("a game that can be saved");
            (player, save.into())
        });
        self.under_way.insert(started)
    }
}
