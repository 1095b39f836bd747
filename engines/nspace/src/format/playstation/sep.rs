//! SEP files: songs as MIDI events, to be played on a VAB bank. All is big-endian.

use greenroom_core::{Context, Error, Reader, Result, Writer};

const META: u8 = 0xff;
const TEMPO: u8 = 0x51;
const END: u8 = 0x2f;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// A velocity of 0 lets the note go.
    Note {
        channel: u8,
        note: u8,
        velocity: u8,
    },
    Control {
        channel: u8,
        control: u8,
        value: u8,
    },
    Program {
        channel: u8,
        program: u8,
    },
    /// From -64 to 63.
    Bend {
        channel: u8,
        bend: i8,
    },
    /// Microseconds a beat.
    Tempo(u32),
    /// The end of the song, or something that the console ignores.
    Rest,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Song {
    /// The steps of a beat.
    pub resolution: u16,
    /// Microseconds a beat.
    pub tempo: u32,
    /// Each with the steps since the one before.
    pub events: Vec<(u32, Event)>,
}

fn tempo(reader: &mut Reader<'_>) -> Result<u32> {
    reader.array().map(|[high, middle, low]| u32::from_be_bytes([0, high, middle, low]))
}

fn steps(reader: &mut Reader<'_>) -> Result<u32> {
    let mut steps = 0;
    for _ in 0..4 {
        let byte = reader.u8()?;
        steps = steps << 7 | u32::from(byte & 0x7f);
        if byte < 0x80 {
            return Ok(steps);
        }
    }
    Err(reader.damaged("a time is longer than four bytes"))
}

/// Unlike a MIDI file's, a change of tempo states no length, and takes part in the running status.
fn events(mut reader: Reader<'_>) -> Result<Vec<(u32, Event)>> {
    let (mut events, mut status) = (Vec::new(), 0);
    loop {
        let steps = steps(&mut reader)?;
        if reader.rest().first().is_some_and(|&byte| byte >= 0x80) {
            status = reader.u8()?;
        }
        let (channel, first) = (status & 15, reader.u8()?);
        let event = match (status >> 4, first) {
            (8, note) => reader.u8().map(|_| Event::Note { channel, note, velocity: 0 })?,
            (9, note) => Event::Note { channel, note, velocity: reader.u8()? },
            (0xa, _) => reader.u8().map(|_| Event::Rest)?,
            (0xb, control) => Event::Control { channel, control, value: reader.u8()? },
            (0xc, program) => Event::Program { channel, program },
            (0xd, _) => Event::Rest,
            (0xe, _) => Event::Bend { channel, bend: (reader.u8()? & 0x7f) as i8 - 64 },
            (_, TEMPO) if status == META => Event::Tempo(tempo(&mut reader)?),
            (_, END) if status == META => return Ok([events, vec![(steps, Event::Rest)]].concat()),
            _ => return Err(reader.damaged(format!("an event of kind {status:#x}"))),
        };
        events.push((steps, event));
    }
}

pub fn read(bytes: &[u8]) -> Result<Vec<Song>> {
    if !bytes.starts_with(b"pQES") {
        return Err(Error::damaged("this is no SEP file of songs"));
    }
    let (mut reader, mut songs) = (Reader::big(bytes).at(6)?, Vec::new());
    // A file may be padded with zeros.
    while reader.rest().iter().any(|&byte| byte != 0) {
        let (_, resolution, tempo, _) = (reader.u16()?, reader.u16()?, tempo(&mut reader)?, reader.u16()?);
        let length = reader.u32()? as usize;
        let events = reader.take(length).and_then(events).within(|| format!("song {}", songs.len()))?;
        songs.push(Song { resolution, tempo, events });
    }
    Ok(songs)
}

/// A rest ends its song, and each song must end in one.
pub fn write(songs: &[Song]) -> Vec<u8> {
    let mut file = Writer::big();
    file.bytes(b"pQES").u16(0);
    for (id, song) in (0..).zip(songs) {
        let mut body = Vec::new();
        for &(steps, event) in &song.events {
            let groups = [21, 14, 7].into_iter().filter(|shift| steps >> shift != 0);
            body.extend(groups.map(|shift| (steps >> shift) as u8 | 0x80).chain([steps as u8 & 0x7f]));
            body.extend(match event {
                Event::Note { channel, note, velocity } => vec![0x90 | channel, note, velocity],
                Event::Control { channel, control, value } => vec![0xb0 | channel, control, value],
                Event::Program { channel, program } => vec![0xc0 | channel, program],
                Event::Bend { channel, bend } => vec![0xe0 | channel, 0, 64u8.wrapping_add_signed(bend)],
                Event::Tempo(tempo) => [&[META, TEMPO], &tempo.to_be_bytes()[1..]].concat(),
                Event::Rest => vec![META, END, 0],
            });
        }
        file.u16(id).u16(song.resolution).bytes(&song.tempo.to_be_bytes()[1..]).bytes(&[4, 2]);
        file.u32(body.len() as u32).bytes(&body);
    }
    file.finish()
}
