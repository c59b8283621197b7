//! What a change to a graph's parameters and exits means for those that send it.

use super::MessageGraph;
use crate::{Key, MessageKind, MessageValue, Name, Record};

/// A renamed parameter answers to its former name, so its senders change only once another parameter takes that name.
#[derive(Clone, Debug, PartialEq)]
pub struct Succession {
    kind: MessageKind,
    /// The names that have lost their meaning, each with its parameter's new name, unless that was deleted.
    fields: Vec<(Name, Option<Name>)>,
    /// An exit's old and new name.
    exit: Option<(Name, Name)>,
}

impl Succession {
    /// For the graph `key`. `None` if its senders can stay as they are.
    pub fn between(key: Key, old: &MessageGraph, new: &MessageGraph) -> Option<Self> {
        let mut fields = Vec::new();
        for (id, parameter) in &old.parameters {
            let by_name = || {
                new.parameters
                    .iter()
                    .find(|(id, it)| it.field.name == parameter.field.name && !old.parameters.contains_key(*id))
            };
            let heir = new.parameters.get(id).or_else(|| Some(by_name()?.1)).map(|heir| &heir.field);
            let names = parameter.field.former_names.iter().rev().chain([&parameter.field.name]);
            let lost = names.filter(|name| !heir.is_some_and(|heir| heir.answers_to(name)));
            fields.extend(lost.map(|name| (name.clone(), heir.map(|heir| heir.name.clone()))));
        }
        let (before, after) = (old.exits(), new.exits());
        let only =
            |some: &[Name], others: &[Name]| Vec::from_iter(some.iter().filter(|it| !others.contains(it)).cloned());
        let exit = match (&only(&before, &after)[..], &only(&after, &before)[..]) {
            ([gone], [come]) => Some((gone.clone(), come.clone())),
            _ => None,
        };
        (!fields.is_empty() || exit.is_some()).then_some(Self { kind: MessageKind::Asset(key), fields, exit })
    }

    /// Whether anything but a graph can be affected.
    pub fn moves_values(&self) -> bool {
        !self.fields.is_empty()
    }

    /// `None` if it stays as it is.
    pub fn message(&self, message: &MessageValue) -> Option<MessageValue> {
        let entries = message.fields.iter().map(|(name, value)| (name.clone(), value.clone()));
        let fields: Record =
            (message.kind == self.kind).then(|| self.renamed(entries.collect()))?.into_iter().collect();
        (fields != message.fields).then(|| MessageValue { kind: self.kind.clone(), fields })
    }

    pub fn graph(&self, user: &MessageGraph) -> MessageGraph {
        let mut graph = user.clone();
        for node in graph.nodes.values_mut() {
            let Some(message) = &mut node.message else { continue };
            let within = MessageValue::replace_all(&message.fields, &mut |inner| self.message(inner));
            message.fields = within.unwrap_or(message.fields.clone());
            if message.kind == self.kind {
                *message = self.message(message).unwrap_or(message.clone());
                node.bindings =
                    self.renamed(std::mem::take(&mut node.bindings).into_iter().collect()).into_iter().collect();
                let moved = self.exit.as_ref().and_then(|(old, new)| Some((new.clone(), node.next.remove(old)?)));
                node.next.extend(moved);
            }
        }
        graph
    }

    /// Of two entries with one name the later is to win, so those that keep their names come last.
    fn renamed<T>(&self, entries: Vec<(Name, T)>) -> Vec<(Name, T)> {
        let place = |name: &Name| self.fields.iter().position(|(lost, _)| lost == name);
        let mut entries = Vec::from_iter(entries.into_iter().map(|(name, value)| (place(&name), name, value)));
        entries.sort_by_key(|(place, ..)| place.unwrap_or(usize::MAX));
        let renamed = |(place, name, value): (Option<usize>, Name, T)| {
            Some((place.map_or(Some(name), |place| self.fields[place].1.clone())?, value))
        };
        entries.into_iter().filter_map(renamed).collect()
    }
}
