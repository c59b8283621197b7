//! Making and arranging a game's interface in the editor.

use egui::{Event, ImeEvent, Key, Modifiers, PointerButton, Pos2, Rect, vec2};
use egui_kittest::kittest::Queryable;
use glam::Vec3;
use loam_scene::{Color, Value, builtin};

use crate::support::Window;

/// `box(name, rect, parent)` makes a plain image.
fn with_boxes(lua: &str) -> Window {
    let prelude = "local function box(name, rect, parent)
        local made = world:CreateEntity(name, parent)
        made:CreateComponent('Rect', rect)
        made:CreateComponent('Image')
        return made
    end ";
    Window::with(&[], &format!("{prelude}{lua}"))
}

impl Window {
    fn screen(&self) -> Rect {
        self.harness.get_by_label("Game screen").rect()
    }

    /// A place on the game's screen, in points from its middle with y up.
    fn at(&self, x: f32, y: f32) -> Pos2 {
        self.screen().center() + vec2(x, -y) * self.screen().height() / 720.0
    }

    fn rect_values<const N: usize>(&self, name: &str, fields: [&str; N]) -> [f64; N] {
        let values = self.entity(name).component_of(&builtin::RECT.id).unwrap().values.clone();
        fields.map(|field| builtin::RECT.value(&values, field).as_number().unwrap())
    }

    fn placed(&self, name: &str) -> [f64; 4] {
        self.rect_values(name, ["x", "y", "width", "height"])
    }

    fn click_screen(&mut self, x: f32, y: f32) {
        self.click_at(self.at(x, y), &[PointerButton::Primary]);
    }

    fn create_piece(&mut self, name: &str) {
        self.click(&["Create", "Interface"]);
        // The grid may have a card of the same name.
        let beside = self.find("Menu of buttons").x;
        let places = self.harness.query_all_by_label(name).map(|node| node.rect().center());
        let item = places.min_by(|a, b| (a.x - beside).abs().total_cmp(&(b.x - beside).abs())).unwrap();
        self.click_at(item, &[PointerButton::Primary]);
    }
}

#[test]
fn new_pieces_go_into_what_holds_things_and_after_what_does_not() {
    let mut window = with_boxes("cube('Rock')");
    window.select(&["Rock"]);
    ["Menu of buttons", "Button", "Text"].into_iter().for_each(|name| window.create_piece(name));
    window.select(&["Rock"]);
    ["Panel", "Image", "Text in the world"].into_iter().for_each(|name| window.create_piece(name));
    let menu = "Menu, Menu/Heading, Menu/Play, Menu/Options, Menu/Quit, Menu/Button, Menu/Text";
    assert_eq!(window.tree(), format!("Rock, {menu}, Panel, Panel/Image, Sign"));
    assert_eq!((window.placed("Panel"), window.steps().len()), ([32.0, -32.0, 480.0, 320.0], 6));
}

#[test]
fn clicks_find_what_is_drawn_and_otherwise_reach_the_level() {
    let mut window = with_boxes(
        "cube('Rock') local root = world:CreateEntity('Root') root:CreateComponent('Rect', { stretch = 'Both' })
         box('A', { x = -400, y = 200, width = 100, height = 100 }, root)
         box('B', { x = -280, y = 200, width = 100, height = 100 }, root)",
    );
    window.click_screen(-400.0, 200.0);
    assert_eq!(window.selected(), ["Root/A"]);
    window.click_at(window.on_screen(Vec3::ZERO), &[PointerButton::Primary]);
    assert_eq!(window.selected(), ["Rock"]);
    window.drag(window.at(-480.0, 280.0), window.at(-200.0, 120.0));
    assert_eq!(window.selected(), ["Root/A", "Root/B"]);
    window.drag(window.at(630.0, -350.0), window.at(-630.0, 350.0));
    assert_eq!(window.selected(), ["Rock"], "a box around the whole level");

    let place = window.at(-400.0, 200.0);
    window.click(&["Screen interface"]);
    window.click_at(place, &[PointerButton::Primary]);
    assert!(window.selected().is_empty() && !window.shows("Game screen"));
}

