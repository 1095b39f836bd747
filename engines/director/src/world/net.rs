//! The web page and the network. Every address is looked for among the game's own files; nothing is ever sent.

use greenroom_core::{Need, limits};
use serde::{Deserialize, Serialize};

use super::clock::Instant;
use super::input::Event;
use super::paths::WEB_ROOT;
use super::{Playback, World};
use crate::lingo::values::{Text, Value};
use crate::mentions::last_part;

/// "The requested object could not be found."
const NOT_FOUND: i32 = 4165;
pub const ABORTED: i32 = 4242;
/// An answer takes this many ticks. Loaders count on seeing a stream that is not yet whole.
pub const LATENCY: i32 = 4;
/// What stands for the number of the movie's own stream.
const OWN_STREAM: i32 = 0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request {
    pub address: Text,
    /// In the game's tree.
    pub path: Option<String>,
    /// Scripts see it once it is done.
    pub error: i32,
    pub done_at: Instant,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Net {
    /// Of the page's `embed` tag.
    pub parameters: Vec<(String, String)>,
    /// The latest last.
    pub requests: Vec<Request>,
    /// The number of the latest.
    pub latest: i32,
    /// The stream that brought the stage's movie.
    own: Option<Request>,
    pub tells_status: bool,
    /// Each local name that `downloadNetThing` was given, with the file that it stands for.
    pub downloads: Vec<(String, String)>,
}

impl Net {
    pub fn new(parameters: Vec<(String, String)>) -> Self {
        Self { parameters, ..Self::default() }
    }

    pub fn parameter(&self, name: &str) -> Option<&str> {
        self.parameters
            .iter()
            .rfind(|(other, _)| other.eq_ignore_ascii_case(name))
            .map(|(_, value)| value.as_str())
    }

    /// By its number or its address; with neither, the latest.
    pub fn place(&self, which: &Value) -> Option<usize> {
        match which {
            Value::String(address) => self.requests.iter().rposition(|request| request.address == *address),
            Value::Void => self.requests.len().checked_sub(1),
            _ => self
                .requests
                .len()
                .checked_sub(usize::try_from(self.latest.checked_sub(which.integer().ok()?)?).ok()? + 1),
        }
    }

    pub fn stream(&self, number: i32) -> Option<&Request> {
        if number == OWN_STREAM { self.own.as_ref() } else { self.requests.get(self.place(&number.into())?) }
    }
}

impl World {
    /// Each stream is told of twice: half way, and at its end.
    pub fn post_stream_status(&mut self) {
        let Net { requests, latest, own, tells_status, .. } = &self.net;
        let numbered =
            requests.iter().rev().zip(0..).map(|(request, back)| (latest.wrapping_sub(back), request));
        let streams = own.iter().map(|own| (OWN_STREAM, own)).chain(numbered).filter(|_| *tells_status);
        let is_due = |it: &Request| {
            it.done_at == self.now || it.error == 0 && it.done_at == self.now.after_ticks(LATENCY / 2)
        };
        let mut due: Vec<_> =
            streams.filter(|(_, request)| is_due(request)).map(|(number, _)| number).collect();
        due.sort_unstable();
        due.into_iter().for_each(|number| self.devices.post(Event::StreamStatus(number)));
    }
}

impl Playback {
    pub fn new_request(&self, address: Text, path: Option<String>, ticks: i32) -> Request {
        let error = if path.is_some() { 0 } else { NOT_FOUND };
        Request { address, error, path, done_at: self.world.now.after_ticks(ticks) }
    }

    pub fn request(&mut self, address: &Value, path: Option<String>) -> Value {
        let request = self.new_request(self.values().text(address), path, LATENCY);
        let net = &mut self.world.net;
        net.requests.drain(..net.requests.len().saturating_sub(limits::NET_REQUESTS));
        net.requests.push(request);
        net.latest = net.latest.wrapping_add(1);
        let number = net.latest.into();
        self.note_wait(&number);
        number
    }

    /// A script has begun this operation, or asks how it is going.
    pub fn note_wait(&mut self, which: &Value) {
        let net = &self.world.net;
        let failed = net.place(which).map(|place| &net.requests[place]).filter(|it| it.error == NOT_FOUND);
        let Some(address) = failed.map(|it| self.world.platform().decode(&it.address)) else { return };
        let name = last_part(&address);
        let extension = name.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase());
        if matches!(extension.as_deref(), Some("dcr" | "dir" | "dxr" | "cct" | "cst" | "cxt")) {
            self.output.need(Need::Module(name.into()));
        }
        self.output.need(Need::Address(address.trim_start_matches(WEB_ROOT).into()));
    }

    pub fn stream_own_movie(&mut self) {
        let path = self.world.movie.cast.path().to_string();
        let address = self.world.platform().encode(&self.path_text(&path));
        self.world.net.own = Some(self.new_request(address.into(), Some(path), LATENCY));
    }

    /// The arguments of `on streamStatus`.
    pub fn stream_status(&self, request: &Request) -> [(&'static str, Value); 5] {
        let file = request.path.as_ref().and_then(|path| self.assets.tree().get(path));
        let (size, is_done) =
            (file.map_or(0, |file| file.data.size() as i32), request.done_at <= self.world.now);
        let state = match (is_done, request.error) {
            (true, 0) => "Complete",
            (true, _) => "Error",
            (false, 0) => "InProgress",
            (false, _) => "Connecting",
        };
        [
            ("URL", request.address.clone().into()),
            ("state", Value::ascii(state)),
            ("bytesSoFar", if is_done { size } else { size / 2 }.into()),
            ("bytesTotal", size.into()),
            // The manual says "OK", but shipped preloaders take anything other than 0 for a failure.
            ("error", if is_done { request.error } else { 0 }.into()),
        ]
    }
}
