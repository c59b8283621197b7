//! Sibling order, for the entities that do not state theirs.

use loam_scene::{Key, SortKey};
use rustc_hash::FxHashMap;

use super::entities::{Draft, has_key};
use crate::xml::Problem;

/// Gives each row its order: the stated one, or else one between those of its neighbours in the file. Warns of
/// those that do not end up where the file has them.
pub(super) fn settle(drafts: &mut [Draft<'_>]) -> Vec<Problem> {
    let mut warnings = Vec::new();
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
        forget_copied_orders(drafts, &family);
        warnings.extend(first_misplaced(drafts, &family));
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
    warnings.sort_by_key(|warning| warning.line);
    warnings
}

/// A pasted entity whose key was removed still has the order of the original.
fn forget_copied_orders(drafts: &mut [Draft<'_>], family: &[usize]) {
    let ordered = || family.iter().filter_map(|index| Some((*index, drafts[*index].order.as_ref()?)));
    let mut sorted = Vec::from_iter(ordered());
    sorted.sort_by_key(|(_, order)| *order);
    let tied = sorted.chunk_by(|a, b| a.1 == b.1).filter(|tied| tied.len() > 1).flatten();
    for index in Vec::from_iter(tied.map(|(index, _)| *index).filter(|index| !has_key(drafts[*index].element))) {
        drafts[index].order = None;
    }
}

fn first_misplaced(drafts: &[Draft<'_>], family: &[usize]) -> Option<Problem> {
    let is_placed = |draft: &&Draft<'_>| draft.order.is_some() && draft.element.get("parent").is_none();
    let placed = Vec::from_iter(family.iter().map(|index| &drafts[*index]).filter(is_placed));
    let pair = placed.windows(2).find(|pair| pair[1].order < pair[0].order)?;
    Some(pair[1].element.problem(format_args!(
        "its 'order' puts it before the entity at line {}; remove the 'order' of one that you moved",
        pair[0].element.line()
    )))
}
