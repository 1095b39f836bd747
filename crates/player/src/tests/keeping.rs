//! The policy of saves, on a storage in memory with a clock of its own.

use super::toy;
use crate::keeping::{Change, Keeper, Memory, Place, Shelf, Sitting, Slot, Storage};
use crate::{Action, Game, Input, InputFile, Key, Options, Player};

pub(super) fn sit(game: Game, storage: impl Storage + 'static, script: &str) -> Sitting {
    let script = InputFile::parse(script.as_bytes()).unwrap();
    let mut keeper = Keeper::open(Box::new(storage), &Keeper::keys(&game).unwrap(), &script.options());
    keeper.keep_files().unwrap();
    let player = Player::open(&game, script.options()).unwrap();
    Sitting::new(game, player, script, Some(keeper))
}

struct Library(Memory);

impl Library {
    fn new() -> Self {
        let memory = Memory::new(1);
        memory.set_time(1_000_000);
        Self(memory)
    }

    fn open(&self, script: &str) -> Sitting {
        self.0.set_time(self.0.now() + 50);
        sit(toy::game("TOY"), self.0.clone(), script)
    }

    fn run(&self, sitting: &mut Sitting, ticks: u64, first: Option<Action>) {
        let mut actions = Vec::from_iter(first);
        for _ in 0..ticks {
            self.0.set_time(self.0.now() + 17);
            sitting.step(std::mem::take(&mut actions));
            sitting.take_output();
            sitting.keep().unwrap();
        }
    }

    fn play(&self, sitting: &mut Sitting, ticks: u64) {
        self.run(sitting, ticks, Some(Action::Input(Input::Press(Key::A))));
    }

    fn eval(&self, sitting: &mut Sitting, code: &str) {
        self.run(sitting, 1, Some(Action::Eval(code.into())));
    }

    fn ticks(&self) -> Vec<u64> {
        self.open("")
            .keeper()
            .unwrap()
            .cards()
            .unwrap()
            .into_iter()
            .filter_map(|card| card.tick.ok())
            .collect()
    }

    /// On a copy, since going on is itself play.
    fn continued(&self, script: &str) -> u64 {
        let copy = Self(Memory::new(2));
        copy.0.set_time(self.0.now());
        for (name, time) in self.0.clone().list(Shelf::Saves, &self.key()).unwrap() {
            let place = Place { shelf: Shelf::Saves, game: self.key(), name };
            copy.0.insert(place.clone(), self.0.clone().read(&place).unwrap().unwrap(), time);
        }
        let mut sitting = copy.open(script);
        sitting.resume(true).unwrap();
        sitting.player().tick()
    }

    fn key(&self) -> String {
        Keeper::keys(&toy::game("TOY")).unwrap().remove(0)
    }

    fn files(&self, folder: &str) -> Vec<String> {
        let (mut memory, game) = (self.0.clone(), self.key() + folder);
        let names = memory.list(Shelf::Files, &game).unwrap().into_iter();
        let read = |(name, _)| memory.read(&Place { shelf: Shelf::Files, game: game.clone(), name }).unwrap();
        names.filter_map(read).map(|bytes| String::from_utf8(bytes).unwrap()).collect()
    }
}

#[test]
fn play_that_is_cut_off_or_quits_loses_a_second_at_most() {
    let library = Library::new();
    let mut sitting = library.open("");
    for _ in 0..9 {
        library.play(&mut sitting, 97);
        assert!(sitting.player().tick() - library.continued("") <= 60);
    }
    library.eval(&mut sitting, "quit");
    sitting.keep_now().unwrap();
    assert!((1..=60).contains(&(sitting.player().tick() - library.continued(""))));
}

#[test]
fn no_new_beginning_load_or_import_replaces_progress_and_the_number_of_saves_is_bounded() {
    let library = Library::new();
    let mut sitting = library.open("");
    library.play(&mut sitting, 10);
    sitting.save(&Slot::Quick).unwrap();
    let early = sitting.player().save().unwrap();
    library.play(&mut sitting, 1_000);
    sitting.load(&Slot::Quick).unwrap();
    assert_eq!(library.continued(""), 10, "Continue is where the player was");
    library.play(&mut sitting, 900);
    sitting.import(&early).unwrap();
    library.play(&mut sitting, 800);
    for _ in 0..30 {
        sitting.restart(Options::default()).unwrap();
        library.play(&mut sitting, 400);
    }
    let ticks = library.ticks();
    assert!([10, 1_010, 910, 810].iter().all(|tick| ticks.contains(tick)) && ticks.len() <= 22, "{ticks:?}");
}

