//! Stages (STAG): full-screen flats with buttons.

use greenroom_core::Result;
use greenroom_gfx::{Palette, Point, Rect};

use super::fields::{Fields, Layout};
use super::{Container, ContainerWriter, Name, Slot, Version, read_tokens};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stage {
    pub name: Name,
    pub script: Option<Slot>,
    pub flats: Vec<Flat>,
    /// Only in version 4.
    pub palette: Option<Palette>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Flat {
    pub name: Name,
    pub script: Option<Slot>,
    pub picture: Option<Slot>,
    pub size: Point,
    pub buttons: Vec<Region>,
}

/// A button of a flat, or a painting of a view.
#[derive(Clone, Debug, PartialEq)]
pub struct Region {
    pub name: Name,
    pub area: Rect,
    pub script: Option<Slot>,
}

impl Stage {
    pub fn read(file: &Container) -> Result<Self> {
        let old = file.version == Version::Four;
        // Version 5 drops the palette, and its records have more bytes in front.
        let (main, name, flat_lead, buttons, button_lead) =
            if old { (44, 2104, 0, 1028, 0) } else { (0x28, 0x40, 4, 0x1c, 8) };
        let read_buttons = |slot| {
            file.parse(slot, b"FLAT", |list| {
                list.each(buttons + 4, list.long(buttons)?, 32 + button_lead, |button| {
                    let (area, script) = (button.rect(button_lead + 4)?, button.link(button_lead + 12)?);
                    Ok(Region { name: button.name(button_lead + 16)?, area, script })
                })
            })
        };
        file.parse(Slot::HEADER, b"STAG", |header| {
            let flats = header.each(name + 20, header.long(name + 16)?, 46 + flat_lead, |flat| {
                Ok(Flat {
                    name: flat.name(flat_lead + 30)?,
                    script: flat.link(flat_lead + 6)?,
                    picture: flat.link(flat_lead + 10)?,
                    size: flat.point(flat_lead + 22)?,
                    buttons: flat.link(flat_lead + 14)?.map(read_buttons).transpose()?.unwrap_or_default(),
                })
            })?;
            // The published offset of the main script is in doubt.
            let script = header
                .link(main)?
                .into_iter()
                .chain([Slot::MAIN])
                .find(|&slot| read_tokens(file, slot).is_ok());
            let palette = old.then(|| header.old_palette(56)).transpose()?;
            Ok(Self { name: header.name(name)?, script, flats, palette })
        })
    }

    pub fn flat(&self, name: &str) -> Option<&Flat> {
        self.flats.iter().find(|flat| flat.name.is(name))
    }

    pub fn write(&self, mut file: ContainerWriter) -> Vec<u8> {
        let mut header = Layout::new(b"STAG");
        header.link(0x28, self.script).short(0x30, 640).short(0x32, 480).name(0x40, &self.name);
        header.count(0x50, self.flats.len()).table(0x54, 50, &self.flats, |header, at, flat| {
            let mut buttons = Layout::new(b"FLAT");
            buttons.count(0x1c, flat.buttons.len()).table(0x20, 40, &flat.buttons, |out, at, button| {
                out.rect(at + 12, button.area).link(at + 20, button.script).name(at + 24, &button.name);
            });
            header
                .link(at + 10, flat.script)
                .link(at + 14, flat.picture)
                .link(at + 18, file.add(buttons.finish()));
            header.point(at + 26, flat.size).name(at + 34, &flat.name);
        });
        file.set(Slot::HEADER, header.finish());
        file.finish()
    }
}
