//! The web page and the network. Every address is looked for among the game's own files, and answered at
//! once; nothing is ever sent.

use greenroom_core::limits;
use serde::{Deserialize, Serialize};

use crate::format::Platform;
use crate::script::library::Arguments;
use crate::script::values::{Fallible, Text, Value, Values};
use crate::world::Playback;
use crate::world::input::Event;
use crate::world::navigation::Destination;

/// "The requested object could not be found."
const NOT_FOUND: i32 = 4165;
const ABORTED: i32 = 4242;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request {
    address: Text,
    /// In the game's tree.
    path: Option<String>,
    error: i32,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Net {
    /// Of the page's `embed` tag.
    pub parameters: Vec<(String, String)>,
    /// The latest last.
    requests: Vec<Request>,
    /// The number of the latest.
    latest: i32,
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
    fn place(&self, which: &Value) -> Option<usize> {
        match which {
            Value::String(address) => self.requests.iter().rposition(|request| request.address == *address),
            Value::Void => self.requests.len().checked_sub(1),
            _ => self
                .requests
                .len()
                .checked_sub(usize::try_from(self.latest.checked_sub(which.integer().ok()?)?).ok()? + 1),
        }
    }
}

fn mime_type(path: &str) -> &'static str {
    let known = [
        (".dcr", "application/x-director"),
        (".cct", "application/x-director"),
        (".gif", "image/gif"),
        (".jpg", "image/jpeg"),
        (".png", "image/png"),
        (".htm", "text/html"),
        (".html", "text/html"),
    ];
    known
        .iter()
        .find(|(ending, _)| path.to_ascii_lowercase().ends_with(ending))
        .map_or("text/plain", |(_, kind)| kind)
}

fn preference_file(name: &str) -> String {
    if name.contains('.') { name.into() } else { format!("{name}.txt") }
}

