use glam::Vec2;
use loam_scene::graph::{GraphEdit, Source};
use loam_scene::{Field, Library, MessageKind, MessageValue};
use loam_team::{ConflictKind, Side};

use super::crew::{Hub, SYNC};
use crate::graphs::{OPEN, add, remove, set, wire};
use crate::studio::{Studio, assert_mentions};

/// Two clones with the graphs `Open` and `Loose`, whose nodes are not wired, and a trigger.
fn pair() -> (Hub, Studio, Studio) {
    let mut ann = Studio::new();
    ann.put_graph("Open", OPEN);
    ann.put_graph(
        "Loose",
        "{ entry = 'a', nodes = { a = { kind = 'Push' }, b = { kind = 'Use' }, c = { kind = 'Open' } } }",
    );
    ann.with_trigger("trigger.message = 'Open'").unwrap();
    let hub = Hub::sharing(&mut ann);
    let bob = hub.join();
    (hub, ann, bob)
}

/// Bob syncs first. Ann meets one conflict, which she settles each way in turn; gives what `look` saw each time.
#[track_caller]
fn clash<T>(ann: &mut Studio, bob: &mut Studio, kind: ConflictKind, what: &str, look: impl Fn(&Studio) -> T) -> [T; 2] {
    bob.sync();
    let conflicts = ann.operate(SYNC).unwrap().conflicts;
    assert_eq!(Vec::from_iter(conflicts.iter().map(|it| it.kind)), [kind], "{conflicts:?}");
    assert_mentions(&conflicts[0].what, &[what]);
    let theirs = ann.resolve(Side::Theirs, &[]).map(|_| look(ann)).unwrap();
    assert!(!ann.problems().concat().contains("error"), "{:?}", ann.problems());
    ann.undo().unwrap();
    let mine = ann.resolve(Side::Mine, &[]).map(|_| look(ann)).unwrap();
    assert!(!ann.problems().concat().contains("error"), "{:?}", ann.problems());
    ann.sync();
    bob.sync();
    bob.assert_equals(ann);
    [mine, theirs]
}

fn moved(node: &str, x: f32) -> GraphEdit {
    GraphEdit::MoveNodes(vec![(node.into(), Vec2::new(x, 7.0))])
}

#[test]
fn a_graph_is_tracked_as_readable_xml_and_its_changes_are_told_by_name() {
    let (hub, mut ann, bob) = pair();
    bob.assert_equals(&ann);
    let file = hub.git(&["show", "trunk:assets/Graphs/Open.graph.xml"]);
    assert_mentions(
        file,
        &[
            "entry=\"lift\"",
            "<node id=\"lift\" builtIn=\"Move\" to=\"$door\"",
            "<bind field=\"seconds\" to=\"$time\"/>",
        ],
    );
    ann.edit_graph("Open", [remove("use"), add("x", "Push"), wire("wait", "Done", "x"), set("wait", "seconds", 3.0)])
        .unwrap();
    let diff = ann.status().changes.assets.remove(0);
    assert_eq!(
        Vec::from_iter(diff.fields.iter().map(|field| field.line(diff.mark))),
        ["Use: removed", "Delay.seconds: default -> 3", "Delay (Done): Use -> Push", "Push: added"]
    );
}

#[test]
fn edits_to_different_nodes_and_fields_merge_and_so_do_moves() {
    let (_hub, mut ann, mut bob) = pair();
    let anns = [
        add("a", "Push"),
        wire("lift", "Refused", "a"),
        set("wait", "seconds", 3.0),
        moved("lift", 1.0),
        moved("use", 1.0),
    ];
    ann.edit_graph("Open", anns).unwrap();
    bob.edit_graph("Open", [remove("use"), add("b", "Destroy"), wire("wait", "Done", "b"), moved("lift", 2.0)])
        .unwrap();
    ann.save_script("User", "return { Go = function(self) self.entity:Send(self.entity, 'New') end }");
    let new = bob.put_graph("New", "{}");
    for _ in 0..2 {
        bob.sync();
        ann.sync();
    }
    bob.sync();
    bob.assert_equals(&ann);
    assert_eq!(bob.wires("Open"), "lift.Done>wait lift.Refused>a wait.Done>b");
    assert_eq!(Vec::from_iter(bob.graph("Open").nodes.keys()), ["a", "b", "lift", "wait"]);
    assert_eq!(bob.assets().script(bob.asset("Scripts/User")).unwrap().bound("New"), Some(new));
}

