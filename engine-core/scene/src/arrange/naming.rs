use rustc_hash::{FxHashMap, FxHashSet};

use crate::{EditError, Key, WorldEditor};

/// Names are compared only this far along the list of siblings, so that adding an entity costs no more in a huge world.
const NEIGHBOURS: usize = 2000;

/// Numbers the new entities whose names a sibling has: `Wall` becomes `Wall 2`, and `Wall 2` becomes `Wall 3`.
pub fn tell_apart(editor: &mut WorldEditor<'_>, new: &[Key]) -> Result<(), EditError> {
    let is_new: FxHashSet<Key> = new.iter().copied().collect();
    let mut renames = Vec::new();
    let world = editor.world();
    // For each family: the highest number that each wanted stem has there.
    let mut families: FxHashMap<Option<Key>, FxHashMap<&str, u64>> = FxHashMap::default();
    let named = |key: &Key| world.entity(*key).map(|entity| (*key, entity.parent, split_number(entity.name())));
    for (_, parent, (stem, _)) in new.iter().filter_map(named) {
        families.entry(parent).or_default().insert(stem, 0);
    }
    let mut spans: FxHashMap<Option<Key>, (usize, usize)> = FxHashMap::default();
    for (parent, index) in new.iter().filter_map(|key| Some((world.parent(*key), world.sibling_index(*key)?))) {
        let (first, last) = spans.entry(parent).or_insert((index, index));
        (*first, *last) = (index.min(*first), index.max(*last));
    }
    for (parent, (first, last)) in spans {
        let (siblings, stems) = (world.children(parent), families.entry(parent).or_default());
        let nearby = &siblings[first.saturating_sub(NEIGHBOURS)..siblings.len().min(last + NEIGHBOURS)];
        for (_, _, (stem, number)) in nearby.iter().filter(|key| !is_new.contains(key)).filter_map(named) {
            stems.entry(stem).and_modify(|highest| *highest = number.max(*highest));
        }
    }
    for (key, parent, (stem, number)) in new.iter().filter_map(named) {
        let highest = families.entry(parent).or_default().entry(stem).or_default();
        if number <= *highest {
            renames.push((key, format!("{stem} {}", *highest + 1)));
        }
        *highest = number.max(*highest + 1);
    }
    renames.into_iter().try_for_each(|(key, name)| editor.set_property(key, "name", name.as_str()))
}

/// A name without a number counts as the first.
pub(super) fn split_number(name: &str) -> (&str, u64) {
    let numbered =
        name.rsplit_once(' ').and_then(|(stem, number)| Some((stem, u64::from(number.parse::<u32>().ok()?))));
    numbered.filter(|(_, number)| *number > 0).unwrap_or((name, 1))
}
