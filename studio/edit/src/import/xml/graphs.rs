//! Storing graphs, which may nest each other in any order.

use loam_scene::graph::check;
use loam_scene::{AssetKind, Library};

use super::Importer;
use crate::{Asset, Result, Transaction};

impl Importer<'_> {
    /// All get their parameters before any gets its nodes. An export holds a faulty graph as the project did, but any
    /// other must pass its check.
    pub(super) fn store_graphs(&mut self, transaction: &mut Transaction<'_>) -> Result<()> {
        let definitions = &self.xml.bundle.definitions;
        let graphs = Vec::from_iter(definitions.iter().enumerate().filter(|(_, it)| it.kind == AssetKind::Graph));
        let taken = Vec::from_iter(graphs.iter().copied().filter(|(index, _)| !self.claims[*index].is_held));
        for &(index, definition) in &taken {
            let parameters = self.read(transaction, definition, |reader, it| reader.parameters(it));
            let (key, changes_before) = (self.claims[index].key, transaction.change_count());
            if let Some(Some(parameters)) = self.problems.note(parameters) {
                let asset = Asset::clone(&*transaction.asset(key)?);
                transaction
                    .put_asset(key, Some(Asset { values: asset.values.with("parameters", parameters), ..asset }))?;
                self.note_outcome(index, transaction.change_count() > changes_before);
            }
        }
        self.problems.or(())?;
        graphs.iter().for_each(|(index, _)| _ = self.store_one(transaction, *index));
        self.problems.or(())?;
        for (index, definition) in taken {
            let (assets, key) = (transaction.assets(), self.claims[index].key);
            let faults = assets.graph(key).map(|graph| check(&graph, Some(key), &**assets)).unwrap_or_default();
            for fault in faults.into_iter().filter(|fault| fault.is_error) {
                let problem = definition.graph_problem(fault.node.as_deref(), &fault.message);
                if definition.key.is_some() { self.warn(&problem) } else { self.problems.add(problem) }
            }
        }
        Ok(())
    }
}
