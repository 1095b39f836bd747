//! Makes a Director 4 movie from pixels, text, sounds and Lingo source.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use greenroom_audio::Clip;
use greenroom_core::{ByteOrder, Context, Result};
use greenroom_gfx::{Palette, Point, Rect};

use crate::format::write::{Draft, DraftMember, Media};
use crate::format::{
    BitmapInfo, BoxType, Cell, CellType, Colour, Config, FieldInfo, FilmLoopInfo, Frame, Label, Member,
    MemberKind, MemberRef, PaletteRef, Pixels, Platform, ScriptType, Shape, ShapeKind, StyledText, TextStyle,
    Version,
};
use crate::lingo::compile;

/// Members are numbered as they are added. Frames and channels count from 1.
#[derive(Clone, Debug)]
pub struct MovieBuilder {
    /// For whatever has no method here.
    pub draft: Draft,
}

impl MovieBuilder {
    /// A white 8-bit stage at 15 frames a second.
    pub fn new(width: i32, height: i32) -> Self {
        let config = Config {
            version: Version(404),
            platform: Platform::Mac,
            stage: Rect::new(0, 0, width, height),
            stage_colour: Colour::WHITE,
            depth: 8,
            tempo: 15,
            palette: PaletteRef::default(),
            first_member: 1,
            protected: false,
        };
        Self { draft: Draft { config, members: BTreeMap::new(), frames: Vec::new(), labels: Vec::new() } }
    }

    fn encode(&self, text: &str) -> Vec<u8> {
        self.draft.config.platform.encode(&text.replace("\r\n", "\r").replace('\n', "\r"))
    }

    pub fn add(&mut self, name: &str, kind: MemberKind, media: Option<Media>) -> MemberRef {
        let slot = MemberRef::new(self.draft.members.last_key_value().map_or(1, |(last, _)| last.number + 1));
        let record = Member { name: self.encode(name), ..Member::new(kind) };
        self.draft.members.insert(slot, DraftMember { record, media, scripts: Vec::new() });
        slot
    }

    /// Registered at its centre, in the movie's present palette.
    pub fn bitmap(&mut self, name: &str, pixels: Pixels) -> MemberRef {
        let (rect, palette) = (pixels.bounds(), self.draft.config.palette);
        let info = BitmapInfo { palette, ..BitmapInfo::of_size(rect.right, rect.bottom, 0) };
        self.add(name, MemberKind::Bitmap(info), Some(Media::Pixels(pixels)))
    }

    pub fn palette(&mut self, name: &str, palette: Palette) -> MemberRef {
        self.add(name, MemberKind::Palette, Some(Media::Palette(palette.into())))
    }

    pub fn sound(&mut self, name: &str, clip: Clip, looped: bool) -> MemberRef {
        self.add(name, MemberKind::Sound { looped }, Some(Media::Sound(clip)))
    }

    /// A box for [`Self::field`]: fixed, white, with no border.
    pub fn plain_box(width: i32, height: i32) -> FieldInfo {
        FieldInfo { box_type: BoxType::Fixed, ..FieldInfo::plain(Rect::new(0, 0, width, height)) }
    }

    pub fn field(&mut self, name: &str, text: &str, style: TextStyle, info: FieldInfo) -> MemberRef {
        let text = StyledText::plain(self.encode(text), style);
        self.add(name, MemberKind::Field(info), Some(Media::Text(text)))
    }

    /// A rectangle with no line. Unfilled, it is an invisible hotspot.
    pub fn rectangle(&mut self, name: &str, width: i32, height: i32, filled: bool) -> MemberRef {
        let (kind, rect) = (ShapeKind::Rect, Rect::new(0, 0, width, height));
        let shape = Shape { kind, rect, pattern: 1, fore_colour: 255, back_colour: 0, filled, line_size: 0 };
        self.add(name, MemberKind::Shape(shape), None)
    }

    /// `rect` is what the cells of all frames cover.
    pub fn film_loop(&mut self, name: &str, rect: Rect, frames: Vec<Frame>) -> MemberRef {
        let info =
            FilmLoopInfo { rect, looped: true, sound: true, crop: false, centre: false, runs_scripts: false };
        self.add(name, MemberKind::FilmLoop(info), Some(Media::FilmLoop(frames)))
    }

    pub fn script(&mut self, name: &str, kind: ScriptType, source: &str) -> Result<MemberRef> {
        let slot = self.add(name, MemberKind::Script(kind), None);
        self.set_script(slot, source).map(|()| slot)
    }

    /// Gives a member of any kind its script.
    pub(crate) fn set_script(&mut self, slot: MemberRef, source: &str) -> Result<()> {
        let source = self.encode(source);
        let scripts = compile::script(&source, self.draft.config.version).within(|| slot.to_string())?;
        if let Some(member) = self.draft.members.get_mut(&slot) {
            (member.record.script_source, member.scripts) = (source, scripts);
        }
        Ok(())
    }

    /// A member at its own size, black on white in copy ink.
    pub fn cell(&self, member: MemberRef, x: i32, y: i32) -> Cell {
        let kind = self.draft.members.get(&member).map(|member| &member.record.kind);
        let rect = kind.and_then(MemberKind::rect).unwrap_or_default();
        Cell {
            kind: if matches!(kind, Some(MemberKind::Bitmap(_))) {
                CellType::BITMAP
            } else {
                CellType::MEMBER
            },
            member: Some(member),
            location: Point::new(x, y),
            width: rect.width(),
            height: rect.height(),
            fore_colour: Colour::BLACK,
            blend: 255,
            ..Cell::default()
        }
    }

    /// The score grows to hold it.
    pub fn frame(&mut self, number: u32) -> &mut Frame {
        let (frames, count) = (&mut self.draft.frames, number.max(1) as usize);
        frames.resize_with(count.max(frames.len()), Frame::default);
        &mut frames[count - 1]
    }

    pub fn sprite(&mut self, channel: usize, frames: RangeInclusive<u32>, cell: Cell) {
        let channel = channel.max(1);
        for number in frames {
            let cells = &mut self.frame(number).cells;
            cells.resize_with(channel.max(cells.len()), Cell::default);
            cells[channel - 1] = cell;
        }
    }

    pub fn frame_script(&mut self, frame: u32, source: &str) -> Result<()> {
        self.frame(frame).script = Some(self.script("", ScriptType::Score, source)?);
        Ok(())
    }

    pub fn label(&mut self, frame: u32, name: &str) {
        self.frame(frame);
        self.draft.labels.push(Label { frame, name: self.encode(name) });
    }

    /// As a `RIFX` file.
    pub fn finish(&self) -> Result<Vec<u8>> {
        self.draft.write(ByteOrder::Big)
    }
}
