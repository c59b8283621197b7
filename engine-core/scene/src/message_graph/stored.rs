//! A graph to and from its asset's values. Only what differs from the defaults is stored.

use std::collections::BTreeMap;

use glam::Vec2;

use super::{DEFAULT_BUDGET, MOST_BUDGET, MessageGraph, Node, Parameter, Source};
use crate::{Field, MessageValue, Name, NetworkTraits, Record, Value};

impl MessageGraph {
    /// This cannot fail: what makes no sense is left out, or kept for `check` to find.
    pub fn from_values(values: &Record) -> Self {
        let network = record(values, "network");
        let flag = |name| network.get(name).and_then(Value::as_bool).unwrap_or(false);
        let defaults = NetworkTraits::default();
        let rate = number(&network, "rate").filter(|rate| *rate > 0.0).unwrap_or(defaults.rate);
        Self {
            entry: text(values, "entry"),
            entry_at: place(values, "entryAt"),
            nodes: members(values, "nodes", |_, node| node.as_record().map(Node::from_record)),
            parameters: members(values, "parameters", |id, it| Parameter::from_record(id, it.as_record()?)),
            budget: number(values, "budget").map_or(DEFAULT_BUDGET, |budget| (budget as u32).clamp(1, MOST_BUDGET)),
            network: NetworkTraits {
                from_clients: flag("fromClients"),
                to_clients: flag("toClients"),
                predicted: flag("predicted"),
                rate: rate.min(NetworkTraits::MOST_RATE),
                ..defaults
            },
            description: text(values, "description").unwrap_or_default().into(),
        }
    }

    /// The graph, if it would be stored as just these values. Whatever an edit in Loam stores is so.
    pub fn from_exact_values(values: &Record) -> Option<Self> {
        Some(Self::from_values(values)).filter(|graph| graph.to_values() == *values)
    }

    /// As [`Record::without_references`], but a node that loses its message loses that message's fields too.
    pub fn clear_references(values: &Record, is_gone: &impl Fn(&Value) -> bool) -> Record {
        let cleared = values.without_references(is_gone);
        if Self::from_exact_values(values).is_some() { Self::from_values(&cleared).to_values() } else { cleared }
    }

    /// The stored values besides `entry`, `nodes` and `parameters`.
    pub fn settings() -> Vec<Field> {
        let flag = |name| Field::bool(name, false);
        let rate = Field::number("rate", NetworkTraits::default().rate).within(0.0, NetworkTraits::MOST_RATE);
        vec![
            Field::vector("entryAt", glam::Vec3::ZERO),
            Field::integer("budget", DEFAULT_BUDGET.into()).within(1.0, MOST_BUDGET.into()),
            Field::record("network", vec![flag("fromClients"), flag("toClients"), flag("predicted"), rate]),
            Field::string("description", ""),
        ]
    }

    pub fn to_values(&self) -> Record {
        let NetworkTraits { from_clients, to_clients, predicted, rate, .. } = self.network;
        let network = sparse([
            ("fromClients", from_clients.then_some(true.into())),
            ("toClients", to_clients.then_some(true.into())),
            ("predicted", predicted.then_some(true.into())),
            ("rate", (rate != NetworkTraits::default().rate).then_some(rate.into())),
        ]);
        sparse([
            ("entry", self.entry.clone().map(Value::String)),
            ("entryAt", stored_place(self.entry_at)),
            ("nodes", stored_members(&self.nodes, |node| node.to_record().into())),
            ("parameters", stored_members(&self.parameters, |parameter| parameter.to_record().into())),
            ("budget", (self.budget != DEFAULT_BUDGET).then_some(Value::Integer(self.budget.into()))),
            ("network", (!network.is_empty()).then(|| network.into())),
            ("description", (!self.description.is_empty()).then(|| self.description.as_str().into())),
        ])
    }
}

impl Node {
    fn from_record(record: &Record) -> Self {
        // A source that cannot be read passes for a parameter that is missing.
        let source = |text: &str| Source::parse(text).unwrap_or_else(|| Source::Parameter(text.into()));
        Self {
            message: MessageValue::from_record(record),
            to: text(record, "to").map(|text| source(&text)).unwrap_or_default(),
            bindings: members(record, "bind", |_, value| value.as_str().map(source)),
            next: members(record, "next", |_, value| value.as_str().map(Name::new)),
            at: place(record, "at"),
        }
    }

    fn to_record(&self) -> Record {
        let message = self.message.as_ref().map(MessageValue::to_record);
        message.unwrap_or_else(|| Record::EMPTY.with(MessageValue::KIND, Value::Nil)).overlay(&sparse([
            ("to", (self.to != Source::Target).then(|| Value::String(self.to.text()))),
            ("bind", stored_members(&self.bindings, |source| Value::String(source.text()))),
            ("next", stored_members(&self.next, |next| Value::String(next.clone()))),
            ("at", stored_place(self.at)),
        ]))
    }
}

pub(super) fn sparse<const N: usize>(entries: [(&str, Option<Value>); N]) -> Record {
    entries.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}

pub(super) fn text(record: &Record, name: &str) -> Option<Name> {
    record.get(name)?.as_str().map(Name::new)
}

pub(super) fn number(record: &Record, name: &str) -> Option<f64> {
    record.get(name)?.as_number()
}

fn record(record: &Record, name: &str) -> Record {
    record.get(name).and_then(Value::as_record).cloned().unwrap_or_default()
}

fn place(record: &Record, name: &str) -> Vec2 {
    record.get(name).and_then(Value::as_vector).unwrap_or_default().truncate()
}

fn stored_place(at: Vec2) -> Option<Value> {
    (at != Vec2::ZERO).then(|| at.extend(0.0).into())
}

fn members<T>(holder: &Record, name: &str, read: impl Fn(&Name, &Value) -> Option<T>) -> BTreeMap<Name, T> {
    record(holder, name).iter().filter_map(|(id, value)| Some((id.clone(), read(id, value)?))).collect()
}

fn stored_members<T>(members: &BTreeMap<Name, T>, write: impl Fn(&T) -> Value) -> Option<Value> {
    (!members.is_empty()).then(|| Record::from_iter(members.iter().map(|(id, it)| (id.clone(), write(it)))).into())
}
