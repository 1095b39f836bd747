//! What movies ask of Lingo. It waits until no handler is running.

use greenroom_core::limits;
use greenroom_flash::{Message, outward};
use serde::{Deserialize, Serialize};

use super::objects::from_flash;
use super::{Seat, Serial};
use crate::format::lingo::Name;
use crate::lingo::machine::{Host, Recipient};
use crate::lingo::values::{ExternalId, Number, Value};
use crate::world::Playback;
use crate::world::tasks::Task;

#[derive(Debug, Serialize, Deserialize)]
enum Wanted {
    /// It goes to the sprite's behaviours, or else to the member's, the frame's or the movie's script.
    Event(Name),
    /// Of this object, or else of the movie.
    Handler(Name, Value),
    Lingo(String),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Waiting {
    window: ExternalId,
    /// 0 for the global player.
    sprite: u16,
    wanted: Wanted,
    arguments: Vec<Value>,
}

impl Waiting {
    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.arguments.iter().chain(if let Wanted::Handler(_, object) = &self.wanted {
            Some(object)
        } else {
            None
        })
    }
}

/// `event: name 1, "two", #three`
fn event(playback: &Playback, text: &str) -> (Wanted, Vec<Value>) {
    let (name, rest) = text.split_once([' ', '(', ',']).unwrap_or((text, ""));
    let (rest, mut is_quoted) =
        (if text[name.len()..].starts_with('(') { rest.trim_end_matches(')') } else { rest }, false);
    let pieces = rest.split(|character| {
        is_quoted ^= character == '"';
        character == ',' && !is_quoted
    });
    let value = |piece: &str| match (piece.strip_prefix('#'), Number::parse(piece.as_bytes())) {
        (Some(symbol), _) => Value::symbol(symbol),
        (_, Some(number)) => number.into(),
        _ => playback.values().encode(piece.trim_matches('"')),
    };
    (Wanted::Event(name.into()), pieces.map(str::trim).filter(|piece| !piece.is_empty()).map(value).collect())
}

pub(super) fn keep(playback: &mut Playback, seat: Seat, serial: Serial, message: Message) {
    let texts = |playback: &Playback, texts: &[&str]| {
        texts.iter().map(|text| playback.values().encode(&outward(text))).collect()
    };
    let (wanted, arguments) = match message {
        Message::Url { url, window } => match url
            .split_once(':')
            .map(|(scheme, rest)| (scheme.trim().to_lowercase(), outward(rest.trim())))
        {
            Some((scheme, rest)) if scheme == "event" => event(playback, &rest),
            Some((scheme, rest)) if scheme == "lingo" => (Wanted::Lingo(rest.into()), Vec::new()),
            _ => (Wanted::Event("getURL".into()), texts(playback, &[&url, &window])),
        },
        Message::Command { name, argument } => {
            (Wanted::Event(Name::new(&name)), texts(playback, &[&argument]))
        }
        Message::Xml { url, window, xml } => {
            (Wanted::Event("sendXML".into()), texts(playback, &[&url, &window, &xml]))
        }
        Message::Callback { number, this, args } => {
            let Some((_, callback)) =
                playback.world.flash().callbacks.get(number as usize).filter(|it| it.0 == serial).cloned()
            else {
                return;
            };
            let arguments = [this]
                .into_iter()
                .chain(args)
                .map(|value| from_flash(playback, seat, value).unwrap_or_default());
            (Wanted::Handler(callback.handler, callback.object), arguments.collect())
        }
    };
    let (window, sprite) = if let Seat::Sprite(window, sprite) = seat {
        (window, sprite.0)
    } else {
        (playback.world.stage(), 0)
    };
    let waiting = &mut playback.world.flash().waiting;
    if waiting.len() < limits::WAITING_EVENTS {
        waiting.push_back(Waiting { window, sprite, wanted, arguments });
    }
}

/// Starts the next thing that waits. Returns whether there was one.
pub fn deliver(playback: &mut Playback) -> bool {
    let Some(Waiting { window, sprite, wanted, arguments }) =
        playback.world.flash.as_mut().and_then(|it| it.waiting.pop_front())
    else {
        return false;
    };
    if playback.world.movie.get(window).is_none() {
        return true;
    }
    playback.switch_to(window);
    match wanted {
        Wanted::Lingo(text) => {
            let is_allowed =
                playback.world.settings.held.get(&"enableFlashLingo".into()).is_none_or(Value::is_true);
            if let (true, Value::String(text)) = (is_allowed, playback.values().encode(&text)) {
                playback
                    .compile_text(&text, "a Flash movie's Lingo")
                    .into_iter()
                    .for_each(|callee| playback.start(callee, Vec::new()));
            }
        }
        Wanted::Handler(name, object @ Value::Instance(_)) => playback.call_back(object, name, arguments),
        Wanted::Handler(name, object) => {
            playback.call_back(Value::Void, name, [vec![object], arguments].concat())
        }
        Wanted::Event(name) => {
            let recipient = Recipient::Sprite(sprite.into());
            let mut behaviours = playback.behaviours(recipient);
            behaviours.retain(|object| playback.machine.method(object, &name).is_some());
            match playback.beyond_sprite(recipient, &name).filter(|_| behaviours.is_empty()) {
                Some((callee, object)) => playback.start(
                    callee,
                    [vec![object.unwrap_or(Value::Sprite(sprite.into()))], arguments].concat(),
                ),
                None if behaviours.is_empty() && name.folded() == "geturl" => {
                    let url = arguments.first().map(|url| playback.values().decode(url)).unwrap_or_default();
                    playback.unimplemented("web page", &url);
                }
                None => {
                    let calls = behaviours.into_iter().map(|object| Task::Call {
                        object,
                        message: name.clone(),
                        arguments: arguments.clone(),
                    });
                    playback.requests.extend(calls);
                }
            }
        }
    }
    true
}
