//! Just enough of a library to name the nodes of a version's graphs and to find their loops.

use std::sync::Arc;

use loam_scene::{AssetInfo, Key, Library, Name, Record, Script, World};
use rustc_hash::FxHashMap;

use crate::Item;

/// Some graphs, with the scripts and graphs that they send. A version holds no script's class.
#[derive(Default)]
pub(crate) struct Graphs(FxHashMap<Key, Arc<Item>>);

impl Graphs {
    /// These assets, and those that their values lead to through graphs.
    pub(crate) fn around(keys: impl IntoIterator<Item = Key>, item: impl Fn(Key) -> Option<Arc<Item>>) -> Self {
        let (mut graphs, mut waiting) = (Self::default(), Vec::from_iter(keys));
        while let Some(key) = waiting.pop() {
            let Some(item) = (!graphs.0.contains_key(&key)).then(|| item(key)).flatten() else { continue };
            graphs.0.insert(key, item);
            waiting.extend(graphs.graph(key).iter().flat_map(|graph| graph.nodes.values().filter_map(|it| it.asset())));
        }
        graphs
    }
}

impl Library for Graphs {
    fn info(&self, asset: Key) -> Option<AssetInfo> {
        self.0.get(&asset).map(|item| AssetInfo { name: item.name.clone(), kind: item.kind })
    }

    fn path(&self, asset: Key) -> String {
        self.0.get(&asset).map(|item| item.name.to_string()).unwrap_or_default()
    }

    fn values(&self, asset: Key) -> Record {
        self.0.get(&asset).map(|item| item.values.clone()).unwrap_or_default()
    }

    fn type_world(&self, _: Key) -> Option<Arc<World>> {
        None
    }

    fn script(&self, _: Key) -> Option<Arc<Script>> {
        None
    }

    fn script_names(&self) -> Arc<[(Name, Key)]> {
        Arc::default()
    }
}
