//! Playing in the editor. The game runs on its own thread, so these tests wait for what they expect to see.

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{CursorGrab, Event, Key, Modifiers, PointerButton, ViewportCommand, ViewportId, vec2};
use egui_kittest::kittest::Queryable;
use glam::Vec3;
use loam_scene::{Entity, Library, Value, World};

use crate::support::Window;

const SCRIPTS: &[(&str, &str)] = &[
    ("Runner", include_str!("play/Runner.lua")),
    ("Spawner", "return { OnStart = function(self) self.world:CreateEntity('Spark') end }"),
    ("Faulty", "local Faulty = {}\nfunction Faulty:OnStart()\n error('out of fuel')\nend\nreturn Faulty"),
    ("Needy", "return { light = Inject('Light') }"),
    ("Quitter", "return { OnUpdate = function() Game.Quit() end, OnDestroy = function() print('Farewell') end }"),
    ("Locker", include_str!("play/Locker.lua")),
    ("Opener", "return { hud = Field.Asset('World'), OnStart = function(self) Game.Activate(self.hud) end }"),
];

fn with_runner(lua: &str) -> Window {
    Window::with(SCRIPTS, &format!("cube('Hero'):CreateComponent('Runner') {lua}"))
}

impl Window {
    /// The limit only keeps a failure from hanging.
    #[track_caller]
    pub(crate) fn wait_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let limit = Instant::now() + Duration::from_secs(180);
        while !is_done(self) {
            assert!(Instant::now() < limit, "it never happened");
            std::thread::yield_now();
            self.harness.step();
        }
    }

    #[track_caller]
    pub(crate) fn wait_for(&mut self, text: &str) {
        self.wait_until(|window| window.shows(text));
    }

    pub(crate) fn tap(&mut self, key: Key) {
        self.press(Modifiers::NONE, key);
    }

    pub(crate) fn hold_key(&mut self, key: Key, place: Key) {
        self.send(Event::Key {
            key,
            physical_key: Some(place),
            pressed: true,
            repeat: false,
            modifiers: Modifiers::NONE,
        });
    }

    fn live(&self) -> Arc<World> {
        self.project().mirrors().shown().unwrap().entities.clone()
    }

    pub(crate) fn live_entity(&self, name: &str) -> Option<Arc<Entity>> {
        self.live().entities().map(|(_, entity)| entity).find(|entity| entity.name() == name).cloned()
    }

    /// A field that the hero's script has set.
    fn hero(&self, field: &str) -> Option<Value> {
        self.live_entity("Hero")?.components.last()?.values.get(field).cloned()
    }

    fn hero_number(&self, field: &str) -> f64 {
        self.hero(field).and_then(|value| value.as_number()).unwrap_or_default()
    }

    fn rows(&self) -> Vec<Arc<Entity>> {
        let world = self.world();
        world.walk(None).map(|key| world.row(key).unwrap().clone()).collect()
    }

    /// The way of holding the pointer that the last frame asked for, if it asked.
    fn asked_grab(&self) -> Option<CursorGrab> {
        let commands = &self.harness.output().viewport_output.get(&ViewportId::ROOT)?.commands;
        commands
            .iter()
            .find_map(|command| if let ViewportCommand::CursorGrab(grab) = command { Some(*grab) } else { None })
    }
}

#[test]
fn the_panels_show_the_live_game_and_stop_restores_the_world_and_selection() {
    let mut window = with_runner("cube('Box', 3):CreateComponent('Spawner')");
    window.click(&["Hero"]);
    let before = window.rows();
    window.click(&["Play or resume"]);
    assert!(window.shows("Playing"));
    window.wait_until(|window| window.shows("Spark") && window.live_entity("Hero").unwrap().local().position.y > 0.0);
    window.click(&["Spark"]);
    assert!(window.shows("Properties of Spark"));

    window.click(&["Stop"]);
    assert!(!window.shows("Spark") && !window.shows("Keep the changes") && window.shows("Properties of Hero"));
    assert_eq!((window.rows(), window.selected()), (before, vec!["Hero".to_owned()]));
    assert!(window.project().history().steps().is_empty());
}

#[test]
fn a_paused_game_steps_once_for_each_press_and_asks_for_no_frames() {
    let mut window = with_runner("");
    window.click(&["Hero"]);
    window.tap(Key::F5);
    window.tap(Key::F7);
    // The game obeys in order, so once it has answered this edit it has paused.
    window.fill_in("Speed", "5");
    window.click(&["Step"]);
    window.wait_until(|window| window.hero_number("seenSpeed") == 5.0);
    let steps = window.hero_number("steps");
    window.tap(Key::F6);
    window.wait_until(|window| window.hero_number("steps") != steps);
    window.wait_for(&format!("Paused after {} steps", steps + 1.0));
    assert_eq!(window.hero_number("steps"), steps + 1.0);
    window
        .wait_until(|window| window.harness.output().viewport_output[&ViewportId::ROOT].repaint_delay == Duration::MAX);

    window.tap(Key::F5);
    window.wait_until(|window| window.hero_number("steps") > steps + 3.0);
}

