//! Dynamic and input text: what a field holds, and its tie to a variable.

mod editing;
mod html;
mod layout;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use swf::EditTextFlag;

use super::MovieId;
use super::node::{Life, NodeId};
use crate::format::font::FieldRecord;
use crate::format::{Character, CharacterId, Text};
use crate::library::Asset;
use crate::limits;
use crate::script::heap::same_name;
use crate::script::{Done, Machine, ObjectId, Value};
use crate::units::{Bounds, Rgba, packed, pixels};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Attribute {
    Font,
    Size,
    Color,
    Url,
    Target,
    Bold,
    Italic,
    Underline,
    Align,
    LeftMargin,
    RightMargin,
    Indent,
    Leading,
    BlockIndent,
    TabStops,
    Bullet,
    Display,
    Kerning,
    LetterSpacing,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Setting {
    Flag(bool),
    Number(f64),
    Text(Text),
    Numbers(Vec<f64>),
}

/// A `TextFormat`. What it lacks is left as it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Format(pub BTreeMap<Attribute, Setting>);

impl Format {
    /// That of a new field.
    pub fn usual() -> Self {
        use Attribute::*;
        let texts = [(Font, "Times New Roman"), (Url, ""), (Target, ""), (Align, "left"), (Display, "block")];
        let zeros = [Color, LeftMargin, RightMargin, Indent, Leading, BlockIndent, LetterSpacing];
        let mut format =
            Self([(Size, Setting::Number(12.0)), (TabStops, Setting::Numbers(Vec::new()))].into());
        format.0.extend(texts.map(|(attribute, text)| (attribute, Setting::Text(text.into()))));
        format.0.extend(zeros.map(|attribute| (attribute, Setting::Number(0.0))));
        format.0.extend(
            [Bold, Italic, Underline, Bullet, Kerning].map(|attribute| (attribute, Setting::Flag(false))),
        );
        format
    }

    pub fn is(&self, attribute: Attribute) -> bool {
        self.0.get(&attribute) == Some(&Setting::Flag(true))
    }

    pub fn number(&self, attribute: Attribute) -> f64 {
        if let Some(Setting::Number(number)) = self.0.get(&attribute) { *number } else { 0.0 }
    }

    pub fn text(&self, attribute: Attribute) -> &str {
        if let Some(Setting::Text(text)) = self.0.get(&attribute) { text } else { "" }
    }

    pub fn take_in(&mut self, other: &Self) {
        self.0.extend(other.0.clone());
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Flag {
    Editable,
    Selectable,
    Html,
    Multiline,
    WordWrap,
    Password,
    Border,
    Background,
    EmbedFonts,
    CondenseWhite,
    MouseWheelEnabled,
}

/// The side that stays where it is as a field fits itself to its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Anchor {
    Left,
    Center,
    Right,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Field {
    /// Before it fits itself to its text.
    pub bounds: Bounds,
    /// Its lines end with `\r`.
    pub text: String,
    /// Each with how many characters it has.
    runs: Vec<(u32, Arc<Format>)>,
    /// For new text.
    pub format: Format,
    /// The font that it was made with, of which there may be others by the same name.
    font: Option<CharacterId>,
    pub flags: BTreeSet<Flag>,
    pub auto_size: Option<Anchor>,
    pub border_colour: Rgba,
    pub background_colour: Rgba,
    pub most_characters: i32,
    pub restrict: Option<Text>,
    pub variable: Option<Text>,
    /// What the variable held when the text was last taken from it.
    last_read: Option<Text>,
    /// In lines from the first, and in twips.
    pub scroll: (u32, i32),
    /// Where it began, and the caret.
    pub selection: [u32; 2],
    #[serde(skip)]
    pub(super) layout: Option<Arc<layout::Layout>>,
}

impl Field {
    pub fn new(bounds: Bounds) -> Self {
        Self {
            bounds,
            text: String::new(),
            runs: Vec::new(),
            format: Format::usual(),
            font: None,
            flags: [Flag::Selectable, Flag::MouseWheelEnabled].into(),
            auto_size: None,
            border_colour: [0, 0, 0, 255],
            background_colour: [255; 4],
            most_characters: 0,
            restrict: None,
            variable: None,
            last_read: None,
            scroll: (0, 0),
            selection: [0; 2],
            layout: None,
        }
    }

    pub fn has(&self, flag: Flag) -> bool {
        self.flags.contains(&flag)
    }

    pub fn set(&mut self, flag: Flag, is_on: bool) {
        _ = if is_on { self.flags.insert(flag) } else { self.flags.remove(&flag) };
    }

    pub fn length(&self) -> usize {
        self.text.chars().count()
    }

    pub fn byte_size(&self) -> usize {
        2048 + 40 * self.text.len() + 1024 * self.runs.len()
    }

    /// Each character with its format.
    fn letters(&self) -> impl Iterator<Item = (char, &Arc<Format>)> {
        self.text
            .chars()
            .zip(self.runs.iter().flat_map(|(count, format)| std::iter::repeat_n(format, *count as usize)))
    }

    fn set_letters(&mut self, letters: impl IntoIterator<Item = (char, Arc<Format>)>) {
        (self.text, self.runs) = Default::default();
        for (character, format) in letters.into_iter().take(limits::FIELD_LENGTH) {
            self.text.push(character);
            match self.runs.last_mut() {
                Some((count, last)) if Arc::ptr_eq(last, &format) || *last == format => {
                    (*count, *last) = (count.saturating_add(1), format)
                }
                _ => self.runs.push((1, format)),
            }
        }
        let length = self.length() as u32;
        self.selection = self.selection.map(|end| end.min(length));
    }

    pub fn set_text(&mut self, text: &str) {
        self.set_letters([]);
        self.replace(0..0, text);
    }

    /// Gives the place after the new text, which takes the format of what is there.
    pub fn replace(&mut self, range: Range<usize>, text: &str) -> usize {
        let mut letters: Vec<_> =
            self.letters().map(|(character, format)| (character, format.clone())).collect();
        let (start, end) = (range.start.min(letters.len()), range.end.max(range.start).min(letters.len()));
        let format =
            letters.get(start).map_or_else(|| Arc::new(self.format.clone()), |(_, format)| format.clone());
        let text = text.replace("\r\n", "\r").replace('\n', "\r");
        letters.splice(
            start..end,
            text.chars().take(limits::FIELD_LENGTH).map(|character| (character, format.clone())),
        );
        self.set_letters(letters);
        start + text.chars().count()
    }

    /// What all of a range has in common.
    pub fn format_of(&self, range: Range<usize>) -> Format {
        let mut formats: Vec<_> =
            self.letters().take(range.end).skip(range.start).map(|(_, format)| format).collect();
        formats.dedup_by(|one, other| Arc::ptr_eq(one, other));
        let mut common = formats.first().map(|&first| (**first).clone()).unwrap_or_default();
        common.0.retain(|attribute, setting| {
            formats.iter().all(|format| format.0.get(attribute) == Some(setting))
        });
        common
    }

    pub fn apply(&mut self, range: Range<usize>, new: &Format) {
        let mut last: Option<(&Arc<Format>, Arc<Format>)> = None;
        let mut letters = Vec::new();
        for (index, (character, format)) in self.letters().enumerate() {
            if range.contains(&index) && last.as_ref().is_none_or(|(old, _)| !Arc::ptr_eq(old, format)) {
                let mut changed = (**format).clone();
                changed.take_in(new);
                last = Some((format, changed.into()));
            }
            letters.push((
                character,
                last.as_ref().filter(|_| range.contains(&index)).map_or(format, |it| &it.1).clone(),
            ));
        }
        self.set_letters(letters);
    }

    /// As HTML, if it takes that.
    pub fn markup(&self) -> String {
        if self.has(Flag::Html) { html::write(self) } else { self.text.clone() }
    }

    pub fn set_markup(&mut self, text: &str, version: u8) {
        if self.has(Flag::Html) {
            self.set_letters(html::read(self, text, version))
        } else {
            self.set_text(text)
        }
    }

    pub fn selected(&self) -> Range<usize> {
        let [from, to] = self.selection.map(|end| end as usize);
        from.min(to)..from.max(to)
    }
}

/// A field that shows a variable.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Binding {
    pub field: NodeId,
    /// `None` while its path leads nowhere.
    pub variable: Option<(ObjectId, Text)>,
}

impl Machine<'_> {
    pub(super) fn field_of(&mut self, record: &FieldRecord, movie: MovieId) -> Field {
        let mut field = Field::new(record.bounds);
        let flags = [
            (Flag::Html, EditTextFlag::HTML),
            (Flag::Multiline, EditTextFlag::MULTILINE),
            (Flag::WordWrap, EditTextFlag::WORD_WRAP),
            (Flag::Password, EditTextFlag::PASSWORD),
            (Flag::Border, EditTextFlag::BORDER),
            (Flag::Background, EditTextFlag::BORDER),
            (Flag::EmbedFonts, EditTextFlag::USE_OUTLINES),
        ];
        flags.into_iter().for_each(|(flag, stored)| field.set(flag, record.flags.contains(stored)));
        field.set(Flag::Editable, !record.flags.contains(EditTextFlag::READ_ONLY));
        field.set(Flag::Selectable, !record.flags.contains(EditTextFlag::NO_SELECT));
        field.auto_size = record.flags.contains(EditTextFlag::AUTO_SIZE).then_some(Anchor::Left);
        (field.most_characters, field.font) = (record.most_characters.into(), record.font.map(|(id, _)| id));
        field.variable = Some(record.variable.clone()).filter(|name| !name.is_empty());
        let settings = &mut field.format.0;
        settings.insert(Attribute::Color, Setting::Number(packed(record.colour).into()));
        if let Some((id, size)) = record.font {
            settings.insert(Attribute::Size, Setting::Number(pixels(size)));
            let source = self.source(movie);
            let (Asset(_, id), home) = self.library.home(Asset(source, id));
            if let Some(Character::Font(font)) = home.characters.get(&id) {
                settings.insert(Attribute::Font, Setting::Text(font.name.clone()));
                settings.extend([
                    (Attribute::Bold, Setting::Flag(font.is_bold)),
                    (Attribute::Italic, Setting::Flag(font.is_italic)),
                ]);
            }
        }
        if let Some(it) = &record.layout {
            settings.insert(
                Attribute::Align,
                Setting::Text(["left", "right", "center", "justify"][it.align as usize].into()),
            );
            let lengths = [
                (Attribute::LeftMargin, it.left_margin),
                (Attribute::RightMargin, it.right_margin),
                (Attribute::Indent, it.indent),
                (Attribute::Leading, it.leading),
            ];
            settings.extend(lengths.map(|(attribute, length)| {
                (attribute, Setting::Number(length.to_pixels().round_ties_even()))
            }));
        }
        field.set_markup(&record.text, self.movie(movie).version);
        self.count(record.text.len());
        field
    }

    /// Changes a field, and counts that as work.
    pub(crate) fn change_field<T>(
        &mut self,
        node: NodeId,
        change: impl FnOnce(&mut Field) -> T,
    ) -> Option<T> {
        let before = self[node].field()?.text.len();
        let result = change(self[node].field_mut()?);
        let after = self[node].field()?.byte_size();
        self.count(before + after / 40);
        self.heap.note_bytes(after);
        Some(result)
    }

    /// Ties a field to its variable, in place of any earlier tie.
    pub(crate) fn bind(&mut self, node: NodeId) {
        self.bindings.retain(|binding| binding.field != node);
        if self[node].field().is_some_and(|field| field.variable.is_some()) {
            self.bindings.push(Binding { field: node, variable: None });
            self.tie(node, true);
        }
    }

    /// After a script has named another variable. The field begins again with the text that it was made with.
    pub(crate) fn rebind(&mut self, node: NodeId) {
        let (movie, version) = (self.movie(self[node].movie), self[node].version);
        let first = match self[node].character.and_then(|id| movie.characters.get(&id)) {
            Some(Character::Field(record)) => &*record.text,
            _ => "",
        };
        self.change_field(node, |field| {
            field.last_read = None;
            field.set_markup(first, version);
        });
        self.bind(node);
    }

    /// Ties those whose variables could not be found before.
    pub(super) fn bind_fields(&mut self) {
        self.count(self.bindings.len() / 8);
        let loose: Vec<_> =
            self.bindings.iter().filter(|it| it.variable.is_none()).map(|it| it.field).collect();
        loose.into_iter().for_each(|node| self.tie(node, false));
    }

    /// A new field gives its text to a variable that does not exist yet.
    fn tie(&mut self, node: NodeId, is_new: bool) {
        let Some(path) = self[node].field().and_then(|field| field.variable.clone()) else { return };
        let home = self.lineage(node).find(|&it| self[it].clip().is_some()).unwrap_or(node);
        let result = self.within(home, |m| {
            let Some((owner, name)) = m.locate(home, &path)? else { return Ok(()) };
            m.bindings
                .iter_mut()
                .filter(|it| it.field == node)
                .for_each(|it| it.variable = Some((owner, name.into())));
            if m.has(owner, name) {
                m.get(owner, name).and_then(|value| m.show_value(node, &value))
            } else if is_new && m[node].field().is_some_and(|field| !field.text.is_empty()) {
                m.write_variable_of(node)
            } else {
                Ok(())
            }
        });
        self.settle(result);
    }

    fn show_value(&mut self, node: NodeId, value: &Value) -> Done<()> {
        let (text, version) = (self.text(value)?, self[node].version);
        if self[node].field().is_some_and(|field| field.last_read.as_ref() != Some(&text)) {
            self.change_field(node, |field| {
                field.set_markup(&text, version);
                field.last_read = Some(text);
            });
        }
        Ok(())
    }

    pub(crate) fn fields_showing(&self, owner: ObjectId, name: &str) -> Vec<NodeId> {
        let shows = |it: &&Binding| {
            it.variable.as_ref().is_some_and(|it| it.0 == owner && same_name(&it.1, name, self.is_exact()))
        };
        self.bindings.iter().filter(shows).map(|it| it.field).collect()
    }

    /// After a script has set a clip's variable.
    pub(crate) fn note_variable(&mut self, owner: ObjectId, name: &str, value: &Value) -> Done<()> {
        let fields = self.fields_showing(owner, name);
        self.count(self.bindings.len() / 8);
        fields.into_iter().try_for_each(|field| self.show_value(field, value))
    }

    /// After a field's text has changed.
    pub(crate) fn write_variable_of(&mut self, node: NodeId) -> Done<()> {
        let Some((owner, name)) =
            self.bindings.iter().find(|it| it.field == node).and_then(|it| it.variable.clone())
        else {
            return Ok(());
        };
        let text = self.change_field(node, |field| field.last_read.insert(field.markup().into()).clone());
        self.set(owner, &name, text)
    }

    /// Once a frame, for variables that change without a clip's knowledge.
    pub(super) fn read_bound_variables(&mut self) {
        let mut bindings = std::mem::take(&mut self.bindings);
        bindings.retain(|it| self[it.field].life != Life::Gone);
        for binding in &mut bindings {
            binding
                .variable
                .take_if(|(owner, _)| self.as_node(*owner).is_some_and(|it| self[it].life == Life::Gone));
        }
        self.bindings = bindings.clone();
        self.bind_fields();
        for Binding { field, variable } in bindings {
            if let Some((owner, name)) = variable.filter(|(owner, _)| self.as_node(*owner).is_none()) {
                let result = self.within(field, |m| {
                    m.find(owner, &name, false)?.map(|(value, _)| m.show_value(field, &value)).transpose()
                });
                self.settle(result);
            }
        }
    }
}
