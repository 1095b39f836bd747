//! NetLingo as an object. Its methods are the commands of the same name.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::{Xtra, XtraTerms};
use crate::lingo::terms::Table;
use crate::terms::{Commands, net_commands};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct NetLingo;

impl Xtra for NetLingo {
    fn terms(table: &mut XtraTerms) {
        static COMMANDS: LazyLock<Commands> = LazyLock::new(|| Table::of(&[net_commands]));
        for term in COMMANDS.terms() {
            for name in term.names {
                let row = table
                    .row(name.as_str())
                    .call(move |playback, _, it| COMMANDS.call(playback, (), &name, it));
                row.term.support = term.support;
            }
        }
    }
}
