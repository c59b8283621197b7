//! The property grid and the menus, with no mouse.

use egui::{Event, Key, Modifiers, Shape};
use egui_kittest::kittest::NodeT;
use loam_scene::Value;
use loam_ui_assets::Tokens;

use crate::palette::choose;
use crate::support::Window;

const DOOR: &str = "return {
    speed = 2,
    jammed = false,
    mood = Field.Enum('calm', { 'calm', 'angry' }),
    lever = Field.Entity(),
    stops = Field.List(Field.Number(1)),
    ease = Field.Curve({ 0, 0.5, 1 }),
}";

fn with_door() -> Window {
    let mut window =
        Window::with(&[("Door", DOOR)], "cube('Lever') cube('Gate'):CreateComponent('Door', { stops = { 1, 2 } })");
    window.harness.set_size([1280.0, 600.0].into());
    choose(&mut window, "@gate");
    window
}

impl Window {
    fn focused(&self) -> String {
        let node = self.harness.root().children_recursive().find(|node| node.is_focused());
        node.and_then(|node| node.accesskit_node().label()).unwrap_or_default()
    }

    /// Presses the key until that control has the keyboard, and sees that it is then in view and marked.
    #[track_caller]
    fn walk_to(&mut self, key: Key, label: &str) {
        let mut passed = Vec::new();
        while passed.last().is_none_or(|last| last != label) {
            assert!(passed.len() < 60, "{label} is not among {passed:?}");
            self.tap(key);
            passed.push(self.focused());
        }
        let middle = self.harness.root().children_recursive().find(|node| node.is_focused()).unwrap().rect().center();
        let accent = Tokens::of(&self.harness.ctx).accent;
        let is_marked = self.harness.output().shapes.iter().any(|it| {
            matches!(&it.shape, Shape::Rect(ring) if ring.stroke.color == accent && ring.rect.contains(middle))
                && it.clip_rect.contains(middle)
        });
        assert!(is_marked, "{label} does not show that it has the keyboard");
    }

    #[track_caller]
    fn use_next(&mut self, label: &str) {
        self.walk_to(Key::Tab, label);
        self.tap(Key::Enter);
    }
}

#[test]
fn tab_enters_the_grid_and_every_kind_of_field_takes_keys() {
    let mut window = with_door();
    window.tap(Key::Tab);
    assert_eq!(window.focused(), "Name");
    window.walk_to(Key::Tab, "Speed");
    window.enter("7");
    window.use_next("Jammed");
    window.use_next("Mood");
    [Key::ArrowDown, Key::Enter].into_iter().for_each(|key| window.tap(key));
    window.use_next("Lever");
    window.enter("lev");
    window.use_next("Move Item 1 down");
    let fields = ["speed", "jammed", "mood", "lever", "stops"].map(|name| window.field("Gate", name));
    let (lever, stops) = (Value::Entity(window.key_of("Lever")), Value::List(vec![2.0.into(), 1.0.into()].into()));
    assert_eq!(fields, [7.0.into(), true.into(), "angry".into(), lever, stops]);

    window.use_next("Expand Ease");
    window.use_next("Ease key 2");
    assert!(window.shows("2 of 3"));
    window.use_next("Add component");
    window.enter("light");
    assert_eq!(window.entity("Gate").components.len(), 3);
}

#[test]
fn a_card_and_its_menu_take_keys_and_undo_works_meanwhile() {
    let mut window = with_door();
    window.use_next("Enable Door");
    assert!(!window.entity("Gate").components[1].is_enabled());
    window.undo();
    assert!(window.steps().is_empty());
    window.use_next("More for Door");
    window.walk_to(Key::ArrowDown, "Reset all values");
    window.tap(Key::Enter);
    assert_eq!(window.field("Gate", "stops"), Value::List(Vec::new().into()));

    window.walk_to(Key::Tab, "Speed");
    window.send(Event::Text("9".to_owned()));
    window.tap(Key::Tab);
    window.press(Modifiers::SHIFT, Key::Tab);
    assert_eq!(window.focused(), "Reset Speed");
    window.tap(Key::Enter);
    assert_eq!(window.field("Gate", "speed"), 2.0.into());
}

#[test]
fn arrows_walk_a_menu() {
    let mut window = with_door();
    window.click(&["Create"]);
    window.walk_to(Key::ArrowDown, "Cone");
    window.walk_to(Key::ArrowUp, "Sphere");
    window.tap(Key::Enter);
    assert_eq!(window.tree(), "Lever, Gate, Sphere");
}

#[test]
fn a_screen_reader_is_never_pointed_at_a_control_that_has_gone() {
    let mut window = Window::with(&[], "");
    let focus_nothing = |ui: &mut egui::Ui| {
        let nothing = egui::Id::new(ui.ctx().cumulative_pass_nr());
        ui.memory_mut(|memory| memory.request_focus(nothing));
    };
    window.harness.ctx.on_end_pass("lose the focus", std::sync::Arc::new(focus_nothing));
    // The harness reads the tree as a screen reader's adapter does, which panics at a focus that is not in it.
    window.harness.run_steps(3);
    assert!(window.shows("This world is empty"));
}

#[test]
fn an_entity_with_a_blank_name_has_a_row_that_can_be_read() {
    let mut window = Window::with(&[], "cube(' ')");
    window.click(&["(no name)"]);
    assert_eq!(window.selected().len(), 1);
}