#[test]
fn a_drag_moves_several_as_one_step_and_escape_cancels_it() {
    let mut window = with_boxes(
        "box('A', { x = -300, y = 100, width = 100, height = 60 })
         box('B', { anchor = 'TopRight', x = -50, y = -50, width = 80, height = 80 })",
    );
    window.drag(window.at(-300.0, 100.0), window.at(-227.0, -141.0));
    assert_eq!((window.placed("A"), window.selected()), ([-227.0, -141.0, 100.0, 60.0], vec!["A".to_owned()]));
    window.select(&["A", "B"]);
    window.drag(window.at(-227.0, -141.0), window.at(-327.0, -181.0));
    assert_eq!([window.placed("A"), window.placed("B")], [[-327.0, -181.0, 100.0, 60.0], [-150.0, -90.0, 80.0, 80.0]]);

    let to = window.at(100.0, 100.0);
    window.begin_drag(window.at(-327.0, -181.0), to, PointerButton::Primary);
    assert_ne!(window.placed("A")[0], -327.0);
    window.press(Modifiers::NONE, Key::Escape);
    window.send(Event::PointerMoved(to + vec2(20.0, 0.0)));
    window.release(to);
    assert_eq!((window.placed("A")[0], window.steps()), (-327.0, vec!["Move A", "Move 2 entities"]));
    assert_eq!(window.entity("A").local().position, Vec3::ZERO);
}

#[test]
fn a_move_snaps_to_guides_or_with_ctrl_to_the_grid_and_arrows_nudge() {
    let mut window = with_boxes(
        "box('Post', { x = 333, y = 250, width = 100, height = 40 }) box('A', { x = -300, y = -200, width = 60, height = 60 })",
    );
    window.drag(window.at(-300.0, -200.0), window.at(315.0, 3.0));
    assert_eq!(window.placed("A")[..2], [313.0, 0.0], "its left edge is the post's, and its middle the screen's");
    window.hold(Modifiers::COMMAND);
    window.drag(window.at(313.0, 0.0), window.at(127.0, -84.0));
    window.hold(Modifiers::NONE);
    window.press(Modifiers::NONE, Key::ArrowLeft);
    window.press(Modifiers::SHIFT, Key::ArrowUp);
    assert_eq!(window.placed("A")[..2], [129.0, -70.0]);
}

#[test]
fn a_handle_moves_its_edges_and_no_others() {
    for (rect, from, to, expected) in [
        ("x = 200, y = 100", [300.0, 50.0], [340.0, 30.0], [220.0, 90.0, 240.0, 120.0]),
        ("anchor = 'TopLeft', x = 100, y = -100", [-540.0, 210.0], [-580.0, 170.0], [60.0, -100.0, 240.0, 100.0]),
        ("x = 200, y = 100, rotation = 90", [200.0, 200.0], [170.0, 260.0], [200.0, 130.0, 260.0, 100.0]),
    ] {
        let mut window = with_boxes(&format!("box('A', {{ width = 200, height = 100, {rect} }})"));
        window.select(&["A"]);
        window.drag(window.at(from[0], from[1]), window.at(to[0], to[1]));
        assert_eq!((window.placed("A"), window.steps()), (expected, vec!["Resize A"]), "{rect}");
    }
    let mut window = with_boxes("box('Bar', { stretch = 'Width', marginX = 40, y = 200, height = 100 })");
    window.select(&["Bar"]);
    window.drag(window.at(600.0, 200.0), window.at(400.0, 200.0));
    assert_eq!(window.rect_values("Bar", ["x", "marginX", "width"]), [-100.0, 140.0, 0.0]);
}

#[test]
fn a_drag_in_a_column_changes_the_order() {
    let mut window = with_boxes(
        "local column = world:CreateEntity('C') column:CreateComponent('Layout', { gap = 0 })
         for _, name in { 'A', 'B', 'D' } do box(name, { width = 200, height = 100 }, column) end",
    );
    window.drag(window.at(0.0, 100.0), window.at(60.0, 70.0));
    window.drag(window.at(0.0, 100.0), window.at(0.0, -30.0));
    assert_eq!((window.tree().as_str(), window.steps()), ("C, C/B, C/A, C/D", vec!["Reorder A"]));
    assert_eq!(window.placed("A")[..2], [0.0, 0.0]);
}

#[test]
fn another_anchor_keeps_the_element_in_place_and_then_it_follows_the_screens_shape() {
    let mut window = with_boxes("box('A', { x = 500, y = 250, width = 100, height = 60 })");
    window.select(&["A"]);
    window.click(&["Anchor: Top right"]);
    assert_eq!(window.placed("A"), [-90.0, -80.0, 100.0, 60.0]);
    window.click(&["Pivot: Center"]);
    assert_eq!(window.placed("A")[..2], [-140.0, -110.0]);

    window.click(&["Screen shape: 1280 × 720", "Ultrawide, 21:9"]);
    assert!((window.screen().aspect_ratio() - 2560.0 / 1080.0).abs() < 0.02);
    window.click_screen(0.0, 0.0);
    window.click_screen(853.0 - 140.0, 250.0);
    assert_eq!(window.selected(), ["A"]);
}

