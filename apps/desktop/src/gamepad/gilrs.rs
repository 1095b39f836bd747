//! Gamepads where `gilrs` needs no system package.

use gilrs::{Axis, EventType, Gilrs};

use super::{Button, Outlet, PadEvent, Stick};

pub(super) fn watch(outlet: &Outlet) {
    let Ok(mut pads) = Gilrs::new() else { return };
    loop {
        let event = pads.next_event_blocking(None).and_then(|event| match event.event {
            EventType::ButtonPressed(which, _) => Some(PadEvent::Button(button(which)?, true)),
            EventType::ButtonReleased(which, _) => Some(PadEvent::Button(button(which)?, false)),
            EventType::AxisChanged(Axis::LeftStickX, value, _) => Some(PadEvent::Axis(Stick::Left, 0, value)),
            EventType::AxisChanged(Axis::LeftStickY, value, _) => {
                Some(PadEvent::Axis(Stick::Left, 1, -value))
            }
            EventType::AxisChanged(Axis::RightStickX, value, _) => {
                Some(PadEvent::Axis(Stick::Right, 0, value))
            }
            EventType::AxisChanged(Axis::RightStickY, value, _) => {
                Some(PadEvent::Axis(Stick::Right, 1, -value))
            }
            EventType::Disconnected => Some(PadEvent::Gone),
            _ => None,
        });
        event.into_iter().for_each(|event| outlet.send(event));
    }
}

fn button(button: gilrs::Button) -> Option<Button> {
    Some(match button {
        gilrs::Button::South => Button::South,
        gilrs::Button::East => Button::East,
        gilrs::Button::West => Button::West,
        gilrs::Button::North => Button::North,
        gilrs::Button::LeftTrigger => Button::LeftBumper,
        gilrs::Button::RightTrigger => Button::RightBumper,
        gilrs::Button::LeftTrigger2 => Button::LeftTrigger,
        gilrs::Button::RightTrigger2 => Button::RightTrigger,
        gilrs::Button::Select => Button::Select,
        gilrs::Button::Start => Button::Start,
        gilrs::Button::DPadUp => Button::Up,
        gilrs::Button::DPadDown => Button::Down,
        gilrs::Button::DPadLeft => Button::Left,
        gilrs::Button::DPadRight => Button::Right,
        _ => return None,
    })
}
