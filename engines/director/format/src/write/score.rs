use greenroom_core::{Error, Result, Writer};

use super::{QuickDraw, bits};
use crate::frame::Layout;
use crate::{Cell, Frame, Label, MemberRef, PaletteChange, PaletteEffect, Tempo};

const CHANNELS: usize = 48;
const EFFECT_BYTES: usize = Layout::D4.effect_bytes();
const CELL_BYTES: usize = Layout::D4.cell_bytes();
const FRAME_BYTES: usize = EFFECT_BYTES + CHANNELS * CELL_BYTES;
const HEADER_BYTES: u32 = 20;

/// Each frame as the cells that differ from the frame before.
pub fn frames(frames: &[Frame]) -> Vec<u8> {
    let mut chunk = Writer::big();
    chunk.u32(0).u32(HEADER_BYTES).u32(frames.len() as u32);
    chunk.u16(4).u16(CELL_BYTES as u16).u16((FRAME_BYTES / CELL_BYTES) as u16).u16(0x100);
    let mut before = vec![0; FRAME_BYTES];
    for now in frames.iter().map(frame) {
        let start = chunk.position();
        chunk.u16(0);
        for (index, (old, new)) in before.chunks(CELL_BYTES).zip(now.chunks(CELL_BYTES)).enumerate() {
            if old != new {
                chunk.u16(new.len() as u16).u16((index * CELL_BYTES) as u16).bytes(new);
            }
        }
        let length = (chunk.position() - start) as u16;
        chunk.patch(start, |at| at.u16(length));
        before = now;
    }
    let length = chunk.position() as u32;
    chunk.patch(0, |at| at.u32(length));
    chunk.finish()
}

fn number(member: Option<MemberRef>) -> u16 {
    member.map_or(0, |member| member.number)
}

fn frame(frame: &Frame) -> Vec<u8> {
    let (timing, chunk_size, transition) = frame.transition.map_or((0, 0, 0), |transition| {
        let quarters = (transition.milliseconds / 250).min(0x7F) as u8;
        (quarters | bits([(transition.changing_area_only, 0x80)]), transition.chunk_size, transition.kind.0)
    });
    let tempo = frame.tempo.map_or(0, |tempo| match tempo {
        Tempo::FramesPerSecond(rate) => rate.min(120) as u8,
        Tempo::WaitSeconds(seconds) => (seconds as u8).wrapping_neg(),
        Tempo::WaitForClick => 128,
        Tempo::WaitForSound(channel) | Tempo::WaitForCue(channel, _) => 136_u8.wrapping_sub(channel),
        Tempo::WaitForVideo(channel) => channel.wrapping_add(135),
    });
    let mut bytes = Writer::big();
    bytes.bytes(&[0, 0, timing, chunk_size, tempo, transition]);
    bytes.u16(number(frame.sounds[0])).u16(number(frame.sounds[1]));
    bytes.pad_to(16).u16(number(frame.script)).pad_to(20);
    if let Some(effect) = &frame.palette {
        palette(&mut bytes, effect);
    }
    bytes.pad_to(EFFECT_BYTES);
    for each in frame.cells.iter().take(CHANNELS) {
        cell(&mut bytes, each);
    }
    bytes.pad_to(FRAME_BYTES);
    bytes.finish()
}

fn palette(bytes: &mut Writer, effect: &PaletteEffect) {
    let (first, last, cycles, flags) = match effect.change {
        PaletteChange::Fade => (0, 0, 1, 0),
        PaletteChange::ThroughBlack => (0, 0, 1, 0x60),
        PaletteChange::ThroughWhite => (0, 0, 1, 0x40),
        PaletteChange::Cycle { first, last, cycles, auto_reverse } => {
            (first, last, cycles, 0x80 | bits([(auto_reverse, 0x10)]))
        }
    };
    bytes.i16(effect.palette.number()).u8(first ^ 0x80).u8(last ^ 0x80);
    bytes.u8(flags | bits([(effect.over_time, 4)])).u8(effect.speed).u16(effect.frames).u16(cycles);
}

fn cell(bytes: &mut Writer, cell: &Cell) {
    if *cell == Cell::default() {
        bytes.zeros(CELL_BYTES);
        return;
    }
    let thickness = (cell.line_size.min(14) + 1) | bits([(cell.blend != 255, 0x10)]);
    let ink = cell.ink.number() | bits([(cell.trails, 0x40), (cell.stretch, 0x80)]);
    bytes.bytes(&[0, cell.kind.0, cell.fore_colour.byte(), cell.back_colour.byte(), thickness, ink]);
    bytes.u16(if cell.kind.shape().is_some() { cell.pattern } else { number(cell.member) });
    bytes.point(cell.location).i16(cell.height as i16).i16(cell.width as i16).u16(number(cell.script));
    bytes.u8(bits([(cell.moveable, 0x80), (cell.editable, 0x40)])).u8(!cell.blend);
}

pub fn labels(labels: &[Label]) -> Result<Vec<u8>> {
    let short = |number: usize| u16::try_from(number).map_err(|_| Error::too_large("the labels"));
    let mut labels: Vec<_> = labels.iter().collect();
    labels.sort_by_key(|label| label.frame);
    let (mut chunk, mut names) = (Writer::big(), Vec::new());
    chunk.u16(short(labels.len())?);
    for label in labels {
        chunk.u16(short(label.frame as usize)?).u16(short(names.len())?);
        names.extend(&label.name);
    }
    chunk.u16(0).u16(short(names.len())?).bytes(&names);
    Ok(chunk.finish())
}
