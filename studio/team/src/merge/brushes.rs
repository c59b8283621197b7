//! Merging a brush. Its shape is one value, but materials go by face for as long as both sides have the same faces.

use loam_scene::brush::{Brush, Face, SOLIDS, Solid};
use loam_scene::{Key, Record, Value};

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
    let mut materials = Vec::new();
    for (index, shaped) in brushes[shaper].solids().iter().enumerate() {
        let [old, mine, theirs] = [&base, &brushes[0], &brushes[1]].map(|brush| {
            materials_in_order_of(
                shaped,
                brush.solids().get(index).filter(|_| brush.solids().len() == base.solids().len())?,
            )
        });
        for (old, sides) in old?.into_iter().zip(mine?.into_iter().zip(theirs?)) {
            let sides: [Option<Key>; 2] = sides.into();
            materials.push(sides[agreed(Some(&old), &sides)?]);
        }
    }
    let mut materials = materials.into_iter();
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

/// Faces have no keys, but no two of a convex solid look the same way. `None` if the two solids' do not pair up.
fn materials_in_order_of(shaped: &Solid, solid: &Solid) -> Option<Vec<Option<Key>>> {
    const ALIKE: f64 = 0.8;
    let nearest = |face: &Face, among: &Solid| {
        let likeness = among.faces().iter().map(|other| other.normal().dot(face.normal())).enumerate();
        likeness.filter(|(_, it)| *it > ALIKE).max_by(|one, other| one.1.total_cmp(&other.1)).map(|(index, _)| index)
    };
    let material = |(index, face): (usize, &Face)| {
        let partner = &solid.faces()[nearest(face, solid)?];
        (nearest(partner, shaped)? == index).then(|| partner.material())
    };
    (shaped.faces().len() == solid.faces().len()).then(|| shaped.faces().iter().enumerate().map(material).collect())?
}