#[test]
fn chosen_changes_by_hand_are_kept_as_one_step() {
    let mut window = with_runner("cube('Box', 3) cube('Ball', 5)");
    let before = window.rows();
    window.tap(Key::F5);
    window.click(&["Hero"]);
    window.fill_in("Speed", "5");
    window.fill_in("Speed", "7");
    window.wait_until(|window| window.hero_number("seenSpeed") == 7.0);
    window.click(&["Box"]);
    window.fill_in("Position X", "9");
    window.click(&["Ball"]);
    window.tap(Key::Delete);
    window.undo();
    assert!(window.shows("Undo waits") && window.live_entity("Ball").is_none());
    assert_eq!(window.rows(), before);

    window.tap(Key::F8);
    assert!(window.shows("Keep 3 changes") && window.shows("3, 0, 0") && window.shows("9, 0, 0"));
    window.tap(Key::Escape);
    window.click(&["Keep Box Transform Position", "Keep 2 changes"]);
    assert_eq!(window.steps(), ["Keep 2 changes from play"]);
    assert_eq!((window.tree(), window.entity("Box").local().position.x), ("Hero, Box".to_owned(), 3.0));
    let hero = window.entity("Hero");
    assert_eq!(hero.components[1].values, loam_scene::Record::EMPTY.with("speed", 7.0), "nothing that the game did");
    assert_eq!(hero.transform, before[0].transform);
    window.undo();
    assert_eq!(window.rows(), before);
}

#[test]
fn a_new_entity_is_one_change_and_a_spawned_one_cannot_be_kept() {
    let mut window = with_runner("cube('Box', 3):CreateComponent('Spawner')");
    window.tap(Key::F5);
    window.wait_for("Spark");
    window.click(&["Spark"]);
    window.fill_in("Position X", "2");
    window.click(&["Create", "Cone"]);
    window.tap(Key::Delete);
    window.click(&["Create", "Sphere"]);
    window.fill_in("Position X", "4");
    window.click(&["Box"]);
    window.fill_in("Position X", "8");
    window.fill_in("Position X", "3");

    window.tap(Key::F8);
    assert!(window.shows("Cannot be kept. The game spawned this entity"));
    window.click(&["Keep 1 change"]);
    assert_eq!((window.tree(), window.entity("Sphere").local().position.x), ("Hero, Box, Sphere".to_owned(), 4.0));
}

#[test]
fn a_scrub_tunes_the_game_as_it_goes_and_a_cancelled_one_is_not_offered() {
    let mut window = with_runner("");
    window.click(&["Hero", "Console tab"]);
    window.tap(Key::F5);
    let (from, to) = (window.find("Speed"), window.find("Speed") + vec2(60.0, 0.0));
    window.begin_drag(from, to, PointerButton::Primary);
    window.wait_for("Faster");
    window.tap(Key::Escape);
    window.release(to);
    window.wait_until(|window| window.hero_number("seenSpeed") == 2.0);
    window.tap(Key::F8);
    assert!(!window.shows("Keep the changes"));

    window.tap(Key::F5);
    window.drag(from, to);
    window.tap(Key::F8);
    window.click(&["Discard all"]);
    assert!(window.steps().is_empty() && !window.shows("Keep the changes"));
}

#[test]
fn what_is_being_typed_goes_to_the_project_at_play_and_to_the_game_at_stop() {
    let mut window = with_runner("");
    window.click(&["Hero"]);
    for (text, key) in [("4", Key::F5), ("6", Key::F8)] {
        window.click(&["Speed"]);
        window.press(Modifiers::COMMAND, Key::A);
        window.send(Event::Text(text.to_owned()));
        window.tap(key);
        assert_eq!(window.field("Hero", "speed"), 4.0.into());
    }
    window.click(&["Keep 1 change"]);
    assert_eq!(window.field("Hero", "speed"), 6.0.into());
}

