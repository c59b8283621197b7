//! The keyboard and mouse on their way to the running game.
//!
//! The game has them from Play or a click on its picture until a click anywhere else. Meanwhile its keys are taken out
//! of egui's input before any panel is drawn, so no shortcut or widget sees them.

use egui::{
    Area, CursorGrab, CursorIcon, Event, FocusDirection, Id, Key, LayerId, MouseWheelUnit, Order, Pos2, Sense, Ui,
    ViewportCommand,
};
use glam::Vec2;
use loam_player::Control;
use loam_runtime::Screen;
use loam_scene::input::InputEvent;

use super::view::View;
use crate::actions::play;
use crate::controls::{control_of_button, control_of_key, modifier_controls};
use crate::session::{Context, Play, PlayRequest};

#[derive(Default)]
pub(super) struct GameInput {
    /// The game's picture in the last frame, if it was on screen.
    pub(super) picture: Option<(View, LayerId)>,
    has_attention: bool,
    /// The picture is about to appear.
    is_expected: bool,
    /// Whether the game was sent this frame's input.
    is_sending: bool,
    /// The user has taken the mouse back from a game that wants it locked.
    is_freed: bool,
    is_locked: bool,
    held_modifiers: [bool; 3],
    sent_screen: Option<Screen>,
}

/// How far a trackpad scrolls for one notch of a wheel.
const POINTS_PER_NOTCH: f32 = 50.0;

impl GameInput {
    pub(super) fn give_attention(&mut self) {
        (self.has_attention, self.is_expected, self.is_freed, self.sent_screen) = (true, true, false, None);
    }

