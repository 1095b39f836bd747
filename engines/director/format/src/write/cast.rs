use greenroom_core::Writer;

use super::{QuickDraw, bits, stored_palette};
use crate::{Alignment, FieldInfo, FilmLoopInfo, Member, MemberKind, ScriptType, Shape, ShapeKind};

pub fn write(member: &Member) -> Vec<u8> {
    let (specific, info) = (specific(&member.kind), info(member));
    let mut chunk = Writer::big();
    chunk.u16(specific.len() as u16).u32(info.len() as u32).bytes(&specific).bytes(&info);
    chunk.finish()
}

fn specific(kind: &MemberKind) -> Vec<u8> {
    let mut record = Writer::big();
    match kind {
        MemberKind::Bitmap(info) => {
            let has_colour = info.depth > 1;
            record.u8(1).u8(0).u16(info.pitch | u16::from(has_colour) << 15);
            record.rect(info.rect).rect(info.rect).point(info.registration);
            if has_colour {
                record.u16(info.depth.into()).i16(stored_palette(info.palette))
            } else {
                &mut record
            }
        }
        MemberKind::FilmLoop(info) => film_loop(record.u8(2).u8(0), info),
        MemberKind::Field(info) => field(record.u8(3).u8(0), info),
        MemberKind::Palette => record.u8(4),
        MemberKind::Picture { rect } => record.u8(5).u8(0).rect(*rect),
        MemberKind::Sound { .. } => record.u8(6),
        MemberKind::Button(kind, info) => field(record.u8(7).u8(0), info).u16(*kind as u16 + 1),
        MemberKind::Shape(info) => shape(record.u8(8).u8(0), info),
        MemberKind::Movie(info) => film_loop(record.u8(9).u8(0), info),
        MemberKind::Video(info) => record.u8(10).u8(0).rect(info.rect).u32(info.flags()),
        MemberKind::Script(kind) => record.u8(11).u8(0).u16(match kind {
            ScriptType::Score => 1,
            ScriptType::Movie => 3,
            ScriptType::Parent => 7,
        }),
        MemberKind::Other(code) => record.u8(*code),
        // Version 4 has none of these, and reads them as members of an unknown type.
        MemberKind::Text(_)
        | MemberKind::Transition(_)
        | MemberKind::VectorShape(_)
        | MemberKind::Scene3d(_)
        | MemberKind::Havok
        | MemberKind::Font
        | MemberKind::Swa(_)
        | MemberKind::AnimatedGif(_)
        | MemberKind::Cursor(_)
        | MemberKind::Flash(_)
        | MemberKind::Xtra { .. } => record.u8(0),
    };
    record.finish()
}

fn film_loop<'w>(record: &'w mut Writer, info: &FilmLoopInfo) -> &'w mut Writer {
    let flags = bits([(!info.looped, 0x40), (info.sound, 8), (!info.crop, 2), (info.centre, 1)]);
    record.rect(info.rect).u32(flags.into()).u16(0)
}

fn field<'w>(record: &'w mut Writer, info: &FieldInfo) -> &'w mut Writer {
    let height = info.rect.height() as u16;
    record.bytes(&[info.border, info.margin, info.box_shadow, info.box_type as u8]);
    record.i16(match info.alignment {
        Alignment::Left => 0,
        Alignment::Centre => 1,
        Alignment::Right => -1,
    });
    record.colour(info.background).i16(info.scroll as i16).rect(info.rect).u16(height).u8(info.text_shadow);
    record.u8(bits([(info.editable, 1), (info.auto_tab, 2), (!info.word_wrap, 4)])).u16(height)
}

fn shape<'w>(record: &'w mut Writer, shape: &Shape) -> &'w mut Writer {
    let (kind, direction) = match shape.kind {
        ShapeKind::Rect => (1, 5),
        ShapeKind::RoundRect => (2, 5),
        ShapeKind::Oval => (3, 5),
        ShapeKind::LineDown => (4, 5),
        ShapeKind::LineUp => (4, 6),
    };
    record
        .u16(kind)
        .rect(shape.rect)
        .u16(shape.pattern)
        .u8(shape.fore_colour ^ 0x80)
        .u8(shape.back_colour ^ 0x80);
    record.u8(shape.filled.into()).u8(shape.line_size.min(14) + 1).u8(direction)
}

fn info(member: &Member) -> Vec<u8> {
    let plays_once = member.kind == MemberKind::Sound { looped: false };
    let flags = bits([(member.link.is_some(), 1), (member.auto_hilite, 2), (plays_once, 0x10)]);
    let purge = member.purge_priority.wrapping_add(1) % 4;

    let mut items = Writer::big();
    let mut ends = vec![0, items.bytes(&member.script_source).position()];
    for string in
        [&member.name].into_iter().chain(member.link.iter().flat_map(|link| [&link.folder, &link.file]))
    {
        ends.push(items.pascal(string).position());
    }
    let mut info = Writer::big();
    info.u32(20).zeros(8).u32((flags | purge << 2).into()).u32(member.script_number.unwrap_or(0));
    info.u16(ends.len() as u16 - 1);
    for end in ends {
        info.u32(end as u32);
    }
    info.bytes(&items.finish());
    info.finish()
}
