//! The links of text members.

use std::ops::Range;

use greenroom_gfx::Point;

use super::Playback;
use super::channels::SpriteId;
use super::events::{EventKind, Message};
use super::tasks::Task;
use crate::format::{Hyperlink, StyledText};
use crate::lingo::values::{ListKind, Value};

/// Neighbouring runs with one link count as one.
pub fn hyperlinks(text: &StyledText) -> Vec<(Range<usize>, &Hyperlink)> {
    let ends = text.runs.iter().skip(1).map(|run| run.start).chain([text.bytes.len()]);
    let mut links: Vec<(Range<usize>, &Hyperlink)> = Vec::new();
    for (start, end, link) in
        text.runs.iter().zip(ends).filter_map(|(run, end)| Some((run.start, end, run.style.link.as_ref()?)))
    {
        match links.last_mut() {
            Some((range, last)) if range.end == start && *last == link => range.end = end,
            _ => links.push((start..end, link)),
        }
    }
    links
}

impl Playback {
    pub fn hyperlink_at(&mut self, sprite: SpriteId, at: Point) -> Option<(Range<usize>, Hyperlink)> {
        let (_, field) = self
            .field_in(sprite)
            .filter(|(_, it)| it.text.runs.iter().any(|run| run.style.link.is_some()))?;
        let rect = Some(self.sprite_rect(sprite)).filter(|rect| rect.contains(at))?;
        let index = field.layout(&mut self.assets).letter_under(at - field.text_origin(rect))?;
        hyperlinks(&field.text)
            .into_iter()
            .find(|(range, _)| range.contains(&index))
            .map(|(range, it)| (range, it.clone()))
    }

    /// Of the frontmost sprite that has a link at the point.
    pub(super) fn linked_sprite_at(&mut self, at: Point) -> Option<(SpriteId, Range<usize>, Hyperlink)> {
        let has_text = |playback: &Self, channel: &super::channels::Channel| {
            channel.cell.member.and_then(|slot| playback.world.movie.cast.kind(slot)?.field()).is_some()
        };
        let sprite = self.dialect().sprite_spans.then(|| self.sprite_at(at, has_text))??;
        self.hyperlink_at(sprite, at).map(|(range, link)| (sprite, range, link))
    }

    pub(super) fn click_hyperlink(&mut self, at: Point) {
        let Some((sprite, range, link)) = self.linked_sprite_at(at) else { return };
        let ends = vec![Value::count(range.start + 1), Value::count(range.end)];
        let range = self.machine.values.heap.new_list(ListKind::Linear, ends).unwrap_or_default();
        let message = Message::to_sprite(EventKind::HyperlinkClicked, Some(sprite), None);
        self.requests.push(Task::Send(message.with(vec![link.target.into(), range])));
    }
}
