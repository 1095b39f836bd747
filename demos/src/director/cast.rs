//! The movie's members. Its scripts find most of them by name.

use greenroom_core::Result;
use greenroom_director::format::{
    Alignment, Cell, Face, FieldInfo, Frame, Ink, MemberRef, PaletteRef, Pixels, ScriptType, TextStyle,
};
use greenroom_director::tools::MovieBuilder;
use greenroom_gfx::Rect;

use super::art::canvas::{Canvas, around};
use super::art::palette::{self, BRASS, Colour, MOON, Matcher, PETAL};
use super::art::{pieces, scenes};
use super::sounds;

/// The members that stand in the score.
pub struct Cast {
    pub palette: PaletteRef,
    pub night: MemberRef,
    pub night_in_bloom: MemberRef,
    pub room: MemberRef,
    pub floor: MemberRef,
    pub piece: MemberRef,
    pub beam: MemberRef,
    pub lever: MemberRef,
    pub moth: MemberRef,
    pub lullaby: MemberRef,
}

pub fn add(movie: &mut MovieBuilder) -> Result<Cast> {
    let palette = PaletteRef::Member(movie.palette("moonlight", palette::palette()));
    (movie.draft.config.palette, movie.draft.config.stage_colour) = (palette, 255.into());
    movie.script("garden", ScriptType::Movie, include_str!("lingo/garden.ls"))?;
    movie.script("beam", ScriptType::Movie, include_str!("lingo/beam.ls"))?;
    for (plan, number) in include_str!("gardens.txt").replace('\r', "").split("\n\n").zip(1..) {
        movie.field(
            &format!("garden {number}"),
            plan,
            TextStyle::default(),
            MovieBuilder::plain_box(600, 160),
        );
    }
    let effects = [("click", sounds::click()), ("shutter", sounds::shutter()), ("sigh", sounds::sigh())];
    for (name, clip) in effects.into_iter().chain([("fanfare", sounds::fanfare())]) {
        movie.sound(name, clip, false);
    }
    for (pitch, number) in sounds::SCALE.into_iter().zip(1..) {
        movie.sound(&format!("chime {number}"), sounds::chime(pitch), false);
    }

    let mut matcher = Matcher::new();
    let mut picture =
        |name: &str, canvas: Canvas| movie.bitmap(name, Pixels::Indexed(canvas.indices(&mut matcher)));
    for (slant, rising) in [('/', true), ('\\', false)] {
        picture(&format!("piece {slant}"), pieces::mirror(rising, false));
        picture(&format!("loose {slant}"), pieces::mirror(rising, true));
    }
    picture("piece *", pieces::flower(false));
    picture("piece O", pieces::urn());
    picture("flower", pieces::flower(true));
    picture("beam down", pieces::beam(false));
    picture("dim floor", scenes::floor(true));
    picture("pulled lever", pieces::lever(true));
    let wings = [1.0, 0.6, 0.15].map(|spread| picture("", pieces::moth(spread)));
    Ok(Cast {
        palette,
        night: picture("night", scenes::outside(false)),
        night_in_bloom: picture("night in bloom", scenes::outside(true)),
        room: picture("room", scenes::room()),
        floor: picture("floor", scenes::floor(false)),
        piece: picture("piece >", pieces::lens()),
        beam: picture("beam across", pieces::beam(true)),
        lever: picture("lever", pieces::lever(false)),
        moth: moth(movie, wings),
        lullaby: movie.sound("lullaby", sounds::lullaby(), true),
    })
}

/// A film loop of a moth that flies in a figure of eight.
fn moth(movie: &mut MovieBuilder, wings: [MemberRef; 3]) -> MemberRef {
    const FRAMES: usize = 192;
    let frame = |index: usize| {
        let turns = index as f32 / FRAMES as f32;
        let (x, y) = (around((62.0, 0.0), 46.0, turns).0, around((0.0, 42.0), 28.0, turns * 2.0).1);
        let cell = movie.cell(wings[[0, 1, 2, 1][index / 3 % 4]], x as i32, y as i32);
        Frame { cells: vec![Cell { ink: Ink::Matte, ..cell }], ..Frame::default() }
    };
    let frames = (0..FRAMES).map(frame).collect();
    movie.film_loop("moth", Rect::new(0, 0, 124, 84), frames)
}

#[derive(Clone, Copy)]
pub enum Lettering {
    Title,
    Subtitle,
    Heading,
    Hint,
    Caption,
}

/// A field of centred text, to be drawn with no background.
pub fn words(movie: &mut MovieBuilder, name: &str, text: &str, lettering: Lettering, area: Rect) -> Cell {
    let (size, face, colour): (_, _, Colour) = match lettering {
        Lettering::Title => (72, Face::BOLD, MOON.at(0.9)),
        Lettering::Subtitle => (20, Face::ITALIC, PETAL.at(0.8)),
        Lettering::Heading => (20, Face::BOLD, BRASS.at(0.9)),
        Lettering::Hint => (16, Face::PLAIN, MOON.at(0.8)),
        Lettering::Caption => (14, Face::BOLD, BRASS.at(0.8)),
    };
    let style =
        TextStyle { font: "Times".into(), size, face, colour: palette::rgb(colour), ..TextStyle::default() };
    let info =
        FieldInfo { alignment: Alignment::Centre, ..MovieBuilder::plain_box(area.width(), area.height()) };
    let field = movie.field(name, text, style, info);
    Cell { ink: Ink::BackgroundTransparent, ..movie.cell(field, area.left, area.top) }
}
