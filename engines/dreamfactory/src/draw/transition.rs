//! `visualeffect`: the new picture is revealed over the old.

use greenroom_core::Picture;

use crate::script::Word::{self, *};

const SLAT: i32 = 16;

/// `picture` holds the new picture, and then the mixture.
pub fn blend(effect: Word, step: i32, steps: i32, old: &Picture, picture: &mut Picture) {
    let (new, width, height) = (picture.clone(), picture.width() as i32, picture.height() as i32);
    let part = |whole: i32| (i64::from(whole) * i64::from(step) / i64::from(steps.max(1))) as i32;
    let (across, down) = (part(width), part(height));
    let at = |source: &Picture, x: i32, y: i32| {
        source.get(x.try_into().ok()?, y.try_into().ok()?).map(|colour| colour.opaque())
    };
    for (pixel, index) in picture.pixels_mut().iter_mut().zip(0..) {
        let (x, y) = (index % width, index / width);
        let (from_middle_x, from_middle_y) = ((2 * x - width).abs(), (2 * y - height).abs());
        let pushed = |by_x: i32, by_y: i32| {
            at(old, x - by_x, y - by_y).or(at(
                &new,
                (x - by_x).rem_euclid(width),
                (y - by_y).rem_euclid(height),
            ))
        };
        let kept = |revealed: bool| at(old, x, y).filter(|_| !revealed);
        let mixed = match effect {
            WipeRight => kept(x < across),
            WipeLeft => kept(x >= width - across),
            WipeDown => kept(y < down),
            WipeUp => kept(y >= height - down),
            BarnDoorOpen => kept(from_middle_x < across),
            BarnDoorClose => kept(from_middle_x >= width - across),
            IrisOpen => kept(from_middle_x < across && from_middle_y < down),
            IrisClose => kept(from_middle_x >= width - across || from_middle_y >= height - down),
            Venetian => kept(y % SLAT < part(SLAT)),
            ScrollRight | TurnLeft => pushed(across, 0),
            ScrolLeft | TurnRight | TurnHalfRight => pushed(-across, 0),
            ScrollDown | TurnUp => pushed(0, down),
            ScrollUp | TurnDown => pushed(0, -down),
            _ => at(old, x, y).map(|old| {
                std::array::from_fn(|channel| {
                    (i32::from(old[channel]) + part(i32::from(pixel[channel]) - i32::from(old[channel])))
                        as u8
                })
            }),
        };
        *pixel = mixed.unwrap_or(*pixel);
    }
}
