pub(crate) use loam_scene::arrange::tell_apart;
use loam_scene::{Key, World};

/// How a step's label speaks of these entities: by name, or by number.
pub fn subject(world: &World, keys: &[Key]) -> String {
    match keys {
        [only] => world.entity(*only).map_or("entity", |entity| entity.name()).to_owned(),
        all => format!("{} entities", all.len()),
    }
}