#[test]
fn framing_zooms_the_screen_and_leaves_the_camera() {
    let mut window = with_boxes("cube('Rock') box('A', { x = 500, y = 250, width = 100, height = 60 })");
    let (whole, rock) = (window.screen(), window.on_screen(Vec3::X));
    window.select(&["A"]);
    window.click(&["Frame selection"]);
    assert!(window.at(500.0, 250.0).distance(whole.center()) < 3.0 && window.screen().width() > whole.width() * 2.0);
    window.click(&["Frame selection"]);
    assert_eq!((window.screen(), window.on_screen(Vec3::X)), (whole, rock));
}

#[test]
fn text_is_shown_as_it_is_typed_and_takes_lines_and_an_input_method() {
    let mut window = with_boxes("world:CreateEntity('A'):CreateComponent('Text', { text = 'Old' })");
    window.select(&["A"]);
    let field = window.harness.get_by_role(egui::accesskit::Role::MultilineTextInput).rect().center();
    window.click_at(field, &[PointerButton::Primary]);
    window.send(Event::Text("er".to_owned()));
    assert_eq!(window.field("A", "text"), "Older".into());
    window.press(Modifiers::NONE, Key::Escape);
    assert_eq!((window.field("A", "text"), window.steps().len()), ("Old".into(), 0));

    window.click_at(field, &[PointerButton::Primary]);
    window.press(Modifiers::SHIFT, Key::Enter);
    for event in [ImeEvent::Enabled, ImeEvent::Preedit("にほ".to_owned()), ImeEvent::Commit("日本".to_owned())] {
        window.send(Event::Ime(event));
    }
    window.press(Modifiers::NONE, Key::Enter);
    assert_eq!((window.field("A", "text"), window.steps()), ("Old\n日本".into(), vec!["Set text of A"]));
}

#[test]
fn a_dropped_texture_goes_to_the_element_and_not_to_the_mesh_behind_it() {
    let mut window = with_boxes(
        "cube('Rock') box('A', { width = 600, height = 400 }):GetComponent('Image').color = Math.Color.Black",
    );
    window.import_stain();
    window.drag(window.find("stain"), window.on_screen(Vec3::ZERO));
    let image = window.entity("A").component_of(&builtin::IMAGE.id).unwrap().values.clone();
    assert_eq!(image.get("texture"), Some(&Value::Asset(window.asset("Textures/stain"))));
    assert_eq!(
        (builtin::IMAGE.value(&image, "color"), window.field("Rock", "material")),
        (Color::WHITE.into(), Value::Nil)
    );
    assert_eq!(window.steps()[1..], ["Give stain to A"]);
}

#[test]
fn what_lies_on_a_canvas_in_the_world_is_dragged_on_its_plane() {
    let mut window = with_boxes(
        "local sign = box('Sign', { width = 600, height = 400 })
         sign:CreateComponent('Canvas', { space = 'World', facing = 'Fixed' })
         box('A', { x = 100, y = 100, width = 120, height = 120 }, sign)",
    );
    window.click_at(window.on_screen(Vec3::new(1.0, 1.0, 0.0)), &[PointerButton::Primary]);
    window.drag(window.on_screen(Vec3::new(1.0, 1.0, 0.0)), window.on_screen(Vec3::new(-1.5, 1.0, 0.0)));
    assert_eq!((window.placed("A")[..2].to_vec(), window.steps()), (vec![-150.0, 100.0], vec!["Move A"]));
}

#[test]
fn a_short_scrub_moves_by_whole_points_and_scales_gently() {
    let mut window = with_boxes("box('A', { width = 100, height = 100 })");
    window.select(&["A"]);
    for label in ["Width", "Scale"] {
        // The scale tool has the same name.
        let places = window.harness.query_all_by_label(label).map(|node| node.rect().center());
        let field = places.max_by(|a, b| a.x.total_cmp(&b.x)).unwrap();
        window.drag(field, field + vec2(60.0, 0.0));
    }
    let [width, scale] = window.rect_values("A", ["width", "scale"]);
    assert!(width >= 108.0 && width.fract() == 0.0, "{width}");
    assert!((1.1..2.0).contains(&scale), "{scale}");
    assert!(window.shows("Expand Slice") && window.shows("Expand Region"));
}

#[test]
fn the_axes_make_way_for_an_element_in_their_corner_but_not_for_a_backdrop() {
    let top_of_axes = |window: &Window| window.harness.get_by_label("Look from the top").rect();
    let bare = top_of_axes(&with_boxes(""));
    assert_eq!(top_of_axes(&with_boxes("box('A', { stretch = 'Both' })")), bare);

    let window = with_boxes("box('A', { anchor = 'TopRight', width = 300, height = 120 })");
    assert!(top_of_axes(&window).top() >= window.at(0.0, 240.0).y);
}

#[test]
fn the_words_of_a_new_text_can_be_changed_without_scrolling() {
    let mut window = Window::with(&[], "");
    window.create_piece("Text");
    assert!(window.find("Text property").y < window.find("Anchor property").y);
    assert!(window.find("Text property").y < 300.0);
}
