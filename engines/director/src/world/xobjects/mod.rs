//! Objects that live outside Lingo: the XObjects that are built in, stand-ins for the rest and for Xtras,
//! windows, images and timeouts.

mod file_io;
mod xtras;

use std::collections::{BTreeMap, BTreeSet};

use file_io::OpenFile;
use greenroom_core::{Input, Key, Problem, Redraw, Shot, limits};
use serde::{Deserialize, Serialize};

use super::Playback;
use super::bindings::ImageObject;
use super::timeouts::Timeout;
use crate::format::lingo::Name;
use crate::script::library::Arguments;
use crate::script::values::{ExternalId, Fallible, Value, Values, fault};

const FIRST_IMAGE: ExternalId = ExternalId(1 << 31);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum XObject {
    FileIo,
    /// The harness of ScummVM's Director test movies.
    UnitTest,
    /// Native code that we cannot run. Every call on it gives 0.
    Absent(Name),
}

#[derive(Debug, Serialize, Deserialize)]
pub enum External {
    /// An XObject, or an instance of one that keeps no state.
    XObject(XObject),
    File(OpenFile),
    /// An Xtra, or an instance of one that we lack.
    Xtra(Name),
    /// An instance of the FileIO Xtra.
    FileXtra(OpenFile),
    Image(ImageObject),
    Timeout(Timeout),
    Stage,
    Window {
        name: Name,
        properties: BTreeMap<String, Value>,
    },
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Externals {
    objects: BTreeMap<ExternalId, External>,
    last_id: u32,
    /// The names of the libraries that `openXLib` was asked for and we lack.
    absent_libraries: BTreeSet<Name>,
}

impl Externals {
    pub fn get(&self, id: ExternalId) -> Option<&External> {
        self.objects.get(&id)
    }

    pub fn get_mut(&mut self, id: ExternalId) -> Option<&mut External> {
        self.objects.get_mut(&id)
    }

    /// But for images, of which there can be many.
    pub fn iter(&self) -> impl Iterator<Item = (ExternalId, &External)> {
        self.objects.range(..FIRST_IMAGE).map(|(id, object)| (*id, object))
    }

    pub fn remove(&mut self, id: ExternalId) {
        self.objects.remove(&id);
    }

    pub fn add(&mut self, object: External) -> Fallible<ExternalId> {
        if self.objects.len() >= limits::HOST_OBJECTS {
            return fault(format!("more than {} XObjects, windows and images exist", limits::HOST_OBJECTS));
        }
        self.last_id = self.last_id.wrapping_add(1) % FIRST_IMAGE.0;
        let id =
            ExternalId(self.last_id + if matches!(object, External::Image(_)) { FIRST_IMAGE.0 } else { 0 });
        self.objects.insert(id, object);
        Ok(id)
    }

    /// The one object that is like `object`, which is added if there is none.
    pub fn intern(&mut self, object: External) -> Fallible<ExternalId> {
        let alike = |other: &External| match (other, &object) {
            (External::XObject(one), External::XObject(other)) => one == other,
            (External::Window { name, .. }, External::Window { name: other, .. }) => name == other,
            (External::Xtra(name), External::Xtra(other)) => name == other,
            (External::Timeout(one), External::Timeout(other)) => one.name == other.name,
            _ => false,
        };
        let known = self.iter().find(|(_, other)| alike(other)).map(|(id, _)| id);
        known.map_or_else(|| self.add(object), Ok)
    }

    pub fn built_in(name: &Name) -> Option<XObject> {
        match name.folded() {
            "fileio" => Some(XObject::FileIo),
            "unittest" => Some(XObject::UnitTest),
            _ => None,
        }
    }

    pub fn note_absent_library(&mut self, name: Name) {
        if self.absent_libraries.len() < limits::HOST_OBJECTS {
            self.absent_libraries.insert(name);
        }
    }

    /// Whether a name that nothing defines may belong to native code that the movie asked for.
    pub fn lacks_libraries(&self) -> bool {
        !self.absent_libraries.is_empty()
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.iter().flat_map(|(_, object)| match object {
            External::Window { properties, .. } => properties.values().collect(),
            External::Timeout(timeout) => timeout.running.iter().map(|running| &running.target).collect(),
            _ => Vec::new(),
        })
    }

