use loam_scene::draw::Image;

use crate::rendering::{red_pixels, render_with};
use crate::support::{Desk, assert_mentions};

#[test]
fn an_edit_script_sets_an_effect_as_one_step_and_only_the_shaded_view_shows_it() {
    let desk = Desk::new();
    desk.lua("world.settings.fog = { enabled = true, matchSky = false, color = Math.Color(1, 0, 0), skyCover = 1 }");
    assert_eq!(desk.lua("print(world.settings.fog.density)"), "0.01");
    assert_eq!(red_pixels(&render_with(&desk, "Worlds/Main", &[])), 96 * 64);
    assert_eq!(red_pixels(&render_with(&desk, "Worlds/Main", &["--view", "unlit"])), 0);
    desk.ok("undo", &[]);
    assert_eq!(red_pixels(&render_with(&desk, "Worlds/Main", &[])), 0);
}

#[test]
fn an_imported_colour_table_grades_the_picture_and_one_of_another_shape_is_reported() {
    let desk = Desk::new();
    let import = |width, height| {
        let pixels = [200, 0, 0, 255].repeat((width * height) as usize);
        desk.write("red.png", loam_formats::encode_png(&Image { width, height, pixels }));
        desk.ok("import", &["red.png"]);
    };
    import(16, 4);
    desk.lua("world.settings.grading = { enabled = true, lookUp = Editor.Asset('Textures/red') }");
    assert_eq!(red_pixels(&render_with(&desk, "Worlds/Main", &[])), 96 * 64);
    assert!(!desk.ok("check", &[]).contains("colour table"));
    import(20, 4);
    assert_eq!(red_pixels(&render_with(&desk, "Worlds/Main", &[])), 0);
    assert_mentions(&desk.ok("check", &[]), &["Worlds/Main", "Textures/red", "20 × 4", "colour table"]);
}
