//! A lone SWF file as a game.

use greenroom_audio::Mix;
use greenroom_core::snapshot::Schema;
use greenroom_core::{
    Control, Ending, Engine, Error, Identity, Input, Key, Options, Output, Picture, Pointer, Problem, Redraw,
    Result, Rgb, SaveFolder, State, stable_hash,
};
use greenroom_files::{File, Game, Tree};
use serde::{Deserialize, Serialize};

use crate::format::{self, Movie, outward};
use crate::{
    Action, Affine, Calendar, Library, Machine, Message, Player, Quality, Renderer, Scene, Source, Value,
};

pub const SCHEMA: Schema = Schema(&[]);

/// 04:05:06 on 3 February 2001, in Nepal. Any date would do, and the public conformance cases expect this one.
const CALENDAR: Calendar = Calendar { milliseconds: 981_152_406_000, zone_minutes: 5 * 60 + 45 };

const CONTROLS: &[Control] = &[
    Control { keys: &[Key::Mouse], action: "Click" },
    Control { keys: &[Key::Up, Key::Down, Key::Left, Key::Right], action: "As the movie says" },
];

#[derive(Serialize, Deserialize)]
pub struct Snapshot<P = Player, F = SaveFolder> {
    player: P,
    save_folder: F,
}

struct Flash {
    player: Player,
    save_folder: SaveFolder,
    tree: Tree,
    first: Source,
    library: Library,
    renderer: Renderer,
    shown: Option<Scene>,
    picture: Picture,
}

pub(crate) fn is_movie(file: &File) -> bool {
    file.data.head(4).is_ok_and(|head| format::recognises(&head))
}

/// The file that was named, or else the `.swf` files, those nearest the top and then the largest first.
pub(crate) fn movies(game: &Game) -> Vec<&File> {
    if game.named_file.is_some() {
        return game.named().into_iter().filter(|file| is_movie(file)).collect();
    }
    let paths = game.tree.paths().filter(|path| path.to_ascii_lowercase().ends_with(".swf"));
    let mut files: Vec<_> =
        paths.filter_map(|path| game.tree.get(path)).filter(|file| is_movie(file)).collect();
    files.sort_by_key(|file| (file.path.matches('/').count(), std::cmp::Reverse(file.data.size())));
    files
}

pub fn detect(game: &Game) -> Option<Result<Identity>> {
    let file = *movies(game).first()?;
    let identity = file.read().and_then(|bytes| {
        if Movie::read(&bytes)?.has_action_script_3 {
            return Err(Error::unsupported("a Flash movie in ActionScript 3"));
        }
        let title = file.name().rsplit_once('.').map_or(file.name(), |(stem, _)| stem).into();
        Ok(Identity { title, fingerprint: stable_hash(&bytes) })
    });
    Some(identity.map_err(|error| error.in_file(&file.path)))
}

/// `frames` ends the game after so many. Every other parameter is a variable of the movie.
pub fn open(game: &Game, options: Options) -> Result<Box<dyn Engine>> {
    let tree = game.modded_tree();
    let file = match &options.start {
        Some(name) => tree.get(name).or_else(|| tree.find(name)),
        None => movies(game).first().copied(),
    };
    let first: Source = file.ok_or_else(|| Error::missing("no such Flash movie"))?.path.as_str().into();
    let (mut library, mut player) =
        (Library::of_files(tree.clone()), Player::new(options.seed, CALENDAR, "file:///"));
    library.open(&first)?;
    let (frames, variables): (Vec<_>, Vec<_>) =
        options.parameters.into_iter().partition(|(name, _)| name == "frames");
    for (_, count) in frames {
        player.end_after(
            count.parse().map_err(|_| Error::invalid(format!("frames is a whole number, not {count:?}")))?,
        );
    }
    let mut output = Output::default();
    let mut flash = Flash {
        player,
        save_folder: options.save_folder,
        tree,
        first,
        library,
        renderer: Renderer::default(),
        shown: None,
        picture: Picture::default(),
    };
    let first = flash.first.clone();
    flash.machine(&mut output).open(&first, &variables);
    output.problems.into_iter().for_each(|problem| flash.library.note(problem));
    Ok(Box::new(flash))
}

impl Flash {
    fn machine<'a>(&'a mut self, output: &'a mut Output) -> Machine<'a> {
        Machine::new(&mut self.player, &mut self.library, output, &mut self.save_folder)
    }
}

