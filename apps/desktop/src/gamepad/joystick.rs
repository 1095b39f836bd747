//! Linux's joystick devices, which need no library.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, thread};

use super::layout::{Axis, Layout};
use super::{Outlet, PadEvent};

pub(super) fn watch(outlet: &Outlet) {
    let named = env::var_os("GREENROOM_GAMEPAD").map(PathBuf::from);
    let mut readers = BTreeMap::<PathBuf, thread::JoinHandle<()>>::new();
    loop {
        readers.retain(|_, reader| !reader.is_finished());
        for path in named.clone().map_or_else(plugged_in, |path| vec![path]) {
            let outlet = outlet.clone();
            readers.entry(path.clone()).or_insert_with(|| thread::spawn(move || read(&path, &outlet)));
        }
        thread::sleep(Duration::from_secs(2));
    }
}

fn plugged_in() -> Vec<PathBuf> {
    let devices = fs::read_dir("/dev/input").into_iter().flatten().flatten();
    devices
        .filter(|entry| entry.file_name().to_string_lossy().starts_with("js"))
        .map(|entry| entry.path())
        .collect()
}

fn read(path: &Path, outlet: &Outlet) {
    let Ok(device) = File::open(path) else { return };
    decode(device, &Layout::of(path), |event| outlet.send(event));
    outlet.send(PadEvent::Gone);
}

/// Each record is the kernel's `js_event`: a time, a value, a kind and a number.
fn decode(mut device: impl Read, layout: &Layout, mut send: impl FnMut(PadEvent)) {
    const BUTTON: u8 = 1;
    const AXIS: u8 = 2;
    const HALF: i16 = i16::MAX / 2;
    let (mut record, mut held, mut has_buttons) = ([0; 8], BTreeSet::new(), false);
    while device.read_exact(&mut record).is_ok() {
        let [.., low, high, kind, number] = record;
        let value = i16::from_ne_bytes([low, high]);
        // The first records give the state at opening, with the top bit set. An accelerometer lists no button.
        has_buttons |= kind & 0x7f == BUTTON;
        let button = layout.buttons.get(usize::from(number)).copied().flatten();
        let axis = layout.axes.get(usize::from(number)).copied().flatten();
        let buttons = match (kind, button, axis) {
            _ if !has_buttons => continue,
            (BUTTON, Some(button), _) => vec![(button, value != 0)],
            (AXIS, _, Some(Axis::Stick(stick, direction))) => {
                send(PadEvent::Axis(stick, direction, f32::from(value) / f32::from(i16::MAX)));
                continue;
            }
            (AXIS, _, Some(Axis::Trigger(button))) => vec![(button, value > HALF)],
            (AXIS, _, Some(Axis::Cross(low, high))) => vec![(low, value < -HALF), (high, value > HALF)],
            _ => continue,
        };
        for (button, down) in buttons {
            if if down { held.insert(button) } else { held.remove(&button) } {
                send(PadEvent::Button(button, down));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gamepad::{Button, Stick};

    #[test]
    fn records_become_buttons_and_sticks() {
        let record = |kind, number, value: i16| [&[0; 4][..], &value.to_ne_bytes(), &[kind, number]].concat();
        let records =
            [(2, 0, 99), (0x81, 0, 1), (1, 7, 1), (2, 4, -32767), (2, 6, -32767), (2, 6, 0), (1, 200, 1)];
        let bytes: Vec<_> =
            records.into_iter().flat_map(|(kind, number, value)| record(kind, number, value)).collect();
        let mut events = Vec::new();
        decode(bytes.as_slice(), &Layout::xbox(), |event| events.push(event));
        let [start, left, released] = [(Button::Start, true), (Button::Left, true), (Button::Left, false)]
            .map(|(button, down)| PadEvent::Button(button, down));
        assert_eq!(events, [start, PadEvent::Axis(Stick::Right, 1, -1.0), left, released]);
    }
}
