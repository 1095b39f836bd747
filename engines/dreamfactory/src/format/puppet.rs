//! Puppets (PUPP): talking heads in layers.

use greenroom_core::Result;
use greenroom_gfx::Point;

use super::fields::{Fields, Layout};
use super::{Container, ContainerWriter, Kind, Name, Slot};

/// Background, body, head, eyes, eyebrows, nose, jaw, and an arm and a hand on each side.
pub const LAYERS: usize = 11;
const SCRIPTS: Slot = Slot(2);
const STANCES: Slot = Slot(3);
const MOST_STANCES: usize = 64;
const MOST_SPRITES: usize = 32;

/// The sprites that each layer may show.
pub type Stance = [Vec<Slot>; LAYERS];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Puppet {
    pub name: Name,
    /// The plate that answers are lettered on.
    pub band: Option<Slot>,
    /// The fewest and most ticks between the lines `idle 1` to `idle 4`, while the player chooses.
    pub idle_ticks: [[i32; 2]; 4],
    pub lines: Vec<Line>,
    pub scripts: Vec<(Name, Slot)>,
    pub stances: Vec<Stance>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Line {
    pub name: Name,
    pub subtitle: Name,
    pub stance: usize,
    pub voice: Option<Slot>,
    /// Thirty a second.
    pub poses: Vec<[Option<LayerPose>; LAYERS]>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LayerPose {
    pub sprite: usize,
    pub at: Point,
}

impl Puppet {
    pub fn read(file: &Container) -> Result<Self> {
        let read_poses = |slot| {
            file.parse(slot, b"FRMR", |poses| {
                poses.each(0x16, poses.short(0x14)?, 82, |pose| {
                    Ok(std::array::from_fn(|layer| {
                        let sprite = pose.short(16 + 6 * layer).ok()?.try_into().ok()?;
                        Some(LayerPose { sprite, at: pose.point(18 + 6 * layer).ok()? })
                    }))
                })
            })
        };
        let mut puppet = file.header(Kind::Puppet, |header| {
            let lines = header.each(0x70, header.short(0x6e)?, 312, |line| {
                Ok(Line {
                    name: line.name(280)?,
                    subtitle: line.name(24)?,
                    stance: line.short(0)?.max(0) as usize,
                    voice: line.link(8)?,
                    poses: line.link(12)?.map(read_poses).transpose()?.unwrap_or_default(),
                })
            })?;
            let band = header.link(0x5a)?.filter(|&slot| file.tag(slot) == Some(*b"SPRI"));
            let idle_ticks =
                [0, 4, 8, 12].map(|at| [0x3a, 0x4a].map(|first| header.long(first + at).unwrap_or(0)));
            Ok(Self { name: header.name(0x5e)?, band, idle_ticks, lines, ..Self::default() })
        })?;
        puppet.scripts = file.parse(SCRIPTS, b"TALK", |table| {
            table.each(24, table.short(22)?, 40, |script| Ok((script.name(8)?, script.slot(0)?)))
        })?;
        let used = puppet.lines.iter().map(|line| line.stance + 1).max().unwrap_or(0).min(MOST_STANCES);
        for slot in
            file.parse(STANCES, b"PAGE", |table| table.each(22, used as i32, 4, |entry| entry.link(0)))?
        {
            let mut stance = Stance::default();
            if let Some(slot) = slot {
                file.parse(slot, b"BASE", |layers| {
                    for (sprites, layer) in stance.iter_mut().zip(layers.table(22, LAYERS as i32, 262)?) {
                        *sprites =
                            layer.each(6, layer.short(0)?.clamp(0, MOST_SPRITES as i32), 4, |entry| {
                                entry.slot(0)
                            })?;
                    }
                    Ok(())
                })?;
            }
            puppet.stances.push(stance);
        }
        Ok(puppet)
    }

    pub fn write(&self, mut file: ContainerWriter) -> Vec<u8> {
        let mut header = Layout::new(b"PHED");
        header.link(0x5a, self.band).name(0x5e, &self.name).short(0x6e, self.lines.len() as i32);
        header.table(0x3a, 4, &self.idle_ticks, |header, at, &[fewest, most]| {
            _ = header.long(at, fewest).long(at + 16, most)
        });
        header.table(0x70, 312, &self.lines, |header, at, line| {
            let mut poses = Layout::new(b"FRMR");
            poses.short(0x14, line.poses.len() as i32).table(0x16, 82, &line.poses, |out, at, pose| {
                out.table(at + 16, 6, pose, |out, at, layer| {
                    out.short(at, layer.map_or(-1, |layer| layer.sprite as i32));
                    out.point(at + 2, layer.map_or(Point::ZERO, |layer| layer.at));
                });
            });
            header
                .short(at, line.stance as i32)
                .short(at + 6, line.poses.len() as i32)
                .link(at + 8, line.voice);
            header.link(at + 12, file.add(poses.finish())).text(at + 24, &line.subtitle, 256);
            header.text(at + 280, &line.name, 32);
        });
        let mut scripts = Layout::new(b"TALK");
        scripts.short(22, self.scripts.len() as i32).table(24, 40, &self.scripts, |out, at, (name, slot)| {
            out.link(at, *slot).text(at + 8, name, 32);
        });
        let mut stances = Layout::new(b"PAGE");
        stances.bytes(22, &[0; 4 * MOST_STANCES]).table(22, 4, &self.stances, |stances, at, stance| {
            let mut layers = Layout::new(b"BASE");
            layers.table(22, 262, stance, |layers, at, sprites| {
                let sprites = &sprites[..sprites.len().min(MOST_SPRITES)];
                layers
                    .short(at, sprites.len() as i32)
                    .table(at + 6, 4, sprites, |out, at, &slot| _ = out.link(at, slot));
            });
            stances.link(at, file.add(layers.finish()));
        });
        for (mut layout, slot) in [header, Layout::new(b"PLYR"), scripts, stances].into_iter().zip(0..) {
            file.set(Slot(slot), layout.finish());
        }
        file.finish()
    }
}