    /// Closes the files, and frees the images, that no script can reach.
    pub fn retain(&mut self, reached: &BTreeSet<ExternalId>) {
        self.objects.retain(|id, object| {
            reached.contains(id)
                || !matches!(
                    object,
                    External::File(_)
                        | External::FileXtra(_)
                        | External::Image(_)
                        | External::Timeout(Timeout { running: None, .. })
                )
        });
    }
}

impl Playback<'_> {
    /// Lets `act` use an open file together with the rest of the world.
    fn with_file<T>(&mut self, id: ExternalId, act: impl FnOnce(&mut OpenFile, &mut Self) -> T) -> Option<T> {
        let mut object = self.world.externals.objects.remove(&id)?;
        let result = if let External::File(file) | External::FileXtra(file) = &mut object {
            Some(act(file, self))
        } else {
            None
        };
        self.world.externals.objects.insert(id, object);
        result
    }

    pub(super) fn flush_files(&mut self) {
        let objects = self.world.externals.iter();
        let unsaved = objects.filter(
            |(_, object)| matches!(object, External::File(file) | External::FileXtra(file) if file.unsaved),
        );
        for id in unsaved.map(|(id, _)| id).collect::<Vec<_>>() {
            self.with_file(id, |file, playback| file.flush(playback));
        }
    }

    pub(super) fn call_xobject(
        &mut self,
        values: &Values,
        id: ExternalId,
        method: &Name,
        arguments: Arguments,
    ) -> Fallible<Value> {
        let xobject = match self.world.externals.get(id) {
            Some(External::XObject(xobject)) => xobject.clone(),
            Some(External::File(_)) => XObject::FileIo,
            _ => return fault(format!("{method} was sent to an object that was disposed of")),
        };
        if let Some(result) =
            self.with_file(id, |file, playback| file.call(playback, values, method.folded(), arguments))
            && let Some(result) = result?
        {
            if matches!(method.folded(), "mdispose" | "mdelete") {
                self.world.externals.objects.remove(&id);
            }
            return Ok(result);
        }
        let input = match (&xobject, method.folded()) {
            (XObject::FileIo, "mnew") => {
                self.flush_files();
                return match OpenFile::open(
                    self,
                    &values.decode(&arguments[0]),
                    &values.decode(&arguments[1]),
                ) {
                    Ok(file) => self.world.externals.add(External::File(file)).map(Value::External),
                    Err(status) => Ok(status),
                };
            }
            (XObject::FileIo, "merror") => return Ok(OpenFile::error_text(arguments[0].integer()?)),
            (XObject::FileIo, "mname") => return Ok(Value::ascii("FileIO")),
            (XObject::UnitTest, "mname") => return Ok(Value::ascii("UnitTest")),
            (_, "mnew") => return Ok(Value::External(id)),
            (_, "mdispose" | "mdescribe")
            | (XObject::UnitTest, "misrealdirector")
            | (XObject::Absent(_), _) => None,
            (XObject::UnitTest, "mscreenshot") => {
                let picture = self.screen.draw(Redraw::Changed, self.assets, self.output).clone();
                self.output.shots.push(Shot { name: values.decode(&arguments[0]), picture });
                // One picture a tick bounds what a loop can pile up.
                self.wait_ticks(1);
                None
            }
            (XObject::UnitTest, "mmovemouse") => {
                Some(Input::Move { x: arguments[0].integer()?, y: arguments[1].integer()? })
            }
            (XObject::UnitTest, "mleftmousedown") => Some(Input::Press(Key::Mouse)),
            (XObject::UnitTest, "mleftmouseup") => Some(Input::Release(Key::Mouse)),
            _ => {
                self.output.report(Problem::unimplemented("XObject method", method.as_str()));
                None
            }
        };
        if let Some(input) = input {
            self.world.devices.apply(&input, self.world.now, values.platform);
        }
        Ok(0.into())
    }
}
