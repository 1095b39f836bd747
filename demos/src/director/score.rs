//! The movie's frames: the title, the garden and the ending.

use std::ops::RangeInclusive;

use greenroom_core::Result;
use greenroom_director::format::{
    Cell, Ink, MemberRef, PaletteChange, PaletteEffect, ScriptType, Tempo, Transition, TransitionKind,
};
use greenroom_director::tools::MovieBuilder;
use greenroom_gfx::Rect;

use super::cast::{Cast, Lettering, words};

const TITLE: RangeInclusive<u32> = 1..=2;
const GARDEN: RangeInclusive<u32> = 3..=7;
const PLAY: RangeInclusive<u32> = 4..=4;
const ENDING: RangeInclusive<u32> = 8..=9;

const CENTRE_OUT: TransitionKind = TransitionKind(9);
const DISSOLVE: TransitionKind = TransitionKind(51);

/// Each frame's label, tempo, transition, and what it does on leaving.
const FRAMES: [(&str, Tempo, Option<TransitionKind>, &str); 9] = {
    const BRISK: Tempo = Tempo::FramesPerSecond(60);
    [
        ("opening", BRISK, None, "go next"),
        ("title", BRISK, None, "go the frame"),
        ("enter", BRISK, Some(CENTRE_OUT), "takeChannels TRUE\n  layOut\n  puppetTransition 51, 1, 4"),
        ("play", BRISK, None, "go the frame"),
        ("shine", BRISK, None, "advanceBeam"),
        ("bloom", Tempo::WaitSeconds(1), None, "nextGarden"),
        ("fade", Tempo::WaitSeconds(2), None, "tryAgain"),
        ("ending", BRISK, Some(DISSOLVE), "go next"),
        ("rest", BRISK, None, "go the frame"),
    ]
};

pub fn lay_out(movie: &mut MovieBuilder, cast: &Cast) -> Result<()> {
    for ((label, tempo, transition, leaving), number) in FRAMES.into_iter().zip(1..) {
        movie.label(number, label);
        movie.frame_script(number, &format!("on exitFrame\n  {leaving}\nend\n"))?;
        let frame = movie.frame(number);
        (frame.tempo, frame.sounds[1]) = (Some(tempo), Some(cast.lullaby));
        frame.transition = transition.map(|kind| Transition {
            kind,
            milliseconds: 750,
            chunk_size: 4,
            changing_area_only: false,
        });
    }
    let change = PaletteChange::Fade;
    movie.frame(1).palette =
        Some(PaletteEffect { palette: cast.palette, change, speed: 30, over_time: false, frames: 1 });

    let opening = ["Moonglass", "The moonflowers open only in moonlight. Bring it to them.", "Go inside"];
    outside(movie, cast, TITLE, cast.night, opening)?;
    garden(movie, cast)?;
    let closing = ["In full bloom", "All five gardens are awake. Thank you for playing.", "Play again"];
    outside(movie, cast, ENDING, cast.night_in_bloom, closing)
}

fn on_click(movie: &mut MovieBuilder, command: &str) -> Result<Option<MemberRef>> {
    movie.script("", ScriptType::Score, &format!("on mouseUp\n  {command}\nend\n")).map(Some)
}

fn hotspot(movie: &mut MovieBuilder, area: Rect, command: &str) -> Result<Cell> {
    let shape = movie.rectangle("hotspot", area.width(), area.height(), false);
    Ok(Cell {
        script: on_click(movie, command)?,
        ink: Ink::Transparent,
        ..movie.cell(shape, area.left, area.top)
    })
}

fn outside(
    movie: &mut MovieBuilder,
    cast: &Cast,
    frames: RangeInclusive<u32>,
    scene: MemberRef,
    [title, subtitle, button]: [&str; 3],
) -> Result<()> {
    let cells = [
        movie.cell(scene, 320, 240),
        words(movie, "", title, Lettering::Title, Rect::new(20, 24, 620, 114)),
        words(movie, "", button, Lettering::Heading, Rect::new(226, 428, 414, 454)),
        hotspot(movie, Rect::new(220, 418, 420, 462), "beginGame")?,
        words(movie, "", subtitle, Lettering::Subtitle, Rect::new(20, 114, 620, 142)),
        movie.cell(cast.moth, 120, 240),
    ];
    (1..).zip(cells).for_each(|(channel, cell)| movie.sprite(channel, frames.clone(), cell));
    Ok(())
}

/// Channels 2 to 27 become puppets, and those that wait off the stage are placed by `layOut`.
fn garden(movie: &mut MovieBuilder, cast: &Cast) -> Result<()> {
    let piece = Cell { ink: Ink::Matte, ..movie.cell(cast.piece, -100, -100) };
    let fixed_piece =
        Cell { script: on_click(movie, "if the frame = label(\"play\") then turnMirror")?, ..piece };
    let mut cells = vec![movie.cell(cast.room, 320, 240), movie.cell(cast.floor, 248, 240)];
    cells.resize(24, fixed_piece);
    cells.extend([
        Cell { script: on_click(movie, "if the frame = label(\"play\") then dropLooseMirror")?, ..piece },
        Cell { ink: Ink::AddPin, trails: true, ..movie.cell(cast.beam, -100, -100) },
        Cell { ink: Ink::Matte, ..movie.cell(cast.lever, 560, 335) },
        Cell::default(),
        words(movie, "heading", "", Lettering::Heading, Rect::new(154, 15, 342, 40)),
        words(movie, "hint", "", Lettering::Hint, Rect::new(30, 439, 610, 466)),
        words(movie, "", "Spare mirror", Lettering::Caption, Rect::new(513, 236, 607, 255)),
        words(movie, "", "Shutter", Lettering::Caption, Rect::new(513, 391, 607, 410)),
        movie.cell(cast.moth, 560, 112),
    ]);
    (1..).zip(cells).for_each(|(channel, cell)| movie.sprite(channel, GARDEN, cell));
    let lever = hotspot(movie, Rect::new(508, 272, 612, 388), "openShutter")?;
    movie.sprite(28, PLAY, lever);
    Ok(())
}
