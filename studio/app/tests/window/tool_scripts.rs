use egui::{Key, Modifiers};
use glam::Vec3;

use crate::palette::choose;
use crate::support::Window;

#[test]
fn the_template_lines_up_the_selection_as_one_step() {
    let mut window = Window::with(&[], "cube('A', 1) cube('B', 9)");
    window.click(&["Tools", "New tool"]);
    window.press(Modifiers::NONE, Key::Escape);
    window.select(&["A", "B"]);
    choose(&mut window, ">line up");
    window.click(&["Console tab"]);
    assert_eq!(window.entity("B").local().position, Vec3::X * 3.0);
    assert_eq!(window.steps(), ["New tool", "Line up"]);
    assert!(window.shows("Lined up 2 in Main"));
}

#[test]
fn an_error_names_its_line_and_rolls_back() {
    let mut window =
        Window::with(&[("Faulty.tool", "Editor.GetOpenWorld():CreateEntity('Half')\nerror('no good')")], "");
    choose(&mut window, ">faulty");
    assert!(window.shows("Faulty.tool:2: no good"));
    assert_eq!((window.tree(), window.steps().len()), (String::new(), 0));
}

#[test]
fn an_endless_tool_shows_progress_and_is_cancelled_back_to_its_last_commit() {
    const ENDLESS: &str = "local world = Editor.GetOpenWorld()
        world:CreateEntity('Kept') Editor.Commit('First') world:CreateEntity('Lost')
        Editor.ShowProgress(0.5, 'Halfway there') print('Still at it')
        while true do pcall(function() while true do end end) end";
    let mut window = Window::with(&[("Endless.tool", ENDLESS)], "");
    window.click(&["Tools"]);
    let item = window.find("Endless");
    [true, false].into_iter().for_each(|is_down| window.button(item, egui::PointerButton::Primary, is_down));
    while !(window.shows("Halfway there") && window.shows("Still at it")) {
        window.harness.step();
    }
    window.click(&["Cancel"]);
    assert_eq!((window.tree().as_str(), window.steps()), ("Kept", vec!["First"]));
    choose(&mut window, ">sphere");
    assert_eq!(window.crash_and_reopen().tree(), "Kept, Sphere");
}

#[test]
fn endless_nesting_is_an_error() {
    const NESTING: &str = "local function deeper() return string.gsub('a', 'a', deeper) end deeper()";
    let mut window = Window::with(&[("Deep.tool", NESTING)], "");
    choose(&mut window, ">deep");
    assert!(window.shows("Deep.tool:1"));
}
