//! The player's use of the interface: what the mouse is over, what has the focus, and what scripts hear of it.
//!
//! Each input event passes through [`routing`] as it arrives, and reaches the game's actions only if no button takes it.
//! The clicks that result wait for the next step.

mod focus;
mod pointing;
mod routing;

pub(super) use focus::Focus;
use glam::Vec2;
use loam_scene::sound::Voice;
use loam_scene::{Key, Name};
use mlua::Value as LuaValue;
use routing::Repeat;
use rustc_hash::FxHashMap;

use super::Play;
use super::worlds::Worlds;
use crate::api::{EntityHandle, ToScript};
use crate::ui::{Button, ButtonState, Interface, Press};
use crate::vm::{Outcome, Vm};

#[derive(Default)]
pub(super) struct Controls {
    /// Each world's key, its interface's revision and whether it takes input, when `reach` was worked out.
    seen: Vec<(Key, u64, bool)>,
    /// The controls that take input, from front to back.
    reach: Vec<EntityHandle>,
    has_screen_button: bool,
    has_world_control: bool,
    /// Whether the mouse was locked when `hovered` was worked out.
    was_pointer_held: bool,
    /// From -1 to 1; `None` outside the picture.
    pointer: Option<Vec2>,
    /// Keys have been used since the mouse last moved, so it lights up nothing.
    is_pointer_resting: bool,
    /// The control under the mouse, which need not be a button.
    hovered: Option<EntityHandle>,
    focused: Option<EntityHandle>,
    /// With the key or mouse button that holds it.
    pressed: Option<(EntityHandle, Name)>,
    /// The keys and buttons that are down, and whether the interface took each.
    held: FxHashMap<Name, bool>,
    stick: Vec2,
    stick_way: Option<Vec2>,
    repeat: Option<Repeat>,
    /// For how many of the latest steps input may still be on its way.
    input_lag: u64,
    /// The buttons that are drawn otherwise than at rest.
    lit: Vec<EntityHandle>,
    notices: Vec<(EntityHandle, Notice)>,
    /// The worlds that were opened or resumed in this step.
    woken: Vec<Key>,
}

#[derive(Clone, Copy, PartialEq)]
enum Notice {
    Clicked,
    Focused,
    /// The player moved the mouse or the focus to it.
    Reached,
}

/// More than these are dropped, so that clicks made while the editor holds the game are not all played back.
const MOST_NOTICES: usize = 32;
/// A button's sound belongs to no world, so that it outlasts the menu that the click closes.
const NO_WORLD: Key = Key::reserved(0);

impl Play {
    /// Runs the callbacks for what the player has done since the last step.
    pub(super) fn update_interface(&self, vm: &Vm) {
        self.controls.borrow_mut().woken.clear();
        self.refresh_controls();
        self.repeat_move();
        let notices = std::mem::take(&mut self.controls.borrow_mut().notices);
        for (entity, notice) in notices {
            // An earlier callback may have closed the menu.
            self.refresh_controls();
            let Some(button) = self.controls.borrow().usable(&self.worlds.borrow(), entity) else { continue };
            match notice {
                Notice::Clicked => self.click(vm, entity),
                Notice::Focused => self.tell(vm, entity, "OnFocus"),
                Notice::Reached => self.sound(button.focus_sound),
            }
        }
    }

    /// Does what a click does, if the button is shown and switched on.
    pub(crate) fn click(&self, vm: &Vm, entity: EntityHandle) {
        self.refresh_controls();
        let button = self.worlds.borrow().button(entity);
        if let Some(button) = button.filter(|button| button.is_enabled) {
            self.sound(button.click_sound);
            self.tell(vm, entity, "OnClick");
            self.click_triggers(vm, entity);
        }
    }

    pub(crate) fn button_state(&self, entity: EntityHandle) -> ButtonState {
        self.refresh_controls();
        self.controls.borrow().state_of(&self.worlds.borrow(), entity)
    }

    pub(crate) fn focused(&self) -> Option<EntityHandle> {
        self.refresh_controls();
        self.controls.borrow().focused
    }

    /// The control under the mouse.
    pub(crate) fn hovered(&self) -> Option<EntityHandle> {
        self.refresh_controls();
        self.controls.borrow().hovered
    }

    /// Whether the mouse is to be hidden and held. It is not while there is a button on the screen to click.
    pub(super) fn holds_pointer(&self) -> bool {
        self.is_pointer_locked.get() && !self.controls.borrow().has_screen_button
    }

    /// Reads a world's interface, laid out for what scripts have done so far.
    pub(crate) fn read_interface<T>(&self, world: Key, read: impl FnOnce(&Interface) -> T) -> Outcome<T> {
        self.store_writes();
        let worlds = &mut *self.worlds.borrow_mut();
        worlds.lay_out();
        Ok(read(&worlds.get(world)?.interface))
    }

    pub(super) fn note_woken(&self, world: Key) {
        let woken = &mut self.controls.borrow_mut().woken;
        woken.extend((!woken.contains(&world)).then_some(world));
    }

    /// Whether the running script's world came to life in this step. The key that woke it is not for it.
    pub(crate) fn is_just_woken(&self, vm: &Vm) -> bool {
        let woken = &self.controls.borrow().woken;
        !woken.is_empty() && self.running_world(vm).is_some_and(|world| woken.contains(&world))
    }

