//! Embeds a game: plays five seconds of it with a click in the middle, then rewinds, saves and takes a picture.
//!
//! ```sh
//! cargo run -p greenroom-player --example embed -- GAME picture.png
//! ```

use std::path::PathBuf;

use greenroom_player::{Action, Game, Input, Key, Options, Player, Redraw, TICKS_PER_SECOND, host};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let paths = Vec::from_iter(std::env::args_os().skip(1).map(PathBuf::from));
    let [game, picture] = &paths[..] else { return Err("usage: embed GAME PICTURE.png".into()) };
    let game = Game::open(game, &[])?;
    let mut player = Player::open(&game, Options::default())?;
    player.keep_rewind();

    // A real host takes one step for each 1/60 s of its own clock.
    for tick in 1..=5 * TICKS_PER_SECOND {
        let input = match tick {
            60 => vec![Input::Move { x: 320, y: 240 }, Input::Press(Key::Mouse)],
            65 => vec![Input::Release(Key::Mouse)],
            _ => Vec::new(),
        };
        player.step(input.into_iter().map(Action::Input));
        let _rgba = player.draw(Redraw::Changed).bytes();
        let output = player.take_output();
        let _stereo_samples = output.sound;
        output.problems.iter().for_each(|problem| eprintln!("{problem}"));
    }

    player.rewind(TICKS_PER_SECOND.into())?;
    let mut resumed = Player::resume(&game, &player.save()?, Options::default())?;
    host::write_png(picture, resumed.draw(Redraw::Changed))?;
    println!("{} ({}) at tick {}", resumed.identity().title, resumed.engine().title(), resumed.tick());
    Ok(())
}
