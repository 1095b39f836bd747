//! Decodes all that a file holds, for `check` and `extract`.

use std::collections::BTreeSet;

use greenroom_audio::Clip;
use greenroom_core::tools::Findings;
use greenroom_core::{Context, Error, Result};
use greenroom_files::File;
use greenroom_gfx::Palette;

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
type Visitor<'a> = &'a mut dyn FnMut(&str, Asset) -> Result<()>;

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

    /// Damage goes into `findings`. Fails only if `visit` does.
    pub fn decode(&self, findings: &mut Findings, visit: Visitor) -> Result<()> {
        let mut tour = Tour { file: self, findings, visit, seen: BTreeSet::new() };
        match &self.directory {
            Directory::Boot(_) => {
                tour.script("boot", Some(Slot::MAIN))?;
                tour.script("library", Some(Boot::LIBRARY))
            }
            Directory::Room(room) => tour.room(room),
            Directory::Stage(stage) => tour.stage(stage),
            Directory::Film(film) => film.0.iter().zip(1..).try_for_each(|(segment, number)| {
                let pictures = segment.frames.iter().map(|frame| frame.picture);
                tour.reel(&format!("segment {number}"), pictures, None)?;
                tour.sounds(segment.sounds.iter().chain(&segment.theme.pieces))
            }),
            Directory::Troupe(troupe) => tour.troupe(troupe),
            Directory::Puppet(puppet) => tour.puppet(puppet),
            Directory::Bank(bank) => tour.sounds(bank.sounds.iter().chain(&bank.theme.pieces)),
        }
    }
}

struct Tour<'a, 'b> {
    file: &'a Opened,
    findings: &'a mut Findings,
    visit: Visitor<'b>,
    seen: BTreeSet<Slot>,
}

impl Tour<'_, '_> {
    /// `None` if the container is damaged, or was met before.
    fn read<T>(&mut self, slot: Slot, read: impl FnOnce(&Container, Slot) -> Result<T>) -> Option<T> {
        self.seen.insert(slot).then_some(())?;
        self.findings.note(read(&self.file.container, slot).in_file(&self.file.path))
    }

    fn give(&mut self, slot: Slot, name: &str, asset: Asset) -> Result<()> {
        let name = name.replace(|letter: char| !letter.is_alphanumeric(), " ");
        (self.visit)(format!("{:04} {name}", slot.0).trim_end(), asset)
    }

    fn script(&mut self, name: &str, slot: Option<Slot>) -> Result<()> {
        let Some(slot) = slot.filter(|&slot| self.file.container.has(slot)) else { return Ok(()) };
        let tokens = self.read(slot, read_tokens).filter(|tokens| !tokens.is_empty());
        tokens.map_or(Ok(()), |tokens| self.give(slot, name, Asset::Script(&tokens)))
    }

    fn sprite(&mut self, name: &str, slot: Slot) -> Result<()> {
        self.read(slot, Sprite::read).map_or(Ok(()), |sprite| self.give(slot, name, Asset::Sprite(&sprite)))
    }

    fn sound(&mut self, name: &str, slot: Slot) -> Result<()> {
        self.read(slot, read_sound).map_or(Ok(()), |clip| self.give(slot, name, Asset::Sound(&clip)))
    }

    fn sounds<'s>(&mut self, mut sounds: impl Iterator<Item = &'s NamedSound>) -> Result<()> {
        sounds.try_for_each(|sound| self.sound(&sound.name, sound.slot))
    }

    /// Each picture is a delta from the one before, so one that was met before is still decoded.
    fn reel(
        &mut self,
        name: &str,
        pictures: impl Iterator<Item = Slot>,
        palette: Option<&Palette>,
    ) -> Result<()> {
        let mut before = None;
        for slot in pictures {
            let read = |file: &Container, slot| Step::read(file, slot, before.as_ref(), palette);
            before = if self.seen.contains(&slot) {
                read(&self.file.container, slot).ok()
            } else {
                let step = self.read(slot, read);
                step.iter().try_for_each(|step| self.give(slot, name, Asset::Picture(step)))?;
                step
            };
        }
        Ok(())
    }

    fn sphere(&mut self, name: &str, slot: Slot) -> Result<()> {
        let errors = self.findings.errors.len();
        let Some(sphere) = self.read(slot, Sphere::read) else { return Ok(()) };
        for tile in sphere.0.iter().flat_map(|patch| [patch.picture, patch.depth]).flatten() {
            self.read(tile, crate::panorama::read_tile);
        }
        if self.findings.errors.len() == errors {
            self.give(slot, name, Asset::Sphere(&sphere))
        } else {
            Ok(())
        }
    }

    fn room(&mut self, room: &Room) -> Result<()> {
        self.script("main", room.script)?;
        for place in &room.places {
            self.script(&place.name, place.script)?;
            for painting in place.views().iter().flat_map(|view| &view.paintings) {
                self.script(&painting.name, painting.script)?;
            }
            if let Outlook::Node { sphere, .. } = place.outlook {
                self.sphere(&place.name, sphere)?;
            }
        }
        room.quads.iter().try_for_each(|quad| self.script(&quad.name, quad.script))?;
        room.paths.iter().zip(1..).try_for_each(|(path, number)| {
            let pictures = path.frames.iter().filter_map(|frame| frame.picture);
            self.reel(&format!("film {number}"), pictures, room.palette.as_ref())
        })
    }

    fn stage(&mut self, stage: &Stage) -> Result<()> {
        self.script("main", stage.script)?;
        stage.flats.iter().try_for_each(|flat| {
            self.script(&flat.name, flat.script)?;
            self.reel(&flat.name, flat.picture.into_iter(), stage.palette.as_ref())?;
            flat.buttons.iter().try_for_each(|button| self.script(&button.name, button.script))
        })
    }

    fn troupe(&mut self, troupe: &Troupe) -> Result<()> {
        self.script("main", troupe.script)?;
        for member in &troupe.members {
            self.script(&member.name, member.script)?;
            for pose in &member.poses {
                let name = format!("{} {}", member.name, pose.name);
                pose.frames.iter().try_for_each(|frame| self.sprite(&name, frame.sprite))?;
            }
        }
        Ok(())
    }

    fn puppet(&mut self, puppet: &Puppet) -> Result<()> {
        puppet.scripts.iter().try_for_each(|(name, slot)| self.script(name, Some(*slot)))?;
        puppet.band.into_iter().try_for_each(|slot| self.sprite("band", slot))?;
        for (layer, sprites) in puppet.stances.iter().flat_map(|stance| stance.iter().enumerate()) {
            sprites.iter().try_for_each(|&slot| self.sprite(&format!("layer {layer}"), slot))?;
        }
        puppet
            .lines
            .iter()
            .try_for_each(|line| line.voice.map_or(Ok(()), |slot| self.sound(&line.name, slot)))
    }
}
