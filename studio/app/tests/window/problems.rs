use egui::{Key, Modifiers};
use loam_scene::Value;

use crate::support::Window;

const SCRIPTS: &[(&str, &str)] = &[
    ("Chase", "return { mesh = Inject('Mesh'), speed = Field.Number(1, { max = 5 }) }"),
    ("Switch", "return { lamp = Field.Entity(), light = Inject('Light', { from = 'lamp' }) }"),
];
const PLAYER: &str = "world:CreateEntity('player'):CreateComponent('Chase')";
const MESSAGE: &str = "Incomplete composition of 'player': missing 'Mesh', needed by 'Chase'";

#[test]
fn a_missing_component_is_listed_leads_to_its_entity_and_is_mended_in_one_step() {
    let mut window = Window::with(SCRIPTS, PLAYER);
    assert!(window.shows(MESSAGE), "the tree's row has no badge");
    window.click(&["Problems (1) tab", "Add Mesh"]);
    assert_eq!((window.steps(), window.entity("player").components.len()), (vec!["Add Mesh"], 2));
    assert!(window.shows("No problems") && window.shows("Problems tab") && !window.shows(MESSAGE));
    window.undo();
    window.click_problem(MESSAGE);
    assert_eq!(window.selected(), ["player"]);
}

#[test]
fn a_card_mends_every_selected_entity_and_then_names_what_it_found() {
    let mut window = Window::with(SCRIPTS, &format!("{PLAYER} world:CreateEntity('rival'):CreateComponent('Chase')"));
    window.select(&["player", "rival"]);
    assert!(window.shows("Needs Mesh") && window.shows("Problems (2) tab"));
    window.click(&["Add Mesh"]);
    assert!(!window.shows("Needs Mesh") && window.shows("Problems tab"));
    assert_eq!(window.steps(), ["Add Mesh"]);
}

#[test]
fn a_problem_follows_an_edit_of_the_entity_that_is_injected_from() {
    let setup = "local post = world:CreateEntity('Post') post:CreateComponent('Light')
        world:CreateEntity('Lever'):CreateComponent('Switch', { lamp = post })";
    let mut window = Window::with(SCRIPTS, setup);
    window.click(&["Lever", "Go to Light of Post", "Remove Light"]);
    assert!(window.shows("missing 'Light', needed by 'Switch' on 'Post'"));
    window.click(&["Problems (1) tab", "Add Light to Post"]);
    assert_eq!((window.field("Post", "range"), window.shows("No problems")), (10.0.into(), true));
}

#[test]
fn a_text_that_no_font_of_the_game_can_show_is_a_warning_that_follows_edits() {
    let setup = "world:CreateEntity('Title'):CreateComponent('Text', { text = '开始' })
        world:CreateEntity('Greeting'):CreateComponent('Text', { text = 'Привет' })";
    let mut window = Window::with(&[], setup);
    window.click(&["Problems (1) tab"]);
    window.click_problem("'Title': no font of its Text has '始', '开'");
    assert_eq!(window.selected(), ["Title"]);
    window.click(&["Remove Text"]);
    assert!(window.shows("No problems"));
    window.undo();
    assert!(window.shows("Problems (1) tab"));
}

#[test]
fn a_slip_in_a_script_is_a_warning_that_leads_to_its_line_and_goes_once_mended() {
    let mut window =
        Window::with(&[("Slip", "local Slip = {}\nfunction Slip:OnStart() pritn(1) end\nreturn Slip")], "");
    window.click(&["Problems (1) tab"]);
    window.click_problem("Slip:2: Unknown global 'pritn'; did you mean 'print'?");
    window.press(Modifiers::COMMAND, Key::A);
    window.send(egui::Event::Paste("return {}".to_owned()));
    window.press(Modifiers::COMMAND, Key::S);
    assert!(window.shows("No problems"));
}

