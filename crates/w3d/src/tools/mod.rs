//! What `info`, `check` and `extract` do with a W3D file.

mod export;

pub use export::glb;
use greenroom_core::Error;
use serde_json::{Value, json};

use crate::world::{Class, NodeId, NodeKind, Texels};
use crate::{File, Library, World};

/// All that is wrong with it, once its textures have been decoded too.
pub fn check(file: &File) -> Vec<Error> {
    let damaged = file.world.textures.iter().filter_map(|(_, texture)| {
        let Texels::Stored(stored) = texture.texels() else { return None };
        let error = file.images.get(stored.index as usize)?.pixels().err()?;
        Some(error.within(format!("texture {:?}", texture.name)))
    });
    file.problems.iter().cloned().chain(damaged).collect()
}

/// How many of each kind of thing it has, without those that every world has.
pub fn counts(file: &File) -> [(&'static str, usize); 8] {
    let world = &file.world;
    [
        ("models", world.all(Class::Model).count()),
        ("faces", file.geometries.iter().map(|geometry| geometry.face_count()).sum()),
        ("bones", file.geometries.iter().map(|geometry| geometry.skeleton.len()).sum()),
        ("shaders", world.shaders.count() - 1),
        ("textures", file.images.len()),
        ("lights", world.all(Class::Light).count() - 1),
        ("cameras", world.all(Class::Camera).count()),
        ("motions", file.motions.len()),
    ]
}

/// The nodes under the root, each before its children, with its depth and what it is.
pub fn outline(world: &World, library: &mut dyn Library) -> Vec<(usize, NodeId, String)> {
    let mut depths = std::collections::BTreeMap::new();
    let line = |(id, _)| {
        let node = world.nodes.get(id)?;
        let depth = node.parent().and_then(|parent| depths.get(&parent)).map_or(0, |depth| depth + 1);
        depths.insert(id, depth);
        let what = match &node.kind {
            NodeKind::Group => "group".into(),
            NodeKind::Camera(_) => "camera".into(),
            NodeKind::Light(light) => format!("{:?} light", light.kind).to_lowercase(),
            NodeKind::Model(_) => {
                format!("model of {} faces", world.geometry(id, library).map_or(0, |it| it.face_count()))
            }
        };
        Some((depth, id, what))
    };
    world.under(World::ROOT).into_iter().filter_map(line).collect()
}

/// The same as text, and as JSON.
pub fn tree(world: &World, library: &mut dyn Library) -> (String, Value) {
    let (mut text, mut nodes) = (String::new(), Vec::new());
    let name = |id| world.nodes.get(id).map(|node| &node.name);
    for (depth, id, what) in outline(world, library) {
        text += &format!("{:1$}{2}: {what}\n", "", 2 * depth.min(40) + 2, name(id).map_or("", |name| name));
        let parent = world.nodes.get(id).and_then(|node| name(node.parent()?));
        nodes.push(json!({ "name": name(id), "parent": parent, "is": what }));
    }
    (text, nodes.into())
}
