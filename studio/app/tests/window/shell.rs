use egui::{Event, Key, Modifiers, PointerButton};
use glam::Vec3;
use loam_edit::Project;

use crate::support::Window;

#[test]
fn the_view_selection_layout_and_history_come_back_after_a_crash() {
    let mut window = Window::with(&[], "cube('A', 30)");
    window.click(&["A", "Frame selection", "History tab"]);
    window.press(Modifiers::COMMAND, Key::D);
    let place = window.on_screen(Vec3::X * 30.0);

    let mut window = window.crash_and_reopen();
    assert_eq!((window.selected(), window.on_screen(Vec3::X * 30.0)), (vec!["A 2".to_owned()], place));
    assert!(window.shows("Start of the history"));
    window.undo();
    assert_eq!((window.tree(), window.selected()), ("A".to_owned(), vec!["A".to_owned()]));
}

#[test]
fn reverting_to_the_checkpoint_can_be_undone() {
    let mut window = Window::with(&[], "cube('A')");
    window.press(Modifiers::COMMAND, Key::S);
    window.click(&["Create", "Cone", "File", "Revert to checkpoint"]);
    assert_eq!(window.tree(), "A");
    window.undo();
    assert_eq!(window.tree(), "A, Cone");
    window.click(&["History tab"]);
    assert!(window.shows("The checkpoint was set here"));
}

#[test]
fn the_start_page_reopens_a_recent_project_or_says_why_not() {
    let mut window = Window::with(&[], "cube('A')");
    window.click(&["File", "Close project"]);
    let elsewhere = Project::open(&window.path("p.mud")).unwrap();
    window.click(&["p"]);
    assert!(window.shows("already open") && window.harness.state().project().is_none());
    drop(elsewhere);
    window.click(&["p"]);
    assert_eq!(window.tree(), "A");
}

#[test]
fn the_start_page_makes_a_project_from_a_template() {
    let mut window = Window::with(&[], "");
    window.click(&["File", "Close project", "New courtyard project"]);
    // The dialog reads its directory on another thread.
    while !window.shows("p.mud") {
        window.settle();
    }
    window.click(&["Create"]);
    assert!(window.path("My game.mud").exists() && window.tree().contains("Temple/Stairs"));
}

#[test]
fn an_idle_editor_asks_for_no_frames() {
    let mut window = Window::with(&[], "cube('A')");
    window.click(&["A"]);
    window.project().flush().unwrap();
    window.settle();
    window.harness.run();
    assert_eq!(
        window.harness.output().viewport_output[&egui::ViewportId::ROOT].repaint_delay,
        std::time::Duration::MAX
    );
}

#[test]
fn typing_is_committed_before_an_undo_or_a_close_in_the_same_moment() {
    let mut window = Window::with(&[], "cube('A')");
    window.click(&["A"]);
    window.fill_in("Position X", "1");
    window.click(&["Position Y"]);
    window.send(Event::Text("9".to_owned()));
    let (pos, modifiers) = (window.find("Undo"), Modifiers::NONE);
    let tap =
        [true, false].map(|pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers });
    window.send(Event::PointerMoved(pos));
    window.harness.input_mut().events.extend(tap);
    window.settle();
    assert_eq!((window.entity("A").local().position, window.project().history().steps().len()), (Vec3::X, 2));

    window.click(&["Position Z"]);
    window.send(Event::Text("5".to_owned()));
    window.press(Modifiers::COMMAND, Key::Q);
    assert_eq!(window.entity("A").local().position.z, 5.0);
}

#[test]
fn after_a_press_in_the_viewport_delete_means_the_entity() {
    let mut window = Window::with(&[], "cube('A') Editor.CreateMaterial('Brass')");
    window.click(&["A", "Brass"]);
    window.click_at(window.on_screen(Vec3::ZERO), &[PointerButton::Secondary]);
    window.click(&["Delete"]);
    assert_eq!(window.steps(), ["Delete A"]);
}

#[test]
fn a_tab_may_go_while_it_is_dragged() {
    let mut window = Window::with(&[], "cube('A')");
    window.click(&["Script", "New module"]);
    window.press(egui::Modifiers::NONE, egui::Key::Escape);
    assert!(window.shows("Close NewModule.lua"));
    let (tab, elsewhere) = (window.find("NewModule.lua tab"), window.find("Entities tab") + egui::vec2(0.0, 300.0));
    window.begin_drag(tab, elsewhere, egui::PointerButton::Primary);
    window.harness.ctx.memory_mut(|memory| memory.stop_text_input());
    window.undo();
    window.release(elsewhere);
    assert!(!window.shows("NewModule.lua tab") && window.shows("Viewport tab"));
}
