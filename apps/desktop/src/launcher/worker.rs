//! The launcher's slow work, done on threads of its own.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::thread;

use eframe::egui;
use greenroom_player::host::write_png;
use greenroom_player::keeping::{self, Keeper};
use greenroom_player::{InputFile, Picture, Player, Result, Start};

use super::scan::{Found, Scan};
use crate::storage::GameId;
use crate::{Host, thumbnail};

/// A cover is the most colourful of a few pictures from the game's first seconds.
const COVER_TRIES: u64 = 4;
const COVER_GAP: u64 = 240;

pub(super) struct Details {
    /// What its saves may lie under.
    pub keys: Vec<String>,
    pub starts: Vec<Start>,
    pub cover: Picture,
}

pub(super) enum News {
    Scanning(f32, PathBuf),
    Found(Vec<Found>),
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
                let mut scan = Scan::new(&mut watch);
                let games = scan.games(&std::path::absolute(path).unwrap_or(path.clone()));
                self.tell(games.map_or_else(News::Trouble, News::Found));
                if let [first, rest @ ..] = &scan.refused[..] {
                    let rest =
                        if rest.is_empty() { String::new() } else { format!(" ({} more)", rest.len()) };
                    self.tell(News::Trouble(format!("Passed over {first}{rest}")));
                }
            }
            self.tell(News::Scanned);
        });
    }

    /// Each game comes with the input to play while its cover is taken.
    pub(super) fn look_at(self, games: Vec<(PathBuf, Option<GameId>, &'static str)>) {
        thread::spawn(move || {
            for (path, id, tour) in games {
                let details = self.details(&path, id, tour);
                self.tell(News::Looked(path, details));
            }
        });
    }

    fn details(&self, path: &Path, known: Option<GameId>, tour: &str) -> Result<Details> {
        let tour = InputFile::parse(tour.as_bytes())?;
        let game = known.iter().fold((self.host.open)(path)?, |game, id| id.within(game));
        let mut player = Player::open(&game, tour.options())?;
        let (id, starts) = (GameId::new(player.engine().name(), player.identity()), player.starts());
        let cover = thumbnail::read(&id.cover_path()).unwrap_or_else(|| {
            let cover = take_cover(&mut player, &tour);
            // It is only a cache.
            let _ = write_png(&id.cover_path(), &cover);
            cover
        });
        Ok(Details { keys: Keeper::keys(&game)?, starts, cover })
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
