//! Letter spacing, tab stops and links, of a text member or of its chunks.

use std::ops::Range;

use super::Choices;
use super::text::{TextRange, TextTerms, View, lenient, row};
use crate::format::{Hyperlink, LinkState, TabKind, TabStop};
use crate::lingo::terms::{IntoValue, Items};
use crate::lingo::values::{Fallible, Text, Value};
use crate::world::Playback;
use crate::world::editing::restyle;
use crate::world::hyperlinks::hyperlinks;

const MOST_TABS: usize = 64;
const TAB_KINDS: Choices<TabKind> = Choices(&[
    ("left", TabKind::Left),
    ("center", TabKind::Centre),
    ("right", TabKind::Right),
    ("decimal", TabKind::Decimal),
]);
const LINK_STATES: Choices<LinkState> =
    Choices(&[("normal", LinkState::Normal), ("active", LinkState::Active), ("visited", LinkState::Visited)]);

/// The one that holds the first character.
fn link_of(view: &View) -> Option<(Range<usize>, &Hyperlink)> {
    hyperlinks(&view.field.text).into_iter().find(|(range, _)| range.contains(&view.range.start))
}

fn ends(range: &Range<usize>) -> Items<usize> {
    Items(vec![range.start + 1, range.end])
}

fn tabs(playback: &mut Playback, view: View) -> Fallible<Items<Value>> {
    let values = &mut playback.machine.values;
    let described = |tab: &TabStop| {
        let kind = TAB_KINDS.symbol(tab.kind).into_value(values)?;
        values.heap.new_properties([("type", kind), ("position", i32::from(tab.position).into())])
    };
    view.style().tabs.iter().map(described).collect::<Fallible<_>>().map(Items)
}

fn set_tabs(playback: &mut Playback, text: TextRange, list: Value) -> Fallible<()> {
    let (heap, mut tabs) = (&playback.values().heap, Vec::new());
    for tab in heap.list_of(&list)?.items.iter().take(MOST_TABS) {
        let tab = heap.list_of(tab)?;
        let part =
            |name| tab.keys.iter().zip(&tab.items).find(|(key, _)| key.is_word(name)).map(|(_, item)| item);
        let kind = part("type").and_then(|kind| TAB_KINDS.named(kind)).unwrap_or_default();
        tabs.push(TabStop { kind, position: part("position").map_or(0, lenient).clamp(0, 8192) as i16 });
    }
    tabs.sort_by_key(|tab| tab.position);
    text.restyle(playback, |style| style.tabs.clone_from(&tabs))
}

/// A new link takes the place of each that it touches.
fn set_link(playback: &mut Playback, text: TextRange, target: Text) -> Fallible<()> {
    let View { field, range } = text.view(playback)?;
    let touched =
        hyperlinks(&field.text).into_iter().filter(|(old, _)| old.start < range.end && range.start < old.end);
    let cleared =
        touched.fold((*field.text).clone(), |text, (old, _)| restyle(&text, old, |style| style.link = None));
    let link = (!target.is_empty()).then(|| Hyperlink { target: target.to_vec(), state: LinkState::Normal });
    playback.set_styled_text(text.slot, restyle(&cleared, range, |style| style.link.clone_from(&link)));
    Ok(())
}

fn set_link_state(playback: &mut Playback, text: TextRange, state: Value) -> Fallible<()> {
    let view = text.view(playback)?;
    if let Some(((range, _), state)) = link_of(&view).zip(LINK_STATES.named(&state)) {
        let changed =
            restyle(&view.field.text, range, |style| style.link.iter_mut().for_each(|it| it.state = state));
        playback.set_styled_text(text.slot, changed);
    }
    Ok(())
}

pub(super) fn terms(table: &mut TextTerms) {
    row(table, "charSpacing", |_, view| view.style().spacing).set(|playback, text, pixels: Value| {
        text.restyle(playback, |style| style.spacing = lenient(&pixels).clamp(-255, 255) as i16)
    });
    row(table, "tabs", tabs).set(set_tabs);
    row(table, "tabCount", |_, view| view.style().tabs.len());
    row(table, "hyperlink", |_, view| {
        link_of(&view).map(|(_, link)| link.target.clone()).unwrap_or_default()
    })
    .set(set_link);
    row(table, "hyperlinkRange", |_, view| {
        link_of(&view).map_or(Items(vec![0, 0]), |(range, _)| ends(&range))
    });
    row(table, "hyperlinkState", |_, view| {
        LINK_STATES.symbol(link_of(&view).map(|(_, it)| it.state).unwrap_or_default())
    })
    .set(set_link_state);
    row(table, "hyperlinks", |_, View { field, range }| {
        let links = hyperlinks(&field.text)
            .into_iter()
            .filter(|(it, _)| it.start < range.end && range.start < it.end);
        links.map(|(range, _)| ends(&range)).collect::<Items<_>>()
    });
}