#[test]
fn the_game_has_the_keys_until_another_panel_is_clicked() {
    let mut window = with_runner("");
    window.click(&["Hero"]);
    window.tap(Key::F5);
    // A French keyboard has Z in the place of W.
    window.hold_key(Key::Z, Key::W);
    window.wait_until(|window| window.hero("isWalking") == Some(true.into()));
    for key in [Key::Tab, Key::ArrowDown, Key::Delete, Key::H] {
        window.tap(key);
    }
    assert!(window.live_entity("Hero").is_some_and(|hero| !hero.is_hidden()));
    assert!(window.shows("The game has the keyboard"));

    window.click(&["Hero"]);
    window.wait_until(|window| window.hero("isWalking") == Some(false.into()));
    window.tap(Key::H);
    window.wait_until(|window| window.live_entity("Hero").unwrap().is_hidden());
    window.click(&["3D view"]);
    window.hold_key(Key::W, Key::W);
    window.wait_until(|window| window.hero("isWalking") == Some(true.into()));
    window.hold(Modifiers::SHIFT);
    window.press(Modifiers::SHIFT, Key::F7);
    assert!(window.shows("Paused after"));
}

#[test]
fn escape_frees_a_locked_pointer_and_a_click_gives_it_back() {
    let mut window = Window::with(SCRIPTS, "cube('Hero'):CreateComponent('Locker')");
    window.click(&["Hero"]);
    window.tap(Key::F5);
    window.wait_for("Escape frees the mouse");
    window.send(Event::MouseMoved(vec2(30.0, 0.0)));
    window.wait_until(|window| window.hero_number("turned") == 30.0);
    window.click(&["Stop"]);
    assert!(window.shows("Playing"), "a click while it is locked is the game's");

    window.harness.key_down(Key::Escape);
    window.harness.step();
    assert_eq!(window.asked_grab(), Some(CursorGrab::None));
    window.settle();
    window.button(window.find("3D view"), PointerButton::Primary, true);
    assert_eq!(window.asked_grab(), Some(CursorGrab::Confined));
}

#[test]
fn the_view_is_the_games_camera_or_the_editors_which_can_pick_and_drag() {
    let camera = "local eye = world:CreateEntity('Eye') eye:CreateComponent('Camera')
        eye.transform.position = Math.Vector3(3, 0, 10) cube('Box', 3)";
    let mut window = Window::with(SCRIPTS, camera);
    let spot = Vec3::X * 3.0;
    let off_center = |window: &Window| window.on_screen(spot) - window.find("3D view");
    let (in_editor, offset) = (window.on_screen(spot), off_center(&window));
    window.press(Modifiers::SHIFT, Key::F5);
    assert!(window.shows("Playing") && (off_center(&window) - offset).length() < 0.5);
    window.tap(Key::F8);

    window.tap(Key::F5);
    assert!(window.on_screen(spot).distance(window.find("3D view")) < 0.5);
    window.tap(Key::F4);
    window.click_at(in_editor, &[PointerButton::Primary]);
    assert_eq!(window.selected(), ["Box"]);
    window.drag(in_editor - vec2(0.0, 60.0), in_editor - vec2(0.0, 140.0));
    window.tap(Key::F8);
    assert_eq!(window.entity("Box").local().position, spot);
    window.click(&["Keep 1 change"]);
    assert!(window.entity("Box").local().position.y > 0.5);
}

#[test]
fn a_saved_script_is_reloaded_into_the_game_and_stays_a_step() {
    let mut window = with_runner("");
    window.click(&["Hero"]);
    window.tap(Key::F5);
    window.wait_until(|window| window.hero_number("steps") > 3.0);
    window.double_click("Runner");
    window.press(Modifiers::COMMAND, Key::A);
    window.send(Event::Paste(SCRIPTS[0].1.replace("seenSpeed = self.speed", "seenSpeed = -self.steps")));
    window.press(Modifiers::COMMAND, Key::S);
    window.wait_until(|window| window.hero_number("seenSpeed") < -3.0);
    window.tap(Key::F5);
    assert!(window.shows("Reloaded Runner"));
    window.tap(Key::F8);
    assert_eq!(window.steps(), ["Edit Runner"]);
}

#[test]
fn an_error_links_to_its_line_and_entity_and_shows_on_the_card() {
    let mut window = with_runner("cube('Rocket'):CreateComponent('Faulty')");
    window.tap(Key::F5);
    window.wait_for("Faulty:3: out of fuel");
    window.click(&["Dismiss", "Console tab"]);
    window.click_at(window.harness.get_by_label_contains("out of fuel").rect().center(), &[PointerButton::Primary]);
    window.click(&["Assets tab"]);
    assert!(window.shows("Faulty.lua tab") && window.shows("Properties of Rocket"));
    assert!(window.shows("Faulty:3: out of fuel") && window.shows("Playing"));
}

#[test]
fn an_incomplete_composition_is_refused_in_the_words_of_the_check() {
    let mut window = with_runner("cube('Lamp'):CreateComponent('Needy')");
    let message = window.project().check().unwrap().remove(0).message;
    window.tap(Key::F5);
    assert!(window.shows(&format!("The game cannot run.\n{message}")));
    assert!(!window.shows("Playing") && !window.shows("Search assets"), "the Problems tab covers Assets");
}

