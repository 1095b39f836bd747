//! The launcher's slow work, done on threads of its own.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Sender, channel};
use std::thread;

use eframe::egui;
use greenroom_player::host::finder::{Finder, relocate};
use greenroom_player::host::write_png;
use greenroom_player::keeping::{self, Keeper};
use greenroom_player::{InputFile, Picture, Player, Result, Start};

use super::library::Entry;
use crate::storage::GameId;
use crate::{Host, thumbnail};

/// A cover is the most colourful of a few pictures from the game's first seconds.
const COVER_TRIES: u64 = 4;
const COVER_GAP: u64 = 240;

pub(super) struct Look {
    pub path: PathBuf,
    pub id: Option<GameId>,
    /// The input to play while its cover is taken.
    pub tour: &'static str,
}

pub(super) struct Details {
    /// Where it is now.
    pub path: PathBuf,
    pub title: String,
    /// What its saves may lie under.
    pub keys: Vec<String>,
    pub starts: Vec<Start>,
    pub cover: Picture,
}

pub(super) enum News {
    Scanning(f32, PathBuf),
    Found(Vec<Entry>),
    Trouble(String),
    Scanned,
    Looked(PathBuf, Result<Details>),
}

#[derive(Clone)]
pub(super) struct Worker {
    pub host: Host,
    pub news: Sender<News>,
    pub context: egui::Context,
}

impl Worker {
    fn tell(&self, news: News) {
        let _ = self.news.send(news);
        self.context.request_repaint();
    }

    pub(super) fn scan(self, paths: Vec<PathBuf>, stop: Arc<AtomicBool>) {
        thread::spawn(move || {
            for (index, path) in paths.iter().enumerate() {
                let mut watch = |done: f32, place: &Path| {
                    self.tell(News::Scanning((index as f32 + done) / paths.len() as f32, place.into()));
                    if stop.load(Ordering::Relaxed) {
                        ControlFlow::Break(())
                    } else {
                        ControlFlow::Continue(())
                    }
                };
                let mut scan = Finder::new(&mut watch);
                let games = scan.games(&std::path::absolute(path).unwrap_or(path.clone()));
                self.tell(games.map_or_else(News::Trouble, |games| {
                    News::Found(games.into_iter().map(Entry::from).collect())
                }));
                if let [(_, first), rest @ ..] = &scan.refused[..] {
                    let rest =
                        if rest.is_empty() { String::new() } else { format!(" ({} more)", rest.len()) };
                    self.tell(News::Trouble(format!("Passed over {first}{rest}")));
                }
            }
            self.tell(News::Scanned);
        });
    }

    /// Takes the latest request first, since that is the tile in sight.
    pub(super) fn look_on_request(self) -> Sender<Look> {
        let (sender, requests) = channel::<Look>();
        thread::spawn(move || {
            let mut waiting = Vec::new();
            while let Some(look) = waiting.pop().or_else(|| requests.recv().ok()) {
                let details = self.details(&look);
                self.tell(News::Looked(look.path, details));
                waiting.extend(Vec::from_iter(requests.try_iter()).into_iter().rev());
            }
        });
        sender
    }

    fn details(&self, Look { path, id: known, tour }: &Look) -> Result<Details> {
        let lost = known.as_ref().filter(|_| !path.exists());
        let moved =
            lost.and_then(|id| relocate(path, |found| GameId::new(found.engine, &found.identity) == *id));
        let (path, tour) = (moved.unwrap_or_else(|| path.clone()), InputFile::parse(tour.as_bytes())?);
        let game = known.iter().fold((self.host.open)(&path)?, |game, id| id.within(game));
        let mut player = Player::open(&game, tour.options())?;
        let (id, starts) = (GameId::new(player.engine().name(), player.identity()), player.starts());
        let cover = thumbnail::read(&id.cover_path()).unwrap_or_else(|| {
            let cover = take_cover(&mut player, &tour);
            // It is only a cache.
            let _ = write_png(&id.cover_path(), &cover);
            cover
        });
        Ok(Details {
            path,
            title: player.identity().title.clone(),
            keys: Keeper::keys(&game)?,
            starts,
            cover,
        })
    }
}

fn take_cover(player: &mut Player, tour: &InputFile) -> Picture {
    let pictures = (0..COVER_TRIES).map(|_| {
        for _ in 0..COVER_GAP {
            player.step(tour.at(player.tick() + 1));
            player.take_output();
        }
        keeping::thumbnail(player)
    });
    let colours = |picture: &Picture| {
        let coarse = picture.pixels().iter().step_by(7).map(|pixel| pixel.map(|part| part >> 4));
        coarse.collect::<BTreeSet<_>>().len()
    };
    pictures.max_by_key(colours).unwrap_or_default()
}
