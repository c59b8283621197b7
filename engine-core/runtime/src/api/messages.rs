//! Sending messages, and composing graphs.

use loam_scene::builtin::{self, COMPOSED};
use loam_scene::{Class, Field, FieldKind, MessageKind, MessageValue, Name, Record, Value};
use mlua::Value as LuaValue;

use super::call::Call;
use super::classes::field_values;
use super::graphs::message_named;
use super::time::{not_negative, repeat, timer};
use super::view::View;
use super::{ApiSection, Argument, ComponentHandle, EntityHandle, entry, method, plain_copy, stored_value};
use crate::game::{Message, Repeat, TaskId, Timing, choices, compose, compose_with};
use crate::vm::{Fault, Outcome, Vm};

pub(super) static COMPOSER: ApiSection = ApiSection {
    title: "Composer",
    doc: "What a `Composer` has besides its fields; [Message graphs](graphs.md#composing-in-play) is the guide.",
    members: &[
        method(
            "composer:Compose(graph: table): Composition",
            "Holds a graph, written as plain data, against the messages and limits that it allows.",
            compose_graph,
        ),
        method(
            "composer:GetChoices(): {table}",
            "What it allows, for a screen to offer. Each has a `name`, a `cost`, a `description`, its `exits`, and the \
             `fields` that a player may set, each with its `name`, its `default`, and `min` and `max` or `members`.",
            list_choices,
        ),
    ],
};

pub(super) static COMPOSITION: ApiSection = ApiSection {
    title: "Composition",
    doc: "What came of composing a graph.",
    members: &[
        entry("composition.message: table?", "Plain data that the composer's entity can send; nil if it was refused."),
        entry("composition.reason: string?", "Why it was refused, in words for the player."),
        entry("composition.cost: number?", "The most that a run can cost."),
        entry("composition.seconds: number?", "The most that its delays can add up to."),
    ],
};

const OPTIONS: [&str; 4] = ["after", "at", "every", "times"];

/// `entity:Send`.
pub(super) fn send(call: &Call<'_>) -> Outcome<LuaValue> {
    let (vm, from, to) = (call.vm, call.this::<EntityHandle>()?, call.arg::<EntityHandle>(1)?);
    from.resolve(vm).and(to.resolve(vm))?;
    let (MessageValue { kind, fields: held }, library) = (message_of(call, from)?, vm.library());
    let name = || library.message_name(&kind);
    let outside_a_game = || library.message_class(&kind).ok_or_else(|| Message::why_unusable(&kind, &*library));
    let class = vm.play().map_or_else(outside_a_game, |play| play.message_class(&kind))?;
    let explained = |fault: Fault| refuse_misplaced(call, &class).err().unwrap_or(fault);
    let values = if kind.is(COMPOSED) {
        compose(vm, from, &held).map(|_| held).map_err(|why| format!("The composed graph is refused. {why}"))?
    } else if kind.is_flow() {
        return Err(format!("{} works only as a node of a graph", name()).into());
    } else {
        // A field's value may predate a change to its class.
        let is_stored = !held.is_empty() && View::from_argument(&call.raw(2)).is_some();
        let held = if is_stored { Message::values_in_force(&class, &held) } else { held };
        let given = held.overlay(&field_values(vm, name, &class.fields, call.arg(3)?, Some(from.world))?);
        let checked = Message::checked_values(&class, &given, &*library);
        checked.map_err(|why| explained(format!("{} {why}", name()).into()))?
    };
    let message = Message { kind, values, from, to };
    vm.play().map(|play| play.check_client_message(&message)).transpose()?;
    match timing(call).map_err(explained)? {
        Some((timing, repeat)) => timer(call, |play| play.send(vm, message, timing, repeat)),
        None => call.give(TaskId::NONE),
    }
}

fn message_of(call: &Call<'_>, from: EntityHandle) -> Outcome<MessageValue> {
    let (vm, given) = (call.vm, call.raw(2));
    if let Some(name) = Name::from_argument(&given) {
        return Ok(MessageValue::new(kind_named(vm, &name)?));
    }
    let value = stored_value(vm, &given, Some(&Field::message("")), Some(from.world));
    let message = MessageValue::from_value(&value.map_err(|why| format!("entity:Send: 'message' {why}"))?);
    let wrong = || call.refuse(2, "the name of a message, a script or graph, or the value of a Field.Message");
    let mut message = message.ok_or_else(wrong)?;
    if let MessageKind::BuiltIn(name) = &message.kind
        && builtin::message(name).is_none()
    {
        message.kind = kind_named(vm, name)?;
    }
    Ok(message)
}

