//! What the inspector draws over the picture.

use greenroom_core::{Mark, Overlay, Rgb};
use greenroom_gfx::Rect;

use super::Screen;
use crate::scene::Display;

fn outline(Rect { left, top, right, bottom }: Rect) -> Mark {
    Mark::rectangle([left as f32, top as f32], [right as f32, bottom as f32])
}

pub fn overlays(screen: &Screen) -> Vec<Overlay> {
    let channels =
        screen.scene().sprites.chunk_by(|one, other| one.channel == other.channel).flat_map(|parts| {
            let (sprite, corners) = (
                &parts[0],
                parts[0].quad.map(|quad| quad.corners().map(|corner| corner.map(|along| along as f32))),
            );
            let label =
                Mark::Label([sprite.rect.left as f32, sprite.rect.top as f32], sprite.channel.to_string());
            [corners.map_or(outline(sprite.rect), |corners| Mark::Outline(corners.into())), label]
        });
    vec![
        Overlay {
            name: "Dirty rectangles",
            colour: Rgb::hex(0xff4060),
            marks: screen.last_changes.iter().copied().map(outline).collect(),
        },
        Overlay { name: "Channels", colour: Rgb::hex(0x30c0ff), marks: channels.collect() },
    ]
}
