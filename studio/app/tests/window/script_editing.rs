//! Completion, tips, warnings and finding one's way, with the real language service.

use egui::{Event, ImeEvent, Key, Modifiers, PointerButton, Pos2, Shape, vec2};
use egui_kittest::kittest::Queryable;
use loam_scene::Library;

use crate::support::Window;

pub(crate) const SCRIPTS: &[(&str, &str)] = &[
    (
        "Route",
        "local Route = {}\n-- The index after this one.\nfunction Route.Next(list, index)\n    return index % #list + 1\nend\nreturn Route\n",
    ),
    (
        "Guard",
        "local Route = require('Route')\nlocal Guard = { speed = 2, spare = 1 }\nfunction Guard:OnUpdate(dt)\n\n    self._at = Route.Next({ self.speed }, 1)\nend\nreturn Guard\n",
    ),
];

/// With the cursor on the empty line in `OnUpdate`.
pub(crate) fn in_guard() -> Window {
    let mut window = Window::with(SCRIPTS, "");
    window.double_click("Guard");
    (0..3).for_each(|_| window.tap(Key::ArrowDown));
    window
}

impl Window {
    pub(crate) fn write(&mut self, text: &str) {
        text.chars().for_each(|letter| self.harness.event(Event::Text(letter.into())));
        self.settle();
    }

    /// The line that has the cursor.
    pub(crate) fn code_line(&self) -> String {
        self.harness.get_by_label("Code").value().unwrap_or_default()
    }

    pub(crate) fn script_text(&self, name: &str) -> String {
        let assets = self.project().assets();
        assets.script(assets.find_script(name).unwrap()).unwrap().text.to_string()
    }

    /// Just inside the second letter of some code.
    fn place_of(&self, code: &str) -> Pos2 {
        let place = |shape: &Shape| {
            let Shape::Text(text) = shape else { return None };
            let glyph = text.galley.rows[0].glyphs.get(text.galley.text().find(code)? + 1)?;
            Some(text.pos + vec2(glyph.pos.x + 2.0, 7.0))
        };
        self.harness.output().shapes.iter().find_map(|clipped| place(&clipped.shape)).unwrap()
    }
}

#[test]
fn the_list_narrows_as_one_types_and_takes_keys_and_clicks() {
    let mut window = in_guard();
    window.write("self.");
    assert!(window.shows("Complete speed") && window.shows("Complete transform"));
    window.harness.event(Event::Text("s".into()));
    window.harness.event(Event::Text("p".into()));
    window.harness.step();
    assert!(window.shows("Complete speed") && !window.shows("Complete transform"), "in the very frame");
    window.write("e");
    window.tap(Key::Enter);
    assert_eq!(window.code_line(), "self.speed");
    assert!(!window.shows("Complete "));

    window.write(" = Route.");
    assert!(window.shows("The index after this one."));
    window.tap(Key::Tab);
    window.write("(self.");
    window.click(&["Complete spare"]);
    window.write(")");
    assert_eq!(window.code_line(), "self.speed = Route.Next(self.spare)");
}

#[test]
fn enter_breaks_a_line_that_may_be_finished() {
    for (typed, is_offered) in
        [("local a = d", true), ("local a = self.speed", true), ("if dt then", false), ("-- self.s", false)]
    {
        let mut window = in_guard();
        window.write(typed);
        assert!(!is_offered || window.shows("Complete "), "{typed}");
        window.tap(Key::Enter);
        assert_eq!(window.code_line().trim(), "", "{typed}");
    }
    let mut window = in_guard();
    window.write("local a = d");
    window.tap(Key::ArrowDown);
    window.tap(Key::ArrowUp);
    window.tap(Key::Enter);
    assert_eq!(window.code_line(), "local a = dt");
}

#[test]
fn escape_closes_the_list_and_control_space_brings_it_back() {
    let mut window = in_guard();
    window.write("self.entity:GetComponent(\"Rig");
    window.tap(Key::Escape);
    assert!(!window.shows("Complete "));
    window.press(Modifiers::COMMAND, Key::Space);
    window.tap(Key::Enter);
    assert_eq!(window.code_line(), "self.entity:GetComponent(\"RigidBody");
}

#[test]
fn a_call_tip_lasts_as_long_as_its_call_and_a_resting_pointer_shows_the_doc() {
    let mut window = in_guard();
    window.write("Route.Next({}, ");
    assert!(window.shows("Next(list, index)"));
    window.write("1)");
    assert!(!window.shows("Next(list, index)"));
    window.send(Event::PointerMoved(window.place_of("Next({ self")));
    window.wait_for("The index after this one.");
    window.write(" ");
    assert!(!window.shows("The index after this one."));
}

#[test]
fn warnings_and_errors_are_marked_while_typing() {
    let mut window = in_guard();
    window.write("pritn(dt)");
    assert!(window.shows("Warning on line 4: Unknown global 'pritn'"));
    window.press(Modifiers::COMMAND, Key::Home);
    window.harness.key_press(Key::Enter);
    window.harness.run_steps(2);
    assert!(window.shows("Warning on line 5"), "it moves with its line before the next check");
    window.write("local a = Math.Vec");
    assert!(window.shows("Complete Vector3") && !window.shows("on line 2"), "an open list holds complaints back");
    window.write(" = ");
    assert!(window.shows("Error on line 2"));
}

