//! Games with something taken away say what, and whole ones say nothing.

use greenroom_player::{Game, Options, Player, Verdict};
use greenroom_testkit::{corpus, corpus_files, corpus_test};

use crate::{is_long, open, play};

/// `change` may alter a file's bytes, or give `None` to take the file away.
fn altered(folder: &str, start: &str, change: impl Fn(&str, Vec<u8>) -> Option<Vec<u8>>) -> Game {
    let root = corpus(&format!("director/{folder}"));
    let files = corpus_files(&format!("director/{folder}")).into_iter().filter_map(|path| {
        let name = path.strip_prefix(&root).unwrap().to_string_lossy().into_owned();
        change(&name, std::fs::read(path).unwrap()).map(|bytes| (name, bytes))
    });
    Game { named_file: Some(start.into()), ..Game::from_files(files) }
}

fn left_alone(game: &Game, ticks: u64) -> Player {
    let mut player = open(game, Options::default());
    play(&mut player, "", ticks, |_| {});
    player
}

#[corpus_test]
fn a_cast_or_a_movie_that_is_taken_away_is_named() {
    for (folder, start, gone) in [
        ("web/dk-barrelmaze", "dkbmload.dcr", "dkbmmain.dcr"),
        ("candystand/matchmaker", "csmmload.dcr", "pieces.cct"),
    ] {
        // Without its main movie, Barrel Maze is not the game that the catalogue knows.
        let given =
            [("sw1", "1"), ("sw2", "Copyright2003Skyworks")].into_iter().filter(|_| gone.starts_with("dk"));
        let options = Options {
            parameters: given.map(|(name, value)| (name.into(), value.into())).collect(),
            ..Options::default()
        };
        let mut player =
            open(&altered(folder, start, |name, bytes| (name != gone).then_some(bytes)), options);
        play(&mut player, "", 1800, |_| {});
        let (cause, stem) =
            (player.why_stuck().unwrap_or_default().to_lowercase(), gone[..gone.len() - 4].to_lowercase());
        assert!(cause.contains(&format!("waiting for {stem}")), "{gone}: {:#}", player.report());
        assert!(player.absent_files().iter().any(|name| name.to_lowercase().starts_with(&stem)));
    }
}

#[corpus_test]
fn a_game_that_plays_on_without_a_movie_is_not_stuck_but_names_it() {
    let player =
        left_alone(&altered("mylk", "MYLK.DXR", |name, bytes| (name != "MMAGER.DXR").then_some(bytes)), 600);
    assert_eq!((player.verdict(), player.absent_files()), (Verdict::Faults, vec!["Mmager"]));
}

#[corpus_test]
fn a_game_without_its_parameters_shows_its_alert_and_asks_for_them() {
    // A longer file is another game to the catalogue.
    let game = altered("web/dk-barrelmaze", "dkbmload.dcr", |_, bytes| Some([bytes, vec![0; 2]].concat()));
    let player = left_alone(&game, 600);
    let cause = player.why_stuck().unwrap();
    assert!(cause.starts_with("It quit at once, saying") && cause.contains("sw2"), "{cause}");
    assert_eq!(player.verdict(), Verdict::Stuck);
}

#[corpus_test]
fn an_online_game_reaches_its_login_and_then_names_its_server() {
    for (folder, movie, [x, y]) in [
        ("habbo-2001", "habbo_entry.dcr", [546, 388]),
        ("mobiles-disco", "20000201_mobiles_disco.dcr", [530, 351]),
    ] {
        let mut player =
            left_alone(&Game::open(&corpus(&format!("director/web/{folder}")), &[]).unwrap(), 1000);
        assert_eq!((player.eval("the movie").unwrap().as_deref(), player.why_stuck()), (Some(movie), None));
        let login =
            format!("1010 type \"ann\\tsecret\"\n1100 move {x} {y}\n1110 press mouse\n1120 release mouse");
        let mut causes = Vec::new();
        play(&mut player, &login, 2400, |player| causes.extend(player.why_stuck().map(String::from)));
        assert!(
            causes.iter().any(|cause| cause.starts_with("It needs a server at ")),
            "{:#}",
            player.report()
        );
    }
}

#[corpus_test]
fn a_whole_game_that_is_left_alone_raises_nothing() {
    let web = "airhead-hockey 15love pandapang mario-7 sesame-story-elmo sesame-road-trip trickortreat dk-barrelmaze junkbot \
        pbs-arthur-musicbox";
    let others = "mylk spaced-penguin candystand/matchmaker candystand/spinball candystand/bowling2 candystand/downhillskiing";
    for folder in
        web.split_whitespace().map(|name| format!("web/{name}")).chain(others.split(' ').map(String::from))
    {
        let mut player =
            open(&Game::open(&corpus(&format!("director/{folder}")), &[]).unwrap(), Options::default());
        let ticks = if is_long() { 36_000 } else { 1800 };
        play(&mut player, "", ticks, |player| {
            assert_eq!(player.why_stuck(), None, "{folder}, tick {}", player.tick())
        });
    }
}