fn kind_named(vm: &Vm, name: &str) -> Outcome<MessageKind> {
    message_named(vm, name).ok_or_else(|| Message::why_unusable(&MessageKind::built_in(name), &*vm.library()).into())
}

/// Names a field that was given among the options, or the other way round.
fn refuse_misplaced(call: &Call<'_>, class: &Class) -> Outcome<()> {
    let holds = |index, name: &str| {
        call.raw(index).as_table().is_some_and(|table| table.raw_get::<LuaValue>(name).is_ok_and(|it| !it.is_nil()))
    };
    let form = "as in entity:Send(target, message, { fields }, { options })";
    if let Some(option) = OPTIONS.into_iter().find(|name| class.field(name).is_none() && holds(3, name)) {
        return Err(format!("'{option}' is an option of Send, so it goes in a table after the fields, {form}").into());
    }
    let mut names = class.fields.iter().map(|field| field.name.as_str());
    match names.find(|name| !OPTIONS.contains(name) && holds(4, name)) {
        Some(field) => Err(format!("'{field}' is a field, so it goes in the table before the options, {form}").into()),
        None => Ok(()),
    }
}

/// `None` if it is to be delivered no times.
fn timing(call: &Call<'_>) -> Outcome<Option<(Timing, Option<Repeat>)>> {
    let options = call.options(4, &OPTIONS)?;
    let time = |name| options.get::<f64>(name)?.map(|time| not_negative(time, name)).transpose();
    let timing = match (time("after")?, time("at")?) {
        (Some(_), Some(_)) => return Err("entity:Send takes 'after' or 'at', not both".into()),
        (after, at) => at.map_or(Timing::After(after.unwrap_or_default()), Timing::At),
    };
    match (time("every")?, options.get::<usize>("times")?) {
        (_, Some(0)) => Ok(None),
        (None, Some(2..)) => Err("entity:Send needs 'every' to deliver more than once".into()),
        (every, times) => Ok(Some((timing, every.map(|every| repeat(every, times)).transpose()?))),
    }
}

fn compose_graph(call: &Call<'_>) -> Outcome<LuaValue> {
    let composer = call.this::<ComponentHandle>()?.resolve(call.vm)?;
    call.arg::<mlua::Table>(1)?;
    let plain = stored_value(call.vm, &call.raw(1), None, None).map_err(|why| format!("The graph {why}"));
    let composed = plain.and_then(|plain| Ok((compose_with(call.vm, &composer.values, &plain)?.1, plain)));
    let result = match composed {
        Ok((measured, plain)) => Record::EMPTY
            .with("message", MessageValue::new(MessageKind::built_in(COMPOSED)).with("graph", plain).to_value())
            .with("cost", measured.cost)
            .with("seconds", measured.seconds),
        Err(reason) => Record::EMPTY.with("reason", reason.as_str()),
    };
    plain_copy(call.vm, None, &result.into())
}

fn list_choices(call: &Call<'_>) -> Outcome<LuaValue> {
    let (composer, library) = (call.this::<ComponentHandle>()?.resolve(call.vm)?, call.vm.library());
    let names = |names: &[Name]| names.iter().cloned().map(Value::String).collect::<Value>();
    let described = choices(&composer.values, &*library).into_iter().filter_map(|choice| {
        let class = library.message_class(&choice.message.kind)?;
        let fields = choice.open.iter().map(|field| {
            let members = if let FieldKind::Enum(members) = &field.kind { names(members) } else { Value::Nil };
            let [min, max] = [field.min, field.max].map(|bound| bound.map_or(Value::Nil, Value::Number));
            let (name, default) = (field.name.as_str().into(), field.value_in(&choice.message.fields));
            let parts = [("name", name), ("default", default), ("min", min), ("max", max), ("members", members)];
            Value::Record(Record::from_iter(parts))
        });
        let graph = choice.message.kind.asset().and_then(|key| Some((key, library.graph(key)?)));
        let nested = graph.map_or(0.0, |(key, graph)| loam_scene::graph::measure(&graph, Some(key), &*library).cost);
        Some(Value::Record(Record::from_iter([
            ("name", Value::String(choice.name.clone())),
            ("cost", (f64::from(class.traits.cost) + nested).into()),
            ("description", class.doc.as_str().into()),
            ("exits", names(&class.traits.exits)),
            ("fields", fields.collect()),
        ])))
    });
    plain_copy(call.vm, None, &described.collect())
}
