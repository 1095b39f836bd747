use serde::{Deserialize, Serialize};

use crate::fixed::Vector;

/// The pad as one frame sees it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pad {
    /// Right along x and away along z, each to 4096.
    pub stick: Vector,
    /// Square
    pub walks: bool,
    /// Cross
    pub holds_jump: bool,
    /// These four are set in the frame of the press only.
    pub jumps: bool,
    /// Circle
    pub grabs: bool,
    /// Triangle
    pub acts: bool,
    /// R1
    pub resets_camera: bool,
}