#[test]
fn saving_a_script_brings_its_error_or_the_values_that_no_longer_fit() {
    let mut window = Window::with(SCRIPTS, "cube('Crate'):CreateComponent('Chase', { speed = 4 })");
    let save = |window: &mut Window, text: &str| {
        window.press(Modifiers::COMMAND, Key::A);
        window.send(egui::Event::Paste(text.to_owned()));
        window.press(Modifiers::COMMAND, Key::S);
    };
    window.click(&["Crate", "More for Chase", "Edit script"]);
    save(&mut window, "return {\n speed = = }");
    window.click(&["Viewport tab", "Problems (1) tab"]);
    window.click_problem("Chase:2:");
    save(&mut window, "return { speed = Field.Number(1, { max = 2 }) }");
    assert!(window.shows("'Crate': Chase field 'speed' must be at most 2, not 4"));
    window.click(&["Set speed to 2"]);
    assert_eq!(window.field("Crate", "speed"), Value::Number(2.0));
}

#[test]
fn a_layout_that_never_had_the_tab_gains_it_but_a_closed_tab_stays_closed() {
    let mut window = Window::with(&[], "");
    window.click_at(window.find("Problems tab"), &[egui::PointerButton::Secondary]);
    window.click(&["Close"]);
    let window = window.crash_and_reopen();
    assert!(!window.shows("Problems tab"));

    let (directory, project, preferences) =
        (window.directory.clone(), window.path("p.mud"), window.path("preferences.ron"));
    drop(window);
    let older = std::fs::read_to_string(&preferences).unwrap().replace("has_seen_problems_tab:true,", "");
    std::fs::write(preferences, older).unwrap();
    let window = Window::on(directory, Some(loam_edit::Project::open(&project).unwrap()));
    let [console, problems, history] = ["Console tab", "Problems tab", "History tab"].map(|tab| window.find(tab).x);
    assert!(console < problems && problems < history);
}

impl Window {
    /// Clicks the Problems panel's row with this text, which is nearer its tab than whatever else shows the same.
    fn click_problem(&mut self, text: &str) {
        use egui_kittest::kittest::Queryable;
        let places = self.harness.query_all_by_label_contains(text).map(|node| node.rect().center());
        let tab = self.find("History tab");
        let row = places.min_by(|a, b| a.distance(tab).total_cmp(&b.distance(tab))).unwrap();
        self.click_at(row, &[egui::PointerButton::Primary]);
    }
}

#[test]
fn a_class_that_is_named_as_a_rule_and_is_none_is_listed_and_a_rule_says_what_it_is() {
    let setup = "local none = Editor.Asset('Plain')
        world.settings.rules = { { rule = none }, { rule = Editor.Asset('Peace'), enabled = false } }
        world:CreateEntity('Ghost'):CreateComponent('Exemption', { rule = none })
        world:CreateEntity('Referee'):CreateComponent('Peace')";
    let mut window = Window::with(&[("Plain", "return {}"), ("Peace", "return { OnJudge = print }")], setup);
    window.click(&["Problems (2) tab"]);
    window.click_problem("'Ghost': Exemption field 'rule' names 'Plain', which is not a rule");
    assert_eq!(window.selected(), ["Ghost"]);
    window.click_problem("World field 'rules' item 1 member 'rule' names 'Plain', which is not a rule");
    assert!(window.shows("Gravity"));
    window.click(&["Referee"]);
    assert!(window.shows("A rule, switched off in this world"));
}

#[test]
fn a_composers_range_for_a_field_that_its_message_lacks_is_listed() {
    let setup = "world:CreateEntity('Wizard'):CreateComponent('Composer', { allowed = {
        { message = { kind = 'Move' }, ranges = { { field = 'secnds' } } } } })";
    let mut window = Window::with(&[], setup);
    window.click(&["Problems (1) tab"]);
    assert!(window.shows("item 1 has a range for 'secnds', but Move has no such field; did you mean 'seconds'?"));
}
