//! Decodes all that a file holds, for `check` and `extract`.

use std::collections::BTreeSet;
use std::sync::Arc;

use greenroom_audio::Clip;
use greenroom_core::tools::Job;
use greenroom_core::{Context, Error, Result};
use greenroom_files::File;
use greenroom_gfx::Palette;

use crate::assets::panorama::read_tile;
use crate::format::{
    Bank, Boot, Breed, Container, Film, Kind, NamedSound, Outlook, Puppet, Room, Slot, Sphere, Sprite, Stage,
    Step, Token, Troupe, read_sound, read_tokens,
};

/// A file's tables, which name its assets.
pub enum Directory {
    Boot(Boot),
    Room(Box<Room>),
    Stage(Box<Stage>),
    Film(Film),
    Troupe(Troupe),
    Puppet(Puppet),
    Bank(Bank),
}

pub struct Opened {
    pub path: String,
    pub kind: Kind,
    pub container: Container,
    pub directory: Directory,
}

pub enum Asset<'a> {
    Picture(&'a Step),
    /// After its tiles, which are decoded and not handed over.
    Sphere(&'a Sphere),
    Sprite(&'a Sprite),
    Sound(&'a Clip),
    Script(&'a [Token]),
}

/// Takes an asset and the name that it would have as a file.
type Visitor<'a, R> = &'a (dyn Fn(&str, Asset, &mut Job) -> Result<R> + Sync);

/// How many pixels of a reel are decoded before they are handed over together.
const PIXELS_AT_ONCE: usize = 4 << 20;

/// What can be decoded without the rest of its file.
enum Part<'a> {
    Script(Slot),
    Sprite(Slot),
    Sound(Slot),
    /// Each picture is a delta from the one before, so one that is not new is still decoded.
    Reel {
        pictures: Vec<(Slot, bool)>,
        palette: Option<&'a Palette>,
    },
    Sphere {
        slot: Slot,
        sphere: Result<Sphere>,
        new_tiles: Vec<Slot>,
    },
}

impl Opened {
    pub fn new(file: &File) -> Result<Self> {
        let container = Container::open(file)?;
        let kind = container
            .kind
            .ok_or_else(|| Error::unsupported("a DreamFactory save, or a kind of file that is not known"))
            .in_file(&file.path)?;
        let directory = match kind {
            Kind::Boot => Boot::read(&container).map(Directory::Boot),
            Kind::Room => Room::read(&container).map(|room| Directory::Room(room.into())),
            Kind::Stage => Stage::read(&container).map(|stage| Directory::Stage(stage.into())),
            Kind::Film => Film::read(&container).map(Directory::Film),
            Kind::Shop => Troupe::read(&container, Breed::Prop).map(Directory::Troupe),
            Kind::Cast => Troupe::read(&container, Breed::Actor).map(Directory::Troupe),
            Kind::Puppet => Puppet::read(&container).map(Directory::Puppet),
            Kind::Bank => Bank::read(&container).map(Directory::Bank),
        };
        Ok(Self { path: file.path.clone(), kind, container, directory: directory.in_file(&file.path)? })
    }

    /// Damage goes into the job's findings. Fails only if `visit` does.
    pub fn decode<R: Send>(&self, job: &mut Job, visit: Visitor<R>) -> Result<Vec<R>> {
        let visited =
            job.each(&self.parts(), |(name, part), job| self.decode_part(name, part, job, visit))?;
        Ok(visited.into_iter().flatten().collect())
    }

    fn parts(&self) -> Vec<(String, Part<'_>)> {
        let mut tour = Tour { container: &self.container, parts: Vec::new(), seen: BTreeSet::new() };
        match &self.directory {
            Directory::Boot(_) => {
                tour.script("boot", Some(Slot::MAIN));
                tour.script("library", Some(Boot::LIBRARY));
            }
            Directory::Room(room) => tour.room(room),
            Directory::Stage(stage) => tour.stage(stage),
            Directory::Film(film) => film.0.iter().zip(1..).for_each(|(segment, number)| {
                let pictures = segment.frames.iter().map(|frame| frame.picture);
                tour.reel(&format!("segment {number}"), pictures, None);
                tour.sounds(segment.sounds.iter().chain(&segment.theme.pieces));
            }),
            Directory::Troupe(troupe) => tour.troupe(troupe),
            Directory::Puppet(puppet) => tour.puppet(puppet),
            Directory::Bank(bank) => tour.sounds(bank.sounds.iter().chain(&bank.theme.pieces)),
        }
        tour.parts
    }

    fn noted<T>(&self, read: Result<T>, job: &mut Job) -> Option<T> {
        job.findings.note(read.in_file(&self.path))
    }

    fn decode_part<R: Send>(
        &self,
        name: &str,
        part: &Part,
        job: &mut Job,
        visit: Visitor<R>,
    ) -> Result<Vec<R>> {
        let (file, name) = (&self.container, name.replace(|letter: char| !letter.is_alphanumeric(), " "));
        let give = |slot: Slot, asset: Asset, job: &mut Job| {
            visit(format!("{:04} {name}", slot.0).trim_end(), asset, job)
        };
        let visited = match *part {
            Part::Script(slot) => {
                let tokens = self.noted(read_tokens(file, slot), job).filter(|tokens| !tokens.is_empty());
                tokens.map(|tokens| give(slot, Asset::Script(&tokens), job))
            }
            Part::Sprite(slot) => self
                .noted(Sprite::read(file, slot), job)
                .map(|sprite| give(slot, Asset::Sprite(&sprite), job)),
            Part::Sound(slot) => {
                self.noted(read_sound(file, slot), job).map(|clip| give(slot, Asset::Sound(&clip), job))
            }
            Part::Sphere { slot, ref sphere, ref new_tiles } => {
                let sphere = self.noted(sphere.as_ref().map_err(Error::clone), job);
                let damaged = new_tiles
                    .iter()
                    .filter(|&&tile| self.noted(read_tile(file, tile), job).is_none())
                    .count();
                sphere.filter(|_| damaged == 0).map(|sphere| give(slot, Asset::Sphere(sphere), job))
            }
            Part::Reel { ref pictures, palette } => {
                let (mut visited, mut before, mut waiting, mut pixels) = (Vec::new(), None, Vec::new(), 0);
                for (index, &(slot, is_new)) in pictures.iter().enumerate() {
                    let step = Step::read(file, slot, before.as_deref(), palette).map(Arc::new);
                    before = if is_new { self.noted(step, job) } else { step.ok() };
                    if let Some(step) = before.as_ref().filter(|_| is_new) {
                        pixels += step.pixels.pixels().len();
                        waiting.push((slot, Arc::clone(step)));
                    }
                    if pixels >= PIXELS_AT_ONCE || index + 1 == pictures.len() {
                        visited.extend(
                            job.each(&waiting, |(slot, step), job| give(*slot, Asset::Picture(step), job))?,
                        );
                        (waiting, pixels) = (Vec::new(), 0);
                    }
                }
                return Ok(visited);
            }
        };
        visited.into_iter().collect()
    }
}

/// Lists a file's parts, each under the first name that it has.
struct Tour<'a> {
    container: &'a Container,
    parts: Vec<(String, Part<'a>)>,
    seen: BTreeSet<Slot>,
}

impl<'a> Tour<'a> {
    fn add(&mut self, name: &str, slot: Slot, part: fn(Slot) -> Part<'a>) {
        if self.seen.insert(slot) {
            self.parts.push((name.into(), part(slot)));
        }
    }

    fn script(&mut self, name: &str, slot: Option<Slot>) {
        if let Some(slot) = slot.filter(|&slot| self.container.has(slot)) {
            self.add(name, slot, Part::Script);
        }
    }

    fn sounds<'s>(&mut self, sounds: impl Iterator<Item = &'s NamedSound>) {
        sounds.for_each(|sound| self.add(&sound.name, sound.slot, Part::Sound));
    }

    fn reel(&mut self, name: &str, pictures: impl Iterator<Item = Slot>, palette: Option<&'a Palette>) {
        let mut pictures: Vec<_> = pictures.map(|slot| (slot, self.seen.insert(slot))).collect();
        pictures.truncate(pictures.iter().rposition(|&(_, is_new)| is_new).map_or(0, |last| last + 1));
        self.parts.push((name.into(), Part::Reel { pictures, palette }));
    }

    fn sphere(&mut self, name: &str, slot: Slot) {
        if self.seen.insert(slot) {
            let sphere = Sphere::read(self.container, slot);
            let patches = sphere.iter().flat_map(|sphere| &sphere.0);
            let tiles = patches.flat_map(|patch| [patch.picture, patch.depth]).flatten();
            let new_tiles = tiles.filter(|&tile| self.seen.insert(tile)).collect();
            self.parts.push((name.into(), Part::Sphere { slot, sphere, new_tiles }));
        }
    }

    fn room(&mut self, room: &'a Room) {
        self.script("main", room.script);
        for place in &room.places {
            self.script(&place.name, place.script);
            for painting in place.views().iter().flat_map(|view| &view.paintings) {
                self.script(&painting.name, painting.script);
            }
            if let Outlook::Node { sphere, .. } = place.outlook {
                self.sphere(&place.name, sphere);
            }
        }
        room.quads.iter().for_each(|quad| self.script(&quad.name, quad.script));
        for (path, number) in room.paths.iter().zip(1..) {
            let pictures = path.frames.iter().filter_map(|frame| frame.picture);
            self.reel(&format!("film {number}"), pictures, room.palette.as_ref());
        }
    }

    fn stage(&mut self, stage: &'a Stage) {
        self.script("main", stage.script);
        for flat in &stage.flats {
            self.script(&flat.name, flat.script);
            self.reel(&flat.name, flat.picture.into_iter(), stage.palette.as_ref());
            flat.buttons.iter().for_each(|button| self.script(&button.name, button.script));
        }
    }

    fn troupe(&mut self, troupe: &Troupe) {
        self.script("main", troupe.script);
        for member in &troupe.members {
            self.script(&member.name, member.script);
            for pose in &member.poses {
                let name = format!("{} {}", member.name, pose.name);
                pose.frames.iter().for_each(|frame| self.add(&name, frame.sprite, Part::Sprite));
            }
        }
    }

    fn puppet(&mut self, puppet: &Puppet) {
        puppet.scripts.iter().for_each(|(name, slot)| self.script(name, Some(*slot)));
        puppet.band.into_iter().for_each(|slot| self.add("band", slot, Part::Sprite));
        for (layer, sprites) in puppet.stances.iter().flat_map(|stance| stance.iter().enumerate()) {
            sprites.iter().for_each(|&slot| self.add(&format!("layer {layer}"), slot, Part::Sprite));
        }
        for line in &puppet.lines {
            line.voice.into_iter().for_each(|slot| self.add(&line.name, slot, Part::Sound));
        }
    }
}
