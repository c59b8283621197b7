use loam_scene::graph::{GraphEdit, Source};
use loam_scene::{AssetKind, Field, Library, Value};

use super::{DAMAGE, OPEN, add, remove, set, wire};
use crate::studio::{Studio, assert_mentions};

fn parameter(id: &str, field: Field) -> GraphEdit {
    GraphEdit::SetParameter { id: id.into(), field }
}

/// `Open`, sent with a time of 5 by a trigger and by the graph `Outer`.
fn with_senders() -> Studio {
    let mut studio = Studio::new();
    studio.put_graph("Open", OPEN);
    let outer =
        "{ nodes = { { kind = 'Open', fields = { time = 5 }, bind = { door = 'Sender' } }, { kind = 'Use' } } }";
    studio.put_graph("Outer", outer);
    studio.with_trigger("trigger.message = { kind = 'Open', fields = { time = 5 } }").unwrap();
    studio
}

#[test]
fn deleting_a_node_clears_its_wires_and_undo_brings_them_back() {
    let mut studio = Studio::new();
    studio.put_graph("Open", OPEN);
    let before = studio.snapshot();
    studio.edit_graph("Open", [remove("wait")]).unwrap();
    assert_eq!(studio.wires("Open"), "");
    assert_eq!(studio.problems(), ["warning: Graphs/Open: Use never runs, since no wire leads to it from the entry"]);
    studio.edit_graph("Open", [remove("lift")]).unwrap();
    assert_eq!(studio.graph("Open").entry, None);
    studio.restart();
    (0..2).for_each(|_| _ = studio.undo().unwrap());
    studio.snapshot().assert_same(&before);
    assert_eq!(studio.wires("Open"), "lift.Done>wait wait.Done>use");
}

#[test]
fn an_edit_that_does_not_fit_is_refused_with_its_reason() {
    let mut studio = Studio::new();
    studio.put_graph("Open", OPEN);
    let bind = |field: &str, id: &str| GraphEdit::Bind {
        node: "lift".into(),
        field: field.into(),
        source: Some(Source::Parameter(id.into())),
    };
    for (edits, words) in [
        (vec![wire("lift", "Don", "use")], "did you mean 'Done'"),
        (vec![wire("lift", "Done", "nowhere")], "no node 'nowhere'"),
        (vec![set("wait", "seconds", -1.0)], "Delay field 'seconds' must be at least 0"),
        (vec![add("s", "SetField"), set("s", "entity", Value::Entity(studio.main))], "belongs to no world"),
        (vec![add("x", "Exit"), set("x", "name", "Refused")], "cannot be named 'Refused'"),
        (vec![add("lift", "Use")], "not free"),
        (vec![add("x", "Mvoe")], "did you mean 'Move'"),
        (vec![bind("by", "time")], "takes a Vector3, but 'time' is a number"),
        (vec![bind("seconds", "tim")], "no parameter"),
        (vec![parameter("new", Field::bool("door", true))], "the name of another"),
        (vec![parameter("new", Field::bool("two words", true))], "letters and digits"),
        (vec![parameter("new", Field::number("n", 5.0).within(0.0, 1.0))], "at most 1"),
        (vec![GraphEdit::SetBudget(0)], "from 1 to"),
    ] {
        assert_mentions(studio.edit_graph("Open", edits).unwrap_err(), &[words]);
    }
}

