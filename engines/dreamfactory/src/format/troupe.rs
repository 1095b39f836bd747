//! Shops of props and casts of actors, which share one layout.

use greenroom_core::{Reader, Result};
use serde::{Deserialize, Serialize};

use super::fields::{Fields, Layout};
use super::{Angle, Container, ContainerWriter, Kind, Name, Slot};

const MOST_STEPS: usize = 256;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Breed {
    #[default]
    Prop,
    Actor,
}

impl Breed {
    pub fn kind(self) -> Kind {
        [Kind::Shop, Kind::Cast][self as usize]
    }

    pub fn word(self) -> &'static str {
        ["prop", "actor"][self as usize]
    }

    fn tags(self) -> [&'static [u8; 4]; 2] {
        [[b"PROP", b"VIEW"], [b"ACTO", b"POSE"]][self as usize]
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Troupe {
    pub breed: Breed,
    pub name: Name,
    pub script: Option<Slot>,
    pub members: Vec<Member>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Member {
    pub name: Name,
    pub script: Option<Slot>,
    /// Lowers the point whose depth sizes the sprite.
    pub depth_ref: i32,
    pub poses: Vec<Pose>,
}

/// A prop's view or an actor's pose.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pose {
    pub name: Name,
    /// The group of frames at each step, from 0.
    pub steps: Vec<i32>,
    /// 0 is a step each pass.
    pub step_ticks: i32,
    pub plays_once: bool,
    pub frames: Vec<PoseFrame>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PoseFrame {
    pub sprite: Slot,
    pub group: i32,
    pub angle: Angle,
}

impl Pose {
    /// Of the step's group, the frame nearest in angle (0x42d0e0).
    pub fn frame(&self, step: usize, angle: Angle) -> Option<&PoseFrame> {
        let group = self.steps.get(step).copied().unwrap_or(0);
        self.frames
            .iter()
            .filter(|frame| frame.group == group)
            .min_by_key(|frame| frame.angle.distance(angle))
    }
}

fn read_frames(pose: &Reader) -> Result<Vec<PoseFrame>> {
    pose.each(0x236, pose.long(0x232)?, 44, |frame| {
        Ok(PoseFrame { sprite: frame.slot(0)?, group: frame.short(8)?, angle: frame.long(0x26)?.into() })
    })
}

impl Troupe {
    pub fn read(file: &Container, breed: Breed) -> Result<Self> {
        let [member_tag, pose_tag] = breed.tags();
        let read_pose = |entry: &Reader| {
            file.parse(entry.slot(0)?, pose_tag, |pose| {
                let count = pose.short(0x230)?.clamp(0, MOST_STEPS as i32);
                Ok(Pose {
                    name: entry.name(16)?,
                    steps: pose.each(0x2e, count, 2, |step| Ok(step.short(0)? - 1))?,
                    step_ticks: pose.short(0x22e)?,
                    plays_once: pose.long(0x14)? & 1 == 1,
                    frames: match pose.link(0x10)? {
                        Some(lender) => file.parse(lender, pose_tag, read_frames)?,
                        None => read_frames(pose)?,
                    },
                })
            })
        };
        file.header(breed.kind(), |header| {
            let members = header.each(0x3c, header.long(0x38)?, 16, |entry| {
                file.parse(entry.slot(0)?, member_tag, |member| {
                    let poses = member.each(94, member.long(90)?, 32, read_pose)?;
                    Ok(Member {
                        name: member.name(42)?,
                        script: member.link(38)?,
                        depth_ref: member.short(0x14)?,
                        poses,
                    })
                })
            })?;
            Ok(Self { breed, name: header.name(0x28)?, script: header.link(0x24)?, members })
        })
    }

    pub fn write(&self, mut file: ContainerWriter) -> Vec<u8> {
        let [member_tag, pose_tag] = self.breed.tags();
        let mut header = Layout::new(self.breed.kind().tag());
        header.link(0x24, self.script).name(0x28, &self.name).count(0x38, self.members.len());
        header.table(0x3c, 16, &self.members, |header, at, member| {
            let mut out = Layout::new(member_tag);
            out.short(0x14, member.depth_ref).link(38, member.script).text(42, &member.name, 48);
            out.count(90, member.poses.len()).table(94, 32, &member.poses, |out, at, pose| {
                let steps = &pose.steps[..pose.steps.len().min(MOST_STEPS)];
                let mut state = Layout::new(pose_tag);
                state
                    .long(0x14, pose.plays_once)
                    .short(0x22e, pose.step_ticks)
                    .short(0x230, steps.len() as i32);
                state.table(0x2e, 2, steps, |state, at, group| _ = state.short(at, group + 1));
                state.count(0x232, pose.frames.len()).table(0x236, 44, &pose.frames, |state, at, frame| {
                    state.link(at, frame.sprite).short(at + 8, frame.group).long(at + 0x26, frame.angle);
                });
                out.link(at, file.add(state.finish())).name(at + 16, &pose.name);
            });
            header.link(at, file.add(out.finish()));
        });
        file.set(Slot::HEADER, header.finish());
        file.finish()
    }
}