    /// What the user should know about where their input goes.
    pub(super) fn hint(&self, play: &Play) -> &'static str {
        match (self.is_sending, self.is_locked) {
            _ if play.is_at_stop && play.shown.halt.is_none() => "Another game is stopped in a script. F5 continues",
            _ if play.is_at_stop => "Stopped in a script. F5 continues, F10 steps, F4 inspects",
            _ if play.is_paused => "Paused. F5 resumes, F6 steps, F4 inspects",
            _ if play.shown.is_joining() => "Joining the server…",
            (_, true) => "Escape frees the mouse",
            (true, _) if play.shown.wants_pointer_locked => "Click the picture to give it the mouse",
            (true, _) => "The game has the keyboard and mouse. F4 to look around and edit",
            (false, _) => "Click the picture to control the game",
        }
    }

    pub(super) fn forward(&mut self, ui: &Ui, cx: &Context<'_>) {
        let shown = cx.session.play.as_ref().filter(|play| !play.is_inspected).zip(self.picture.take());
        let is_expected = std::mem::take(&mut self.is_expected);
        match shown {
            Some((_, (view, layer))) => self.follow_attention(ui, view, layer),
            None => self.has_attention &= is_expected,
        }
        let is_focused = ui.input(|input| input.focused);
        // Escape may have opened a menu, and the game gets the mouse back when that closes.
        self.is_freed &= shown.is_none_or(|(play, _)| play.shown.wants_pointer_locked);
        self.is_freed |= !is_focused;
        self.has_attention &= shown.is_none_or(|(play, _)| !play.is_at_stop);
        let was_sending = std::mem::replace(&mut self.is_sending, self.has_attention && is_focused && shown.is_some());
        let send = |event| cx.request(PlayRequest::Send(Control::Input(event)));
        if was_sending && !self.is_sending {
            self.held_modifiers = Default::default();
            send(InputEvent::ReleaseAll);
            send(InputEvent::PointerLeft);
        }
        let Some((play, (view, _))) = shown else { return self.hold_pointer(ui, None) };
        let (scale, size) = (ui.pixels_per_point(), (view.rect.size() * ui.pixels_per_point()).round());
        let screen = Screen { size: Vec2::new(size.x, size.y), scale };
        if self.sent_screen.replace(screen) != Some(screen) {
            cx.request(PlayRequest::Send(Control::Screen(screen)));
        }
        if self.is_sending {
            self.take_keys(ui, cx, play).into_iter().chain(self.mouse_events(ui, play, view)).for_each(send);
        }
        let should_lock = self.is_sending && play.shown.wants_pointer_locked && !play.is_paused && !self.is_freed;
        self.hold_pointer(ui, should_lock.then_some(view));
    }

    fn follow_attention(&mut self, ui: &Ui, view: View, layer: LayerId) {
        let press =
            |event: &Event| if let Event::PointerButton { pos, pressed: true, .. } = event { Some(*pos) } else { None };
        let press = ui.input(|input| input.events.iter().rev().find_map(press)).filter(|_| !self.is_locked);
        if let Some(press) = press {
            self.has_attention =
                view.rect.contains(press) && ui.ctx().layer_id_at(press).is_none_or(|top| top == layer);
            self.is_freed &= !self.has_attention;
        }
        if self.has_attention && press.is_some() {
            ui.memory_mut(|memory| memory.stop_text_input());
        }
        self.has_attention &= ui.memory(|memory| memory.top_modal_layer().is_none() && memory.focused().is_none());
    }

    fn take_keys(&mut self, ui: &Ui, cx: &Context<'_>, play: &Play) -> Vec<InputEvent> {
        // Tab and the arrows must not hand the keyboard to a widget.
        ui.memory_mut(|memory| memory.move_focus(FocusDirection::None));
        let is_typed = |event: &mut Event| {
            matches!(event, Event::Key { .. } | Event::Text(_) | Event::Copy | Event::Cut | Event::Paste(_))
        };
        let (typed, modifiers) =
            ui.input_mut(|input| (Vec::from_iter(input.events.extract_if(.., is_typed)), input.modifiers));
        let mut events = Vec::new();
        for (held, (name, is_down)) in self.held_modifiers.iter_mut().zip(modifier_controls(modifiers)) {
            events.extend((std::mem::replace(held, is_down) != is_down).then(|| switch(name, is_down)));
        }
        for event in typed {
            // A slow frame can hold both the press of Shift and its release, so each key tells its own modifiers.
            let (key, place, is_down, modifiers) = match event {
                Event::Key { key, physical_key, pressed, repeat, modifiers }
                    if !repeat || play::action_of(cx, modifiers, key).is_none() =>
                {
                    (key, physical_key.unwrap_or(key), pressed, modifiers)
                }
                // The system turns these presses into events of their own.
                Event::Copy => (Key::C, Key::C, true, modifiers),
                Event::Cut => (Key::X, Key::X, true, modifiers),
                Event::Paste(_) => (Key::V, Key::V, true, modifiers),
                _ => continue,
            };
            self.is_freed |= key == Key::Escape && is_down && play.shown.wants_pointer_locked;
            match play::action_of(cx, modifiers, key) {
                Some(action) if is_down => action.trigger(cx),
                Some(_) => {}
                None => events.extend(control_of_key(place).map(|name| switch(name, is_down))),
            }
        }
        events
    }

    fn mouse_events(&self, ui: &Ui, play: &Play, view: View) -> Vec<InputEvent> {
        let upwards = |motion: egui::Vec2| InputEvent::PointerMoved(Vec2::new(motion.x, -motion.y));
        let place = |at: Pos2| if self.is_locked { Vec2::ZERO } else { view.device_coordinates(at) };
        ui.input(|input| {
            let is_over = self.is_locked || input.pointer.latest_pos().is_some_and(|at| view.rect.contains(at));
            // Motion adds up until the next step, so what happens during a pause would come out as a jerk.
            let follows_motion = !play.is_paused && (is_over || input.pointer.any_down());
            let translate = |event: &Event| match *event {
                Event::PointerButton { button, pressed, .. } => Some(switch(control_of_button(button), pressed)),
                Event::PointerMoved(at) if follows_motion => {
                    Some(InputEvent::PointerAt(place(at).clamp(-Vec2::ONE, Vec2::ONE)))
                }
                Event::PointerMoved(_) | Event::PointerGone if !is_over => Some(InputEvent::PointerLeft),
                Event::MouseMoved(motion) if self.is_locked => Some(upwards(motion)),
                Event::MouseWheel { unit, delta, .. } if follows_motion => {
                    Some(InputEvent::Wheel(if unit == MouseWheelUnit::Point {
                        delta.y / POINTS_PER_NOTCH
                    } else {
                        delta.y
                    }))
                }
                _ => None,
            };
            // A mouse that was freed must not go on turning the view.
            let moved = Some(input.pointer.delta()).filter(|_| follows_motion && !play.shown.wants_pointer_locked);
            let moved = moved.filter(|motion| *motion != egui::Vec2::ZERO).map(upwards);
            // The click that gives the game the mouse may be on a button, which must know where it is.
            let pressed_at = input.pointer.interact_pos().filter(|_| input.pointer.any_pressed() && is_over);
            let pressed_at = pressed_at.map(|at| InputEvent::PointerAt(place(at).clamp(-Vec2::ONE, Vec2::ONE)));
            pressed_at.into_iter().chain(input.events.iter().filter_map(translate)).chain(moved).collect()
        })
    }

    /// Hides the pointer and keeps it in the middle of the view, or lets it go.
    fn hold_pointer(&mut self, ui: &Ui, view: Option<View>) {
        let ctx = ui.ctx();
        if std::mem::replace(&mut self.is_locked, view.is_some()) != self.is_locked {
            // Each system has only one of the two ways to hold it, and ignores the other.
            let grabs: &[_] =
                if self.is_locked { &[CursorGrab::Confined, CursorGrab::Locked] } else { &[CursorGrab::None] };
            grabs.iter().for_each(|grab| ctx.send_viewport_cmd(ViewportCommand::CursorGrab(*grab)));
            ctx.send_viewport_cmd(ViewportCommand::CursorVisible(!self.is_locked));
        }
        let Some(view) = view else { return };
        if ctx.pointer_latest_pos().is_none_or(|at| at.distance(view.rect.center()) > view.rect.size().min_elem() / 4.0)
        {
            ctx.send_viewport_cmd(ViewportCommand::CursorPosition(view.rect.center()));
        }
        // A quick move can carry the pointer over a panel before it is put back, and a click must not land there.
        Area::new(Id::new("pointer lock")).order(Order::Tooltip).fixed_pos(Pos2::ZERO).show(ctx, |ui| {
            ui.allocate_response(ctx.content_rect().size(), Sense::CLICK | Sense::DRAG)
                .on_hover_cursor(CursorIcon::None);
        });
    }
}

fn switch(name: &str, is_down: bool) -> InputEvent {
    InputEvent::Control(name.into(), f32::from(is_down))
}
