//! The stage as a window. Other windows keep their properties, and their movies do not play.

use std::collections::BTreeMap;

use greenroom_gfx::{Point, Rect};

use crate::format::lingo::Name;
use crate::script::library::Arguments;
use crate::script::values::{ExternalId, Fallible, Value, Values};
use crate::world::Playback;
use crate::world::xobjects::External;

impl Playback<'_> {
    pub(super) fn window_command(
        &mut self,
        values: &Values,
        name: &Name,
        arguments: Arguments,
    ) -> Fallible<Option<Value>> {
        Ok(Some(match (name.folded(), &arguments[0]) {
            ("window", window @ Value::External(_)) => window.clone(),
            ("window", title) => {
                let window =
                    External::Window { name: values.decode(title).into(), properties: BTreeMap::new() };
                Value::External(self.world.externals.intern(window)?)
            }
            ("open", Value::External(_)) => self.unimplemented("feature", "movie in a window"),
            ("open", _) => self.unimplemented("command", "open (an application)"),
            ("close" | "forget" | "movetofront" | "movetoback", _) => Value::Void,
            _ => return Ok(None),
        }))
    }

    pub(super) fn window_property(
        &mut self,
        values: &mut Values,
        id: ExternalId,
        name: &str,
    ) -> Fallible<Option<Value>> {
        let stage = self.world.settings.stage;
        let title = match self.world.externals.get(id) {
            Some(External::Window { properties, .. }) if properties.contains_key(name) => {
                return Ok(properties.get(name).cloned());
            }
            Some(External::Window { name, .. }) => name.as_str(),
            Some(External::Stage) => self.movie_name(),
            _ => return Ok(None),
        };
        Ok(Some(match name {
            "rect" | "sourcerect" => values.heap.new_rect(stage)?,
            "drawrect" => values.heap.new_rect(Rect::sized(Point::ZERO, stage.width(), stage.height()))?,
            "name" | "title" | "filename" => values.encode(title),
            "visible" | "titlevisible" => {
                matches!(self.world.externals.get(id), Some(External::Stage)).into()
            }
            "modal" => 0.into(),
            "windowtype" => (-1).into(),
            _ => return Ok(None),
        }))
    }

    pub(super) fn set_window_property(&mut self, id: ExternalId, name: &str, value: Value) -> bool {
        match self.world.externals.get_mut(id) {
            Some(External::Window { properties, .. }) => drop(properties.insert(name.into(), value)),
            Some(External::Stage) => drop(self.unimplemented("property of the stage", name)),
            _ => return false,
        }
        true
    }
}
