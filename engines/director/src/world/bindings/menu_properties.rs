//! `the ... of menu` and `the ... of menuItem`.

use crate::script::values::{Fallible, Fault, Text, Value, Values};
use crate::world::Playback;
use crate::world::menus::{Menu, MenuItem};

fn pick<'a, T>(all: &'a mut [T], wanted: &Value, name: fn(&T) -> &Text, what: &str) -> Fallible<&'a mut T> {
    let found = match wanted {
        Value::String(wanted) => all.iter_mut().find(|one| name(one).eq_ignore_ascii_case(wanted)),
        number => all.get_mut((number.integer()? as usize).wrapping_sub(1)),
    };
    found.ok_or_else(|| Fault(format!("there is no such {what}")))
}

impl Playback<'_> {
    fn menu(&mut self, menu: &Value) -> Fallible<&mut Menu> {
        pick(&mut self.world.menu_bar.menus, menu, |menu| &menu.name, "menu")
    }

    fn menu_item(&mut self, menu: &Value, item: &Value) -> Fallible<&mut MenuItem> {
        pick(&mut self.menu(menu)?.items, item, |item| &item.name, "menu item")
    }

    pub(super) fn menu_property(&mut self, menu: &Value, name: &str) -> Fallible<Option<Value>> {
        let menu = self.menu(menu)?;
        Ok(match name {
            "name" => Some(menu.name.clone().into()),
            "number of menuitems" => Some(Value::count(menu.items.len())),
            _ => None,
        })
    }

    pub(super) fn menu_item_property(
        &mut self,
        menu: &Value,
        item: &Value,
        name: &str,
    ) -> Fallible<Option<Value>> {
        let item = self.menu_item(menu, item)?;
        Ok(match name {
            "name" => Some(item.name.clone().into()),
            "script" => Some(item.script.clone().into()),
            "checkmark" => Some(item.checked.into()),
            "enabled" => Some(item.enabled.into()),
            _ => None,
        })
    }

    pub(super) fn set_menu_item_property(
        &mut self,
        values: &Values,
        menu: &Value,
        item: &Value,
        name: &str,
        value: &Value,
    ) -> Fallible<bool> {
        let item = self.menu_item(menu, item)?;
        match name {
            "name" => item.name = values.text(value),
            "script" => item.script = values.text(value),
            "checkmark" => item.checked = value.is_true(),
            "enabled" => item.enabled = value.is_true(),
            _ => return Ok(false),
        }
        Ok(true)
    }
}
