//! A graph as a script writes it: the stored form, with messages by name and a few shorthands.

use std::collections::{BTreeMap, VecDeque};

use glam::Vec2;

use super::{MOST_NODES, MOST_PARAMETERS, MessageGraph, Node, Parameter, Source};
use crate::{Field, FieldKind, Library, MessageKind, MessageValue, Name, Record, Traits};
use crate::{Value, did_you_mean};

/// What a name means as a message.
type Resolver<'a> = &'a dyn Fn(&str) -> Option<MessageKind>;

const LONGEST_ID: usize = 64;

impl MessageGraph {
    /// Reads the plain form, refusing what it does not know. The result has yet to pass [`super::check`].
    ///
    /// `nodes` is a record by id, or a list, whose ids are `1`, `2` and so on. In a list the first node is the entry,
    /// and a node without `next` leads to the one after it. Nodes without a place are laid out.
    pub fn from_plain(plain: &Value, library: &dyn Library, resolve: Resolver<'_>) -> Result<Self, String> {
        let known = ["nodes", "entry", "entryAt", "parameters", "budget", "network", "description"];
        let plain = table(plain, &known).map_err(|why| format!("The graph {why}"))?;
        let mut graph =
            Self::from_values(&accepted(&Self::settings(), &plain, library).map_err(|why| format!("The graph {why}"))?);
        let parameters = keyed(plain.get("parameters"), "parameters", MOST_PARAMETERS)?;
        for ((id, value), order) in parameters.into_iter().zip(0..) {
            let is_listed = plain.get("parameters").and_then(Value::as_list).is_some();
            let parameter = parameter(&id, &value, if is_listed { order } else { 0 }, library);
            let parameter = parameter.map_err(|why| format!("The parameter '{id}' {why}"))?;
            let id = if is_listed { parameter.field.name.clone() } else { id };
            if graph.parameters.insert(id.clone(), parameter).is_some() {
                return Err(format!("The parameter '{id}' has the name of another parameter"));
            }
        }
        let nodes = keyed(plain.get("nodes"), "nodes", MOST_NODES)?;
        let is_list = plain.get("nodes").and_then(Value::as_list).is_some();
        for (index, (id, value)) in nodes.iter().enumerate() {
            let following = nodes.get(index + 1).filter(|_| is_list).map(|(id, _)| id);
            let node = node(value, following, library, resolve).map_err(|why| format!("Node '{id}' {why}"))?;
            graph.nodes.insert(id.clone(), node);
        }
        graph.entry = match plain.get("entry") {
            Some(entry) => Some(id_of(entry).ok_or("The graph's entry must be the id of a node")?),
            None => nodes.first().filter(|_| is_list || nodes.len() == 1).map(|(id, _)| id.clone()),
        };
        if graph.nodes.values().all(|node| node.at == Vec2::ZERO) {
            graph.lay_out();
        }
        Ok(graph)
    }

    /// Places the nodes in columns to the right of the entry, by how many wires lead there.
    pub fn lay_out(&mut self) {
        const CELL: Vec2 = Vec2::new(220.0, 220.0);
        let (mut places, mut heights) = (BTreeMap::new(), BTreeMap::<u16, f32>::new());
        for start in self.entry.iter().chain(self.nodes.keys()) {
            let mut waiting = VecDeque::from([(start, 1)]);
            while let Some((id, column)) = waiting.pop_front() {
                let Some(node) = self.nodes.get(id).filter(|_| !places.contains_key(id)) else { continue };
                let row = heights.entry(column).or_default();
                places.insert(id.clone(), self.entry_at + CELL * Vec2::new(column.into(), *row));
                *row += 1.0;
                // Backwards, `Yes` comes before `No` and `Each` before `Done`, as they do on a node.
                waiting.extend(node.next.values().rev().map(|next| (next, column.saturating_add(1))));
            }
        }
        self.nodes.iter_mut().for_each(|(id, node)| node.at = places.get(id).copied().unwrap_or_default());
    }
}

/// Those members of `record` that `fields` describe, checked.
fn accepted(fields: &[Field], record: &Record, library: &dyn Library) -> Result<Record, String> {
    let given = fields.iter().filter_map(|field| Some((field, record.get(&field.name)?)));
    let accept = |(field, value): (&Field, &Value)| {
        let value = field.accept(as_wanted(value, field), library);
        Ok((field.name.clone(), value.map_err(|why| format!("has a member '{}' that {why}", field.name))?))
    };
    given.map(accept).collect()
}

/// Lua cannot tell an empty record from an empty list.
fn as_wanted(value: &Value, field: &Field) -> Value {
    let is_empty = value.as_list().is_some_and(<[Value]>::is_empty) && matches!(field.kind, FieldKind::Record(_));
    if is_empty { Record::EMPTY.into() } else { value.clone() }
}

fn parameter(id: &str, value: &Value, order: i64, library: &dyn Library) -> Result<Parameter, String> {
    let fields = Parameter::schema();
    let plain = table(value, &Vec::from_iter(fields.iter().map(|field| field.name.as_str()).chain(["default"])))?;
    let record = Record::EMPTY.with("order", order).overlay(&accepted(&fields, &plain, library)?);
    let mut parameter = Parameter::from_record(id, &record).ok_or("needs a kind, such as \"Number\" or \"Entity\"")?;
    let field = Field { required: false, ..parameter.field.clone() };
    let least = field.min.filter(|min| *min > 0.0).or(field.max.filter(|max| *max < 0.0));
    let nearest = least.filter(|_| field.default.as_number().is_some()).map(Value::Number);
    if let Some(default) = plain.get("default").cloned().or(nearest) {
        parameter.field.default = field.accept(default, library).map_err(|why| format!("has a default that {why}"))?;
    }
    Ok(parameter)
}

