use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;

use crate::support::Window;

const SCRIPTS: &[(&str, &str)] = &[("Door", "return { speed = 1 }"), ("Chaser", "return { body = Inject('Light') }")];

fn with_player(lua: &str) -> Window {
    let mut window = Window::with(SCRIPTS, lua);
    std::fs::write(window.path("other-player"), "a program").unwrap();
    window.click(&["File", "Build…"]);
    window.fill_in("Build player", "other-player");
    window
}

#[test]
fn a_build_goes_to_the_chosen_folder_which_is_remembered_and_shows_its_sizes() {
    let mut window = with_player("cube('A'):CreateComponent('Door')");
    window.fill_in("Build folder", "out/Ωmega");
    window.click(&["Build"]);
    assert!(window.path("out/Ωmega/game.pack").is_file());
    assert!(window.shows("2 assets") && window.shows("Script (1)") && window.shows("World (1)"));
    assert!(window.steps().is_empty());

    std::fs::remove_dir_all(window.path("out")).unwrap();
    let mut window = window.crash_and_reopen();
    window.press(Modifiers::COMMAND, Key::B);
    assert!(window.path("out/Ωmega/game.pack").is_file() && window.shows("2 assets"));
}

#[test]
fn a_copy_of_a_project_does_not_build_over_the_original() {
    let mut window = with_player("");
    window.fill_in("Build folder", "release");
    window.project().save_copy(&window.path("copy.mud")).unwrap();
    let copy = loam_edit::Project::open(&window.path("copy.mud")).unwrap();
    assert!(window.project().own_local("build folder").is_some() && copy.own_local("build folder").is_none());
}

#[test]
fn a_failed_build_lists_its_errors_and_a_click_goes_to_the_entity() {
    let mut window = with_player("cube('A') cube('Hound'):CreateComponent('Chaser')");
    window.click(&["Build"]);
    assert!(window.shows("Not built: 1 error") && !window.path("p build").exists());
    window.click(&["Worlds/Main: 'Hound': Incomplete composition of 'Hound': missing 'Light', needed by 'Chaser'"]);
    assert_eq!(window.selected(), ["Hound"]);
}

#[test]
fn encrypting_is_a_step_that_makes_a_secret() {
    let mut window = with_player("");
    window.click(&["Encrypt the pack"]);
    let secret =
        |window: &Window| loam_scene::AssetSource::settings(&**window.project().assets()).get("secret").cloned();
    assert_eq!(secret(&window).unwrap().as_str().unwrap().len(), 64);
    window.undo();
    assert_eq!(secret(&window), None);
}

#[test]
#[cfg(unix)]
fn a_link_in_the_usual_folders_place_is_not_followed() {
    let mut window = with_player("");
    std::fs::create_dir(window.path("elsewhere")).unwrap();
    std::os::unix::fs::symlink(window.path("elsewhere"), window.path("p build")).unwrap();
    window.click(&["Build"]);
    assert!(window.shows("Not built: 1 error") && !window.path("elsewhere/game.pack").exists());
}

#[test]
fn a_game_with_no_title_is_led_to_one() {
    let mut window = with_player("");
    window.click(&["Give it a title"]);
    window.fill_in("Title", "Quest");
    assert!(window.shows("Run the game") && !window.shows("Give it a title"));
}

#[test]
fn a_long_reason_for_a_failed_build_is_wrapped() {
    let mut window = with_player("");
    window.fill_in("Build player", &"no such player ".repeat(10));
    window.click(&["Build"]);
    let reason = window.harness.get_by_label_contains("cannot be read").rect();
    assert!(reason.height() > loam_ui_assets::Tokens::ROW_HEIGHT && window.shows("Copy text"));
}
