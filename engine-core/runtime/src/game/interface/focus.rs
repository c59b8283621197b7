//! Which button the keys and the gamepad act on.

use glam::Vec2;
use loam_scene::Key;
use loam_scene::draw::Rect;

use super::{Controls, Notice, Play, Worlds};
use crate::api::EntityHandle;
use crate::vm::Vm;

/// A world's own part of the focus, which it keeps while it is paused or covered.
#[derive(Default)]
pub(crate) struct Focus {
    current: Option<Key>,
    /// Buttons that lost it to a dialog, and get it back afterwards. The latest is last.
    set_aside: Vec<Key>,
    /// Whether its scripts read an action that is bound to a key which a menu would take.
    is_steered: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Move {
    /// Along an axis of the screen, with y down.
    Towards(Vec2),
    Next,
    Previous,
}

impl Play {
    /// Tells whether the button could take it.
    pub(crate) fn set_focus(&self, entity: EntityHandle) -> bool {
        self.refresh_controls();
        let (controls, worlds) = (&mut *self.controls.borrow_mut(), &mut *self.worlds.borrow_mut());
        let is_able = worlds.button(entity).is_some_and(|button| button.is_enabled);
        if is_able && let Ok(live) = worlds.get_mut(entity.world) {
            if live.is_paused || controls.reach.contains(&entity) {
                live.focus.current = Some(entity.key);
            } else {
                // The dialog in front of it keeps the focus until it closes.
                live.focus.set_aside.retain(|key| *key != entity.key);
                live.focus.set_aside.push(entity.key);
            }
            controls.settle_focus(worlds);
        }
        is_able
    }

    pub(crate) fn clear_focus(&self) {
        let Some(focused) = self.focused() else { return };
        let worlds = &mut *self.worlds.borrow_mut();
        if let Ok(live) = worlds.get_mut(focused.world) {
            (live.focus.current, live.focus.set_aside) = Default::default();
        }
        self.controls.borrow_mut().settle_focus(worlds);
    }

    /// A game that is steered by the keys of a menu must not lose them to a button in a corner.
    pub(crate) fn note_action_read(&self, vm: &Vm, action: &str) {
        let is_news = self.worlds.borrow().live.iter().any(|live| !live.focus.is_steered);
        if is_news
            && self.input.borrow().shares_menu_controls(action)
            && let Some(world) = self.running_world(vm)
            && let Ok(live) = self.worlds.borrow_mut().get_mut(world)
        {
            live.focus.is_steered = true;
        }
    }
}

impl Controls {
    /// Gives the focus to buttons that claim it, and takes it from those that can no longer have it.
    pub(super) fn settle_focus(&mut self, worlds: &mut Worlds) {
        for live in worlds.live.iter_mut().filter(|live| !live.is_paused && !live.is_doomed) {
            let claimants = live.interface.take_claimants();
            let (interface, world, Focus { current, set_aside, .. }) = (&live.interface, live.key, &mut live.focus);
            let is_reached = |key: Key| self.reach.contains(&EntityHandle { world, key });
            let is_enabled = |key: Key| interface.button(key).is_some_and(|button| button.is_enabled);
            let was_switched_off = current.is_some_and(|key| interface.button(key).is_some() && !is_enabled(key));
            for key in current.take().into_iter().chain(claimants.into_iter().rev()) {
                set_aside.retain(|other| *other != key);
                set_aside.push(key);
            }
            set_aside.retain(|key| is_enabled(*key));
            *current = set_aside.iter().rposition(|key| is_reached(*key)).map(|index| set_aside.remove(index));
            if current.is_none() && was_switched_off {
                let can_have_it = |key: &Key| interface.button(*key).is_some_and(|it| it.is_enabled && it.is_focusable);
                *current = interface.controls().iter().copied().find(|key| can_have_it(key) && is_reached(*key));
            }
        }
        let front = self.front_world(worlds).and_then(|world| worlds.get(world).ok());
        let focused = front.and_then(|live| Some(EntityHandle { world: live.key, key: live.focus.current? }));
        if std::mem::replace(&mut self.focused, focused) != focused {
            focused.into_iter().for_each(|entity| self.note(entity, Notice::Focused));
        }
    }