#[test]
fn rewinding_and_saving_into_a_slot_leave_a_way_back() {
    let library = Library::new();
    let mut sitting = library.open("");
    for slot in [Slot::Numbered(1), Slot::Numbered(1), Slot::Quick, Slot::Quick] {
        library.play(&mut sitting, 100);
        sitting.save(&slot).unwrap();
    }
    library.play(&mut sitting, 100);
    sitting.keep_now().unwrap();
    sitting.player().rewind(450).unwrap();
    sitting.keep_now().unwrap();
    let mut ticks = library.ticks();
    ticks.sort_unstable();
    assert_eq!(ticks, [50, 100, 200, 300, 400, 500]);
}

#[test]
fn continue_follows_the_window_that_was_played_and_the_parameters_it_had() {
    let library = Library::new();
    let (mut played, mut idle, mut other) =
        (library.open(""), library.open(""), library.open("param \"a\" \"b\""));
    library.play(&mut played, 200);
    played.keep_now().unwrap();
    library.run(&mut idle, 500, Some(Action::Input(Input::Move { x: 1, y: 1 })));
    library.play(&mut other, 70);
    other.keep_now().unwrap();
    assert_eq!([library.continued(""), library.continued("param \"a\" \"b\"")], [200, 70]);
}

#[test]
fn a_tour_keeps_nothing_until_it_is_taken_over() {
    let library = Library::new();
    let mut own = library.open("");
    library.eval(&mut own, "score");
    own.save(&Slot::Quick).unwrap();
    let mut tour = library.open("5 eval score\n6 eval score\nticks 900");
    library.run(&mut tour, 300, None);
    assert!(tour.save(&Slot::Quick).is_err() && tour.keep_now().is_ok());
    assert_eq!((library.continued(""), library.files("")), (1, vec!["!".into()]));
    tour.take_over();
    library.eval(&mut tour, "score");
    tour.keep_now().unwrap();
    assert_eq!((library.continued(""), library.files("")), (301, vec!["!!".into()]));
}

#[test]
fn two_players_see_each_others_files_and_one_that_is_written_over_is_set_aside() {
    let library = Library::new();
    let (mut one, mut two) = (library.open(""), library.open(""));
    library.eval(&mut one, "score");
    library.play(&mut two, 70);
    library.eval(&mut two, "score");
    assert_eq!((library.files(""), library.files("/replaced")), (vec!["!!".into()], vec![]));
    (0..2).for_each(|_| one.step(vec![Action::Eval("score".into())]));
    one.take_output();
    assert_eq!((library.files(""), library.files("/replaced")), (vec!["!!!".into()], vec!["!!".into()]));
}

#[test]
fn a_newer_releases_save_is_refused_by_name_and_left() {
    let library = Library::new();
    let mut sitting = library.open("");
    library.play(&mut sitting, 70);
    let (place, mut bytes) =
        (sitting.keeper().unwrap().place(&Slot::End("later".into())), sitting.player().save().unwrap());
    bytes[8] = 2;
    library.0.clone().commit(vec![Change::Put {
        place: place.clone(),
        bytes: bytes.clone(),
        picture: None,
        time: u64::MAX,
    }]);
    for _ in 0..9 {
        let resumed = library.open("").resume(false).unwrap();
        assert!(resumed.slot.is_some() && resumed.refusals[0].to_string().contains("newer release"));
    }
    assert_eq!(library.0.clone().read(&place).unwrap(), Some(bytes));
}

#[test]
fn a_load_that_lacked_a_file_is_not_continued_once_the_file_is_there() {
    let library = Library::new();
    let lacking = toy::game("TOY");
    let mut whole = Game::from_files(["TOY.toy", "pieces.cct"].map(|name| (name.into(), b"TOY".into())));
    whole.named_file = Some("TOY.toy".into());
    assert!(lacking.tree.find("pieces.cct").is_none());
    library.play(&mut sit(lacking, library.0.clone(), ""), 700);
    assert!(sit(toy::game("TOY"), library.0.clone(), "").resume(true).unwrap().slot.is_some());
    let resumed = sit(whole, library.0.clone(), "").resume(true).unwrap();
    assert!(resumed.slot.is_none() && resumed.refusals[0].to_string().contains("without pieces.cct"));
}
