use loam_scene::MorphTarget;
use serde_json::Value;

use super::accessor::Accessor;
use super::attributes::Attributes;
use super::document::{self, Mesh};
use super::{Result, Warn, within};
use crate::assembly::allowance::Cost;
use crate::assembly::values::tidy_name;

const STILL: [f32; 3] = [0.0; 3];

/// Primitives should agree on it, but some exporters give no targets to those that do not move.
pub(super) fn target_count(mesh: &Mesh) -> usize {
    mesh.primitives.iter().map(|primitive| primitive.targets.len()).max().unwrap_or(0)
}

/// The mesh's targets, with no offsets yet.
pub(super) fn empty_targets(mesh: &Mesh) -> Vec<MorphTarget> {
    let mut extras = [&mesh.extras].into_iter().chain(mesh.primitives.iter().map(|primitive| &primitive.extras));
    let names = extras.find_map(|extras| extras.get("targetNames"));
    let target = |index: usize| {
        let name = tidy_name(names.and_then(|names| names.get(index)).and_then(Value::as_str));
        MorphTarget {
            name: name.unwrap_or_else(|| format!("Target {index}")).into(),
            weight: mesh.weights.get(index).copied().unwrap_or(0.0),
            ..MorphTarget::default()
        }
    };
    (0..target_count(mesh)).map(target).collect()
}

/// Adds the vertices that each target moves. The primitive's own start at `first` in the mesh.
pub(super) fn append_offsets(
    attributes: &Attributes,
    first: u32,
    morphs: &mut [MorphTarget],
    warn: Warn,
) -> Result<()> {
    let targets = &attributes.primitive.targets;
    attributes.buffers.allowance.spend(Cost::Elements, targets.iter().map(|target| target.len() + 1).sum())?;
    let mut names = targets.iter().flat_map(|target| target.keys());
    if let Some(name) = names.find(|name| name.starts_with("TEXCOORD_") || name.starts_with("COLOR_")) {
        warn(&format!("its morph targets change {name}, which was ignored"));
    }
    for (number, (target, morph)) in targets.iter().zip(morphs).enumerate() {
        append(attributes, target, first, morph).map_err(within("targets", number))?;
    }
    Ok(())
}

fn append(attributes: &Attributes, target: &document::Attributes, first: u32, morph: &mut MorphTarget) -> Result<()> {
    let open = |name: &str| {
        let index = target.get(name).filter(|_| attributes.primitive.attributes.contains_key(name));
        index.map(|index| attributes.open_for_each_vertex(*index, 3..=3)).transpose().map_err(|e| e.within(name))
    };
    let parts = [open("POSITION")?, open("NORMAL")?];
    let places = places_that_may_move(&attributes.used, &parts);
    let allowance = &attributes.buffers.allowance;
    allowance.spend(Cost::Elements, places.len() * parts.iter().flatten().count())?;
    let before = morph.vertices.len();
    for place in places {
        let index = attributes.used[place] as usize;
        let [position, normal] = parts.each_ref().map(|part| part.as_ref().map_or(STILL, |part| part.floats(index)));
        if normal != STILL || (position != STILL && !morph.normals.is_empty()) {
            morph.normals.resize(morph.vertices.len(), STILL);
            morph.normals.push(normal);
        }
        if normal != STILL || position != STILL {
            morph.vertices.push(first + place as u32);
            morph.positions.push(position);
        }
    }
    allowance.spend(Cost::MorphOffsets, morph.vertices.len() - before)
}

/// A face has hundreds of targets that each move a few vertices, so a sparse one must not cost as much as the mesh.
fn places_that_may_move(used: &[u32], parts: &[Option<Accessor>]) -> Vec<usize> {
    let mut places = Vec::new();
    for part in parts.iter().flatten() {
        match part.exceptions().filter(|exceptions| exceptions.len() < used.len()) {
            Some(exceptions) => places.extend(exceptions.filter_map(|index| used.binary_search(&(index as u32)).ok())),
            None => return (0..used.len()).collect(),
        }
    }
    places.sort();
    places.dedup();
    places
}
