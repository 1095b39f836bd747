//! The commands and properties of the stage and other windows.

use std::collections::BTreeMap;

use greenroom_gfx::{Point, Rect};

use crate::format::lingo::Name;
use crate::script::library::Arguments;
use crate::script::values::{ExternalId, Fallible, ListKind, Value, Values};
use crate::world::Playback;
use crate::world::navigation::Destination;
use crate::world::xobjects::External;

/// We draw no frame, so these only hold a value.
const DECORATIONS: [(&str, i32); 3] = [("titlevisible", 1), ("modal", 0), ("windowtype", -1)];

impl Playback<'_> {
    fn window_name(&self, id: ExternalId) -> Option<&str> {
        match self.world.externals.get(id)? {
            External::Window { name, .. } => Some(name.as_str()),
            _ => None,
        }
    }

    fn kept_property(&self, id: ExternalId, name: &str) -> Option<&Value> {
        if let External::Window { properties, .. } = self.world.externals.get(id)? {
            properties.get(name)
        } else {
            None
        }
    }

    /// A window that has been given no `fileName` plays the movie of its own name.
    pub(super) fn ensure_movie(&mut self, values: &Values, id: ExternalId) -> bool {
        let file = self.kept_property(id, "filename").map(|file| values.decode(file));
        if let Some(file) = file.or(self.window_name(id).map(String::from))
            && let Err(error) = self.load_window(id, &file)
        {
            self.output.report(error.in_file(&**self.world.cast.path()));
        }
        self.world.windows.has_movie(id)
    }

    pub(super) fn window_list(&mut self, values: &mut Values) -> Fallible<Value> {
        let windows =
            self.world.externals.iter().filter(|(_, object)| matches!(object, External::Window { .. }));
        values.heap.new_list(ListKind::Linear, windows.map(|(id, _)| Value::External(id)).collect())
    }

    pub(super) fn forget_window(&mut self, id: ExternalId) {
        self.world.windows.forget(id);
        self.world.externals.remove(id);
    }

    fn show_window(&mut self, values: &Values, id: ExternalId, place: Option<usize>) {
        let is_shown = place.is_some() && id != self.world.windows.stage && self.ensure_movie(values, id);
        let shown = &mut self.world.windows.shown;
        shown.retain(|&other| other != id);
        if let Some(place) = place.filter(|_| is_shown) {
            shown.insert(place.min(shown.len()), id);
        }
    }

    pub(super) fn window_command(
        &mut self,
        values: &Values,
        name: &Name,
        arguments: Arguments,
    ) -> Fallible<Option<Value>> {
        let is_window = |id| id == self.world.windows.stage || self.window_name(id).is_some();
        match (name.folded(), &arguments[0]) {
            ("window", window @ Value::External(_)) => return Ok(Some(window.clone())),
            ("window", title) => {
                let window =
                    External::Window { name: values.decode(title).into(), properties: BTreeMap::new() };
                return self.world.externals.intern(window).map(|id| Some(Value::External(id)));
            }
            ("windowpresent", title) => {
                let title = values.decode(title);
                let is_it =
                    |(id, _)| self.window_name(id).is_some_and(|name| name.eq_ignore_ascii_case(&title));
                return Ok(Some(self.world.externals.iter().any(is_it).into()));
            }
            ("open" | "movetofront", &Value::External(id)) if is_window(id) => {
                self.show_window(values, id, Some(usize::MAX))
            }
            ("movetoback", &Value::External(id)) if is_window(id) => self.show_window(values, id, Some(0)),
            ("close", &Value::External(id)) if is_window(id) => self.show_window(values, id, None),
            ("forget", &Value::External(id)) if self.window_name(id).is_some() => self.forget_window(id),
            ("open", Value::String(_)) => drop(self.unimplemented("command", "open (an application)")),
            ("open" | "close" | "forget" | "movetofront" | "movetoback", _) => {}
            _ => return Ok(None),
        }
        Ok(Some(Value::Void))
    }

    pub(super) fn window_property(
        &mut self,
        values: &mut Values,
        id: ExternalId,
        name: &str,
    ) -> Fallible<Option<Value>> {
        let is_stage = id == self.world.windows.stage;
        let Some(title) = self.window_name(id).or(is_stage.then_some("stage")).map(String::from) else {
            return Ok(None);
        };
        Ok(Some(match name {
            _ if let Some(kept) = self.kept_property(id, name) => kept.clone(),
            _ if let Some(&(_, initial)) = DECORATIONS.iter().find(|(other, _)| *other == name) => {
                initial.into()
            }
            "name" | "title" => values.encode(&title),
            "ilk" => Value::symbol("window"),
            "visible" => (is_stage || self.world.windows.shown.contains(&id)).into(),
            "filename" if !self.world.windows.has_movie(id) => values.encode(&title),
            _ if !self.ensure_movie(values, id) => return values.heap.new_rect(Rect::default()).map(Some),
            _ => {
                let of_its_movie = |playback: &mut Self| {
                    let (rect, own) =
                        (playback.world.settings.stage, playback.world.cast.movie().config.stage);
                    Ok(Some(match name {
                        "rect" => values.heap.new_rect(rect)?,
                        "sourcerect" => values.heap.new_rect(own)?,
                        "drawrect" => {
                            values.heap.new_rect(Rect::sized(Point::ZERO, own.width(), own.height()))?
                        }
                        "filename" => values.encode(&format!(
                            "{}{}",
                            playback.movie_folder_text(),
                            playback.movie_name()
                        )),
                        "bgcolor" => Value::Colour(playback.world.settings.stage_colour),
                        "image" | "picture" => playback.stage_image(values)?,
                        _ => return Ok(None),
                    }))
                };
                return self.in_window(id, of_its_movie).unwrap_or(Ok(None));
            }
        }))
    }

    /// Returns whether it is a window with such a property.
    pub(super) fn set_window_property(
        &mut self,
        values: &Values,
        id: ExternalId,
        name: &str,
        value: Value,
    ) -> Fallible<bool> {
        if id != self.world.windows.stage && self.window_name(id).is_none() {
            return Ok(false);
        }
        match name {
            "visible" => self.show_window(values, id, value.is_true().then_some(usize::MAX)),
            "rect" => {
                let rect = values.heap.rect(&value)?;
                greenroom_core::limits::picture_pixels(
                    rect.width().max(0) as usize,
                    rect.height().max(0) as usize,
                )?;
                self.ensure_movie(values, id);
                self.in_window(id, |playback| playback.place_stage(rect));
            }
            "bgcolor" => {
                let colour = self.colour_from(values, &value)?;
                self.in_window(id, |playback| playback.set_stage_colour(colour));
            }
            "filename" if self.world.windows.has_movie(id) => {
                let next =
                    self.paths().movie(&values.decode(&value)).map(|path| (path, Destination::Number(1)));
                self.in_window(id, |playback| playback.world.head.next_movie = next);
            }
            "drawrect" => {
                let rect = values.heap.rect(&value)?;
                let size = |playback: &mut Self| {
                    Some(playback.world.cast.movie().config.stage).map(|own| (own.width(), own.height()))
                };
                if self
                    .in_window(id, size)
                    .flatten()
                    .is_some_and(|size| size != (rect.width(), rect.height()))
                {
                    self.unimplemented("feature", "a drawRect that scales a movie");
                }
            }
            "filename" | "title" | "name" | "titlevisible" | "modal" | "windowtype" => {
                if let Some(External::Window { properties, .. }) = self.world.externals.get_mut(id) {
                    properties.insert(name.into(), value);
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}
