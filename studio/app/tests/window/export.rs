use glam::Vec3;

use crate::support::Window;

fn export(window: &mut Window, action: &str, file: &str) -> loam_formats::Model {
    window.click(&["File", action]);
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
    assert_eq!(names(&export(&mut window, "Export world…", "Main.glb")), ["A", "B", "C", "Sun"]);

    window.click(&["A"]);
    window.press(egui::Modifiers::NONE, egui::Key::ArrowRight);
    window.click(&["B"]);
    let selection = export(&mut window, "Export selection…", "B.glb");
    assert_eq!((names(&selection), selection.nodes[0].transform.position), (vec!["B".to_owned()], Vec3::X * 7.0));
}
