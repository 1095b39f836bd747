//! The boot file: the entry points, the shared library and the permanent variables.

use greenroom_core::Result;

use super::fields::{Fields, Layout};
use super::{Container, ContainerWriter, Kind, Name, Slot};

const VARIABLES: Slot = Slot(4);
const TEXT: i32 = 3;
const NUMBER: i32 = 4;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Boot {
    /// An array's element is named `name[index]`, from 1.
    pub permanents: Vec<(Name, Permanent)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Permanent {
    Number(i32),
    Text(Name),
}

impl Boot {
    pub const LIBRARY: Slot = Slot(2);

    pub fn read(file: &Container) -> Result<Self> {
        file.header(Kind::Boot, |_| Ok(()))?;
        if file.tag(VARIABLES).is_none() {
            return Ok(Self::default());
        }
        let permanents = file.parse(VARIABLES, b"VARS", |table| {
            let pool = 0x2c + 32 * usize::from(table.at(0x1a)?.u16()?);
            table.each(0x2c, table.short(0x18)?, 32, |node| {
                let value = match node.short(0)? {
                    TEXT => Permanent::Text(table.name(pool.saturating_add(node.long(4)? as usize))?),
                    _ => Permanent::Number(node.long(4)?),
                };
                let (name, index) = (node.name(16)?, node.short(10)?);
                Ok((if node.short(12)? > 1 { format!("{name}[{}]", index + 1).into() } else { name }, value))
            })
        })?;
        Ok(Self { permanents })
    }

    /// `file` holds the two scripts, at [`Slot::MAIN`] and [`Self::LIBRARY`].
    pub fn write(&self, mut file: ContainerWriter) -> Vec<u8> {
        let (count, mut used) = (self.permanents.len(), 0);
        let mut table = Layout::new(b"VARS");
        table.short(0x18, count as i32).short(0x1a, count as i32);
        table.table(0x2c, 32, &self.permanents, |table, at, (name, value)| {
            table.short(at + 12, 1).name(at + 16, name);
            match value {
                Permanent::Number(number) => _ = table.short(at, NUMBER).long(at + 4, *number),
                Permanent::Text(text) => {
                    table.short(at, TEXT).count(at + 4, used).text(0x2c + 32 * count + used, text, 256);
                    used += 256;
                }
            }
        });
        file.set(VARIABLES, table.count(0x20, used).count(0x24, used).finish());
        file.set(Slot::HEADER, Layout::new(b"BOOT").finish());
        file.finish()
    }
}
