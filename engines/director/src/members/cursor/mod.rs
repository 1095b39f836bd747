//! Colour cursors, which run through a list of bitmap members.

use std::sync::LazyLock;

use greenroom_core::{Error, Picture, Pointer, Result};
use greenroom_gfx::Point;

use super::{Kind, Media, MemberTerms, record, record_mut, record_rows};
use crate::assets::AssetId;
use crate::format::lingo::Name;
use crate::format::{CursorInfo, Member, MemberKind, MemberRef, Movie};
use crate::lingo::terms::{Items, Table};
use crate::lingo::values::Value;
use crate::world::Playback;
use crate::world::cast::Edit;

pub struct ColourCursor;

fn terms(table: &mut MemberTerms) {
    record_rows!(table, MemberKind::Cursor(info) => {
        "interval": u16 = info.interval,
        "hotSpot": Point = info.hot_spot,
        "cursorSize": u8 = info.size,
        "autoMask": bool = info.auto_mask,
    });
    table
        .row("castMemberList")
        .get(|playback, slot| record!(playback, slot, MemberKind::Cursor(info) => Items(info.frames.clone())))
        .set(|playback, slot, list: Value| {
            let listed = playback.values().heap.list_of(&list)?.items.iter();
            let frames: Vec<_> = listed.filter_map(|member| playback.slot(member)).collect();
            playback.machine.values.heap.charge_outside(size_of_val(frames.as_slice()))?;
            Ok(record_mut!(playback, slot, MemberKind::Cursor(info) => info.frames = frames))
        });
}

impl Kind for ColourCursor {
    fn heading(&self) -> &'static str {
        "Colour cursors"
    }

    fn terms(&self) -> &'static MemberTerms {
        static TERMS: LazyLock<MemberTerms> = LazyLock::new(|| Table::of(&[terms]));
        &TERMS
    }

    fn blank(&self, type_name: &Name, media: &AssetId) -> Option<Edit> {
        (type_name.folded() == "cursor")
            .then(|| Edit::blank(MemberKind::Cursor(CursorInfo::default()), media))
    }

    fn decode(&self, _: &Movie, slot: MemberRef, _: &Member) -> Result<Media> {
        Err(Error::unsupported("the list of frames that a colour cursor was saved with")
            .within(slot.to_string()))
    }

    /// A larger picture is shrunk to the cursor's size.
    fn pointer(&self, playback: &mut Playback, slot: MemberRef) -> Option<Pointer> {
        let info = record!(playback, slot, MemberKind::Cursor(info) => info.clone())?;
        let step = playback.world.now.milliseconds() as usize / usize::from(info.interval.max(1));
        let bitmap = playback
            .image_of(info.frames[step.checked_rem(info.frames.len())?])?
            .bitmap(&mut playback.assets)?;
        let side = i32::from(info.size.clamp(16, 32));
        let longest = bitmap.bounds().width().max(bitmap.bounds().height()).max(side);
        let mut picture = Picture::new(side as usize, side as usize);
        for (index, pixel) in (0..).zip(picture.pixels_mut()) {
            let own =
                bitmap.rgba_at(Point::new(index % side * longest / side, index / side * longest / side));
            *pixel = own.filter(|own| !info.auto_mask || own[..3] != [255; 3]).unwrap_or([0; 4]);
        }
        Some(Pointer::Custom {
            picture,
            hot_spot: [info.hot_spot.x, info.hot_spot.y].map(|along| along.clamp(0, side - 1)),
        })
    }
}
