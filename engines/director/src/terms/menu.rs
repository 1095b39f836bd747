//! `the ... of menu` and `the ... of menuItem`.

use std::sync::LazyLock;

use super::Request;
use crate::format::lingo::Name;
use crate::lingo::terms::Table;
use crate::lingo::values::{Fallible, Fault, Text, Value};
use crate::world::Playback;
use crate::world::menus::MenuItem;

/// A menu's place in the bar, and an item's in its menu.
type Place = (usize, usize);

pub static OF_MENU: LazyLock<Table<Playback, usize>> = LazyLock::new(|| Table::of(&[of_menu]));
pub static OF_ITEM: LazyLock<Table<Playback, Place>> = LazyLock::new(|| Table::of(&[of_item]));

fn place<'a>(
    mut names: impl ExactSizeIterator<Item = &'a Text>,
    wanted: &Value,
    what: &str,
) -> Fallible<usize> {
    let found = match wanted {
        Value::String(wanted) => names.position(|name| name.eq_ignore_ascii_case(wanted)),
        number => Some((number.integer()? as usize).wrapping_sub(1)).filter(|&index| index < names.len()),
    };
    found.ok_or_else(|| Fault(format!("there is no such {what}")))
}

pub fn ask(
    playback: &mut Playback,
    menu: &Value,
    item: Option<&Value>,
    name: &Name,
    request: Request,
) -> Option<Fallible<Value>> {
    let menus = &playback.world.menu_bar.menus;
    let found = place(menus.iter().map(|menu| &menu.name), menu, "menu").and_then(|menu| {
        Ok((
            menu,
            item.map(|item| place(menus[menu].items.iter().map(|it| &it.name), item, "menu item"))
                .transpose()?,
        ))
    });
    match found {
        Ok((menu, None)) => playback.ask(&OF_MENU, menu, name, request),
        Ok((menu, Some(item))) => playback.ask(&OF_ITEM, (menu, item), name, request),
        Err(fault) => Some(Err(fault)),
    }
}

fn of_menu(table: &mut Table<Playback, usize>) {
    table.row("name").get(|playback, menu| playback.world.menu_bar.menus[menu].name.clone());
    table.row("number of menuItems").get(|playback, menu| playback.world.menu_bar.menus[menu].items.len());
}

fn item(playback: &mut Playback, (menu, item): Place) -> &mut MenuItem {
    &mut playback.world.menu_bar.menus[menu].items[item]
}

fn of_item(table: &mut Table<Playback, Place>) {
    table
        .row("name")
        .get(|it, place| item(it, place).name.clone())
        .set(|it, place, name: Text| item(it, place).name = name);
    table
        .row("script")
        .get(|it, place| item(it, place).script.clone())
        .set(|it, place, text: Text| item(it, place).script = text);
    table
        .row("checkMark")
        .get(|it, place| item(it, place).checked)
        .set(|it, place, is_on: bool| item(it, place).checked = is_on);
    table
        .row("enabled")
        .get(|it, place| item(it, place).enabled)
        .set(|it, place, is_on: bool| item(it, place).enabled = is_on);
}
