use std::hash::Hash;

use rustc_hash::FxHashMap;

/// A cache that keeps what was used lately: between `BUDGET` and twice that, in whatever its entries' costs count.
pub(crate) struct Recent<K, V, const BUDGET: usize> {
    young: FxHashMap<K, (V, usize)>,
    old: FxHashMap<K, (V, usize)>,
    spent: usize,
}

impl<K: Hash + Eq, V, const BUDGET: usize> Recent<K, V, BUDGET> {
    /// `make` gives a value and its cost.
    pub(crate) fn get(&mut self, key: K, make: impl FnOnce(&K) -> (V, usize)) -> &mut V {
        if self.spent > BUDGET {
            (self.old, self.spent) = (std::mem::take(&mut self.young), 0);
        }
        let (value, _) = self.young.entry(key).or_insert_with_key(|key| {
            let entry = self.old.remove(key).unwrap_or_else(|| make(key));
            self.spent += entry.1;
            entry
        });
        value
    }
}

impl<K, V, const BUDGET: usize> Default for Recent<K, V, BUDGET> {
    fn default() -> Self {
        Self { young: FxHashMap::default(), old: FxHashMap::default(), spent: 0 }
    }
}
