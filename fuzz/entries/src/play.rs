//! Playing a game with a damaged file, and going on from a damaged save.

use std::collections::BTreeSet;

use greenroom_files::Game;
use greenroom_player::{EngineKind, InputFile, Player, Redraw};

use crate::piece::{Piece, pieces};
use crate::{Seeds, Subjects, scripts};

/// Where a save's checksum lies. It covers all that follows.
const CHECKSUM: std::ops::Range<usize> = 12..20;

/// Asks for all that a front end does.
pub fn look(player: &mut Player) {
    player.draw(Redraw::Changed);
    let _ = (player.state(), player.pointer(), player.overlays(), player.timeline(), player.take_output());
}

fn play_on(player: &mut Player, tour: &InputFile, ticks: u64) {
    for _ in 0..ticks {
        player.step(tour.at(player.tick().saturating_add(1)));
        player.take_output();
    }
    look(player);
}

fn play(game: &Game, tour: &InputFile) {
    let Ok(mut player) = Player::open(game, tour.options()) else { return };
    play_on(&mut player, tour, 20);
    play_on(&mut player, tour, tour.last_tick() / 5);
    pass_through_a_save(&mut player);
}

pub fn pass_through_a_save(player: &mut Player) {
    if let Ok(save) = player.save() {
        assert_eq!(player.restore(&save), Ok(()), "its own save is refused");
    }
}

pub fn seeds(subjects: &mut Subjects, name: &'static str) -> Seeds {
    let subject = subjects.get(name);
    let tour = subject.tour.clone();
    let read = |files| drop(Game::from_spans(files).map(|game| play(&game, &tour)));
    [subject.seeds(read), subject.member_seeds()].concat()
}

/// An input that names no file is lines for the console.
pub fn game(subjects: &mut Subjects, name: &'static str, input: &[u8]) {
    let subject = subjects.get(name);
    match Piece::parse(input).filter(|piece| !piece.name.is_empty()) {
        Some(piece) => drop(subject.altered(&piece).map(|game| play(&game, &subject.tour))),
        None => scripts::console(subject, input),
    }
}

pub fn save_seeds(subjects: &mut Subjects, _: &'static str) -> Seeds {
    let of_engine = |engine: &EngineKind| {
        let save = &subjects.get(engine.name()).under_way().1;
        pieces(engine.name(), save, BTreeSet::from_iter((0..save.size()).step_by(512)))
    };
    EngineKind::all().iter().flat_map(of_engine).collect()
}

/// The checksum is made right, or nothing behind it would be reached.
pub fn save(subjects: &mut Subjects, _: &'static str, input: &[u8]) {
    let Some(piece) = Piece::parse(input) else { return };
    let Some(engine) = EngineKind::all().iter().find(|engine| engine.name() == piece.name) else { return };
    let subject = subjects.get(engine.name());
    let (player, sound) = subject.under_way();
    let Some(Ok(mut save)) = piece.applied_to(Some(sound)).map(|save| save.read_all()) else { return };
    let Some(checked) = save.get(CHECKSUM.end..) else { return };
    let checksum = greenroom_core::stable_hash(checked).to_le_bytes();
    save[CHECKSUM].copy_from_slice(&checksum);
    if player.restore(&save).is_ok() {
        play_on(player, &InputFile::default(), 3);
    }
}
