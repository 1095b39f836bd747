//! The menus of `installMenu`. The stage has no menu bar of its own, so ours slides over it when the
//! pointer touches the top edge.

use greenroom_core::{Result, limits};
use greenroom_gfx::{Point, Rect};
use serde::{Deserialize, Serialize};

use crate::format::Platform;
use crate::lingo::values::Text;

const ROW_HEIGHT: i32 = 20;
/// Wide enough for any character of the menu font.
const CHARACTER_WIDTH: i32 = 8;
/// How near the top the pointer must come.
const REACH: i32 = 3;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MenuItem {
    pub name: Text,
    pub script: Text,
    pub shortcut: Option<u8>,
    pub enabled: bool,
    pub checked: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Menu {
    pub name: Text,
    pub items: Vec<MenuItem>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct MenuBar {
    pub menus: Vec<Menu>,
    shown: bool,
    open: Option<usize>,
}

/// One box of the menu bar as it is shown.
pub struct MenuCell {
    pub rect: Rect,
    pub text: Vec<u8>,
    pub enabled: bool,
    pub hilite: bool,
}

impl MenuItem {
    /// `name[/key][(][!mark][<style] ≈ script`, where Windows has `|` or `Å` for `≈`.
    fn parse(line: &[u8]) -> Self {
        let split = line.iter().position(|byte| matches!(byte, 0xc5 | b'|'));
        let (label, script) = split.map_or((line, &[][..]), |at| (&line[..at], &line[at + 1..]));
        let mut item = Self { script: script.trim_ascii().into(), enabled: true, ..Self::default() };
        let (mut name, mut bytes) = (Vec::new(), label.iter().copied());
        while let Some(byte) = bytes.next() {
            match byte {
                b'/' => item.shortcut = bytes.next().map(|key| key.to_ascii_lowercase()),
                b'(' => item.enabled = false,
                b'!' => item.checked = bytes.next().is_some(),
                b'<' => drop(bytes.next()),
                other => name.push(other),
            }
        }
        item.name = name.trim_ascii().into();
        item
    }
}

impl MenuBar {
    pub fn parse(text: &[u8]) -> Result<Self> {
        limits::count("lines of menus", text.split(|&byte| byte == b'\r').count(), limits::MENU_LINES)?;
        let mut menus: Vec<Menu> = Vec::new();
        for line in text.split(|&byte| byte == b'\r').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty())
        {
            match (line.split_at_checked(5), menus.last_mut()) {
                (Some((word, name)), _) if word.eq_ignore_ascii_case(b"menu:") => {
                    menus.push(Menu { name: name.trim_ascii().into(), items: Vec::new() });
                }
                (_, Some(menu)) => menu.items.push(MenuItem::parse(line)),
                (_, None) => {}
            }
        }
        Ok(Self { menus, ..Self::default() })
    }

    pub fn shortcut(&self, key: u8) -> Option<Text> {
        let mut items = self.menus.iter().flat_map(|menu| &menu.items);
        items
            .find(|item| item.enabled && item.shortcut == Some(key.to_ascii_lowercase()))
            .map(|item| item.script.clone())
    }

    fn titles(&self) -> impl Iterator<Item = Rect> {
        self.menus.iter().scan(0, |left: &mut i32, menu| {
            let title = Rect::sized(
                Point::new(*left, 0),
                (menu.name.len().min(40) as i32 + 2) * CHARACTER_WIDTH,
                ROW_HEIGHT,
            );
            *left = title.right;
            Some(title)
        })
    }

    fn rows(&self) -> Vec<(Rect, &MenuItem)> {
        let Some((menu, title)) = self.open.and_then(|open| self.menus.iter().zip(self.titles()).nth(open))
        else {
            return Vec::new();
        };
        let longest = menu.items.iter().map(|item| item.name.len().min(60)).max().unwrap_or(0) as i32;
        let row = |number: i32| {
            Rect::sized(
                Point::new(title.left, number * ROW_HEIGHT),
                (longest + 5) * CHARACTER_WIDTH,
                ROW_HEIGHT,
            )
        };
        (1..).map(row).zip(&menu.items).collect()
    }

    /// Returns whether the bar is or was shown.
    pub fn follow(&mut self, pointer: Point, has_moved: bool) -> bool {
        let was_shown = self.shown;
        let reach = if self.shown { ROW_HEIGHT } else { REACH };
        self.shown = !self.menus.is_empty() && (self.open.is_some() || (has_moved && pointer.y < reach));
        if self.open.is_some() {
            let over = self.titles().position(|title| title.contains(pointer));
            self.open = over.or(self.open);
        }
        was_shown || self.shown
    }

    /// Returns whether the press belongs to the menus.
    pub fn press(&mut self, at: Point) -> bool {
        if self.shown && !self.rows().iter().any(|(row, _)| row.contains(at)) {
            let over = self.titles().position(|title| title.contains(at));
            self.open = over.filter(|&menu| self.open != Some(menu));
        }
        self.shown
    }

    /// The script of the item that was chosen.
    pub fn release(&mut self, at: Point) -> Option<Text> {
        let script =
            self.rows().iter().find(|(row, item)| item.enabled && row.contains(at))?.1.script.clone();
        (self.open, self.shown) = (None, false);
        Some(script)
    }

    pub fn cells(&self, pointer: Point, stage_width: i32, platform: Platform) -> Vec<MenuCell> {
        if !self.shown {
            return Vec::new();
        }
        let bar = MenuCell {
            rect: Rect::new(0, 0, stage_width, ROW_HEIGHT),
            text: Vec::new(),
            enabled: true,
            hilite: false,
        };
        let titles = self.menus.iter().zip(self.titles()).enumerate().map(|(index, (menu, rect))| MenuCell {
            rect,
            text: [b" ", &menu.name[..]].concat(),
            enabled: true,
            hilite: self.open == Some(index),
        });
        let rows = self.rows().into_iter().map(|(rect, item)| MenuCell {
            rect,
            text: [platform.encode(if item.checked { "• " } else { "   " }), item.name.to_vec()].concat(),
            enabled: item.enabled,
            hilite: item.enabled && rect.contains(pointer),
        });
        [bar].into_iter().chain(titles).chain(rows).collect()
    }
}