    fn running_world(&self, vm: &Vm) -> Option<Key> {
        Some(self.agent(vm)?.entity()?.world)
    }

    /// Brings the reach, the focus and what is under the mouse up to date with the worlds.
    pub(super) fn refresh_controls(&self) {
        let (mut has_controls, mut has_canvases) = (false, false);
        {
            let Worlds { live, assets, .. } = &mut *self.worlds.borrow_mut();
            for live in live {
                live.interface.catch_up(&live.world, &**assets);
                has_controls |= !live.interface.controls().is_empty();
                has_canvases |= live.interface.has_canvas_in_world();
            }
        }
        if !has_controls && self.controls.borrow().seen.is_empty() {
            return;
        }
        if has_canvases {
            self.store_writes();
        }
        self.worlds.borrow_mut().lay_out();
        let has_changed = self.controls.borrow_mut().survey(&mut self.worlds.borrow_mut());
        let was_held = self.controls.borrow().was_pointer_held;
        if has_changed || was_held != self.holds_pointer() || self.controls.borrow().has_world_control {
            self.find_hovered();
        }
        if !has_controls {
            self.controls.borrow_mut().seen.clear();
        }
    }

    /// Has the buttons drawn as they are being used.
    pub(super) fn light_buttons(&self) {
        self.refresh_controls();
        let (controls, worlds) = (&mut *self.controls.borrow_mut(), &mut *self.worlds.borrow_mut());
        let used = [controls.hovered, controls.focused, controls.pressed.as_ref().map(|(entity, _)| *entity)];
        let before = std::mem::replace(&mut controls.lit, used.into_iter().flatten().collect());
        for &entity in before.iter().chain(&controls.lit) {
            let state = controls.state_of(worlds, entity);
            worlds.get_mut(entity.world).into_iter().for_each(|live| live.interface.set_state(entity.key, state));
        }
    }

    /// Calls the scripts of the button, or else those of the nearest ancestor that has the callback.
    fn tell(&self, vm: &Vm, button: EntityHandle, name: &str) {
        let lineage = self.worlds.borrow().get(button.world).map(|it| Vec::from_iter(it.world.lineage(button.key)));
        let listens = |entity: &EntityHandle| {
            !self.cast.borrow().scripts_of(*entity, |script| script.has(name) && script.is_live()).is_empty()
        };
        if let Some(listener) = lineage.into_iter().flatten().map(|key| EntityHandle { key, ..button }).find(listens) {
            self.broadcast(vm, listener, name, || Ok([button.to_script(vm)?, LuaValue::Nil]));
        }
    }

    fn sound(&self, sound: Option<Key>) {
        let voice = Voice { volume: 1.0, pitch: 1.0, place: None, is_paused: false };
        sound.into_iter().for_each(|sound| self.play_once(NO_WORLD, sound, voice));
    }
}

impl Controls {
    /// Works out which controls take input, if anything has changed. Tells whether it has.
    fn survey(&mut self, worlds: &mut Worlds) -> bool {
        let now = worlds.live.iter().map(|it| (it.key, it.interface.revision(), !it.is_paused && !it.is_doomed));
        if now.clone().eq(self.seen.iter().copied()) {
            return false;
        }
        self.seen = now.collect();
        (self.reach, self.has_screen_button, self.has_world_control) = Default::default();
        'worlds: for live in worlds.live.iter().rev().filter(|live| !live.is_paused && !live.is_doomed) {
            for &key in live.interface.controls().iter().rev() {
                let is_on_screen = live.interface.is_on_screen(key);
                self.reach.push(EntityHandle { world: live.key, key });
                self.has_screen_button |= is_on_screen && live.interface.button(key).is_some_and(|it| it.is_enabled);
                self.has_world_control |= !is_on_screen;
                if live.interface.is_modal(key) {
                    break 'worlds;
                }
            }
        }
        self.settle_focus(worlds);
        true
    }

    /// The button, if the player can press it now.
    fn usable(&self, worlds: &Worlds, entity: EntityHandle) -> Option<Button> {
        worlds.button(entity).filter(|button| button.is_enabled && self.reach.contains(&entity))
    }

    fn state_of(&self, worlds: &Worlds, entity: EntityHandle) -> ButtonState {
        let (is_under_mouse, is_focused) = (self.hovered == Some(entity), self.focused == Some(entity));
        if !(is_under_mouse || is_focused) || worlds.button(entity).is_none_or(|button| !button.is_enabled) {
            return ButtonState::default();
        }
        let is_pressed = self.pressed.as_ref().is_some_and(|(pressed, control)| {
            *pressed == entity && if control == "MouseLeft" { is_under_mouse } else { is_focused }
        });
        ButtonState { is_hovered: is_under_mouse && !self.is_pointer_resting, is_pressed, is_focused }
    }

    fn note(&mut self, entity: EntityHandle, notice: Notice) {
        if self.notices.len() < MOST_NOTICES {
            self.notices.push((entity, notice));
        }
    }
}

impl Worlds {
    fn button(&self, entity: EntityHandle) -> Option<Button> {
        self.get(entity.world).ok()?.interface.button(entity.key)
    }

    fn lay_out(&mut self) {
        let press = &mut Press { typesetter: &mut self.typesetter, library: &*self.assets };
        self.live.iter_mut().for_each(|live| live.interface.lay_out(&live.world, press));
    }
}
