//! Graphs that players compose, held against what a `Composer` allows.
//!
//! A composed message holds the graph just as it was written. Nothing that came of an earlier check travels with it, so
//! whoever delivers it has checked it against a `Composer` of their own.

use loam_scene::builtin::{BRANCH, COMPOSER, EXIT, FOR_EACH, REPEAT};
use loam_scene::graph::{Measure, MessageGraph, Node, Source, check, measure};
use loam_scene::{Field, Library, MessageKind, MessageValue, Name, Record, Value, did_you_mean, ranged_fields};

use crate::api::EntityHandle;
use crate::game::Message;
use crate::game::messages::Fields;
use crate::game::play::CALL_TIME;
use crate::vm::Vm;

/// A message that players may use.
pub(crate) struct Choice {
    pub name: Name,
    /// With the values that the designer set.
    pub message: MessageValue,
    /// The fields that a player may set, within the narrower of their own bounds and the designer's.
    pub open: Vec<Field>,
    /// Why some of the designer's ranges open nothing.
    faults: Vec<String>,
}

/// The graph that the `values` of a composed message stand for, if the sender's `Composer` allows it.
pub(crate) fn compose(vm: &Vm, sender: EntityHandle, values: &Record) -> Result<MessageGraph, String> {
    let entity = sender.resolve(vm).map_err(|fault| fault.to_string())?;
    let mut composers = entity.components.iter().filter(|it| it.class == COMPOSER.id && it.is_enabled());
    let first = composers.next().ok_or_else(|| format!("'{}' has no Composer that is enabled", entity.name()))?;
    let plain = values.get("graph").unwrap_or(&Value::Nil);
    let attempt = |composer: &Record| compose_with(vm, composer, plain).map(|(graph, _)| graph);
    attempt(&first.values).or_else(|why| composers.find_map(|other| attempt(&other.values).ok()).ok_or(why))
}

/// `composer` holds the values of the component. The error is for the player.
pub(crate) fn compose_with(vm: &Vm, composer: &Record, plain: &Value) -> Result<(MessageGraph, Measure), String> {
    let library = &*vm.library();
    let (limits, choices) = (Fields::new(&COMPOSER, composer), choices(composer, library));
    let written = plain.as_record().and_then(|plain| plain.get("nodes"));
    let count = written.and_then(|it| it.as_list().map(<[Value]>::len).or(it.as_record().map(|it| it.iter().len())));
    match (count.unwrap_or_default(), limits.number("maxNodes") as usize) {
        (0, _) => return Err("The graph has no nodes".to_owned()),
        (count, most) if count > most => return Err(format!("It has {count} nodes, but at most {most} are allowed")),
        _ => {}
    }
    let names = written_names(written);
    let is_known = |name: &str| MessageKind::built_in(name).is_flow() || choices.iter().any(|it| it.name == name);
    if let Some((_, name)) = names.iter().find(|(_, name)| !is_known(name)) {
        let name = &name[..name.floor_char_boundary(64)];
        let allowed = Vec::from_iter(choices.iter().map(|it| it.name.as_str())).join(", ");
        let advice = if allowed.is_empty() { "" } else { "; the choices are: " };
        return Err(format!("'{name}' is not allowed{advice}{allowed}"));
    }
    let choice_named = |name: &str| choices.iter().find(|choice| choice.name == name);
    let resolve =
        |name: &str| Some(choice_named(name).map_or(MessageKind::built_in(name), |it| it.message.kind.clone()));
    let MessageGraph { entry, mut nodes, parameters, .. } = MessageGraph::from_plain(plain, library, &resolve)?;
    if !parameters.is_empty() || nodes.values().any(|node| !node.bindings.is_empty()) {
        return Err("A composed graph has no parameters, and binds no fields".to_owned());
    }
    entry.as_ref().ok_or("The graph needs an entry")?;
    for (id, node) in &mut nodes {
        let (_, name) =
            names.iter().find(|(own, _)| own == id).ok_or_else(|| format!("Node '{id}' needs a name for its kind"))?;
        let fitted =
            choice_named(name).map_or_else(|| fit_flow(node.clone(), limits, library), |it| fit(node.clone(), it));
        let vetted = fitted.and_then(|fitted| vet(vm, &fitted, library).map(|()| fitted));
        *node = vetted.map_err(|why| format!("Node '{id}' ({name}) {why}"))?;
    }
    let graph = MessageGraph { entry, nodes, ..MessageGraph::default() };
    if let Some(fault) = check(&without_entities(&graph), None, library).into_iter().find(|fault| fault.is_error) {
        return Err(fault.message);
    }
    let measured = measure(&graph, None, library);
    let (most_cost, most_seconds) = (limits.number("maxCost"), limits.number("maxSeconds"));
    if measured.is_endless {
        Err("It leads back into itself, and so may never end".to_owned())
    } else if measured.cost > most_cost {
        Err(format!("It can cost {}, but at most {most_cost} is allowed", measured.cost))
    } else if measured.seconds > most_seconds + 1e-9 {
        Err(format!("Its delays can add up to {} s, but at most {most_seconds} s is allowed", measured.seconds))
    } else {
        Ok((graph, measured))
    }
}

