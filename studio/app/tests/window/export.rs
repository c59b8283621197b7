use glam::Vec3;

use crate::support::Window;

fn export(window: &mut Window, clicks: &[&str], file: &str) -> loam_formats::Model {
    window.click(clicks);
    // The dialog reads its directory on another thread.
    while !window.shows("Home") {
        window.settle();
    }
    window.click(&["Export"]);
    assert!(window.shows("Exported"));
    loam_formats::read_model(&window.path(file)).unwrap()
}

#[test]
fn the_file_menu_exports_the_world_or_the_selection_where_it_stands() {
    let mut window =
        Window::with(&[], "cube('A', 3) cube('B', 7) world:Find('B'):SetParent(world:Find('A')) cube('C')");
    let names = |model: &loam_formats::Model| Vec::from_iter(model.nodes.iter().map(|node| node.name.clone()));
    assert_eq!(names(&export(&mut window, &["File", "Export world…"], "Main.glb")), ["A", "B", "C", "Sun"]);

    window.click(&["A"]);
    window.press(egui::Modifiers::NONE, egui::Key::ArrowRight);
    window.click(&["B"]);
    let selection = export(&mut window, &["File", "Export selection…"], "B.glb");
    assert_eq!((names(&selection), selection.nodes[0].transform.position), (vec!["B".to_owned()], Vec3::X * 7.0));
}

#[test]
fn the_menus_of_an_asset_and_of_an_entity_export_them() {
    let mut window = Window::with(&[], "cube('A')");
    window.import_sails(&["boat"]);
    for (name, action, node) in [("boat", "Export asset…", "Sail"), ("A", "Export selection…", "A")] {
        window.click_at(window.find(name), &[egui::PointerButton::Secondary]);
        let model = export(&mut window, &[action], &format!("{name}.glb"));
        assert!(model.nodes.iter().any(|exported| exported.name == node));
    }
}

#[test]
fn the_file_menu_exports_the_whole_game_as_xml() {
    let mut window = Window::with(&[], "cube('A')");
    window.click(&["File", "Export game as XML…"]);
    while !window.shows("Home") {
        window.settle();
    }
    window.click(&["Export"]);
    let files = window.path("").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let file = files.into_iter().find(|file| file.extension().is_some_and(|extension| extension == "xml")).unwrap();
    assert!(std::fs::read_to_string(file).unwrap().contains("<entity name=\"A\""));
}
