//! Typing in a field.

use greenroom_core::Key;

use super::{Field, Flag};
use crate::script::Machine;
use crate::units::Spot;
use crate::world::node::{Life, NodeId};

/// `restrict` lists characters and ranges. After a `^` it lists those that are barred.
fn is_allowed(restrict: &str, character: char) -> bool {
    let (mut listed, mut allows, mut verdict) =
        (restrict.chars().peekable(), true, restrict.starts_with('^'));
    while let Some(first) = listed.next() {
        if first == '^' {
            allows = !allows;
            continue;
        }
        let first = if first == '\\' { listed.next().unwrap_or(first) } else { first };
        let last = listed.next_if_eq(&'-').and_then(|_| listed.next()).unwrap_or(first);
        if (first..=last).contains(&character) {
            verdict = allows;
        }
    }
    verdict
}

impl Field {
    /// In the other case, if only that is allowed.
    fn accepted(&self, character: char) -> Option<char> {
        let has_room = self.most_characters <= 0
            || self.length().saturating_sub(self.selected().len()) < self.most_characters as usize;
        let cases = [character, character.to_ascii_uppercase(), character.to_ascii_lowercase()];
        cases
            .into_iter()
            .find(|&it| has_room && self.restrict.as_ref().is_none_or(|restrict| is_allowed(restrict, it)))
    }
}

impl Machine<'_> {
    pub(in crate::world) fn place_caret(&mut self, node: NodeId, spot: Spot) {
        let (layout, local) = (self.layout(node), self.to_local(node, spot));
        self.change_field(node, |field| field.selection = [layout.index_at(local, field.scroll) as u32; 2]);
    }

    pub(crate) fn focus_and_select(&mut self, node: NodeId) {
        self.set_focus(Some(node));
        self.change_field(node, |field| field.selection = [0, field.length() as u32]);
    }

    pub(in crate::world) fn edit(&mut self, key: Option<Key>, typed: Option<char>) {
        let is_input = |m: &Self, node: NodeId| {
            m[node].life == Life::Here && m[node].field().is_some_and(|it| it.has(Flag::Editable))
        };
        if key == Some(Key::Tab) {
            let mut fields = self.all_nodes();
            fields.retain(|&node| is_input(self, node) && !self.lineage(node).any(|it| self[it].is_hidden));
            let next =
                fields.iter().position(|&node| Some(node) == self.devices.focus).map_or(0, |index| index + 1);
            return fields
                .get(next)
                .or(fields.first())
                .into_iter()
                .for_each(|&node| self.focus_and_select(node));
        }
        let Some(node) = self.devices.focus.filter(|&node| is_input(self, node)) else { return };
        let layout = self.layout(node);
        let has_changed = self.change_field(node, |field| {
            let (selected, caret, before) =
                (field.selected(), field.selection[1] as usize, field.text.clone());
            let (line, x) = (layout.line_of(caret), layout.x_of(caret));
            let caret = match key {
                Some(Key::Backspace) if selected.is_empty() => {
                    field.replace(caret.saturating_sub(1)..caret, "")
                }
                Some(Key::Delete) if selected.is_empty() => field.replace(caret..caret + 1, ""),
                Some(Key::Backspace | Key::Delete) => field.replace(selected, ""),
                Some(Key::Enter) if field.has(Flag::Multiline) => field.replace(selected, "\r"),
                Some(Key::Left) => caret.saturating_sub(1),
                Some(Key::Right) => caret + 1,
                Some(Key::Up) => layout.index_in(line.saturating_sub(1), x),
                Some(Key::Down) => layout.index_in(line + 1, x),
                Some(Key::Home) => layout.index_in(line, i32::MIN),
                Some(Key::End) => layout.index_in(line, i32::MAX),
                _ => match typed.and_then(|typed| field.accepted(typed)) {
                    Some(typed) => field.replace(selected, &crate::format::inward(&typed.to_string())),
                    None => return false,
                },
            };
            field.selection = [caret.min(field.length()) as u32; 2];
            field.text != before
        });
        let layout = self.layout(node);
        self.change_field(node, |field| {
            let (caret, most) = (field.selection[1] as usize, layout.most_scroll());
            let (line, shown) = (layout.line_of(caret), layout.shown_lines(field.scroll.0));
            let first = shown.start.min(line).max((line + 1).saturating_sub(shown.len()));
            field.scroll =
                (first as u32, layout.x_of(caret).saturating_sub(layout.size[0] - most.1).clamp(0, most.1));
        });
        if has_changed == Some(true) {
            let result = self.within(node, |m| m.write_variable_of(node));
            self.settle(result);
            self.queue_method(node.0, "onChanged", vec![node.into()]);
            self.queue_broadcast(node.0, "onChanged", &[node.into()]);
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn restrict_has_ranges_exceptions_and_escapes() {
        let allowed =
            |restrict| "aQZ5-^".chars().filter(|&it| super::is_allowed(restrict, it)).collect::<String>();
        assert_eq!(["A-Z 0-9", "^a-z", "A-Z^Q", "\\-\\^"].map(allowed), ["QZ5", "QZ5-^", "Z", "-^"]);
    }
}
