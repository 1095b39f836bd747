//! Commands that name, copy, move and erase cast members.

use crate::format::MemberRef;
use crate::format::lingo::Name;
use crate::script::library::Arguments;
use crate::script::values::{Fallible, Value, Values, fault};
use crate::world::Playback;

impl Playback<'_> {
    fn empty_slot_from(&self, first: u16) -> Fallible<MemberRef> {
        let empty =
            (first..=u16::MAX).map(MemberRef::new).find(|&slot| self.world.cast.member(slot).is_none());
        empty.map_or_else(|| fault("the cast is full"), Ok)
    }

    pub(super) fn cast_command(
        &mut self,
        values: &Values,
        name: &Name,
        arguments: Arguments,
    ) -> Fallible<Option<Value>> {
        let first = &arguments[0];
        Ok(Some(match name.folded() {
            // Slot 0 stands for a name that no member has.
            "cast" | "member" => Value::Member(self.slot(first).unwrap_or(MemberRef::new(0))),
            "findempty" => {
                self.empty_slot_from(self.slot(first).map_or(1, |slot| slot.number))?.number.into()
            }
            "erase" => {
                self.slot(first).inspect(|&slot| self.world.cast.replace(slot, None));
                Value::Void
            }
            "duplicate" | "move" => {
                let from = self.filled_slot(values, first)?;
                let to = self.slot(&arguments[1]).map_or_else(|| self.empty_slot_from(1), Ok)?;
                let member = self.world.cast.copy(from);
                if name.folded() == "move" {
                    self.world.cast.replace(from, None);
                }
                self.world.cast.replace(to, member);
                to.number.into()
            }
            _ => return Ok(None),
        }))
    }
}
