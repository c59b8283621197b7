//! Nodes and parameters that one side deleted and the other has.

use std::collections::BTreeSet;

use loam_scene::Name;
use loam_scene::graph::{MessageGraph, Node, Source};

use super::Merging;
use crate::describe::one_line;
use crate::merge::judge::Question;
use crate::merge::{ConflictKind, ConflictSide, Side};

impl Merging<'_> {
    /// Decides whether a node that one side deleted stays.
    pub(super) fn settle_node(&mut self, id: &Name) {
        let Some(deleter) = self.sole_deleter(|graph| graph.nodes.contains_key(id)) else { return };
        let (keeper, old) = (&self.originals[deleter.other()], &self.base.nodes[id]);
        // Moving it is no edit to dispute, and nor is losing a wire to a node that was deleted.
        let mut unedited = Node { at: keeper.nodes[id].at, ..old.clone() };
        unedited.next.retain(|_, next| keeper.nodes.contains_key(next));
        let is_edited = keeper.nodes[id] != unedited;
        let is_new = |from: &Name, exit: &Name| self.base.nodes.get(from).and_then(|it| it.next.get(exit)) != Some(id);
        let is_wired = (keeper.entry.as_ref() == Some(id) && self.base.entry != keeper.entry)
            || keeper
                .nodes
                .iter()
                .any(|(from, node)| node.next.iter().any(|(exit, to)| to == id && is_new(from, exit)));
        let what = format!("the node {}", one_line(&self.base.label(id, &self.library)));
        let stays = match (is_edited, is_wired) {
            (true, _) => self.stays(ConflictKind::DeleteAgainstEdit, deleter, id, &what, "changed", &keeper.nodes[id]),
            (_, true) => self.stays(ConflictKind::ReferenceToDeleted, deleter, id, &what, "wired", &keeper.nodes[id]),
            _ => false,
        };
        if !stays {
            let keeper = &mut self.sides[deleter.other()];
            keeper.nodes.remove(id);
            // What led to it is as it was, so that the deleter's new wires meet no dispute.
            for (from, node) in &mut keeper.nodes {
                let before = |exit: &Name| self.base.nodes.get(from).and_then(|it| it.next.get(exit)).cloned();
                let kept = |(exit, to): (Name, Name)| {
                    if to == *id { before(&exit).map(|to| (exit, to)) } else { Some((exit, to)) }
                };
                node.next = std::mem::take(&mut node.next).into_iter().filter_map(kept).collect();
            }
            if keeper.entry.as_ref() == Some(id) {
                keeper.entry.clone_from(&self.base.entry);
            }
            return;
        }
        let graph = &mut self.sides[deleter];
        graph.nodes.insert(id.clone(), old.clone());
        for (from, node) in &mut graph.nodes {
            let cut = self.base.nodes.get(from).into_iter().flat_map(|old| &old.next).filter(|(_, to)| *to == id);
            cut.for_each(|(exit, _)| _ = node.next.entry(exit.clone()).or_insert(id.clone()));
        }
        graph.entry = graph.entry.take().or(self.base.entry.clone().filter(|entry| entry == id));
    }

    pub(super) fn settle_parameter(&mut self, id: &Name) {
        let Some(deleter) = self.sole_deleter(|graph| graph.parameters.contains_key(id)) else { return };
        let (keeper, old) = (&self.originals[deleter.other()], &self.base.parameters[id]);
        let source = Source::Parameter(id.clone());
        let uses = |graph: &MessageGraph| {
            let of_node = |(id, node): (&Name, &Node)| {
                let fields = node.bindings.iter().map(|(field, from)| (Some(field), from)).chain([(None, &node.to)]);
                Vec::from_iter(
                    fields.filter(|(_, from)| **from == source).map(|(field, _)| (id.clone(), field.cloned())),
                )
            };
            BTreeSet::from_iter(graph.nodes.iter().flat_map(of_node))
        };
        let (what, kept) = (format!("the parameter {}", one_line(&old.field.name)), &keeper.parameters[id].field);
        let stays = if *kept != old.field {
            self.stays(ConflictKind::DeleteAgainstEdit, deleter, id, &what, "changed", kept)
        } else {
            !uses(keeper).is_subset(&uses(self.base))
                && self.stays(ConflictKind::ReferenceToDeleted, deleter, id, &what, "used", kept)
        };
        let graph = &mut self.sides[if stays { deleter } else { deleter.other() }];
        if stays {
            graph.parameters.insert(id.clone(), old.clone());
            for (node, field) in uses(self.base) {
                match (graph.nodes.get_mut(&node), field) {
                    (Some(node), Some(field)) => _ = node.bindings.entry(field).or_insert(source.clone()),
                    (Some(node), None) if node.to == Source::Target => node.to = source.clone(),
                    _ => {}
                }
            }
        } else {
            graph.parameters.remove(id);
        }
    }

    fn sole_deleter(&self, has: impl Fn(&MessageGraph) -> bool) -> Option<Side> {
        Side::BOTH.into_iter().find(|side| !has(&self.originals[*side]) && has(&self.originals[side.other()]))
    }

    fn stays(
        &self,
        kind: ConflictKind,
        deleter: Side,
        id: &Name,
        what: &str,
        deed: &str,
        kept: &dyn std::fmt::Debug,
    ) -> bool {
        let chosen = self.judge.ask(Question {
            kind,
            about: self.merger.about,
            place: &(id, deed),
            values: Side::BOTH.map(|side| if side == deleter { &() } else { kept }),
            what: format!("{what} was deleted on one side and {deed} on the other"),
            sides: Side::BOTH.map(|side| ConflictSide::saying(if side == deleter { "deleted" } else { "kept" })),
        });
        chosen != deleter
    }
}
