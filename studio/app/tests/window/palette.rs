use egui::{Event, Key, Modifiers};
use glam::Vec3;

use crate::support::Window;

pub(crate) fn choose(window: &mut Window, typed: &str) {
    open(window, typed);
    window.press(Modifiers::NONE, Key::Enter);
}

fn open(window: &mut Window, typed: &str) {
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::P);
    window.send(Event::Text(typed.to_owned()));
}

#[test]
fn a_few_letters_run_an_action_and_it_comes_first_next_time() {
    let mut window = Window::with(&[], "");
    choose(&mut window, "pntlgt");
    assert_eq!(window.tree(), "Point light");

    let mut window = window.crash_and_reopen();
    window.click(&["Command palette…"]);
    window.press(Modifiers::NONE, Key::Enter);
    assert_eq!(window.tree(), "Point light, Point light 2");
}

#[test]
fn choosing_an_entity_reveals_and_frames_it() {
    let mut window =
        Window::with(&[], "for i = 1, 300 do cube('Gatepost ' .. i) end cube('Северные ворота', 500, cube('Wall'))");
    choose(&mut window, "СЕВ вор");
    assert_eq!(window.selected(), ["Wall/Северные ворота"]);
    assert!(window.shows("Северные ворота"));
    assert!(window.on_screen(Vec3::X * 500.0).distance(window.find("3D view")) < 30.0);
}

#[test]
fn a_prefix_keeps_to_one_kind_and_arrows_and_clicks_choose() {
    let mut window = Window::with(&[("Cubed", "return {}")], "cube('Cube A') cube('Cube B')");
    open(&mut window, "@cube");
    window.press(Modifiers::NONE, Key::ArrowDown);
    window.press(Modifiers::NONE, Key::Enter);
    assert_eq!(window.selected(), ["Cube B"]);

    open(&mut window, "#cube");
    window.click(&["Cubed"]);
    assert!(window.shows("Cubed.lua tab"));
    assert!(window.steps().is_empty());
}

#[test]
fn escape_closes_it_and_what_is_typed_runs_no_shortcut() {
    let mut window = Window::with(&[], "cube('Crate')");
    window.click(&["Crate"]);
    open(&mut window, "zzzz");
    window.press(Modifiers::NONE, Key::H);
    window.press(Modifiers::NONE, Key::Enter);
    assert!(window.shows("Nothing matches"));
    window.press(Modifiers::NONE, Key::Escape);
    assert!(!window.shows("Nothing matches"));
    assert!(window.steps().is_empty());
}

#[test]
fn a_setting_finds_its_page_and_a_plural_its_action() {
    let mut window = Window::with(&[], "");
    open(&mut window, "rules");
    assert!(window.shows("New rule"));
    window.press(Modifiers::NONE, Key::Enter);
    assert!(window.shows("Rules property"));
    choose(&mut window, "full screen");
    assert!(window.shows("Start world property"));
}
