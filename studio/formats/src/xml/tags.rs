//! The names of elements and attributes that several readers look for.

pub(super) const ROOTS: &[&str] =
    &["game", "world", "gamestate", "type", "material", "types", "worlds", "materials", "graph", "graphs"];

pub(super) const GROUPS: &[&str] = &["types", "worlds", "materials", "graphs"];
pub(super) const PART_TAGS: &[&str] = &["mesh", "material", "texture", "clip"];

pub(super) const ENTITY_TAGS: &[&str] = &["entity", "object"];
pub(super) const COMPONENT_TAGS: &[&str] = &["component", "behavior", "behaviour"];
/// Those that a `<type>` has for its root entity.
pub(super) const ROOT_ATTRIBUTES: &[&str] = &["extends", "root", "order", "kept", "active", "hidden", "locked", "tags"];
