//! Keys, mouse buttons and the wheel, from winit's names to Loam's.

use loam_scene::Name;
use loam_scene::input::{InputEvent, is_control};
use winit::event::{ElementState, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};

/// How far a trackpad scrolls for one notch of a wheel.
const PIXELS_PER_NOTCH: f32 = 50.0;

pub(super) fn translate(event: &WindowEvent) -> Option<InputEvent> {
    let control = |name: Name, state: ElementState| InputEvent::Control(name, u8::from(state.is_pressed()).into());
    match event {
        WindowEvent::KeyboardInput { event, .. } if !event.repeat => match event.physical_key {
            PhysicalKey::Code(code) => Some(control(key_name(code)?, event.state)),
            PhysicalKey::Unidentified(_) => None,
        },
        WindowEvent::MouseInput { state, button, .. } => Some(control(button_name(*button)?.into(), *state)),
        WindowEvent::MouseWheel { delta, .. } => Some(InputEvent::Wheel(match delta {
            MouseScrollDelta::LineDelta(_, notches) => *notches,
            MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / PIXELS_PER_NOTCH,
        })),
        WindowEvent::Focused(false) => Some(InputEvent::ReleaseAll),
        _ => None,
    }
}

/// Winit calls keys by their W3C codes, which most of Loam's names equal but for a prefix.
fn key_name(code: KeyCode) -> Option<Name> {
    let standard = format!("{code:?}");
    let name = match code {
        KeyCode::ShiftLeft => "LeftShift",
        KeyCode::ShiftRight => "RightShift",
        KeyCode::ControlLeft => "LeftControl",
        KeyCode::ControlRight => "RightControl",
        KeyCode::AltLeft => "LeftAlt",
        KeyCode::AltRight => "RightAlt",
        KeyCode::BracketLeft => "LeftBracket",
        KeyCode::BracketRight => "RightBracket",
        KeyCode::Equal => "Equals",
        _ => standard.trim_start_matches("Key").trim_start_matches("Digit"),
    };
    is_control(name).then(|| name.into())
}

fn button_name(button: MouseButton) -> Option<&'static str> {
    Some(match button {
        MouseButton::Left => "MouseLeft",
        MouseButton::Right => "MouseRight",
        MouseButton::Middle => "MouseMiddle",
        MouseButton::Back => "MouseBack",
        MouseButton::Forward => "MouseForward",
        MouseButton::Other(_) => return None,
    })
}
