//! Any receiver's properties, as the inspector and the console's `showProps` list them.

use std::collections::BTreeMap;

use super::{Commands, PROPERTIES, SpriteRef, cast, image, member, sound, sprite, text, timeout, window};
use crate::lingo::machine::{Host, Owner};
use crate::lingo::terms::{Support, Term};
use crate::world::Playback;
use crate::world::externals::External;

/// Its own rows first.
fn terms_of(playback: &mut Playback, owner: &Owner) -> Vec<Term> {
    match *owner {
        Owner::Sprite(number) => {
            let kind = SpriteRef(number).slot(playback).and_then(|slot| playback.kind_of(slot));
            [kind.map(|kind| kind.sprite_terms().terms()).unwrap_or_default(), sprite::TERMS.terms()].concat()
        }
        Owner::Member(ref member) => {
            let slot = playback.slot(member);
            let own = slot.and_then(|slot| playback.kind_of(slot)).map(|kind| kind.terms().terms());
            let of_text = slot.and_then(|slot| playback.field(slot)).map(|_| text::TERMS.terms());
            [
                own.unwrap_or_default(),
                of_text.unwrap_or_default(),
                member::OF_SLOT.terms(),
                member::TERMS.terms(),
            ]
            .concat()
        }
        Owner::SpriteChannel(_) => sprite::OF_CHANNEL.terms(),
        Owner::Sound(_) => sound::TERMS.terms(),
        Owner::CastLib(_) => cast::TERMS.terms(),
        Owner::Image(_) => image::TERMS.terms(),
        Owner::External(id) => match playback.world.externals.get(id) {
            Some(External::Image(_)) => image::TERMS.terms(),
            Some(External::Timeout(_)) => timeout::TERMS.terms(),
            Some(External::Stage | External::Window { .. }) => window::TERMS.terms(),
            _ => Vec::new(),
        },
        _ => PROPERTIES.terms(),
    }
}

pub fn shown_properties(playback: &mut Playback, owner: &Owner) -> Vec<(String, String)> {
    let mut lines = BTreeMap::new();
    for term in terms_of(playback, owner).into_iter().filter(|term| term.is_read) {
        let shown = || match term.support {
            Support::Missing => "(missing)".into(),
            support => {
                let value = playback.get(owner, &term.names[0]).unwrap_or_default();
                playback.values().shown(&value) + if support == Support::Built { "" } else { " (no effect)" }
            }
        };
        lines.entry(term.names[0].clone()).or_insert_with(shown);
    }
    lines.into_iter().map(|(name, shown)| (name.to_string(), shown.replace('\r', "\n"))).collect()
}

pub fn commands(table: &mut Commands) {
    table.row("showProps").call(|playback, (), receiver| {
        let properties = shown_properties(playback, &Owner::of(&receiver[0]).unwrap_or(Owner::Movie));
        properties.iter().for_each(|(name, shown)| playback.print_line(&format!("{name}: {shown}")));
    });
}
