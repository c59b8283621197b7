//! The colliders that import settings give a model.

use loam_scene::{Component, Entity, Key, Record, Value, builtin};

use crate::import::model::component;

const COLLIDER: Key = Key::reserved(17);

/// The shape that a node's name asks for, by the customs of Unreal, Godot and Unity.
pub(in crate::import) fn named_collider(name: &str) -> Option<&'static str> {
    const STARTS: [(&str, &str); 4] = [("ucx_", "Convex"), ("ubx_", "Box"), ("usp_", "Sphere"), ("ucp_", "Capsule")];
    const ENDS: [(&str, &str); 6] = [
        ("col", "Auto"),
        ("colonly", "Auto"),
        ("collider", "Auto"),
        ("collision", "Auto"),
        ("convcol", "Convex"),
        ("convcolonly", "Convex"),
    ];
    let name = name.to_lowercase();
    // Copies are numbered, as in `Wall-col.001`.
    let plain = name.trim_end_matches(|c: char| c.is_ascii_digit() || ". _".contains(c));
    let last_word = plain.rsplit_once(['-', '_']).map(|(_, word)| word);
    let by_start = STARTS.iter().find(|(start, _)| name.starts_with(start));
    by_start.or_else(|| ENDS.iter().find(|(end, _)| last_word == Some(end))).map(|(_, shape)| *shape)
}

/// For a node that is named as a collider, the same with a collider, and its mesh no longer drawn.
pub(super) fn stand_in_for(row: &Entity) -> Option<Entity> {
    row.component_of(&builtin::MESH.id)?;
    let collider = collider(named_collider(row.name())?);
    let mut row = row.clone();
    row.edit_components(|components| {
        components.iter_mut().filter(|mesh| mesh.class == builtin::MESH.id).for_each(|mesh| mesh.enabled = Some(false));
        components.extend(collider);
    });
    Some(row)
}

/// The root's collider, which fits itself to the meshes beneath it.
pub(super) fn around_whole(choice: &Value) -> Option<Component> {
    collider(choice.as_str().filter(|shape| matches!(*shape, "Box" | "Convex" | "Mesh"))?)
}

fn collider(shape: &str) -> Option<Component> {
    component(COLLIDER, &builtin::COLLIDER, Some(Record::EMPTY.with("shape", shape)))
}
