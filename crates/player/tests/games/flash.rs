//! Shockwave games whose titles, stories, art or sound are Flash.

use greenroom_player::{Game, InputFile, Options};
use greenroom_testkit::{corpus, corpus_test};

use crate::open;
use crate::shockwave::plays_to;

#[corpus_test]
fn spybot_gets_from_its_title_into_a_battle() {
    let input = include_str!("inputs/spybot.txt");
    plays_to("web/spybot/spybot_0807_sw.dcr", input, "the frameLabel = \"tutorial\"");
}

#[corpus_test]
fn ben_10_gets_through_its_story_into_the_factory() {
    plays_to("web/ben10/ben10.dcr", include_str!("inputs/ben10.txt"), "the frameLabel = \"SCREEN_GAME\"");
}

/// Its room is read with Flash's `XML`.
#[corpus_test]
fn furnifactory_starts_a_round() {
    let ending = "marker(0) = label(\"play\") and not voidp(oIsoScene)";
    plays_to("web/furnifactory/FurniFactory.dcr", include_str!("inputs/furnifactory.txt"), ending);
}

#[corpus_test]
fn each_of_the_lions_games_is_won_once() {
    for (name, input) in [
        ("abcow", include_str!("inputs/lions-abcow.txt")),
        ("ears", include_str!("inputs/lions-ears.txt")),
        ("soup", include_str!("inputs/lions-soup.txt")),
    ] {
        plays_to(&format!("web/lions-{name}/{name}.dcr"), input, "marker(0) = label(\"success\")");
    }
}

/// Neither has a sound member.
#[corpus_test]
fn spinball_and_3_point_shoot_around_have_their_sound() {
    let spinball = InputFile::parse(include_bytes!("inputs/spinball.txt")).unwrap();
    for (path, options) in [
        ("spinball/scspload.dcr", spinball.options()),
        ("3point_shoot_around/cs3phmain.dcr", Options::default()),
    ] {
        let game = Game::open(&corpus(&format!("director/candystand/{path}")), &[]).unwrap();
        let mut player = open(&game, options);
        let is_heard = (1..1500).any(|tick| {
            player.step(spinball.at(tick));
            player.take_output().sound.iter().any(|[left, _]| left.unsigned_abs() > 1000)
        });
        assert!(is_heard, "{path}");
    }
}
