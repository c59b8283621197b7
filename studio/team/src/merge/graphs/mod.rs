//! Merging a graph by node and parameter. Loops can span graphs, so they are looked for afterwards.

mod deletions;
mod loops;

use std::collections::BTreeSet;

use loam_scene::graph::{MessageGraph, Node, Parameter, Source};
use loam_scene::{MessageValue, Name, Record};

pub(super) use loops::break_loops;

use super::judge::{Judge, Question};
use super::values::{Merger, agreed, agreed_or_greater};
use super::{ConflictKind, ConflictSide, Side};
use crate::describe::{Words, one_line};
use crate::graphs::Graphs;

/// `None` if there is nobody to ask, or if the values hold what is no part of a graph.
pub(super) fn merge_graph(merger: Merger<'_>, base: &Record, sides: [&Record; 2]) -> Option<Record> {
    let exact = MessageGraph::from_exact_values;
    let (judge, asset) = (merger.judge?, merger.about.asset());
    let (base, sides) = (exact(base)?, [exact(sides[0])?, exact(sides[1])?]);
    let (library, libraries) =
        (judge.base_words.graphs(asset), judge.words.each_ref().map(|words| words.graphs(asset)));
    let mut merging =
        Merging { merger, judge, base: &base, originals: &sides, sides: sides.clone(), library, libraries };
    base.nodes.keys().for_each(|id| merging.settle_node(id));
    base.parameters.keys().for_each(|id| merging.settle_parameter(id));
    let mut merged = merging.combine();
    merging.separate_parameters(&mut merged);
    Some(merged.to_values())
}

struct Merging<'a> {
    merger: Merger<'a>,
    judge: &'a Judge<'a>,
    base: &'a MessageGraph,
    originals: &'a [MessageGraph; 2],
    /// As deletions are settled, the two come to agree on what there is.
    sides: [MessageGraph; 2],
    library: Graphs,
    libraries: [Graphs; 2],
}

