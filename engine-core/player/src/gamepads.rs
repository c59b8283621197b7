//! Gamepads, all acting as one.
//!
//! Finding the devices is slow, and gilrs leaves a thread behind each time. So one thread does it once for the whole
//! process, and passes what it hears to every listener.

use std::sync::{Arc, Mutex, Once, Weak};
use std::time::Duration;

use gilrs::{Axis, Button, EventType, GamepadId, GilrsBuilder};
use loam_scene::Name;
use loam_scene::input::InputEvent;

use crate::lock;

/// Listens from when it is made until it is dropped. Making one is quick, and with no gamepad it hears nothing.
pub struct Gamepads {
    heard: Arc<Heard>,
}

type Heard = Mutex<Vec<(&'static str, f32)>>;

struct Hub {
    listeners: Vec<Weak<Heard>>,
    /// Each pad's controls that are away from rest.
    held: Vec<(GamepadId, &'static str, f32)>,
}

static HUB: Mutex<Hub> = Mutex::new(Hub { listeners: Vec::new(), held: Vec::new() });

/// Past this many waiting events, a control's new value replaces its older ones.
const ENOUGH_EVENTS: usize = 256;
const DELIBERATE_PUSH: f32 = 0.6;

impl Gamepads {
    /// What is held already counts as its first events.
    pub fn new() -> Self {
        static START: Once = Once::new();
        START.call_once(|| drop(std::thread::Builder::new().name("gamepads".to_owned()).spawn(read_devices)));
        let mut hub = lock(&HUB);
        let heard = Arc::new(Mutex::new(hub.held.iter().map(|&(_, control, value)| (control, value)).collect()));
        hub.listeners.retain(|listener| listener.strong_count() > 0);
        hub.listeners.push(Arc::downgrade(&heard));
        Self { heard }
    }

    /// What happened since the last call.
    pub fn take_events(&mut self) -> Vec<InputEvent> {
        lock(&self.heard).drain(..).map(|(control, value)| InputEvent::Control(control.into(), value)).collect()
    }

    /// The first control that was pushed well past halfway since the last call, for binding it.
    pub fn take_pressed(&mut self) -> Option<Name> {
        lock(&self.heard).drain(..).find(|(_, value)| value.abs() >= DELIBERATE_PUSH).map(|(name, _)| name.into())
    }
}

impl Default for Gamepads {
    fn default() -> Self {
        Self::new()
    }
}

impl Hub {
    fn set(&mut self, pad: GamepadId, control: &'static str, value: f32) {
        self.held.retain(|&(other_pad, other, _)| (other_pad, other) != (pad, control));
        self.held.extend((value != 0.0).then_some((pad, control, value)));
        let on_every_pad = self.held.iter().filter(|(_, other, _)| *other == control).map(|&(.., value)| value);
        let strongest = on_every_pad.max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(0.0);
        for listener in self.listeners.iter().filter_map(Weak::upgrade) {
            let mut heard = lock(&listener);
            if heard.len() >= ENOUGH_EVENTS {
                heard.retain(|(other, _)| *other != control);
            }
            heard.push((control, strongest));
        }
    }

    fn release(&mut self, pad: GamepadId) {
        while let Some(&(_, control, _)) = self.held.iter().find(|(other, ..)| *other == pad) {
            self.set(pad, control, 0.0);
        }
    }
}

fn read_devices() {
    // Force feedback has a thread that wakes twenty times a second, for as long as the process lives.
    let Ok(mut devices) = GilrsBuilder::new().with_force_feedback(false).build() else { return };
    loop {
        let Some(event) = devices.next_event_blocking(None) else {
            // A system that fails to wait must not make this spin.
            std::thread::sleep(Duration::from_millis(4));
            continue;
        };
        let mut hub = lock(&HUB);
        let change = match event.event {
            EventType::ButtonChanged(button, value, _) => button_name(button).zip(Some(value)),
            EventType::AxisChanged(axis, value, _) => axis_name(axis).zip(Some(value)),
            EventType::Disconnected => {
                hub.release(event.id);
                None
            }
            _ => None,
        };
        if let Some((control, value)) = change {
            hub.set(event.id, control, value);
        }
    }
}

fn button_name(button: Button) -> Option<&'static str> {
    Some(match button {
        Button::South => "PadSouth",
        Button::East => "PadEast",
        Button::West => "PadWest",
        Button::North => "PadNorth",
        Button::DPadUp => "PadUp",
        Button::DPadDown => "PadDown",
        Button::DPadLeft => "PadLeft",
        Button::DPadRight => "PadRight",
        Button::LeftTrigger => "PadLeftBumper",
        Button::RightTrigger => "PadRightBumper",
        Button::LeftTrigger2 => "PadLeftTrigger",
        Button::RightTrigger2 => "PadRightTrigger",
        Button::LeftThumb => "PadLeftStick",
        Button::RightThumb => "PadRightStick",
        Button::Select => "PadSelect",
        Button::Start => "PadStart",
        _ => return None,
    })
}

fn axis_name(axis: Axis) -> Option<&'static str> {
    Some(match axis {
        Axis::LeftStickX => "PadLeftX",
        Axis::LeftStickY => "PadLeftY",
        Axis::RightStickX => "PadRightX",
        Axis::RightStickY => "PadRightY",
        _ => return None,
    })
}
