use glam::Vec3;
use loam_scene::graph::Source;
use loam_scene::{FieldKind, MessageKind, MessageValue, Record, Value};

use super::{SCRIPTS, with_chain};
use crate::support::Window;

#[test]
fn a_field_and_the_recipient_become_parameters_which_are_edited_and_removed() {
    let mut window = with_chain(&["Move"]);
    window.fill_in("Seconds", "2");
    window.click(&["Take Seconds from a parameter", "New parameter", "To", "New parameter"]);
    let (graph, node) = (window.graph("Chain"), window.node("Move"));
    let seconds = graph.field_of(&node.bindings["seconds"]).unwrap();
    assert_eq!((seconds.default, seconds.min), (2.0.into(), Some(0.0)));
    assert_eq!(graph.field_of(&node.to).unwrap().kind, FieldKind::Entity);

    window.click(&["Show the graph's parameters", "Remove entity"]);
    assert_eq!(window.node("Move").to, Source::Target);
    window.fill_in("Name", "time");
    window.fill_in("Max", "1,5");
    let time = window.graph("Chain").field_of(&node.bindings["seconds"]).unwrap();
    assert_eq!((time.name.as_str(), time.default, time.max), ("time", 1.5.into(), Some(1.5)));
    window.fill_in("Min", "soon");
    assert!(window.shows("The min must be a number, not 'soon'"));

    window.click(&["Kind", "Color"]);
    assert!(window.node("Move").bindings.is_empty());
    window.fill_in("Budget", "50");
    window.click(&["Add parameter", "Vector3", "Move up vector"]);
    let graph = window.graph("Chain");
    let names = Vec::from_iter(graph.ordered_parameters().iter().map(|(_, it)| it.field.name.as_str()));
    assert_eq!((names, graph.budget), (vec!["vector", "time"], 50));
}

#[test]
fn set_field_offers_classes_and_fields_and_only_the_value_that_counts() {
    let mut window = with_chain(&["SetField"]);
    assert!(!window.shows("Value property"));
    window.click(&["Component", "Light", "Field", "intensity"]);
    window.fill_in("Value", "3");
    let fields = Record::EMPTY.with("component", "Light").with("field", "intensity").with("number", 3.0);
    assert_eq!(window.node("SetField").message.unwrap().fields, fields);
    window.click(&["Field", "kind", "Value", "Spot"]);
    assert_eq!(window.node("SetField").message.unwrap().fields.get("text"), Some(&"Spot".into()));
}

#[test]
fn a_message_field_edits_several_entities_each_by_itself_and_resets() {
    let setup = "for x, name in { 'A', 'B' } do
        cube(name, x):CreateComponent('Trigger', { message = { kind = 'Move', fields = { by = Math.Vector3(x, 0, 0) } } })
    end";
    let mut window = Window::with(SCRIPTS, setup);
    window.select(&["A", "B"]);
    window.click(&["Mesh"]);
    window.fill_in("By Y", "3");
    let by = |window: &Window, name| window.message_of(name).fields.get("by").and_then(Value::as_vector);
    assert_eq!([by(&window, "A"), by(&window, "B")], [1.0, 2.0].map(|x| Some(Vec3::new(x, 3.0, 0.0))));
    window.click(&["Reset By"]);
    assert_eq!(window.message_of("A"), MessageValue::new(MessageKind::built_in("Move")));

    window.click(&["Message"]);
    window.enter("ask");
    window.fill_in("Depth", "*=4");
    assert_eq!(window.message_of("B").fields, Record::EMPTY.with("depth", 8.0));
    window.click(&["Message"]);
    window.press(egui::Modifiers::NONE, egui::Key::Enter);
    assert_eq!(window.message_of("B").fields, Record::EMPTY.with("depth", 8.0));
    window.click(&["Message"]);
    for _ in 0..4 {
        window.press(egui::Modifiers::NONE, egui::Key::PageUp);
    }
    window.click(&["None"]);
    assert_eq!(window.field("B", "message"), Value::Nil);
}

#[test]
fn a_composer_lists_messages_with_their_fields() {
    let mut window = Window::with(SCRIPTS, "world:CreateEntity('Mage'):CreateComponent('Composer')");
    window.click(&["Mage", "Add to Allowed", "Message"]);
    window.enter("ask");
    window.fill_in("Depth", "+=1");
    assert!(window.shows("Ask property"));
    window.click(&["Add to Ranges", "Field", "depth"]);
    let allowed = window.field("Mage", "allowed");
    let message = allowed.as_list().unwrap()[0].as_record().unwrap().get("message").and_then(MessageValue::from_value);
    assert_eq!(message.unwrap().fields, Record::EMPTY.with("depth", 3.0));
    assert!(allowed.to_string().contains("field = \"depth\""), "{allowed}");
}

#[test]
fn a_new_parameter_that_is_required_shows_in_the_problems_of_the_world() {
    let mut window = Window::with(SCRIPTS, "world:CreateEntity('Lever'):CreateComponent('Trigger')");
    window.click(&["Lever", "Message", "New graph", "Add parameter", "Entity"]);
    assert!(window.shows("Problems tab"));
    window.click(&["Required"]);
    assert!(window.shows("Problems (1) tab"));
    window.click(&["Viewport tab", "Pick Entity in the viewport", "Lever"]);
    assert_eq!(window.message_of("Lever").fields.get("entity"), Some(&Value::Entity(window.key_of("Lever"))));
    assert!(window.shows("Problems tab"));
}

#[test]
fn a_trigger_says_what_it_lacks() {
    let mut window = Window::with(&[], "world:CreateEntity('Bare'):CreateComponent('Trigger')");
    window.click(&["Bare"]);
    assert!(window.shows("Enter needs a Collider"));
    window.click(&["Create", "Trigger zone"]);
    assert!(window.shows("When property") && !window.shows("needs a Collider"));
}

#[test]
fn an_instance_overrides_one_field_of_its_message() {
    let setup = "local lever = world:CreateEntity('Lever')
        lever:CreateComponent('Trigger', { message = { kind = 'Move', fields = { seconds = 2 } } })
        Editor.CreateType('Types/Pull', lever)";
    let mut window = Window::with(&[], setup);
    window.click(&["Lever"]);
    window.fill_in("By Y", "3");
    assert!(window.shows("Reset By") && !window.shows("Reset Seconds"));
    assert_eq!(window.message_of("Lever").fields, Record::EMPTY.with("by", Vec3::Y * 3.0).with("seconds", 2.0));
}