impl Engine for Flash {
    fn step(&mut self, input: &[Input], output: &mut Output) {
        let (stage, mut mix) = (self.player.stage.bounds, Mix::default());
        for input in input {
            match *input {
                Input::Move { x, y } => {
                    let to = [(x, stage.left), (y, stage.top)]
                        .map(|(along, edge)| along.saturating_mul(20).saturating_add(edge));
                    self.player.post(Action::Move { to, is_over: true });
                }
                _ => self.player.post_input(input),
            }
        }
        let mut machine = self.machine(output);
        let mut goes_on = machine.tick();
        machine.mix(&mut mix, 256);
        mix.write_to(&mut output.sound);
        while let Some(message) = self.player.take_message() {
            match message {
                Message::Command { name, .. } => goes_on &= !name.eq_ignore_ascii_case("quit"),
                Message::Url { url, .. } | Message::Xml { url, .. } => {
                    output.report(Problem::unimplemented("web page", outward(&url)))
                }
                Message::Callback { .. } => {}
            }
        }
        if !goes_on {
            output.ending.get_or_insert(Ending::Quit);
        }
    }

    fn draw(&mut self, redraw: Redraw, output: &mut Output) -> &Picture {
        let (items, stage) = (self.machine(output).items(), &self.player.stage);
        let [red, green, blue, _] = stage.background.unwrap_or([255; 4]);
        let scene = Scene {
            owner: 0,
            items,
            size: [stage.bounds.width(), stage.bounds.height()]
                .map(|side| (side / 20).clamp(1, crate::limits::STAGE_SIDE) as u16),
            view: Affine::moving(-f64::from(stage.bounds.left), -f64::from(stage.bounds.top))
                .then(Affine::scaling(0.05, 0.05)),
            background: Some(Rgb::new(red, green, blue)),
            is_smooth: stage.quality > Quality::Low,
        };
        if redraw == Redraw::Full || self.shown.as_ref() != Some(&scene) {
            self.picture = Picture::new(scene.size[0].into(), scene.size[1].into());
            self.picture.pixels_mut().copy_from_slice(&self.renderer.draw(&scene, redraw, &mut self.library));
            self.shown = Some(scene);
        }
        self.library.report(output);
        &self.picture
    }

    fn state(&self) -> State {
        self.player.state()
    }

    /// A variable's path gives its value, and `PATH = VALUE` sets it to a number, a truth or a text.
    fn eval(&mut self, code: &str, output: &mut Output) -> Result<Option<String>> {
        let mut machine = self.machine(output);
        let Some((path, value)) = code.split_once('=').map(|(path, value)| (path.trim(), value.trim()))
        else {
            let value = machine.read_variable(code.trim());
            return Ok(Some(if value.is_undefined() {
                "undefined".into()
            } else {
                machine.describe(&value)
            }));
        };
        let literal = value.parse().map(Value::Number).ok().or(value.parse().map(Value::Bool).ok());
        machine
            .write_variable(path, literal.unwrap_or_else(|| format::inward(value.trim_matches('"')).into()));
        Ok(None)
    }

    fn snapshot(&self) -> Result<Vec<u8>> {
        SCHEMA.encode(&Snapshot { player: &self.player, save_folder: &self.save_folder })
    }

    fn restore(&mut self, bytes: &[u8]) -> Result<()> {
        let Snapshot { player, save_folder }: Snapshot = SCHEMA.decode(bytes, &mut ())?;
        player.validate()?;
        // The movie may have had another name, or lain in another folder.
        let (saved, now) = (player.first_source().to_owned(), self.first.clone());
        let (from, to, tree) =
            (crate::library::folder_of(&now), crate::library::folder_of(&saved), self.tree.clone());
        let moved = if from == to { tree.clone() } else { tree.moved(from, to) };
        if saved != self.player.first_source() {
            self.library =
                Library::new(moved, Box::new(move |source| (source == saved).then(|| tree.read(&now))));
        }
        (self.player, self.save_folder) = (player, save_folder);
        Ok(())
    }

    fn save_folder(&self) -> Option<&SaveFolder> {
        Some(&self.save_folder)
    }

    fn set_save_folder(&mut self, files: SaveFolder) {
        self.save_folder = files;
    }

    fn pointer(&mut self) -> Pointer {
        self.player.pointer()
    }

    fn controls(&self) -> &'static [Control] {
        CONTROLS
    }
}
