//! The title, the ending and the duel's stage.

use greenroom_core::{Result, Rgb};
use greenroom_dreamfactory::format::{
    Action, ContainerWriter, Film, FilmFrame, Flat, Jump, Kind, Segment, Slot, Stage, Step,
};
use greenroom_gfx::text::{Family, Font, Fonts};
use greenroom_gfx::{Point, Rect};

use super::{pictures, script};

const FADE_FRAMES: u32 = 6;

/// Each line has its size and its baseline. The letters are mixed in, and take the nearest colours.
fn lettered(mut step: Step, lines: &[(&str, u8, i32)]) -> Step {
    const GOLD: u32 = 0xff_eab0;
    step.table[255] = GOLD;
    let (mut fonts, palette) = (Fonts::default(), step.palette());
    let mut nearest = [[None; 256]; 8];
    for (&(text, size, baseline), is_shadow) in lines.iter().flat_map(|line| [(line, true), (line, false)]) {
        let font = Font { smooth: true, bold: true, ..Font::new(Family::Serif, size) };
        let (drop, ink) =
            if is_shadow { (1 + i32::from(size) / 24, Rgb::hex(0x18_1018)) } else { (0, Rgb::hex(GOLD)) };
        let pen = Point::new(320 - fonts.width(font, text) / 2 + drop, baseline + drop);
        fonts.draw(font, text, pen, |at, cover| {
            let (Some(under), quarters @ 1..) = (step.pixels.get(at), (i32::from(cover) + 32) / 64) else {
                return;
            };
            let index = nearest[4 * usize::from(is_shadow) + quarters as usize - 1][usize::from(under)]
                .get_or_insert_with(|| {
                    let [ink, under] = [ink, palette[under]].map(|colour| colour.opaque().map(i32::from));
                    let error = |colour: [u8; 4]| {
                        (0..3)
                            .map(|part| {
                                (ink[part] * quarters + under[part] * (4 - quarters)
                                    - 4 * i32::from(colour[part]))
                                .pow(2)
                            })
                            .sum::<i32>()
                    };
                    (0..=u8::MAX).min_by_key(|&index| error(palette[index].opaque())).unwrap_or(0)
                });
            step.pixels.set(at, *index);
        });
    }
    step
}

/// Fades in, with frames that change only the palette, and waits for a click or for `hold` ticks.
fn card(step: &Step, hold: i32) -> Result<Vec<u8>> {
    let (mut file, mut frames) = (ContainerWriter::new(Kind::Film), Vec::new());
    for number in 1..=FADE_FRAMES {
        let dimmed = |colour: u32| {
            u32::from_be_bytes(
                colour.to_be_bytes().map(|level| (u32::from(level) * number / FADE_FRAMES) as u8),
            )
        };
        let frame = Step { table: step.table.map(dimmed), ..step.clone() };
        let picture = file.add(frame.write(Some(step).filter(|_| number > 1))?);
        let regions = vec![(Rect::new(0, 0, 640, 480), Jump { action: Action::Exit, ..Jump::default() })];
        let hold = if number == FADE_FRAMES { hold } else { 0 };
        frames.push(FilmFrame { picture, hold, plays_through: true, regions, ..FilmFrame::default() });
    }
    let segment = Segment {
        escape_skips: true,
        least_hold: 3,
        size: Point::new(640, 480),
        frames,
        ..Segment::default()
    };
    Ok(Film(vec![segment]).write(file))
}

pub fn title() -> Result<Vec<u8>> {
    let lines = [
        ("Saltmarrow", 56, 78),
        ("The Magpie sails at dawn, and her captain's debts sail with her.", 15, 112),
        ("Click to begin", 15, 462),
    ];
    card(&lettered(pictures::still("title")?, &lines), 360)
}

pub fn ending() -> Result<Vec<u8>> {
    let lines = [
        ("The slate is clean", 42, 54),
        ("Half for Mother Tansy, half for you, and a chart to somewhere new.", 15, 82),
    ];
    card(&lettered(pictures::still("ending")?, &lines), 600)
}

pub fn duel() -> Result<Vec<u8>> {
    let mut file = ContainerWriter::new(Kind::Stage);
    let mut stage = Stage {
        name: "duel".into(),
        script: Some(file.set(Slot::MAIN, script("duel")?)),
        ..Stage::default()
    };
    for name in ["duel 1", "duel 2"] {
        let step = pictures::still(name)?;
        let size = Point::new(step.pixels.width() as i32, step.pixels.height() as i32);
        stage.flats.push(Flat {
            name: name.into(),
            picture: Some(file.add(step.write(None)?)),
            size,
            ..Flat::default()
        });
    }
    Ok(stage.write(file))
}
