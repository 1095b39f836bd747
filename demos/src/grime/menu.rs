//! What the save menu shows a save's picture on.

use greenroom_grime::format::costume::{Chore, Costume, Track, TrackKind};
use greenroom_grime::format::sprite::Sprite;

use crate::Files;

pub fn files() -> Files {
    // The picture takes this much of its texture.
    let [right, bottom] = [160.0 / 256.0, 120.0 / 128.0];
    let sprite = Sprite {
        name: "thumbnail".into(),
        texture: "specialty8".into(),
        size: [0.75, 0.5625],
        colours: [[255; 4]; 4],
        uvs: [[0.0, 0.0], [right, 0.0], [right, bottom], [0.0, bottom]],
        ..Sprite::default()
    };
    let tracks = vec![Track::new(TrackKind::Sprite, "thumbnail.spr", &[(0.0, 1.0)])];
    let costume = Costume { chores: vec![Chore { name: "wear_default".into(), seconds: None, tracks }] };
    vec![("thumbnail.sprb".into(), sprite.write()), ("thumbnail.cosb".into(), costume.write())]
}
