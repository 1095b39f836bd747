//! Films (MOVE): chained segments, each a state machine of frames.

use greenroom_core::{Reader, Result};
use greenroom_gfx::{Point, Rect};

use super::bank::SoundRecord;
use super::fields::{Fields, Layout};
use super::{Container, ContainerWriter, Kind, Name, NamedSound, Slot, Theme};

const ONE_SHOT: SoundRecord = SoundRecord { size: 48, slot: 10 };
const MUSIC: SoundRecord = SoundRecord { size: 34, slot: 12 };

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Film(pub Vec<Segment>);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Segment {
    /// The file counts a segment's containers from here. The slots in this struct are absolute.
    pub header: Slot,
    pub escape_skips: bool,
    /// The fewest ticks that a frame is held.
    pub least_hold: i32,
    pub origin: Point,
    pub size: Point,
    /// The frames that `actionframe` reports having passed.
    pub action_frames: [Name; 2],
    pub frames: Vec<FilmFrame>,
    pub sounds: Vec<NamedSound>,
    pub theme: Theme,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct FilmFrame {
    pub name: Name,
    pub picture: Slot,
    pub hold: i32,
    pub waits_for_sound: bool,
    pub waits_for_overlaps: bool,
    /// Its hold counts from when the last frame's was due to end.
    pub keeps_deadline: bool,
    /// Otherwise a frame with regions waits for a click.
    pub plays_through: bool,
    pub jump: Jump,
    pub regions: Vec<(Rect, Jump)>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Jump {
    pub action: Action,
    pub sound: Name,
    pub film: Name,
    pub frame: Name,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Action {
    Exit = 1,
    GoTo,
    Chain,
    Call,
    Return,
    #[default]
    Next,
    Back,
}

impl Jump {
    fn read(record: &Reader, action: usize, names: usize) -> Result<Self> {
        use Action::*;
        let code = record.short(action)?;
        let action =
            [Exit, GoTo, Chain, Call, Return, Next, Back].into_iter().find(|&action| action as i32 == code);
        // Fields that an action does not use may hold anything.
        let [sound, film, frame] = [0, 16, 32].map(|at| {
            record.name(names + at).ok().filter(|name| name.chars().count() < 16).unwrap_or_default()
        });
        Ok(Self { action: action.unwrap_or_default(), sound, film, frame })
    }

    fn write(&self, out: &mut Layout, action: usize, names: usize) {
        out.short(action, self.action as i32).name(names, &self.sound);
        out.name(names + 16, &self.film).name(names + 32, &self.frame);
    }
}

impl FilmFrame {
    fn read_logic(self, logic: &Reader) -> Result<Self> {
        let flags = logic.at(0x1e)?.u8()?;
        let regions = logic
            .each(0x5e, logic.long(0x5a)?, 68, |region| Ok((region.rect(12)?, Jump::read(region, 4, 20)?)))?;
        let (hold, jump) = (logic.long(0x1a)?, Jump::read(logic, 0x18, 0x2a)?);
        Ok(Self {
            hold,
            waits_for_sound: flags & 1 != 0,
            plays_through: flags & 4 != 0,
            keeps_deadline: flags & 8 != 0,
            waits_for_overlaps: flags & 16 != 0,
            jump,
            regions,
            ..self
        })
    }

    fn logic_bytes(&self) -> Vec<u8> {
        let mut logic = Layout::new(b"MFRM");
        self.jump.write(&mut logic, 0x18, 0x2a);
        let bits =
            [self.waits_for_sound, false, self.plays_through, self.keeps_deadline, self.waits_for_overlaps];
        logic
            .long(0x1a, self.hold)
            .bytes(0x1e, &[bits.into_iter().rfold(0, |flags, bit| flags << 1 | u8::from(bit))]);
        logic.count(0x5a, self.regions.len()).table(0x5e, 68, &self.regions, |logic, at, (area, jump)| {
            jump.write(logic.rect(at + 12, *area), at + 4, at + 20);
        });
        logic.finish()
    }
}

impl Segment {
    fn read(file: &Container, base: Slot, header: &Reader) -> Result<Self> {
        let absolute = |slot: Slot| Slot(base.0.wrapping_add(slot.0));
        let frames = header.each(0x7c, header.long(0x78)?, 46, |record| {
            let name = record.name(30).unwrap_or_default();
            let frame = FilmFrame { name, picture: absolute(record.slot(16)?), ..FilmFrame::default() };
            let logic = record.link(20)?.and_then(|logic| {
                file.survive(file.parse(absolute(logic), b"MFRM", |logic| frame.clone().read_logic(logic)))
            });
            Ok(logic.unwrap_or(frame))
        })?;
        let sounds = header.link(0x60)?.map(|slot| {
            file.parse(absolute(slot), b"MSND", |table| {
                ONE_SHOT.read(table, 0x20, table.long(0x1c).unwrap_or(0), base)
            })
        });
        let theme = header
            .link(0x64)?
            .map(|slot| file.parse(absolute(slot), b"MTHM", |table| Theme::read(table, MUSIC, base)));
        Ok(Self {
            header: base,
            escape_skips: header.long(0x18)? & 1 != 0,
            least_hold: header.long(0x1c)?,
            origin: Point::new(header.short(0x24)?, header.short(0x26)?),
            size: header.point(0x70)?,
            action_frames: [0x40, 0x50].map(|at| header.name(at).unwrap_or_default()),
            frames,
            sounds: sounds.and_then(|sounds| file.survive(sounds)).unwrap_or_default(),
            theme: theme.and_then(|theme| file.survive(theme)).unwrap_or_default(),
        })
    }

    pub(crate) fn frame_named(&self, name: &str) -> Option<usize> {
        self.frames.iter().position(|frame| !name.is_empty() && frame.name.is(name))
    }
}

impl Film {
    pub fn read(file: &Container) -> Result<Self> {
        let (mut segments, mut next) =
            (Vec::<Segment>::new(), file.header(Kind::Film, |_| Ok(Some(Slot::HEADER)))?);
        while let Some(slot) = next.filter(|&slot| segments.iter().all(|seen| seen.header != slot)) {
            next = None;
            let segment = file.parse(slot, b"MHED", |header| {
                let segment = Segment::read(file, slot, header)?;
                next = header.link(0x2c)?;
                Ok(segment)
            });
            segments.extend(if segments.is_empty() { Some(segment?) } else { file.survive(segment) });
        }
        Ok(Self(segments))
    }

    /// A later segment's header must be an empty container that was added before its pictures and sounds.
    pub fn write(&self, mut file: ContainerWriter) -> Vec<u8> {
        for (index, segment) in self.0.iter().enumerate() {
            let base = segment.header;
            let relative = |slot: Slot| Slot(slot.0.wrapping_sub(base.0));
            let mut header = Layout::new(b"MHED");
            header.long(0x18, segment.escape_skips).long(0x1c, segment.least_hold).point(0x70, segment.size);
            header.short(0x24, segment.origin.x).short(0x26, segment.origin.y);
            header.link(0x2c, self.0.get(index + 1).map(|next| next.header));
            header.name(0x40, &segment.action_frames[0]).name(0x50, &segment.action_frames[1]);
            let sounds = ONE_SHOT.write(
                Layout::new(b"MSND").count(0x18, segment.sounds.len()),
                0x20,
                &segment.sounds,
                base,
            );
            let tables = [
                (0x64, segment.theme.write(b"MTHM", MUSIC, base)),
                (0x60, sounds),
                (0x68, Layout::new(b"MTRG").count(0x1c, 0).finish()),
            ];
            for ((field, table), fixed) in tables.into_iter().zip(1..) {
                header.link(
                    field,
                    relative(if index == 0 { file.set(Slot(fixed), table) } else { file.add(table) }),
                );
            }
            header.count(0x78, segment.frames.len()).table(0x7c, 46, &segment.frames, |header, at, frame| {
                header.point(at + 12, segment.size).link(at + 16, relative(frame.picture));
                header.link(at + 20, relative(file.add(frame.logic_bytes()))).name(at + 30, &frame.name);
            });
            file.set(base, header.finish());
        }
        file.finish()
    }
}
