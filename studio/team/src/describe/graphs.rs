//! How two graphs differ, with nodes and parameters by name and not by id.

use std::collections::BTreeSet;

use loam_scene::graph::{MessageGraph, Source};
use loam_scene::{Name, Record};

use super::fields::{Fields, PRESENT, Pair};
use super::words::one_line;

impl Fields<'_> {
    pub(super) fn graph(&mut self, values: Pair<&Record>) {
        let graphs = values.map(|values| values.map(MessageGraph::from_values).unwrap_or_default());
        let libraries = self.words.map(|words| words.graphs(self.asset));
        let label = |side: usize, id: &Name| one_line(&graphs[side].label(id, &libraries[side]));
        // Two nodes may have one label, each in its own version.
        let target = |side: usize, id: Option<&Name>| id.map(|id| (id.clone(), label(side, id)));
        let wire = |fields: &mut Self, name: &str, ends: Pair<&Name>, is_settled: [bool; 2]| {
            let ends = [0, 1].map(|side| is_settled[side].then(|| target(side, ends[side])));
            let ids = ends.each_ref().map(|end| end.as_ref().and_then(|it| Some(&it.as_ref()?.0)));
            if ids[0] != ids[1] {
                fields.put(name, ends, |_, end| end.as_ref().map_or("nothing".into(), |(_, label)| label.clone()));
            }
        };
        wire(self, "entry", [0, 1].map(|side| graphs[side].entry.as_ref()), values.map(|it| it.is_some()));
        let own = ["entry", "nodes", "parameters"];
        let rest = values.map(|values| values.map(|all| own.iter().fold(all.clone(), |rest, it| rest.without(it))));
        self.records("", rest.each_ref().map(Option::as_ref));

        for id in BTreeSet::from_iter(graphs.iter().flat_map(|graph| graph.parameters.keys())) {
            let sides = [0, 1].map(|side| graphs[side].parameters.get(id));
            let name =
                sides[1].or(sides[0]).map(|it| format!("parameter {}", one_line(&it.field.name))).unwrap_or_default();
            self.put(&name, sides.map(|it| it.map(|_| PRESENT)), |_, it| (*it).into());
            let is_kept = sides.iter().all(Option::is_some);
            let record = |it: Record| if is_kept { it } else { it.without("name").without("order") };
            let records = sides.map(|it| it.map(|it| record(it.to_record())));
            if sides[1].is_some() || values[1].is_none() {
                self.records(&format!("{name}."), records.each_ref().map(Option::as_ref));
            }
        }

        let source = |side: usize, source: &Source| match graphs[side].field_of(source) {
            Some(field) if !field.name.is_empty() => format!("parameter {}", one_line(&field.name)),
            _ => one_line(&source.text()),
        };
        let link = |fields: &mut Self, name: &str, sides: Pair<&Source>| {
            if sides[0] != sides[1] {
                fields.put(name, [0, 1].map(|side| sides[side].map(|it| source(side, it))), |_, it| it.clone());
            }
        };
        for id in BTreeSet::from_iter(graphs.iter().flat_map(|graph| graph.nodes.keys())) {
            let nodes = [0, 1].map(|side| graphs[side].nodes.get(id));
            if nodes[0] == nodes[1] {
                continue;
            }
            let name = label(usize::from(nodes[1].is_some()), id);
            self.put(&name, nodes.map(|it| it.map(|_| PRESENT)), |_, it| (*it).into());
            if nodes[1].is_none() && values[1].is_some() {
                continue;
            }
            let messages = nodes.map(|node| node?.message.as_ref());
            if let [Some(old), Some(new)] = nodes {
                let kinds = messages.map(|message| message.map(|it| it.kind.to_value()));
                let asset = self.asset;
                self.put(&format!("{name}: message"), kinds, |words, kind| words.value(asset, kind));
                self.put(&format!("{name}: place"), [Some(old.at), Some(new.at)], |_, at| {
                    format!("{}, {}", at.x, at.y)
                });
            }
            link(
                self,
                &format!("{name}: recipient"),
                nodes.map(|it| Some(&it?.to).filter(|to| **to != Source::Target)),
            );
            self.records(&format!("{name}."), messages.map(|message| message.map(|it| &it.fields)));
            for field in BTreeSet::from_iter(nodes.iter().flatten().flat_map(|node| node.bindings.keys())) {
                link(self, &format!("{name}.{} from", one_line(field)), nodes.map(|node| node?.bindings.get(field)));
            }
            for exit in BTreeSet::from_iter(nodes.iter().flatten().flat_map(|node| node.next.keys())) {
                let ends = nodes.map(|node| node?.next.get(exit));
                wire(self, &format!("{name} ({})", one_line(exit)), ends, nodes.map(|node| node.is_some()));
            }
        }
    }
}
