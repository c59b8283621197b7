//! Who uses an asset. The file's index answers for the assets that have not changed since it was opened, and one in
//! memory for the rest.

use std::collections::BTreeSet;

use loam_scene::Key;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Assets;
use crate::lock;

/// What the changed assets use. It catches up when it is asked, so an edit only notes a key.
#[derive(Default)]
pub(super) struct ChangedUses {
    by_user: FxHashMap<Key, Vec<Key>>,
    /// What is used, and by whom.
    pairs: BTreeSet<(Key, Key)>,
}

impl Assets {
    /// In order of key.
    pub(crate) fn users_of(&self, used: &FxHashSet<Key>) -> Vec<Key> {
        // The file comes first: whatever it has of a change has been noted by then.
        let stored = |key: &Key| self.or_note(self.read(|reader| Ok(reader.used_by(*key)?))).unwrap_or_default();
        let mut users = Vec::from_iter(used.iter().flat_map(stored));
        let mut changed = lock(&self.changed_uses);
        let outdated = std::mem::take(&mut lock(&self.cache).with_outdated_uses);
        outdated.into_iter().for_each(|user| changed.set(user, self.uses(user)));
        users.retain(|user| !changed.by_user.contains_key(user));
        users.extend(used.iter().flat_map(|key| changed.users_of(*key)));
        users.sort_unstable();
        users.dedup();
        users
    }
}

impl ChangedUses {
    fn set(&mut self, user: Key, uses: Vec<Key>) {
        if self.by_user.get(&user) != Some(&uses) {
            self.by_user.get(&user).into_iter().flatten().for_each(|used| _ = self.pairs.remove(&(*used, user)));
            self.pairs.extend(uses.iter().map(|used| (*used, user)));
            self.by_user.insert(user, uses);
        }
    }

    fn users_of(&self, used: Key) -> impl Iterator<Item = Key> {
        self.pairs.range((used, Key::reserved(0))..).take_while(move |pair| pair.0 == used).map(|pair| pair.1)
    }
}