#[test]
fn a_wire_to_a_node_that_the_other_side_deleted_is_a_conflict() {
    let (_hub, mut ann, mut bob) = pair();
    ann.edit_graph("Open", [wire("lift", "Refused", "use")]).unwrap();
    bob.edit_graph("Open", [remove("use")]).unwrap();
    ann.edit_graph("Loose", [wire("a", "Done", "b")]).unwrap();
    let what = "the node Use was deleted on one side and wired on the other";
    let wires = clash(&mut ann, &mut bob, ConflictKind::ReferenceToDeleted, what, |it| it.wires("Open"));
    assert_eq!(wires, ["lift.Done>wait lift.Refused>use wait.Done>use", "lift.Done>wait"]);
}

#[test]
fn deleting_against_editing_a_node_is_a_conflict() {
    let (_hub, mut ann, mut bob) = pair();
    ann.edit_graph("Open", [remove("wait"), wire("lift", "Done", "use")]).unwrap();
    bob.edit_graph("Open", [set("wait", "seconds", 3.0)]).unwrap();
    let wires = clash(&mut ann, &mut bob, ConflictKind::DeleteAgainstEdit, "the node Delay", |it| it.wires("Open"));
    assert_eq!(wires, ["lift.Done>use", "lift.Done>use wait.Done>use"]);
}

#[test]
fn two_wires_that_together_make_a_loop_are_a_conflict() {
    let (_hub, mut ann, mut bob) = pair();
    ann.edit_graph("Loose", [wire("a", "Done", "b")]).unwrap();
    bob.edit_graph("Loose", [wire("b", "Done", "a"), wire("c", "Done", "a")]).unwrap();
    let wires = clash(&mut ann, &mut bob, ConflictKind::Cycle, "Push → Use → Push", |it| it.wires("Loose"));
    assert_eq!(wires, ["a.Done>b c.Done>a", "b.Done>a c.Done>a"]);
}

#[test]
fn a_loop_that_loses_its_delay_in_another_graph_is_a_conflict() {
    let (_hub, mut ann, mut bob) = pair();
    ann.edit_graph("Loose", [wire("c", "Done", "c")]).unwrap();
    bob.edit_graph("Open", [remove("wait")]).unwrap();
    let look = |it: &Studio| (it.wires("Loose"), it.graph("Open").nodes.len());
    let seen = clash(&mut ann, &mut bob, ConflictKind::Cycle, "Open → Open", look);
    assert_eq!(seen, [("c.Done>c".to_owned(), 3), (String::new(), 2)]);
}

#[test]
fn a_new_use_of_a_deleted_parameter_and_two_parameters_of_one_name_are_conflicts() {
    let (_hub, mut ann, mut bob) = pair();
    let door = Source::Parameter("door".into());
    ann.edit_graph("Open", [GraphEdit::SetRecipient { node: "use".into(), to: door.clone() }]).unwrap();
    bob.edit_graph("Open", [GraphEdit::RemoveParameter("door".into())]).unwrap();
    let look = |it: &Studio| it.graph("Open").nodes.values().filter(|node| node.to == door).count();
    assert_eq!(clash(&mut ann, &mut bob, ConflictKind::ReferenceToDeleted, "the parameter door", look), [2, 0]);

    for (studio, id) in [(&mut ann, "ann"), (&mut bob, "bob")] {
        studio
            .edit_graph("Open", [GraphEdit::SetParameter { id: id.into(), field: Field::bool("loud", true) }])
            .unwrap();
    }
    let look = |it: &Studio| it.graph("Open").parameters["ann"].field.name.clone();
    assert_eq!(clash(&mut ann, &mut bob, ConflictKind::SamePath, "named loud", look), ["loud", "loud2"]);
}

#[test]
fn a_new_kind_of_message_against_a_field_of_the_old_is_a_conflict() {
    let (_hub, mut ann, mut bob) = pair();
    ann.with_trigger("trigger.message = 'Use'").unwrap();
    bob.with_trigger("trigger.message.fields.time = 7").unwrap();
    let look = |it: &Studio| MessageValue::from_value(&it.get(it.named("Lever"), "message")).unwrap().fields.is_empty();
    assert_eq!(clash(&mut ann, &mut bob, ConflictKind::Field, "Trigger.message was changed", look), [true, false]);

    let message = MessageValue::new(MessageKind::built_in("Destroy"));
    ann.edit_graph("Loose", [GraphEdit::SetMessage { node: "a".into(), message }]).unwrap();
    bob.edit_graph("Loose", [set("a", "away", 4.0)]).unwrap();
    let look = |it: &Studio| it.graph("Loose").nodes["a"].is("Push");
    assert_eq!(clash(&mut ann, &mut bob, ConflictKind::Field, "Push was changed", look), [false, true]);
}
