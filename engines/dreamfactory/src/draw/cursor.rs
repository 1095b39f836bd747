//! The pointer. RedJack.exe keeps its own pictures, so the arrows for turning and walking are drawn here.

use greenroom_core::{Picture, Pointer};
use greenroom_gfx::Surface;

const SIDE: usize = 25;
const MIDDLE: i32 = SIDE as i32 / 2;

/// For the name that a script gave to `cursor`.
pub fn pointer(name: &str) -> Pointer {
    match name.to_ascii_lowercase().as_str() {
        "touch" | "hand" | "fist" => Pointer::Hand,
        "watch" => Pointer::Wait,
        "sight" | "crosshair" => Pointer::Crosshair,
        "none" => Pointer::Hidden,
        "goup" => drawn(|x, y| arrow(x, -y)),
        "godown" => drawn(arrow),
        "goleft" => drawn(|x, y| arrow(y, -x)),
        "goright" => drawn(|x, y| arrow(y, x)),
        // An arrow that lies on the ground, and so narrows as it goes.
        "gostraight" => drawn(|x, y| {
            ((-8..-2).contains(&y) && x.abs() <= y + 8) || ((-2..9).contains(&y) && 2 * x.abs() <= y + 6)
        }),
        _ => Pointer::Arrow,
    }
}

/// Whether a place is in an arrow that points along `ahead`.
fn arrow(across: i32, ahead: i32) -> bool {
    ((1..=10).contains(&ahead) && across.abs() <= 10 - ahead)
        || ((-9..1).contains(&ahead) && across.abs() <= 3)
}

/// A white shape with a black edge.
fn drawn(holds: impl Fn(i32, i32) -> bool) -> Pointer {
    let pixel = |x: usize, y: usize| {
        let (x, y) = (x as i32 - MIDDLE, y as i32 - MIDDLE);
        let is_beside = (0..9).any(|near| holds(x + near % 3 - 1, y + near / 3 - 1));
        if holds(x, y) { [255; 4] } else { [0, 0, 0, if is_beside { 255 } else { 0 }] }
    };
    let picture: Picture = Surface::from_fn(SIDE, SIDE, pixel).to_picture(|pixel| pixel);
    Pointer::Custom { picture, hot_spot: [MIDDLE; 2] }
}