#[test]
fn definitions_are_reached_by_key_click_and_menu_and_there_is_a_way_back() {
    let mut window = in_guard();
    window.click_at(window.place_of("Next({ self"), &[PointerButton::Primary]);
    window.tap(Key::F12);
    assert_eq!(window.code_line(), "function Route.Next(list, index)");
    window.press(Modifiers::ALT, Key::ArrowLeft);
    assert!(window.code_line().contains("self._at"));
    window.press(Modifiers::ALT, Key::ArrowRight);
    assert_eq!(window.code_line(), "function Route.Next(list, index)");
    window.click(&["Script", "Go back"]);

    window.hold(Modifiers::COMMAND);
    window.click_at(window.place_of("speed }"), &[PointerButton::Primary]);
    window.hold(Modifiers::NONE);
    assert!(window.code_line().starts_with("local Guard = { speed"));
    window.click_at(window.place_of("require"), &[PointerButton::Secondary]);
    window.click(&["Go to definition"]);
    assert!(window.shows("No script defines this"));
}

#[test]
fn uses_are_listed_across_scripts_and_drafts() {
    let mut window = in_guard();
    window.write("Route.Next({}, 2) -- Next");
    window.click_at(window.place_of("Next({ self"), &[PointerButton::Primary]);
    window.press(Modifiers::SHIFT, Key::F12);
    assert!(window.shows("Uses of “Next”") && window.shows("3 uses in 2 scripts"));
    window.click(&["3: function Route.Next(list, index)"]);
    assert_eq!(window.code_line(), "function Route.Next(list, index)");
}

#[test]
fn keys_during_a_composition_belong_to_the_input_method_even_with_the_list_open() {
    let mut window = in_guard();
    window.write("self.sp");
    let compose = |text: &str| Event::Ime(ImeEvent::Preedit(text.to_owned()));
    window.send(compose("にほ"));
    for key in [Key::Backspace, Key::Enter, Key::Tab, Key::ArrowDown, Key::Delete, Key::F5, Key::F12] {
        window.tap(key);
    }
    window.press(Modifiers::COMMAND, Key::S);
    assert_eq!(window.code_line(), "self.sp");
    assert!(window.steps().is_empty() && !window.shows("Playing") && window.project().checkpoint_time().is_none());

    window.send(compose("に"));
    let backspace = Event::Key {
        key: Key::Backspace,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: Modifiers::NONE,
    };
    window.harness.input_mut().events.extend([compose(""), backspace]);
    window.settle();
    assert!(window.code_line() == "self.sp" && window.shows("Complete speed"));
    window.send(compose("にほ"));
    window.send(Event::Ime(ImeEvent::Commit("日本".to_owned())));
    assert_eq!(window.code_line(), "self.sp日本");
}

#[test]
fn the_tab_says_whether_saving_reloaded() {
    let mut window = in_guard();
    window.write("print(dt)");
    assert!(!window.shows("Reloaded"));
    window.press(Modifiers::COMMAND, Key::S);
    assert!(window.shows("Reloaded"));
    window.write(" =");
    window.press(Modifiers::COMMAND, Key::S);
    assert!(window.shows("Not reloaded") && !window.shows("Reloaded"));
}

#[test]
fn new_scripts_work_together_and_have_no_warnings() {
    const DRIVER: &[(&str, &str)] = &[(
        "Driver",
        "local Driver = {}
         function Driver:OnStart()
             self._walker = self.world:CreateEntity('Walker')
             self._walker:CreateComponent('NewScript', { target = self.entity, speed = 30 })
         end
         function Driver:OnUpdate()
             if not self._sent and (self._walker.transform.position - self.transform.position):Length() < 0.001 then
                 self._sent = true
                 self.entity:Send(self._walker, 'NewMessage', { amount = require('NewModule').NextIndex({ 1, 2, 3 }, 1) })
             end
         end
         return Driver",
    )];
    let mut window = Window::with(DRIVER, "cube('Goal', 3):CreateComponent('Driver')");
    for item in ["New script", "New message", "New module"] {
        window.click(&["Script", item]);
        window.tap(Key::Enter);
        assert!(window.shows("Code") && !window.shows("Warning on line") && !window.shows("Error on line"), "{item}");
    }
    window.tap(Key::F5);
    window.click(&["Console tab"]);
    window.wait_for("Walker got 2");
}

#[test]
fn a_new_script_takes_the_keyboard_once_it_is_named() {
    let mut window = Window::with(&[], "");
    window.click(&["Script", "New script"]);
    window.enter("Guard");
    window.write("--");
    window.press(Modifiers::COMMAND, Key::S);
    assert!(window.script_text("Guard").starts_with("---- Walks"));
}
