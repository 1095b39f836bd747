//! Rooms, bounds and the nearby list, for the inspector.

use greenroom_core::{Overlay, Rgb};
use greenroom_gfx::Wireframe;

use super::scenery::space;
use super::{LENS, view_of};
use crate::assets::Level;
use crate::world::World;

pub fn overlays(level: &Level, world: &World) -> Vec<Overlay> {
    let [mut rooms, mut bounds, mut nearby] = [(); 3].map(|()| Wireframe::new(view_of(&world.camera), LENS));
    let mut around: Vec<_> =
        world.player.room.into_iter().flat_map(|room| level.with_neighbours(room, true)).collect();
    around.sort();
    around.dedup();
    for (id, room) in around.into_iter().filter_map(|id| Some((id, level.data.rooms.get(id)?))) {
        rooms.cuboid(room.bounds.corners().map(space));
        rooms.label(space(room.centre), format!("room {}", id.0));
        for (id, object) in world.objects_in(id) {
            bounds.cuboid(object.bound.corners().map(|corner| space(object.to_world(level, corner))));
            bounds.label(space(object.position), format!("{}: size {}", id.0, object.size));
        }
    }
    for (place, (id, object)) in (1..).zip(world.nearby()) {
        for solid in object.boxes(level) {
            nearby.cuboid(solid.corners().map(|corner| space(object.to_world(level, corner))));
        }
        nearby.label(space(object.position), format!("\n#{place}: object {}", id.0));
    }
    [("Rooms", 0x50c8ff, rooms), ("Bounds", 0xffd040, bounds), ("Nearby list", 0x60ff80, nearby)]
        .map(|(name, colour, wires)| Overlay { name, colour: Rgb::hex(colour), marks: wires.marks })
        .into()
}
