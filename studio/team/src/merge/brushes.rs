//! Merging a brush. Its shape is one value, but materials go by face for as long as both sides have the same faces.

use loam_scene::brush::{Brush, SOLIDS};
use loam_scene::{Record, Value};

use super::values::agreed;

/// Where that works, puts the merged solids on both sides.
pub(super) fn settle(base: &Record, sides: [&Record; 2]) -> [Record; 2] {
    let is_disputed = agreed(Some(&base.get(SOLIDS)), &sides.map(|it| it.get(SOLIDS))).is_none();
    let merged = is_disputed.then(|| merge(base, sides)).flatten();
    sides.map(|values| merged.clone().map_or_else(|| values.clone(), |solids| values.with(SOLIDS, solids)))
}

fn merge(base: &Record, sides: [&Record; 2]) -> Option<Value> {
    // With no solids of its own, it may be its type's.
    let read = |values: &Record| values.get(SOLIDS).and_then(|_| Brush::from_values(values).ok());
    let (base, brushes) = (read(base)?, [read(sides[0])?, read(sides[1])?]);
    let shape = |brush: &Brush| brush.painted(None, None).ok().map(|bare| bare.to_value());
    let shaper = agreed(Some(&shape(&base)), &brushes.each_ref().map(shape))?;
    if !brushes.iter().all(|brush| has_faces_of(brush, &base)) {
        return None;
    }
    let materials = base.faces().zip(brushes[0].faces().zip(brushes[1].faces())).map(|(old, (mine, theirs))| {
        let materials = [mine.material(), theirs.material()];
        agreed(Some(&old.material()), &materials).map(|side| materials[side])
    });
    let mut materials = materials.collect::<Option<Vec<_>>>()?.into_iter();
    let mut paint = |face: &Value| {
        let bare = face.as_record()?.without("material");
        Some(Value::from(
            materials.next()?.map_or_else(|| bare.clone(), |key| bare.with("material", Value::Asset(key))),
        ))
    };
    let mut painted = |solid: &Value| {
        let faces: Value = solid.as_record()?.get("faces")?.as_list()?.iter().map(&mut paint).collect::<Option<_>>()?;
        Some(Value::from(solid.as_record()?.with("faces", faces)))
    };
    brushes[shaper].to_value().as_list()?.iter().map(&mut painted).collect()
}

/// Faces have no keys, so they are known by their order and by roughly the way that they look.
fn has_faces_of(brush: &Brush, base: &Brush) -> bool {
    const ALIKE: f64 = 0.8;
    let counts = |brush: &Brush| Vec::from_iter(brush.solids().iter().map(|solid| solid.faces().len()));
    counts(brush) == counts(base)
        && brush.faces().zip(base.faces()).all(|(new, old)| new.normal().dot(old.normal()) > ALIKE)
}
