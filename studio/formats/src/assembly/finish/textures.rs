use rustc_hash::FxHashMap;

use crate::Model;

/// Keeps the first of the textures that have the same bytes, or that lack the same file.
pub(super) fn merge_identical(model: &mut Model) {
    let mut known = FxHashMap::default();
    let (mut places, mut is_first) = (Vec::new(), Vec::new());
    for texture in &model.textures {
        let next = known.len();
        let place = *known.entry((&texture.bytes, &texture.missing)).or_insert(next);
        places.push(place);
        is_first.push(place == next);
    }
    let mut is_first = is_first.into_iter();
    model.textures.retain(|_| is_first.next() == Some(true));
    for (_, texture) in model.materials.iter_mut().flat_map(|material| &mut material.textures) {
        *texture = places[*texture];
    }
}
