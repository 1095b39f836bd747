//! Which button or axis each of a Linux joystick's numbers is, by the kernel's codes for them.

use std::fs;
use std::path::Path;

use super::{Button, Stick};

const BTN_MISC: u16 = 0x100;
const BTN_JOYSTICK: u16 = 0x120;
const BTN_SOUTH: u16 = 0x130;
const ABS_RX: u16 = 3;
const ABS_RY: u16 = 4;
const ABS_BRAKE: u16 = 10;
const SONY: u16 = 0x054c;
const NINTENDO: u16 = 0x057e;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Axis {
    /// Across (0) or down (1).
    Stick(Stick, usize),
    Trigger(Button),
    /// The buttons at its lower and upper end.
    Cross(Button, Button),
}

/// Both lists are in the order of the device's numbers.
pub(super) struct Layout {
    pub(super) buttons: Vec<Option<Button>>,
    pub(super) axes: Vec<Option<Axis>>,
}

impl Layout {
    /// What the device says of itself under `/sys`, or else a wired Xbox pad's.
    pub(super) fn of(device: &Path) -> Self {
        let name = device.canonicalize().ok().and_then(|path| path.file_name().map(ToOwned::to_owned));
        let described = name.and_then(|name| Self::read(&Path::new("/sys/class/input").join(name)));
        described.unwrap_or_else(Self::xbox)
    }

    pub(super) fn xbox() -> Self {
        Self::new(0, &[0x130, 0x131, 0x133, 0x134, 0x136, 0x137, 0x13a, 0x13b], &[0, 1, 2, 3, 4, 5, 16, 17])
    }

    fn read(folder: &Path) -> Option<Self> {
        let text = |name| fs::read_to_string(folder.join("device").join(name)).ok();
        let vendor = u16::from_str_radix(text("id/vendor")?.trim(), 16).ok()?;
        Some(Self::new(
            vendor,
            &set_bits(&text("capabilities/key")?)?,
            &set_bits(&text("capabilities/abs")?)?,
        ))
    }

    fn new(vendor: u16, keys: &[u16], axes: &[u16]) -> Self {
        use Button::*;
        // The kernel numbers the miscellaneous buttons last, and a keyboard's keys not at all.
        let mut keys: Vec<_> = keys.iter().copied().filter(|&code| code >= BTN_MISC).collect();
        keys.sort_by_key(|&code| code < BTN_JOYSTICK);
        // Without the turning axes, the right stick takes those that are otherwise the triggers.
        let z_is_stick = axes.contains(&ABS_BRAKE) || !(axes.contains(&ABS_RX) && axes.contains(&ABS_RY));
        let axis = |code: &u16| match code {
            0 | 1 => Some(Axis::Stick(Stick::Left, usize::from(*code))),
            2 | 5 if z_is_stick => Some(Axis::Stick(Stick::Right, usize::from(code / 5))),
            3 | 4 if !z_is_stick => Some(Axis::Stick(Stick::Right, usize::from(code - ABS_RX))),
            2 | 10 => Some(Axis::Trigger(LeftTrigger)),
            5 | 9 => Some(Axis::Trigger(RightTrigger)),
            16 => Some(Axis::Cross(Left, Right)),
            17 => Some(Axis::Cross(Up, Down)),
            _ => None,
        };
        let axes: Vec<_> = axes.iter().map(axis).collect();
        // Two codes mean top and left to these makers' drivers, and the letters X and Y to the others.
        let [first, second] = if matches!(vendor, SONY | NINTENDO) { [North, West] } else { [West, North] };
        let plain = [South, East, West, North, LeftBumper, RightBumper, Select, Start];
        let button = |(number, code): (usize, &u16)| match code {
            _ if !keys.contains(&BTN_SOUTH) => plain.get(number).copied(),
            0x130 => Some(South),
            0x131 => Some(East),
            0x133 => Some(first),
            0x134 => Some(second),
            0x136 => Some(LeftBumper),
            0x137 => Some(RightBumper),
            0x138 => Some(LeftTrigger),
            0x139 => Some(RightTrigger),
            0x13a => Some(Select),
            0x13b => Some(Start),
            0x220 | 0x2c2 => Some(Up),
            0x221 | 0x2c3 => Some(Down),
            0x222 | 0x2c0 => Some(Left),
            0x223 | 0x2c1 => Some(Right),
            _ => None,
        };
        let has_no_axis = |button: &Button| !axes.contains(&Some(Axis::Trigger(*button)));
        let buttons = keys.iter().enumerate().map(|key| button(key).filter(has_no_axis)).collect();
        Self { buttons, axes }
    }
}

/// The kernel writes a set as words in hexadecimal, the highest first.
fn set_bits(text: &str) -> Option<Vec<u16>> {
    let mut codes = Vec::new();
    for (first, word) in (0..u16::MAX).step_by(usize::BITS as usize).zip(text.split_whitespace().rev()) {
        let word = usize::from_str_radix(word, 16).ok()?;
        codes.extend((0..usize::BITS as u16).filter(|bit| word >> bit & 1 != 0).map(|bit| first + bit));
    }
    Some(codes)
}

#[cfg(all(test, target_pointer_width = "64"))]
mod tests {
    use super::*;

    /// In the words of SDL's list of controllers, from which the expected numbers come.
    fn described(vendor: u16, keys: &str, axes: &str) -> String {
        use Button::*;
        let layout = Layout::new(vendor, &set_bits(keys).unwrap(), &set_bits(axes).unwrap());
        let buttons =
            [("a", South), ("x", West), ("y", North), ("rightshoulder", RightBumper), ("start", Start)];
        let buttons = buttons.map(|(name, button)| {
            format!("{name}:b{}", layout.buttons.iter().position(|each| *each == Some(button)).unwrap())
        });
        let axes = [
            ("rightx", Axis::Stick(Stick::Right, 0)),
            ("righty", Axis::Stick(Stick::Right, 1)),
            ("lefttrigger", Axis::Trigger(LeftTrigger)),
            ("righttrigger", Axis::Trigger(RightTrigger)),
        ];
        let axes = axes.map(|(name, axis)| {
            format!("{name}:a{}", layout.axes.iter().position(|each| *each == Some(axis)).unwrap())
        });
        [&buttons[..], &axes].concat().join(",")
    }

    #[test]
    fn each_pad_is_numbered_by_what_it_has() {
        assert_eq!(
            described(0x045e, "7cdb000000000000 0 0 0 0\n", "3003f\n"),
            "a:b0,x:b2,y:b3,rightshoulder:b5,start:b7,rightx:a3,righty:a4,lefttrigger:a2,righttrigger:a5"
        );
        assert_eq!(
            described(SONY, "7fdb000000000000 0 0 0 0\n", "3003f\n"),
            "a:b0,x:b3,y:b2,rightshoulder:b5,start:b9,rightx:a3,righty:a4,lefttrigger:a2,righttrigger:a5"
        );
        // An Xbox pad on Bluetooth, which also has a keyboard's key.
        assert_eq!(
            described(0x045e, "7fff000000000000 0 8000000000 0 0\n", "30627\n"),
            "a:b0,x:b3,y:b4,rightshoulder:b7,start:b11,rightx:a2,righty:a3,lefttrigger:a5,righttrigger:a4"
        );
    }
}
