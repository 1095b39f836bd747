//! Sound banks (TRAK), and the sound tables that films share with them.

use greenroom_core::{Reader, Result};

use super::fields::{Fields, Layout};
use super::{Container, ContainerWriter, Kind, Name, Slot};

const LONGEST_ORDER: usize = 258;
const LOOPS: i32 = 2;
const OVERLAPS: i32 = 8;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bank {
    pub name: Name,
    pub sounds: Vec<NamedSound>,
    pub theme: Theme,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct NamedSound {
    pub name: Name,
    pub slot: Slot,
    /// In a film, the frame to go to when the sound ends.
    pub then_frame: Name,
    /// These three are a film's too. The pan counts from the middle: -128 is all left.
    pub pan: i32,
    pub loops: bool,
    pub overlaps: bool,
}

/// Music, as pieces and the order that they play in, from 1.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Theme {
    pub pieces: Vec<NamedSound>,
    pub order: Vec<i32>,
}

/// A table's record size, and where a record keeps its container. The name is six bytes on.
#[derive(Clone, Copy)]
pub(super) struct SoundRecord {
    pub size: usize,
    pub slot: usize,
}

const IN_BANK: SoundRecord = SoundRecord { size: 26, slot: 4 };

impl SoundRecord {
    fn has_frame(self) -> bool {
        self.size >= self.slot + 38
    }

    pub fn read(self, table: &Reader, first: usize, count: i32, base: Slot) -> Result<Vec<NamedSound>> {
        table.each(first, count, self.size, |record| {
            let (pan, flags) =
                if self.has_frame() { (record.short(4)? - 128, record.short(6)?) } else { (0, 0) };
            Ok(NamedSound {
                pan,
                loops: flags & LOOPS != 0,
                overlaps: flags & OVERLAPS != 0,
                name: record.name(self.slot + 6)?,
                slot: Slot(base.0.wrapping_add(record.slot(self.slot)?.0)),
                then_frame: if self.has_frame() { record.name(self.slot + 22)? } else { Name::default() },
            })
        })
    }

    pub fn write(self, table: &mut Layout, first: usize, sounds: &[NamedSound], base: Slot) -> Vec<u8> {
        table.count(first - 4, sounds.len()).table(first, self.size, sounds, |table, at, sound| {
            if self.has_frame() {
                let flags = i32::from(sound.loops) * LOOPS + i32::from(sound.overlaps) * OVERLAPS;
                table.short(at + 4, sound.pan + 128).short(at + 6, flags);
            }
            let at = at + self.slot;
            table.link(at, Slot(sound.slot.0.wrapping_sub(base.0))).name(at + 6, &sound.name);
            if self.has_frame() {
                table.name(at + 22, &sound.then_frame);
            }
        });
        table.finish()
    }
}

impl Theme {
    pub(super) fn read(table: &Reader, record: SoundRecord, base: Slot) -> Result<Self> {
        let order =
            table.each(0x1e, table.short(0x1c)?.min(LONGEST_ORDER as i32), 2, |entry| entry.short(0))?;
        Ok(Self { pieces: record.read(table, 0x226, table.short(0x222)?, base)?, order })
    }

    pub(super) fn write(&self, tag: &[u8; 4], record: SoundRecord, base: Slot) -> Vec<u8> {
        let (mut table, order) = (Layout::new(tag), &self.order[..self.order.len().min(LONGEST_ORDER)]);
        table
            .short(0x1c, order.len() as i32)
            .table(0x1e, 2, order, |table, at, &piece| _ = table.short(at, piece));
        record.write(&mut table, 0x226, &self.pieces, base)
    }

    pub fn playlist(&self, order: &[i32]) -> Vec<Slot> {
        order
            .iter()
            .filter_map(|&piece| Some(self.pieces.get(usize::try_from(piece).ok()?.checked_sub(1)?)?.slot))
            .collect()
    }
}

impl Bank {
    pub fn read(file: &Container) -> Result<Self> {
        file.header(Kind::Bank, |header| {
            let theme = header
                .link(28)?
                .map(|slot| file.parse(slot, b"STHM", |table| Theme::read(table, IN_BANK, Slot::HEADER)));
            let sounds = header.link(32)?.map(|slot| {
                file.parse(slot, b"SSND", |table| IN_BANK.read(table, 0x20, table.long(0x1c)?, Slot::HEADER))
            });
            let (theme, sounds) =
                (theme.transpose()?.unwrap_or_default(), sounds.transpose()?.unwrap_or_default());
            Ok(Self { name: header.name(36)?, sounds, theme })
        })
    }

    pub fn write(&self, mut file: ContainerWriter) -> Vec<u8> {
        let theme = file.set(Slot(1), self.theme.write(b"STHM", IN_BANK, Slot::HEADER));
        let sounds =
            file.set(Slot(2), IN_BANK.write(&mut Layout::new(b"SSND"), 0x20, &self.sounds, Slot::HEADER));
        file.set(
            Slot::HEADER,
            Layout::new(b"SHED").link(28, theme).link(32, sounds).text(36, &self.name, 32).finish(),
        );
        file.finish()
    }
}
