//! Input on a clock that only the monkey moves, so that slow background work changes nothing.

use std::time::{Duration, Instant};

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, PointerButton, Pos2};
use egui_kittest::kittest::{NodeT, Queryable};

use super::Monkey;

const PATIENCE: Duration = Duration::from_secs(60);

impl Monkey {
    pub(super) fn frame(&mut self, events: impl IntoIterator<Item = Event>) {
        self.clock += 0.02;
        self.window.harness.input_mut().events.extend(events);
        self.show();
    }

    /// Waits for background work and the file, and then for so long that no click counts as a second one.
    pub(super) fn settle(&mut self) {
        self.frame([]);
        for pause in [0.7, 0.02] {
            self.clock += pause;
            self.show();
            self.wait_for_work();
        }
        self.frame([]);
        assert!(!self.window.shows("bug in Loam"), "the editor has panicked");
    }

    pub(super) fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        let modifiers = self.window.harness.input().modifiers;
        self.frame([Event::PointerMoved(pos), Event::PointerButton { pos, button, pressed, modifiers }]);
    }

    pub(super) fn click(&mut self, pos: Pos2, button: PointerButton) {
        self.button(pos, button, true);
        self.button(pos, button, false);
    }

    /// With a key to press before letting go.
    pub(super) fn drag(&mut self, from: Pos2, to: Pos2, button: PointerButton, key: Option<Key>) {
        self.frame([Event::PointerMoved(from)]);
        self.button(from, button, true);
        [0.3, 0.7, 1.0].into_iter().for_each(|share| self.frame([Event::PointerMoved(from.lerp(to, share))]));
        key.into_iter().for_each(|key| self.press(Modifiers::NONE, key));
        self.button(to, button, false);
    }

    pub(super) fn press(&mut self, modifiers: Modifiers, key: Key) {
        let event = |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        self.window.hold(modifiers);
        self.frame([event(true), event(false)]);
        self.window.hold(Modifiers::NONE);
    }

    /// Presses a button as a screen reader would, even out of view. Tells whether there is one that is enabled.
    pub(super) fn activate(&self, label: &str) -> bool {
        let mut buttons = self.window.harness.query_all_by_role_and_label(Role::Button, label);
        buttons.find(|it| !it.accesskit_node().is_disabled()).inspect(|it| it.click_accesskit()).is_some()
    }

    fn wait_for_work(&mut self) {
        let (start, then) = (Instant::now(), self.clock);
        while self.window.harness.state().is_busy() {
            assert!(start.elapsed() < PATIENCE, "the editor stays busy");
            // Work that lasts this long may be waiting for the clock, or be tests or a bake, which take minutes.
            if start.elapsed() > PATIENCE / 20 {
                self.clock = then + 1.0;
                self.activate("Cancel the tests");
                self.activate("Cancel the bake");
            }
            std::thread::yield_now();
            self.show();
        }
        self.window.project().flush().unwrap();
    }

    fn show(&mut self) {
        self.window.harness.input_mut().time = Some(self.clock);
        self.window.harness.step();
    }
}
