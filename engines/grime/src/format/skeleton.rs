//! `.sklb` skeletons.

use greenroom_core::{Reader, Result, Writer, limits};

use super::fields::{ReadFields, WriteFields};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Skeleton {
    /// A parent comes before its children.
    pub joints: Vec<Joint>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Joint {
    pub name: String,
    pub parent: String,
    pub translation: [f32; 3],
    pub rotation: [f32; 4],
}

impl Skeleton {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let joints = Reader::little(bytes).list(92, |from| {
            let (name, parent) = (from.fixed_string(32)?, from.fixed_string(32)?);
            Ok(Joint { name, parent, translation: from.floats()?, rotation: from.floats()? })
        })?;
        limits::count("joints", joints.len(), limits::JOINTS).map(|()| Self { joints })
    }

    pub fn write(&self) -> Vec<u8> {
        let mut writer = Writer::little();
        writer.list(&self.joints, |to, joint| {
            to.fixed_string(&joint.name, 32).fixed_string(&joint.parent, 32);
            to.floats(&joint.translation).floats(&joint.rotation)
        });
        writer.finish()
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.joints.iter().position(|joint| joint.name.eq_ignore_ascii_case(name))
    }

    pub(crate) fn parent_of(&self, joint: usize) -> Option<usize> {
        self.find(&self.joints[joint].parent).filter(|&parent| parent < joint)
    }
}