impl Merging<'_> {
    fn combine(&self) -> MessageGraph {
        let (base, sides) = (self.base, self.sides.each_ref());
        let bare = |graph: &MessageGraph| {
            let (nodes, parameters, entry, entry_at) = Default::default();
            MessageGraph { nodes, parameters, entry, entry_at, ..graph.clone() }.to_values()
        };
        let mut merged = MessageGraph::from_values(&self.merger.record("", &bare(base), sides.map(bare).each_ref()));
        merged.entry = self.wire("entry", base.entry.as_ref(), sides.map(|graph| graph.entry.as_ref()));
        merged.entry_at = place(base.entry_at.to_array(), sides.map(|graph| graph.entry_at.to_array())).into();
        for id in BTreeSet::from_iter(sides.iter().flat_map(|graph| graph.parameters.keys())) {
            let parameter = match sides.map(|graph| graph.parameters.get(id)) {
                [Some(mine), Some(theirs)] => self.parameter(id, [mine, theirs]),
                [mine, theirs] => mine.or(theirs).cloned(),
            };
            merged.parameters.extend(parameter.map(|parameter| (id.clone(), parameter)));
        }
        for id in BTreeSet::from_iter(sides.iter().flat_map(|graph| graph.nodes.keys())) {
            let node = match sides.map(|graph| graph.nodes.get(id)) {
                [Some(mine), Some(theirs)] => Some(self.node(id, [mine, theirs])),
                [mine, theirs] => mine.or(theirs).cloned(),
            };
            merged.nodes.extend(node.map(|node| (id.clone(), node)));
        }
        let is_gone =
            |id: &Name| base.nodes.contains_key(id) && !sides.iter().any(|graph| graph.nodes.contains_key(id));
        let is_lost =
            |source: &Source| base.field_of(source).is_some() && sides.iter().all(|it| it.field_of(source).is_none());
        merged.entry.take_if(|entry| is_gone(entry));
        for node in merged.nodes.values_mut() {
            node.next.retain(|_, next| !is_gone(next));
            node.bindings.retain(|_, source| !is_lost(source));
            node.to = if is_lost(&node.to) { Source::Target } else { node.to.clone() };
        }
        merged
    }

    fn parameter(&self, id: &Name, sides: [&Parameter; 2]) -> Option<Parameter> {
        let base = self.base.parameters.get(id);
        let name = format!("parameter {}", base.map_or(id, |base| &base.field.name));
        let order = agreed_or_greater(base.map(|it| &it.order), sides.map(|it| it.order));
        let record = |parameter: &Parameter| parameter.to_record().without("order").without("was");
        let (old, records) = (base.map(record).unwrap_or_default(), sides.map(record));
        let merged = if sides[0].field.kind == sides[1].field.kind {
            self.merger.record(&format!("{name}."), &old, records.each_ref())
        } else {
            let asset = self.merger.about.asset();
            self.merger.pick(&name, Some(old), records, |words, it| words.value(asset, &it.clone().into()))
        };
        let mut parameter = Parameter { order, ..Parameter::from_record(id, &merged)? };
        let was = sides.map(|it| it.field.former_names.clone());
        parameter.field.former_names = agreed_or_greater(base.map(|it| &it.field.former_names), was);
        // Senders may know it by the name that lost.
        let names = BTreeSet::from_iter(sides.map(|it| &it.field.name));
        let lost = Vec::from_iter(names.into_iter().filter(|name| !parameter.field.answers_to(name)).cloned());
        parameter.field.former_names.extend(lost);
        Some(parameter)
    }

    fn node(&self, id: &Name, sides: [&Node; 2]) -> Node {
        let (empty, asset) = (Node::default(), self.merger.about.asset());
        let (base, name) = (self.base.nodes.get(id).unwrap_or(&empty), self.base.label(id, &self.library));
        let at = place(base.at.to_array(), sides.map(|node| node.at.to_array())).into();
        let unplaced = |node: &Node| Node { at, ..node.clone() };
        let message = |words: &Words<'_>, node: &Node| {
            node.message.as_ref().map_or("no message".into(), |message| words.value(asset, &message.to_value()))
        };
        let [Some(mine), Some(theirs)] = sides.map(|node| node.message.as_ref()) else {
            return self.merger.pick(&name, Some(unplaced(base)), sides.map(unplaced), message);
        };
        if mine.kind != theirs.kind {
            return self.merger.pick(&name, Some(unplaced(base)), sides.map(unplaced), message);
        }
        let old = base.message.as_ref().map_or(&Record::EMPTY, |message| &message.fields).clone();
        let fields = self.merger.record(&format!("{name}."), &old, [&mine.fields, &theirs.fields]);
        let mut node = Node::new(MessageValue { kind: mine.kind.clone(), fields }, at);
        let to = self.source(&format!("the recipient of {name}"), Some(&base.to), sides.map(|node| Some(&node.to)));
        node.to = to.unwrap_or_default();
        for field in BTreeSet::from_iter(sides.iter().flat_map(|node| node.bindings.keys())) {
            let what = format!("the binding of {name}.{field}");
            let source = self.source(&what, base.bindings.get(field), sides.map(|node| node.bindings.get(field)));
            node.bindings.extend(source.map(|source| (field.clone(), source)));
        }
        for exit in BTreeSet::from_iter(sides.iter().flat_map(|node| node.next.keys())) {
            let what = format!("the wire from {name} ({exit})");
            let next = self.wire(&what, base.next.get(exit), sides.map(|node| node.next.get(exit)));
            node.next.extend(next.map(|next| (exit.clone(), next)));
        }
        node
    }

    fn wire(&self, what: &str, base: Option<&Name>, ends: [Option<&Name>; 2]) -> Option<Name> {
        let label = |side: Side, id: &Name| self.originals[side].label(id, &self.libraries[side]);
        let word = |side: Side, id: &Name| {
            // Each side may have added a node of one kind.
            let is_alike = ends[side.other()].is_some_and(|other| label(side.other(), other) == label(side, id));
            format!("to {}{}", if is_alike { ["my ", "their "][side] } else { "" }, label(side, id))
        };
        self.link(what, base, ends, word)
    }

    fn source(&self, what: &str, base: Option<&Source>, sources: [Option<&Source>; 2]) -> Option<Source> {
        self.link(what, base, sources, |side, source| match self.sides[side].field_of(source) {
            Some(field) if !field.name.is_empty() => format!("parameter {}", field.name),
            _ => source.text().into(),
        })
    }

    fn link<T: Clone + PartialEq + std::fmt::Debug>(
        &self,
        what: &str,
        base: Option<&T>,
        sides: [Option<&T>; 2],
        word: impl Fn(Side, &T) -> String,
    ) -> Option<T> {
        let show = |_: &Words<'_>, side: Side| {
            ConflictSide::saying(sides[side].map_or("none".into(), |it| one_line(&word(side, it))))
        };
        sides[agreed(Some(&base), &sides).unwrap_or_else(|| self.merger.ask(ConflictKind::Field, what, &sides, show))]
            .cloned()
    }

    /// Each side may have given one name to a parameter of its own.
    fn separate_parameters(&self, merged: &mut MessageGraph) {
        let holder = |side: Side, name: &Name, merged: &MessageGraph| {
            let is_it = |id: &&Name| {
                [&self.sides[side], merged]
                    .iter()
                    .all(|graph| graph.parameters.get(*id).is_some_and(|parameter| parameter.field.name == *name))
            };
            self.sides[side].parameters.keys().find(is_it).cloned()
        };
        for name in BTreeSet::from_iter(merged.parameters.values().map(|parameter| parameter.field.name.clone())) {
            let [Some(mine), Some(theirs)] = Side::BOTH.map(|side| holder(side, &name, merged)) else { continue };
            if mine == theirs {
                continue;
            }
            let is_free = |new: &Name| merged.parameters.values().all(|it| !it.field.answers_to(new));
            let new =
                (2..usize::MAX).map(|number| Name::from(format!("{name}{number}"))).find(is_free).unwrap_or_default();
            let chosen = self.judge.ask(Question {
                kind: ConflictKind::SamePath,
                about: self.merger.about,
                place: &name,
                values: [&mine, &theirs],
                what: format!("two parameters would be named {}", one_line(&name)),
                sides: ["their", "my"].map(|whose| ConflictSide::saying(format!("{whose} parameter becomes {new}"))),
            });
            merged.parameters.entry([mine, theirs][chosen.other()].clone()).and_modify(|it| it.field.name = new);
        }
    }
}

/// A place on the canvas changes nothing in a game, so two moves of one node are not worth a question.
fn place(base: [f32; 2], sides: [[f32; 2]; 2]) -> [f32; 2] {
    let bits = |at: [f32; 2]| at.map(f32::to_bits);
    agreed_or_greater(Some(&bits(base)), sides.map(bits)).map(f32::from_bits)
}