#[test]
fn a_wrong_plain_form_is_refused_with_its_place() {
    let mut studio = Studio::new();
    for (plain, words) in [
        ("3", "must be a table"),
        ("{ node = {} }", "did you mean 'nodes'"),
        (
            "{ nodes = { { kind = 'Mvoe' } } }",
            "Node '1' cannot be sent: there is no message 'Mvoe'; did you mean 'Move'",
        ),
        ("{ nodes = { { kind = 'Delay', fields = { second = 1 } } } }", "did you mean 'seconds'"),
        ("{ nodes = { { kind = 'Delay', seconds = 1 } } }", "must have 'seconds' among its fields"),
        ("{ nodes = { { kind = 'Delay', fields = { seconds = '$time' } } } }", "as in bind = { seconds = \"$time\" }"),
        (
            "{ parameters = { { name = 'door', kind = 'Entity' } }, nodes = { { kind = 'Use', to = '$dor' } } }",
            "did you mean '$door'",
        ),
        ("{ nodes = { { kind = 'Use', next = 7 } } }", "wired to '7', which is no node"),
        ("{ nodes = { { kind = 'Use', to = 'door' } } }", "$door"),
        ("{ nodes = { { kind = 'Use', to = 'Current' } } }", "outside a ForEach"),
        ("{ nodes = { { kind = 'PlaySound' } } }", "PlaySound field 'sound' is required"),
        ("{ parameters = { n = { kind = 'Float' } } }", "must be one of"),
        ("{ parameters = { n = { kind = 'Number', max = 1, default = 2 } } }", "at most 1"),
        ("{ nodes = table.create(1001, { kind = 'Use' }) }", "at most 1000 nodes"),
    ] {
        assert_mentions(studio.try_graph("G", plain).unwrap_err(), &[words]);
    }
    assert_eq!(studio.assets().find_graph("G"), None);
}

#[test]
fn a_graph_that_is_read_and_written_back_makes_no_step() {
    let mut studio = with_senders();
    let steps = studio.labels().len();
    studio
        .lua(
            "for _, path in { 'Graphs/Open', 'Graphs/Outer' } do Editor.SetGraph(path, Editor.GetGraph(path)) end",
            &[],
        )
        .unwrap();
    assert_eq!(studio.labels().len(), steps);
}

#[test]
fn senders_keep_their_values_when_a_parameter_is_renamed_and_its_name_is_used_again() {
    let mut studio = with_senders();
    studio.edit_graph("Open", [parameter("time", Field::number("span", 2.0))]).unwrap();
    assert_eq!(studio.with_trigger("print(trigger.message.fields.span)").unwrap(), "5");
    studio.edit_graph("Open", [parameter("new", Field::number("time", 1.0))]).unwrap();
    assert_eq!(studio.with_trigger("local it = trigger.message.fields print(it.span, it.time)").unwrap(), "5 1");
    let fields = studio.graph("Outer").nodes["1"].message.clone().unwrap().fields;
    assert_eq!(Value::from(fields).to_string(), "{span = 5}");
    assert_eq!(studio.problems(), [""; 0]);
}

#[test]
fn deleting_a_parameter_clears_what_was_bound_to_it_and_what_senders_gave() {
    let mut studio = with_senders();
    let before = studio.snapshot();
    studio.edit_graph("Open", ["door", "time"].map(|id| GraphEdit::RemoveParameter(id.into()))).unwrap();
    let (lift, sender) = (studio.graph("Open").nodes["lift"].clone(), studio.graph("Outer").nodes["1"].clone());
    assert_eq!((lift.to, lift.bindings.len(), sender.bindings.len()), (Source::Target, 0, 0));
    assert_eq!(studio.problems(), [""; 0]);
    studio.undo().unwrap();
    studio.snapshot().assert_same(&before);
}

#[test]
fn a_wire_follows_an_exit_that_is_renamed() {
    let mut studio = with_senders();
    studio.edit_graph("Open", [add("end", "Exit"), wire("use", "Done", "end")]).unwrap();
    studio.edit_graph("Open", [set("end", "name", "Opened")]).unwrap();
    assert_eq!((studio.wires("Outer").as_str(), studio.problems().len()), ("1.Opened>2", 0));
}