impl Playback<'_> {
    fn request(&mut self, values: &Values, address: &Value, path: Option<String>) -> Value {
        let net = &mut self.world.net;
        net.requests.drain(..net.requests.len().saturating_sub(limits::NET_REQUESTS));
        net.requests.push(Request {
            address: values.text(address),
            error: if path.is_some() { 0 } else { NOT_FOUND },
            path,
        });
        net.latest = net.latest.wrapping_add(1);
        // A script may ask for the status only after it has made the request.
        self.world.devices.post(Event::StreamStatus(net.latest));
        net.latest.into()
    }

    /// The arguments of `on streamStatus`.
    pub(in crate::world) fn stream_status(&self, which: &Value) -> Option<[(&'static str, Value); 5]> {
        let request = &self.world.net.requests[self.world.net.place(which)?];
        let size = request
            .path
            .as_ref()
            .and_then(|path| self.assets.tree().get(path))
            .map_or(0, |file| file.data.size() as i32);
        Some([
            ("URL", request.address.clone().into()),
            ("state", Value::ascii(if request.error == 0 { "Complete" } else { "Error" })),
            ("bytesSoFar", size.into()),
            ("bytesTotal", size.into()),
            // The manual says "OK", but shipped preloaders take anything other than 0 for a failure.
            ("error", request.error.into()),
        ])
    }

    pub(super) fn net_command(
        &mut self,
        values: &mut Values,
        name: &str,
        arguments: Arguments,
    ) -> Fallible<Option<Value>> {
        let (first, net) = (&arguments[0], &self.world.net);
        let request = || net.place(first).map(|place| &net.requests[place]);
        let parameter = || match first {
            &Value::Integer(place) => net.parameters.get((place as usize).wrapping_sub(1)),
            name => {
                net.parameters.iter().rfind(|(other, _)| other.eq_ignore_ascii_case(&values.decode(name)))
            }
        };
        Ok(Some(match name {
            "externalparamcount" => Value::count(net.parameters.len()),
            "externalparamname" => parameter().map(|(name, _)| values.encode(name)).unwrap_or_default(),
            "externalparamvalue" => parameter().map(|(_, value)| values.encode(value)).unwrap_or_default(),
            "getnettext" | "postnettext" | "preloadnetthing" | "downloadnetthing" => {
                let path = self.paths().address(&values.decode(first));
                if let (Some(path), "downloadnetthing") = (&path, name) {
                    let (local, downloads) = (values.decode(&arguments[1]), &mut self.world.net.downloads);
                    downloads.retain(|(other, _)| *other != local);
                    downloads.drain(..downloads.len().saturating_sub(limits::NET_REQUESTS));
                    downloads.push((local, path.clone()));
                }
                self.request(values, first, path)
            }
            "gotonetmovie" => {
                let address = values.decode(first);
                let (movie, marker) = address.split_once('#').unwrap_or((&address, ""));
                let path = self.paths().movie(movie.split('?').next().unwrap_or(movie));
                let frame = if marker.is_empty() {
                    Destination::Number(1)
                } else {
                    Destination::Label(values.platform.encode(marker).into())
                };
                self.world.head.next_movie = path.clone().map(|path| (path, frame));
                self.request(values, first, path)
            }
            "gotonetpage" | "externalevent" | "netstatus" => {
                let what = [("gotonetpage", "page"), ("externalevent", "event")]
                    .iter()
                    .find(|it| it.0 == name)
                    .map_or("status", |it| it.1);
                self.print_line(&format!("{what}: {}", values.decode(first)));
                Value::Void
            }
            "netdone" => {
                self.polled = true;
                true.into()
            }
            "neterror" => request().map_or(Value::ascii(""), |it| {
                if it.error == 0 { Value::ascii("OK") } else { it.error.into() }
            }),
            "nettextresult" => {
                let text = request()
                    .and_then(|request| self.assets.tree().read(request.path.as_ref()?).ok())
                    .unwrap_or_default();
                values.heap.charge(text.len())?;
                // Any line end becomes a return; the other bytes come back as they were.
                Platform::Windows
                    .encode(&Platform::Windows.decode(&text).replace("\r\n", "\r").replace('\n', "\r"))
                    .into()
            }
            "netmime" => {
                Value::ascii(request().and_then(|request| request.path.as_deref()).map_or("", mime_type))
            }
            "netlastmoddate" => Value::ascii(""),
            "getlatestnetid" => net.latest.into(),
            "netabort" => {
                if let Some(place) = net.place(first).filter(|&place| net.requests[place].path.is_none()) {
                    self.world.net.requests[place].error = ABORTED;
                }
                Value::Void
            }
            "getstreamstatus" => {
                if net.place(first).is_none() {
                    self.request(values, first, self.paths().address(&values.decode(first)));
                }
                self.polled = true;
                let mut status = self.stream_status(first).or_else(|| self.stream_status(&Value::Void));
                if let Some([.., (_, error @ Value::Integer(0))]) = &mut status {
                    *error = Value::ascii("OK");
                }
                values.heap.new_properties(status.into_iter().flatten())?
            }
            "tellstreamstatus" if first.is_void() => net.tells_status.into(),
            "tellstreamstatus" => {
                self.world.net.tells_status = first.is_true();
                Value::Void
            }
            "getpref" => self
                .world
                .save_folder
                .read(&preference_file(&values.decode(first)))
                .map(Value::from)
                .unwrap_or_default(),
            "setpref" => {
                let (file, text) =
                    (preference_file(&values.decode(first)), values.text(&arguments[1]).to_vec());
                self.world
                    .save_folder
                    .write(&file, text, self.output)
                    .unwrap_or_else(|error| self.output.report(error));
                Value::Void
            }
            "browsername" | "proxyserver" => Value::ascii(""),
            "cachesize" => 2000.into(),
            "cachedocverify" => Value::symbol("once"),
            "clearcache" => Value::Void,
            _ => return Ok(None),
        }))
    }
}