pub(crate) fn choices(composer: &Record, library: &dyn Library) -> Vec<Choice> {
    let choice = |entry: &Record| {
        let stored = MessageValue::from_value(entry.get("message")?)?;
        let class = library.message_class(&stored.kind)?;
        let ranged = ranged_fields(entry, library);
        let faults = ranged.iter().filter_map(|range| range.as_ref().err().cloned()).collect();
        let open = ranged.into_iter().flatten().collect();
        let given = entry.get("name")?.as_str().filter(|name| !name.is_empty());
        let name = given.map_or_else(|| library.message_name(&stored.kind), Name::new);
        Some(Choice {
            name,
            message: MessageValue { fields: Message::values_in_force(&class, &stored.fields), ..stored },
            open,
            faults,
        })
    };
    let allowed = COMPOSER.value(composer, "allowed");
    allowed.as_list().unwrap_or_default().iter().filter_map(Value::as_record).filter_map(choice).collect()
}

/// The id of each node, and the name that it gives as its kind.
fn written_names(nodes: Option<&Value>) -> Vec<(Name, Name)> {
    let listed = nodes
        .and_then(Value::as_list)
        .into_iter()
        .flat_map(|items| (1..).map(|it: usize| it.to_string().into()).zip(items));
    let keyed =
        nodes.and_then(Value::as_record).into_iter().flat_map(Record::iter).map(|(id, node)| (id.clone(), node));
    let name = |node: &Value| node.as_record()?.get(MessageValue::KIND)?.as_str().map(Name::new);
    listed.chain(keyed).filter_map(|(id, node)| Some((id, name(node)?))).collect()
}

fn fit(node: Node, choice: &Choice) -> Result<Node, String> {
    let given = node.message.as_ref().map(|message| message.fields.clone()).unwrap_or_default();
    for (name, value) in given.iter() {
        let closed = || match choice.faults.iter().find(|why| why.contains(&format!("'{name}'"))) {
            Some(why) => format!("may not set '{name}': the Composer {why}"),
            None => format!("may not set '{name}'"),
        };
        let field = choice.open.iter().find(|field| field.name == *name).ok_or_else(closed)?;
        field.broken_constraint(value).map_or(Ok(()), |why| Err(format!("field '{name}' {why}")))?;
    }
    let message = MessageValue { kind: choice.message.kind.clone(), fields: choice.message.fields.overlay(&given) };
    Ok(Node { message: Some(message), ..node })
}

/// Refuses stray wires before the search for loops has to follow them, and asks the rules of custom kinds.
fn vet(vm: &Vm, node: &Node, library: &dyn Library) -> Result<(), String> {
    let Some((class, message)) = node.message.as_ref().and_then(|it| Some((library.message_class(&it.kind)?, it)))
    else {
        return Ok(());
    };
    let exits = node.exits(library);
    if let Some(exit) = node.next.keys().find(|exit| !exits.contains(exit)) {
        let exit = &exit[..exit.floor_char_boundary(64)];
        return Err(format!("has no exit '{exit}'{}", did_you_mean(exit, exits.iter().map(Name::as_str))));
    }
    let validate = || Ok(vm.validate_given(&class.fields, &message.fields));
    vm.budgeted(CALL_TIME, validate).map_err(|stop| stop.error.message)?
}

fn fit_flow(node: Node, limits: Fields<'_>, library: &dyn Library) -> Result<Node, String> {
    let found = node.message.clone().and_then(|message| Some((library.message_class(&message.kind)?, message)));
    let (class, message) = found.ok_or("is not allowed")?;
    let within =
        |field: &str, limit: &str| match (Fields::new(&class, &message.fields).number(field), limits.number(limit)) {
            (_, 0.0) => Err("is not allowed".to_owned()),
            (given, most) if given > most => Err(format!("field '{field}' must be at most {most}, not {given}")),
            _ => Ok(()),
        };
    if node.is(REPEAT) {
        within("times", "maxRepeats")?;
    } else if node.is(FOR_EACH) {
        within("radius", "maxRadius")?;
    } else if node.is(BRANCH) {
        limits.flag("branches").then_some(()).ok_or("is not allowed")?;
    } else if !node.is(EXIT) {
        within("seconds", "maxSeconds")?;
    }
    // A name that means nothing would be an error in the game, which a player must not be able to cause.
    let fields = Fields::new(&class, &message.fields);
    fields.component_class(library).map_err(|trouble| format!("cannot be used. {trouble}"))?;
    let is_confined = node.is(FOR_EACH) && !limits.text("tag").is_empty();
    Ok(if is_confined { Node { message: Some(message.with("tag", limits.value("tag"))), ..node } } else { node })
}

/// A stored graph may name no entity, but what the designer set in a `Composer` may. The check takes those for bound.
fn without_entities(graph: &MessageGraph) -> MessageGraph {
    let mut graph = graph.clone();
    for Node { message, bindings, .. } in graph.nodes.values_mut() {
        for fields in message.iter_mut().map(|message| &mut message.fields) {
            let entities = fields.iter().filter(|(_, value)| value.as_entity().is_some());
            bindings.extend(entities.map(|(name, _)| (name.clone(), Source::Sender)));
            *fields = fields.without_references(&|value| value.as_entity().is_some());
        }
    }
    graph
}