#[test]
fn a_button_calls_the_live_game_and_makes_no_step() {
    const BELL: &str =
        "return { ring = Field.Button('Toll'), Toll = function(self) self.world:CreateEntity('Echo') end }";
    let mut window = Window::with(&[("Bell", BELL)], "cube('Tower'):CreateComponent('Bell')");
    window.tap(Key::F5);
    window.click(&["Tower", "Ring"]);
    window.wait_until(|window| window.live_entity("Echo").is_some());
    assert_eq!((window.tree(), window.steps().len()), ("Tower".to_owned(), 0));
}

#[test]
fn a_game_that_quits_stops() {
    let mut window = with_runner("cube('Exit'):CreateComponent('Quitter')");
    window.click(&["Console tab"]);
    window.tap(Key::F5);
    window.wait_for("Farewell");
    window.wait_until(|window| !window.shows("Playing"));
    assert!(window.project().mirrors().all().is_empty());
}

#[test]
fn the_world_picker_chooses_among_the_live_worlds() {
    let lua = "Editor.CreateWorld('Worlds/Hud'):CreateEntity('Score')
        cube('Boot'):CreateComponent('Opener', { hud = Editor.Asset('Worlds/Hud') })";
    let mut window = Window::with(SCRIPTS, lua);
    window.tap(Key::F5);
    window.wait_until(|window| window.project().mirrors().all().len() == 2);
    window.click(&["Open world", "Worlds/Hud", "Score"]);
    window.fill_in("Position X", "2");
    window.tap(Key::F8);
    window.click(&["Keep 1 change"]);
    assert_eq!(window.tree(), "Boot");
    let assets = window.project().assets();
    let hud = assets.world(assets.require("Worlds/Hud").unwrap()).unwrap();
    assert_eq!(hud.entity(hud.root().unwrap()).unwrap().local().position.x, 2.0);
    assert_eq!(assets.path(window.project().selection().world().unwrap()), "Worlds/Main");
}

#[test]
fn closing_the_project_asks_about_changes_by_hand_and_ends_the_game() {
    let mut window = with_runner("");
    let assets = Arc::downgrade(window.project().assets());
    window.tap(Key::F5);
    window.click(&["Hero"]);
    window.fill_in("Speed", "5");
    window.click(&["File", "Close project", "Leave"]);
    assert!(window.harness.state().project().is_none());
    window.wait_until(|_| assets.strong_count() == 0);
}

#[test]
fn a_stop_in_a_script_frees_the_mouse_and_the_keys_and_the_window_can_close() {
    let mut window = with_runner("cube('Eye'):CreateComponent('Locker')");
    window.click(&["Hero"]);
    window.tap(Key::F5);
    window.wait_for("Escape frees the mouse");
    window.hold_key(Key::W, Key::W);
    window.wait_until(|window| window.hero("isWalking") == Some(Value::Bool(true)));
    window.press(Modifiers::SHIFT, Key::F9);
    window.wait_for("Call stack");
    window.click(&["Continue"]);
    window.wait_until(|window| window.hero("isWalking") == Some(Value::Bool(false)));

    window.wait_for("Escape frees the mouse");
    window.press(Modifiers::SHIFT, Key::F9);
    window.wait_for("Call stack");
    assert!(window.crash_and_reopen().shows("Not playing"));
}

#[test]
fn a_world_with_no_camera_and_no_use_for_input_can_be_edited_as_soon_as_it_plays() {
    let mut window = Window::with(SCRIPTS, "cube('Box'):CreateComponent('Spawner')");
    window.tap(Key::F5);
    window.wait_for("Spark");
    let spot = window.on_screen(Vec3::ZERO);
    window.click_at(spot, &[PointerButton::Primary]);
    window.drag(spot - vec2(0.0, 60.0), spot - vec2(0.0, 140.0));
    window.tap(Key::F8);
    window.click(&["Keep 1 change"]);
    assert!(window.entity("Box").local().position.y > 0.5);

    window.click(&["Create", "Switch"]);
    window.tap(Key::F5);
    window.wait_for("The game has the keyboard");
}

#[test]
fn a_camera_that_the_game_makes_takes_over_from_the_editors() {
    const DIRECTOR: &str = "return { OnStart = function(self)
        local eye = self.world:CreateEntity('Eye')
        eye.transform.position = Math.Vector3(3, 0, 10)
        eye:CreateComponent('Camera')
    end, OnUpdate = function(self) self._jumps = Input.IsDown('jump') end }";
    let mut window = Window::with(&[("Director", DIRECTOR)], "cube('Boot'):CreateComponent('Director')");
    window.tap(Key::F5);
    window.wait_until(|window| window.on_screen(Vec3::X * 3.0).distance(window.find("3D view")) < 0.5);
}
