//! The Multiuser Xtra. Nothing reaches a network, so every server refuses the connection.

use greenroom_core::Need;
use serde::{Deserialize, Serialize};

use super::{Callback, Xtra, XtraTerms, method};
use crate::lingo::terms::Items;
use crate::lingo::values::{Fallible, ListKind, Value};
use crate::world::Playback;
use crate::world::clock::Instant;

const NO_CONNECTION: i32 = -2_147_216_214;
const REFUSED: i32 = -2_147_216_209;
const NO_SOCKETS: i32 = -2_147_216_215;
/// Long enough for a game to show that it is connecting.
const TICKS_TO_FAIL: i32 = 30;
const SUBJECT: &str = "ConnectToNetServer";

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Multiuser {
    /// For all subjects, and for the one that can come.
    handlers: [Option<Callback>; 2],
    /// When the refusal arrives.
    refusal: Option<Instant>,
    /// Whether a handler has been called for it.
    has_told: bool,
}

impl Multiuser {
    fn is_waiting(&self, now: Instant) -> bool {
        self.refusal.is_some_and(|arrival| arrival <= now)
    }

    fn message(&mut self, playback: &mut Playback) -> Fallible<Value> {
        if !self.is_waiting(playback.world.now) {
            return Ok(Value::Void);
        }
        self.refusal = None;
        let heap = &mut playback.machine.values.heap;
        let recipients = heap.new_list(ListKind::Linear, Vec::new())?;
        heap.new_properties([
            ("errorCode", REFUSED.into()),
            ("recipients", recipients),
            ("senderID", Value::ascii("System")),
            ("subject", Value::ascii(SUBJECT)),
            ("content", Value::Void),
            ("timeStamp", 0.into()),
        ])
    }
}

impl Xtra for Multiuser {
    fn terms(table: &mut XtraTerms) {
        method(table, "setNetMessageHandler", |state: &mut Self, playback, it| {
            let is_for_all = playback.values().text(&it[2]).is_empty() || it[2] == 0.into();
            if is_for_all || it[2].is_word(SUBJECT) {
                state.handlers[usize::from(!is_for_all)] = match &it[0] {
                    Value::Symbol(handler) => {
                        Some(Callback { handler: handler.clone(), object: it[1].clone() })
                    }
                    _ => None,
                };
            }
            0
        });
        method(table, "connectToNetServer", |state: &mut Self, playback, it| {
            // The host and the port come first, or after the name and the password.
            let host = if matches!(it[1], Value::Integer(_)) { 0 } else { 2 };
            let [host, port] = [host, host + 1].map(|index| playback.values().decode(&it[index]));
            playback.output.need(Need::Server(format!("{host}:{port}")));
            (state.refusal, state.has_told) = (Some(playback.world.now.after_ticks(TICKS_TO_FAIL)), false);
            0
        });
        method(table, "getNetMessage", |state: &mut Self, playback, _| state.message(playback));
        method(table, "getNumberWaitingNetMessages", |state: &mut Self, playback, _| {
            state.is_waiting(playback.world.now)
        })
        .polls();
        table.row("sendNetMessage|breakConnection").call(|_, _, _| NO_CONNECTION);
        table.row("waitForNetConnection").call(|_, _, _| NO_SOCKETS);
        table.row("getPeerConnectionList").call(|_, _, _| Items::<i32>(Vec::new()));
        table.row("getNetAddressCookie").call(|_, _, _| "127.0.0.1");
        table.row("getNetErrorString").call(|_, _, code| {
            code[0].integer().map(|code| match code {
                0 => "No error",
                NO_CONNECTION => "There is no current connection",
                REFUSED => "Connection was refused",
                NO_SOCKETS => "No socket manager is present",
                _ => "Unknown error",
            })
        });
        for name in ["setNetBufferLimits", "checkNetMessages", "getNetOutgoingBytes"] {
            table.row(name).call(|_, _, _| 0).stored("There is never a connection");
        }
    }

    fn values(&self) -> Vec<&Value> {
        self.handlers.iter().flatten().map(|callback| &callback.object).collect()
    }

    fn take_callback(&mut self, now: Instant) -> Option<Callback> {
        let callback = self
            .handlers
            .iter()
            .flatten()
            .next_back()
            .filter(|_| self.is_waiting(now) && !self.has_told)?
            .clone();
        self.has_told = true;
        Some(callback)
    }
}