    /// Moves the focus, or gives it for the first time. Tells whether the interface has it afterwards.
    pub(super) fn move_focus(&mut self, worlds: &mut Worlds, step: Move) -> bool {
        let Some(live) = self.front_world(worlds).and_then(|world| worlds.get(world).ok()) else { return false };
        let (interface, from) = (&live.interface, self.focused.map(|entity| entity.key));
        // A canvas in the world has coordinates of its own, so the focus stays on it.
        let surface = |key: Key| (!interface.is_on_screen(key)).then(|| interface.root_of(key));
        let is_candidate = |key: &Key| {
            Some(*key) == from || (surface(*key) == from.and_then(surface) && is_focusable(worlds, live.key, *key))
        };
        let reached = self.reach.iter().rev().filter(|entity| entity.world == live.key).map(|entity| entity.key);
        let keys = Vec::from_iter(reached.filter(is_candidate));
        let target = match (keys.iter().position(|key| Some(*key) == from), step) {
            (None, _) if self.is_game_steered(worlds) => None,
            (None, _) => keys.first().copied(),
            (Some(index), Move::Next) => Some(keys[(index + 1) % keys.len()]),
            (Some(index), Move::Previous) => Some(keys[(index + keys.len() - 1) % keys.len()]),
            (Some(index), Move::Towards(way)) => {
                let bounds = |key: &Key| interface.frame(*key).map(|frame| frame.bounds()).unwrap_or_default();
                nearest(&Vec::from_iter(keys.iter().map(bounds)), index, way).map(|index| keys[index])
            }
        };
        if let Some(entity) = target.filter(|key| Some(*key) != from).map(|key| EntityHandle { world: live.key, key }) {
            self.give_focus(worlds, entity);
            self.note(entity, Notice::Reached);
        }
        self.is_pointer_resting |= self.focused.is_some();
        self.focused.is_some()
    }

    /// Once there is a focus it follows the mouse, so that two buttons never look chosen.
    pub(super) fn focus_hovered(&mut self, worlds: &mut Worlds) {
        let is_alongside = |it: &EntityHandle| self.focused.is_some_and(|focused| focused.world == it.world);
        if let Some(entity) = self.hovered.filter(|it| is_alongside(it) && is_focusable(worlds, it.world, it.key)) {
            self.give_focus(worlds, entity);
        }
    }

    fn give_focus(&mut self, worlds: &mut Worlds, entity: EntityHandle) {
        if self.focused != Some(entity) {
            worlds.get_mut(entity.world).into_iter().for_each(|live| live.focus.current = Some(entity.key));
            self.settle_focus(worlds);
        }
    }

    /// The newest world that has the focus, or a button on the screen that could get it.
    fn front_world(&self, worlds: &Worlds) -> Option<Key> {
        let offers_focus = |entity: &&EntityHandle| {
            worlds.get(entity.world).is_ok_and(|live| {
                live.focus.current == Some(entity.key)
                    || (is_focusable(worlds, live.key, entity.key) && live.interface.is_on_screen(entity.key))
            })
        };
        self.reach.iter().find(offers_focus).map(|entity| entity.world)
    }

    fn is_game_steered(&self, worlds: &Worlds) -> bool {
        !self.has_modal(worlds) && worlds.live.iter().any(|live| live.focus.is_steered && !live.is_paused)
    }

    /// A modal element is the last in reach.
    pub(super) fn has_modal(&self, worlds: &Worlds) -> bool {
        self.reach.last().is_some_and(|it| worlds.get(it.world).is_ok_and(|live| live.interface.is_modal(it.key)))
    }
}

fn is_focusable(worlds: &Worlds, world: Key, key: Key) -> bool {
    worlds.button(EntityHandle { world, key }).is_some_and(|button| button.is_enabled && button.is_focusable)
}

/// The nearest rectangle that lies that way, preferring those in line. From the end of a line, the one at its other end.
fn nearest(rects: &[Rect], from: usize, way: Vec2) -> Option<usize> {
    let (start, across) = (rects[from], way.perp().abs());
    let others = || rects.iter().enumerate().filter(|(index, _)| *index != from);
    let gaps = |rect: &Rect| (rect.min - start.max).max(start.min - rect.max);
    let is_in_line = |rect: &Rect| gaps(rect).dot(across) < 0.0;
    let ahead = |rect: &Rect| (rect.center() - start.center()).dot(way);
    let aside = |rect: &Rect| (rect.center() - start.center()).dot(across).abs();
    // A wider or narrower button of the same column does not lie to the side.
    let is_ahead = |rect: &Rect| ahead(rect) > 0.5 && (is_in_line(rect) || gaps(rect).dot(way.abs()) >= -0.5);
    let cost = |rect: &Rect| {
        let gaps = gaps(rect).max(Vec2::ZERO);
        gaps.dot(way.abs()) + gaps.dot(across) * 4.0 + (aside(rect) + ahead(rect)) * 0.01
    };
    let next = others().filter(|(_, rect)| is_ahead(rect)).min_by(|a, b| cost(a.1).total_cmp(&cost(b.1)));
    let around = || {
        let cost = |rect: &Rect| ahead(rect) + aside(rect) * 0.01;
        others().filter(|(_, it)| is_in_line(it) && ahead(it) < -0.5).min_by(|a, b| cost(a.1).total_cmp(&cost(b.1)))
    };
    next.or_else(around).map(|(index, _)| index)
}
