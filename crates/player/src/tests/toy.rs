//! A game is a file that starts with `TOY`. A white dot follows the mouse.

use greenroom_core::*;
use greenroom_files::Game;

pub(crate) fn game(contents: &str) -> Game {
    Game::from_bytes(&format!("{contents}.toy"), contents.into()).unwrap()
}

pub(crate) fn detect(game: &Game) -> Option<Result<Identity>> {
    let file = game.named()?;
    let bytes = file.read().ok().filter(|bytes| bytes.starts_with(b"TOY"))?;
    Some(Ok(Identity { title: file.name().into(), fingerprint: stable_hash(&bytes) }))
}

pub(crate) fn open(_: &Game, options: Options) -> Result<Box<dyn Engine>> {
    Ok(Box::new(Toy { world: (0, 0, options.seed, options.save_folder), picture: Picture::default() }))
}

pub(crate) mod tools {
    use greenroom_core::tools::*;

    use super::*;

    pub(crate) fn recognises(game: &Game) -> bool {
        detect(game).is_some()
    }

    pub(crate) fn info(_: &Game, _: Option<&str>) -> Result<Info> {
        Ok(Info::default())
    }

    pub(crate) fn extract(
        game: &Game,
        _: Option<&str>,
        sink: &dyn Sink,
        progress: &dyn Progress,
    ) -> Result<Findings> {
        for path in ["../../up.txt", "/C:\\nul", "aux.png", "a/Same.txt", "a/same.TXT"] {
            sink.write(path, path.as_bytes())?;
        }
        check(game, progress)
    }

    pub(crate) fn check(_: &Game, _: &dyn Progress) -> Result<Findings> {
        Ok(Findings::default())
    }
}

struct Toy {
    /// The dot's x and y, a count of ticks from the seed, and the files.
    world: (usize, usize, u64, SaveFolder),
    picture: Picture,
}

impl Engine for Toy {
    fn step(&mut self, input: &[Input], output: &mut Output) {
        for input in input {
            if let Input::Move { x, y } = *input {
                (self.world.0, self.world.1) = (x as usize, y as usize);
            }
        }
        self.world.2 += 1;
        output.sound[0] = [self.world.2 as i16, -1];
        output.report(Problem::unimplemented("command", "fly"));
    }

    fn draw(&mut self, _: Redraw, _: &mut Output) -> &Picture {
        self.picture = Picture::new(8, 8);
        self.picture.pixels_mut()[self.world.1 * 8 + self.world.0] = [255; 4];
        &self.picture
    }

    fn state(&self) -> State {
        serde_json::json!({ "x": self.world.0, "count": self.world.2 })
    }

    fn eval(&mut self, code: &str, output: &mut Output) -> Result<Option<String>> {
        match code {
            "count" => return Ok(Some(self.world.2.to_string())),
            "quit" => output.ending = Some(Ending::Quit),
            "die" => output.ending = Some(Ending::Error(Error::missing("no next room"))),
            "shot" => output.shots.push(Shot { name: "../A.BMP".into(), picture: Picture::new(1, 1) }),
            "score" => {
                let longer = [self.world.3.read("hi.txt").unwrap_or_default(), b"!"].concat();
                self.world.3.write("C:\\hi.txt", longer, output)?;
            }
            _ => return Err(Error::invalid("no such word")),
        }
        Ok(None)
    }

    fn snapshot(&self) -> Result<Vec<u8>> {
        snapshot::encode(&self.world)
    }

    fn restore(&mut self, bytes: &[u8]) -> Result<()> {
        snapshot::decode(bytes).map(|world| self.world = world)
    }

    fn save_folder(&self) -> Option<&SaveFolder> {
        Some(&self.world.3)
    }

    fn set_save_folder(&mut self, files: SaveFolder) {
        self.world.3 = files;
    }

    fn controls(&self) -> &'static [Control] {
        &[]
    }
}
