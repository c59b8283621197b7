//! Sibling order, for the entities that do not state theirs.

use loam_scene::{Key, SortKey};
use rustc_hash::FxHashMap;

use super::entities::Draft;

/// Gives each row its order: the stated one, or else one between those of its neighbours in the file.
pub(super) fn settle(drafts: &mut [Draft<'_>]) {
    let mut families: FxHashMap<Option<Key>, Vec<usize>> = FxHashMap::default();
    let mut last_inherited = FxHashMap::default();
    for (index, draft) in drafts.iter_mut().enumerate() {
        draft.row.order = draft.order.clone().unwrap_or_default();
        if draft.row.owning_instance().is_none() {
            families.entry(draft.row.parent).or_default().push(index);
        }
        if let Some((directory, source)) = &draft.base
            && let Some(last) = directory.world.children(Some(*source)).last()
        {
            last_inherited.extend(directory.world.entity(*last).map(|last| (Some(draft.key), last.order.clone())));
        }
    }
    for (parent, family) in families {
        let mut low = last_inherited.remove(&parent);
        let mut rest = &family[..];
        while !rest.is_empty() {
            let count = rest.iter().take_while(|index| drafts[**index].order.is_none()).count();
            let high = rest.get(count).and_then(|index| drafts[*index].order.clone());
            let floor = low.filter(|low| high.as_ref().is_none_or(|high| low <= high));
            for (index, order) in rest.iter().zip(SortKey::spread(floor.as_ref(), high.as_ref(), count)) {
                drafts[*index].row.order = order;
            }
            (low, rest) = (high, rest.get(count + 1..).unwrap_or_default());
        }
    }
}
