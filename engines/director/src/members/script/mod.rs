//! Score, movie and parent scripts.

use std::sync::LazyLock;

use serde_json::json;

use super::kind::word;
use crate::assets::AssetId;
use crate::format::lingo::Name;
use crate::format::{MemberKind, ScriptType};
use crate::lingo::terms::Table;
use crate::lingo::values::Value;
use crate::members::{Kind, MemberTerms, Role, record, record_mut};
use crate::terms::Choices;
use crate::world::cast::Edit;

pub struct Script;

const TYPES: Choices<ScriptType> =
    Choices(&[("score", ScriptType::Score), ("movie", ScriptType::Movie), ("parent", ScriptType::Parent)]);

fn terms(table: &mut MemberTerms) {
    table.row("scriptSyntax").get(|_, _| crate::lingo::terms::Symbol("lingo"));
    table.row("scriptType").get(|playback, slot| record!(playback, slot, MemberKind::Script(kind) => TYPES.symbol(*kind))).set(
        |playback, slot, name: Value| {
            record_mut!(playback, slot, MemberKind::Script(kind) => *kind = TYPES.named(&name).unwrap_or(*kind));
            playback.world.movie.cast.reindex();
        },
    );
}

impl Kind for Script {
    fn heading(&self) -> &'static str {
        "Scripts"
    }

    fn terms(&self) -> &'static MemberTerms {
        static TERMS: LazyLock<MemberTerms> = LazyLock::new(|| Table::of(&[terms]));
        &TERMS
    }

    fn blank(&self, type_name: &Name, media: &AssetId) -> Option<Edit> {
        (type_name.folded() == "script").then(|| Edit::blank(MemberKind::Script(ScriptType::Movie), media))
    }

    fn role(&self, stored: &MemberKind) -> Role {
        if *stored == MemberKind::Script(ScriptType::Movie) { Role::MovieScript } else { Role::None }
    }

    fn details(&self, stored: &MemberKind) -> serde_json::Value {
        if let MemberKind::Script(kind) = stored { json!({ "script": word(kind) }) } else { json!({}) }
    }
}
