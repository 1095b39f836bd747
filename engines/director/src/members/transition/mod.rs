//! Transitions, which are members from version 5.

use std::sync::LazyLock;

use serde_json::json;

use crate::format::MemberKind;
use crate::lingo::terms::Table;
use crate::members::{Kind, MemberTerms, record_mut, record_rows};

pub struct Transition;

fn terms(table: &mut MemberTerms) {
    record_rows!(table, MemberKind::Transition(it) => {
        "transitionType": u8 = it.kind.0,
        "changeArea": bool = it.changing_area_only,
    });
    table.row("duration").get(|playback, slot| playback.transition_of(slot).map(|it| it.milliseconds)).set(
        |playback, slot, new: i32| _ = record_mut!(playback, slot, MemberKind::Transition(it) => it.milliseconds = new.clamp(0, 60_000) as u32),
    );
    table.row("chunkSize").get(|playback, slot| playback.transition_of(slot).map(|it| it.chunk_size)).set(
        |playback, slot, new: i32| _ = record_mut!(playback, slot, MemberKind::Transition(it) => it.chunk_size = new.clamp(1, 128) as u8),
    );
}

impl Kind for Transition {
    fn heading(&self) -> &'static str {
        "Transitions"
    }

    fn terms(&self) -> &'static MemberTerms {
        static TERMS: LazyLock<MemberTerms> = LazyLock::new(|| Table::of(&[terms]));
        &TERMS
    }

    fn details(&self, stored: &MemberKind) -> serde_json::Value {
        self.transition(stored)
            .map_or(json!({}), |it| json!({ "transition": it.kind.0, "milliseconds": it.milliseconds }))
    }

    fn transition(&self, stored: &MemberKind) -> Option<crate::format::Transition> {
        if let MemberKind::Transition(transition) = stored { Some(*transition) } else { None }
    }
}
