//! Finding an entity of the field: in the tree, in the palette and under the pointer.

use std::time::Duration;

use egui::{Event, Key, Modifiers};
use glam::vec3;

use crate::frames::{Window, click};
use crate::{median, report, timed};

pub(crate) fn measure(window: &mut Window, cubes: usize) {
    let last = format!("e{}", cubes - 1);
    let field = window.find("Search entities");
    report(&format!("{cubes}: from a click on the tree's search until it is ready"), timed(|| window.click(field)));
    report(&format!("{cubes}: the tree's search, the slowest letter to its results"), slowest_letter(window, &last));
    window.find(&format!("in g{}", (cubes - 1) / 100 * 100));
    window.clear_field(field);

    let opening = timed(|| {
        window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::P);
        window.settle();
    });
    report(&format!("{cubes}: from opening the palette until it is ready"), opening);
    report(&format!("{cubes}: the palette, the slowest letter to its results"), slowest_letter(window, &last));
    window.press(Modifiers::NONE, Key::Enter);
    window.settle();
    assert_eq!(window.active_name(), last);

    window.go_to("e0");
    let mut targets = [0, 1].into_iter().cycle();
    let picking = median(11, || {
        let index = targets.next().unwrap();
        window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::A);
        let at = window.studio.screen_position(vec3(0.3 * index as f32, 0.0, 0.0)).unwrap();
        window.frame([Event::PointerMoved(at)]);
        let time = window.frame([click(at, true)]) + window.frame([click(at, false)]) + window.frame([]);
        assert!(window.active_name().starts_with('e'));
        time
    });
    report(&format!("{cubes}: the three frames of a click that picks a cube"), picking);
}

fn slowest_letter(window: &mut Window, text: &str) -> Duration {
    let type_in = |letter: char| {
        timed(|| {
            window.frame([Event::Text(letter.into())]);
            window.run_until_idle();
        })
    };
    text.chars().map(type_in).max().unwrap()
}
