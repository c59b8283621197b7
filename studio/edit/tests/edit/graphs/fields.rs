use super::{DAMAGE, OPEN};
use crate::studio::{Studio, assert_mentions};

fn studio() -> Studio {
    let mut studio = Studio::new();
    studio.save_script("Damage", DAMAGE);
    studio.save_script("Trap", "return { onStep = Field.Message(), later = Field.List(Field.Message()) }");
    studio.put_graph("Open", OPEN);
    studio
}

#[test]
fn a_message_field_is_read_and_written_like_a_record() {
    let mut studio = studio();
    let printed = studio.with_trigger(
        "local trap = trigger.entity:CreateComponent('Trap', { onStep = 'Use' })
        print(trigger.message, trap.onStep.kind)
        trap.onStep = { kind = 'Damage', fields = { by = trigger.entity } }
        print(trap.onStep.kind:GetName(), trap.onStep.fields.amount, trap.onStep.fields.by:GetName())
        trap.onStep.fields.amount += 5
        trigger.message = trap.onStep
        local old = trap.onStep.fields
        trap.onStep = Editor.Asset('Graphs/Open')
        print(trigger.message.fields.amount, old.amount, trap.onStep.fields.time)
        trap.later = { 'Destroy', { kind = 'Move', fields = {} } }
        trap.later[2].fields.seconds = 3
        table.insert(trap.later, table.clone(trigger.message))
        print(trap.later[1].kind, trap.later[2].fields.seconds, trap.later[3].fields.amount)
        trap.onStep = nil
        print(trap.onStep)",
    );
    assert_eq!(printed.unwrap(), "nil Use\nDamage 10 Lever\n15 15 2\nDestroy 3 15\nnil");
    assert_eq!(studio.problems(), [""; 0]);
}

#[test]
fn what_is_no_sound_message_is_refused() {
    let mut studio = studio();
    for (statement, words) in [
        ("trigger.message = 3", "must be a message, not a number"),
        ("trigger.message = 'Damge'", "did you mean 'Damage'"),
        ("trigger.message = 'Delay'", "works only in a graph"),
        ("trigger.message = { kind = 'Damage', amount = 1 }", "fields = { amount = 5 }"),
        ("trigger.message = { kind = 'Damage', fields = { amount = 100 } }", "at most 99"),
        ("trigger.message = Editor.Asset('Worlds/Main')", "neither a class nor a graph"),
        ("trigger.message = 'Open' trigger.message.fields.time = 10", "at most 9"),
        ("trigger.message = 'Open' trigger.message.fields.tim = 1", "did you mean 'time'"),
        ("trigger.message = 'Open' trigger.message.kind = 'Use'", "a whole message"),
    ] {
        assert_mentions(studio.with_trigger(statement).unwrap_err(), &[words]);
    }
}

#[test]
fn an_instance_overrides_one_field_of_its_types_message_or_the_whole() {
    let mut studio = studio();
    let printed = studio.with_trigger(
        "trigger.message = { kind = 'Open', fields = { time = 4 } }
        local lever = Editor.CreateType('Types/Lever', trigger.entity)
        local one, other = world:Spawn(lever):GetComponent('Trigger'), world:Spawn(lever):GetComponent('Trigger')
        local door = world:CreateEntity('Door')
        one.message.fields.door = door
        other.message = 'Damage'
        Editor.OpenType(lever):FindAll('Trigger')[1]:GetComponent('Trigger').message.fields.time = 6
        print(one.message.fields.time, one.message.fields.door:GetName(), other.message.fields.amount)
        door:Destroy()
        print(one.message.fields.door)",
    );
    assert_eq!(printed.unwrap(), "6 Door 10\nnil");
    assert_eq!(studio.problems(), [""; 0]);
}

#[test]
fn built_in_messages_follow_a_renamed_class() {
    let mut studio = studio();
    studio.put_graph("Off", "{ nodes = { { kind = 'Enable', fields = { component = 'Trap' } } } }");
    let wire =
        "trigger.entity:CreateComponent('Trap') trigger.message = { kind = 'Enable', fields = { component = 'Trap' } }";
    studio.with_trigger(wire).unwrap();
    let trap = loam_scene::Library::find_script(&**studio.assets(), "Trap").unwrap();
    studio.change(move |transaction| transaction.move_asset(trap, None, "Snare")).unwrap();
    let show = "print(trigger.message.fields.component, Editor.GetGraph(Editor.Asset('Graphs/Off')).nodes['1'].fields.component)";
    assert_eq!(studio.with_trigger(show).unwrap(), "Snare Snare");
}

#[test]
fn the_classes_and_fields_that_a_node_names_are_checked() {
    let mut studio = studio();
    for (node, expected) in [
        ("kind = 'SetField', fields = { component = 'Damgae', field = 'amount' }", "did you mean 'Damage'"),
        ("kind = 'SetField', fields = { component = 'Damage', field = 'amuont' }", "did you mean 'amount'"),
        ("kind = 'Branch', fields = { test = 'Component', component = 'Nothing' }", "no such class"),
    ] {
        let refusal = studio.try_graph("Wrong", &format!("{{ nodes = {{ {{ {node} }} }} }}")).unwrap_err().to_string();
        assert!(refusal.contains(expected), "{refusal}");
    }
}
