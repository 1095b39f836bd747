//! The names over the hub's doors, and the count of bars.

use greenroom_gfx::text::{Family, Font, Fonts};
use greenroom_gfx::{Picture, Point, Rgb};

use crate::format::Release;
use crate::title::door_name;
use crate::world::Sign;

/// Centred on `middle`, over its shadow.
fn line(words: &str, middle: Point, colour: u32, fonts: &mut Fonts, picture: &mut Picture) {
    let font = Font { smooth: true, ..Font::new(Family::Serif, 17) };
    let left = middle.x - fonts.width(font, words) / 2;
    for (aside, colour) in [(2, 0x010101), (0, colour)] {
        fonts.paint(font, words, Point::new(left + aside, middle.y + aside), Rgb::hex(colour), picture);
    }
}

/// The difficulty over the name, in the original's places and colours (0x80049eec).
pub fn sign(sign: Sign, release: Release, fonts: &mut Fonts, picture: &mut Picture) {
    let (word, colour) = match sign.level.0 {
        _ if release != Release::RugratsUs => ("", 0),
        3 | 4 | 6 => ("Hard", 0xff0000),
        2 | 5 | 11 | 12 => ("Medium", 0x4b4bff),
        _ => ("Easy", 0x00ff00),
    };
    let (middle, name) = (picture.width() as i32 / 2, door_name(release, sign.level));
    line(word, Point::new(middle, 188), colour, fonts, picture);
    line(&name, Point::new(middle, 206), if sign.is_visited { 0x00ffff } else { 0xffffff }, fonts, picture);
    if sign.waits_for > 0 {
        line(
            &format!("Shut until you have been through {} more", sign.waits_for),
            Point::new(middle, 226),
            0xffffff,
            fonts,
            picture,
        );
    }
}

pub fn count([found, all]: [usize; 2], fonts: &mut Fonts, picture: &mut Picture) {
    line(&format!("{found} of {all}"), Point::new(picture.width() as i32 - 56, 28), 0xffe060, fonts, picture);
}