#[test]
fn a_change_to_a_script_shows_in_the_graphs_and_triggers_that_send_it() {
    let mut studio = Studio::new();
    studio.save_script("Damage", DAMAGE);
    studio.put_graph(
        "Hit",
        "{ nodes = { { kind = 'Damage', fields = { amount = 50 }, next = { Dead = 2 } }, { kind = 'Destroy' } } }",
    );
    studio.with_trigger("trigger.message = { kind = 'Damage', fields = { amount = 50 } }").unwrap();
    studio.save_script("Damage", &DAMAGE.replace("amount =", "harm =").replace("min = 0", "was = 'amount'"));
    assert_eq!(studio.problems(), [""; 0]);
    studio.save_script("Damage", &DAMAGE.replace("99", "20").replace("'Dead'", "'Down'"));
    assert_eq!(
        studio.problems(),
        [
            "error: Graphs/Hit: Damage field 'amount' must be at most 20, not 50",
            "error: Graphs/Hit: Damage has no exit 'Dead'; did you mean 'Down'?",
            "error: Worlds/Main: 'Lever': Trigger field 'message' holds Damage, whose field 'amount' must be at most 20, not 50",
        ]
    );
    studio.save_script("Damage", &DAMAGE.replace("amount =", "harm ="));
    assert_eq!(
        studio.problems(),
        [
            "warning: Graphs/Hit: Damage has no field 'amount' now, so its value 50 is not used",
            "warning: Worlds/Main: 'Lever': the message Damage has no field 'amount'; its value, 50, is kept",
        ]
    );
}

#[test]
fn a_used_graph_is_deleted_only_by_force_which_empties_its_nodes_and_fields() {
    let mut studio = with_senders();
    assert_mentions(studio.delete("Graphs/Open", false).unwrap_err(), &["Graphs/Outer", "Worlds/Main"]);
    studio.delete("Graphs/Open", true).unwrap();
    assert_eq!(studio.with_trigger("print(trigger.message)").unwrap(), "nil");
    assert_eq!(studio.problems(), ["error: Graphs/Outer: Empty node has no message; choose one, or delete the node"]);
    studio.edit_graph("Outer", [remove("1"), GraphEdit::SetEntry(Some("2".into()))]).unwrap();
    assert_eq!(studio.problems(), [""; 0]);
}

#[test]
fn a_literal_name_is_bound_to_its_graph_whichever_came_first() {
    let mut studio = Studio::new();
    let text = "return { Go = function(self) self.entity:Send(self.entity, 'Open') return { kind = 'Shut' }, { kind = 'Plain' } end }";
    studio.save_script("Plain", "return {}");
    let shut = studio.put_graph("Shut", "{}");
    let user = studio.save_script("User", text);
    let open = studio.put_graph("Open", OPEN);
    studio.move_to("Graphs/Open", "Graphs/Lift").unwrap();
    assert_eq!(studio.assets().script(user).unwrap().bindings, [("Open".into(), open), ("Shut".into(), shut)]);
    assert_mentions(studio.delete("Graphs/Lift", false).unwrap_err(), &["Scripts/User"]);
    studio.change(move |transaction| transaction.move_and_rewrite(open, "Graphs/Raise")).unwrap();
    assert_mentions(&studio.assets().script(user).unwrap().text, &["self.entity, 'Raise'"]);
}

#[test]
fn graphs_and_classes_share_one_set_of_names() {
    let mut studio = Studio::new();
    studio.save_script("Damage", DAMAGE);
    let open = studio.put_graph("Open", OPEN);
    assert_mentions(studio.try_graph("Damage", "{}").unwrap_err(), &["taken by 'Scripts/Damage'"]);
    assert_mentions(studio.move_to("Scripts/Damage", "Scripts/Open").unwrap_err(), &["taken by 'Graphs/Open'"]);
    assert!(studio.change(|transaction| transaction.create_at("Other/Open", AssetKind::Graph)).is_err());
    studio.save_script("Open 2", "return {}");
    studio.change(move |transaction| transaction.duplicate_asset(open)).unwrap();
    assert_eq!(studio.graph("Open 3"), studio.graph("Open"));
}
