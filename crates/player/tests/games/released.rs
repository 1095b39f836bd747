//! Saves of other people's games that release ce64598 wrote.

use greenroom_player::{Game, Options, Player, Redraw};
use greenroom_testkit::{corpus, corpus_test};
use serde_json::json;

use crate::play;

#[corpus_test]
fn released_saves_open_and_play_on() {
    for (save, game, holds) in [
        ("15love", "web/15love", "the frame > label(\"choose player\")"),
        ("pandapang", "web/pandapang", "the frame >= label(\"stagein\")"),
        ("matchmaker", "candystand/matchmaker/csmmload.dcr", "the movieName = \"csmmmain.dcr\""),
        ("open-file", "dice-age/lingoclub-web/race.dir", "the movieName = \"race.dir\""),
        ("multiwindow", "director-tests/D4-win/multiwindow/movie1.dir", "count(the windowList) = 1"),
    ] {
        let game = Game::open(&corpus(&format!("director/{game}")), &[]).unwrap();
        let bytes = std::fs::read(corpus(&format!("released/{save}.sav"))).unwrap();
        let mut player = Player::resume(&game, &bytes, Options::default()).unwrap();
        assert_eq!(player.eval(&format!("({holds})")).unwrap().unwrap(), "1", "{save}");
        let end = player.tick() + 120;
        play(&mut player, "", end, |player| _ = player.draw(Redraw::Changed));
        assert_eq!((player.tick(), &player.report()["script_errors"]), (end, &json!([])), "{save}");
    }
}
