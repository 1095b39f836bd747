//! The Havok Xtra's physics, on the Rapier library. It knows nothing of Lingo or of 3D worlds.
//!
//! A [`Simulation`] is plain data. Each step gives Rapier the bodies that can move and those near them, and takes
//! the result back, so a save holds nothing of Rapier's and goes on exactly as the game would have.
//!
//! Lengths are in the units of the 3D world. Only torques, angular impulses and the speeds of collisions are in
//! metres, as they were in the Xtra.
//!
//! Internal to Greenroom: it has no stable API.

mod body;
pub mod hke;
mod link;
mod simulation;
mod solid;
mod step;

pub use body::{Body, BodyId, Corrector};
pub use link::{Link, LinkId, LinkKind};
pub use simulation::Simulation;
pub use solid::{Part, Shape, Shapes};
pub use step::Collision;