fn node(value: &Value, following: Option<&Name>, library: &dyn Library, resolve: Resolver<'_>) -> Result<Node, String> {
    let plain = table(value, &[])?;
    let kind = match plain.get(MessageValue::KIND) {
        Some(Value::String(name)) => {
            resolve(name).ok_or_else(|| format!("cannot be sent: {}", MessageKind::unknown(name, library)))?
        }
        Some(Value::Asset(key)) => MessageKind::Asset(*key),
        _ => return Err("needs a kind: the name of a message, or a script or graph".to_owned()),
    };
    let part = |name: &str| {
        let part = plain.get(name).map_or(Ok(Record::EMPTY), |value| table(value, &[]));
        part.map_err(|why| format!("has a member '{name}' that {why}"))
    };
    let (class, fields) = (library.message_class(&kind), part(MessageValue::FIELDS)?);
    let field = |name: &str| class.as_ref().and_then(|class| class.field(name));
    let known = [MessageValue::KIND, MessageValue::FIELDS, "to", "bind", "next", "at"];
    if let Some((name, _)) = plain.iter().find(|(name, _)| !known.contains(&name.as_str()) && field(name).is_some()) {
        return Err(format!("must have '{name}' among its fields, as in fields = {{ {name} = ... }}"));
    }
    table(value, &known)?;
    for (name, value) in fields.iter() {
        let takes_text = field(name).is_none_or(|it| matches!(it.kind, FieldKind::String | FieldKind::Enum(_)));
        if !takes_text && value.as_str().and_then(Source::parse).is_some() {
            return Err(format!("must bind '{name}' rather than set it, as in bind = {{ {name} = {value} }}"));
        }
    }
    let message = MessageValue { kind, fields }.accepted(library);
    let at = plain.get("at").map(|at| at.as_vector().filter(|at| at.is_finite()).ok_or("needs a Vector3 for 'at'"));
    let at = at.transpose()?.unwrap_or_default().truncate();
    let mut node = Node::new(message.map_err(|why| format!("cannot be sent: {why}"))?, at);
    let source = |value: &Value| {
        let wanted = "\"Target\", \"Sender\", \"Current\" or a parameter such as \"$door\"";
        value.as_str().and_then(Source::parse).ok_or_else(|| format!("needs {wanted}, not {value}"))
    };
    node.to = plain.get("to").map(source).transpose()?.unwrap_or_default();
    for (field, value) in part("bind")?.iter() {
        node.bindings.insert(field.clone(), source(value)?);
    }
    let first_exit = node.exits(library).into_iter().next().filter(|exit| exit != Traits::REFUSED);
    match plain.get("next").map(id_of) {
        None => node.next.extend(first_exit.zip(following.cloned())),
        Some(Some(next)) => node.next.extend([(first_exit.ok_or("has no exit for 'next' to leave by")?, next)]),
        Some(None) => {
            for (exit, next) in part("next")?.iter() {
                let next = id_of(next).ok_or_else(|| format!("needs the id of a node for '{exit}', not {next}"))?;
                node.next.insert(exit.clone(), next);
            }
        }
    }
    Ok(node)
}

fn id_of(value: &Value) -> Option<Name> {
    let id = value.as_str().map(Name::new).or_else(|| value.as_number().map(|number| number.to_string().into()));
    id.filter(|id| is_fit_id(id))
}

fn is_fit_id(id: &str) -> bool {
    (1..=LONGEST_ID).contains(&id.len()) && !id.contains(char::is_control)
}

/// The members of a record, or the items of a list under their numbers.
fn keyed(value: Option<&Value>, what: &str, most: usize) -> Result<Vec<(Name, Value)>, String> {
    let entries: Vec<_> = match value {
        None => Vec::new(),
        Some(Value::List(items)) => (1..).map(|it: usize| it.to_string().into()).zip(items.iter().cloned()).collect(),
        Some(Value::Record(record)) => record.iter().map(|(id, value)| (id.clone(), value.clone())).collect(),
        Some(other) => return Err(format!("The graph's {what} must be a table, not {}", other.kind_name())),
    };
    if entries.iter().any(|(id, _)| !is_fit_id(id)) {
        return Err(format!("The ids of the graph's {what} must be 1 to {LONGEST_ID} bytes of plain text"));
    }
    let count = entries.len();
    if count > most { Err(format!("A graph can have at most {most} {what}, not {count}")) } else { Ok(entries) }
}

/// A table with named members, which must be among `known` if that has any.
fn table(value: &Value, known: &[&str]) -> Result<Record, String> {
    let record = match value {
        Value::Record(record) => record.clone(),
        Value::List(items) if items.is_empty() => Record::EMPTY,
        other => return Err(format!("must be a table of named members, not {}", other.kind_name())),
    };
    match record.iter().find(|(name, _)| !known.is_empty() && !known.contains(&name.as_str())) {
        Some((name, _)) => Err(format!("cannot have a member '{name}'{}", did_you_mean(name, known.iter().copied()))),
        None => Ok(record.clone()),
    }
}
