//! Refusing what no editing in Loam can make, but editing the files by hand can.
//!
//! What a project keeps and `check` reports is let through: references to nothing, overrides of what has gone,
//! and entities that had no place in the tree before.

mod assets;
mod rows;
mod types;

use loam_scene::{Entity, Origin, OverrideState};

use crate::describe::one_line;
use crate::{Delta, Overlay, Result, Version};

/// Looks only at what the delta touches, and at the types that it places; at all types if it places one in another.
/// `before` is where it starts.
///
/// One fault is beyond it: a row deleted from a world while its children stay. Finding those would take reading the
/// whole world, so it is left to whoever applies the delta, who holds the world in memory.
pub fn check_soundness(before: &dyn Version, delta: &Delta) -> Result<()> {
    if delta.is_empty() {
        return Ok(());
    }
    assets::check(before, delta)?;
    let after = Overlay(before, delta);
    let mut types = types::Types::new(&after);
    delta.assets().into_iter().try_for_each(|asset| rows::check(&after, asset, &mut types))
}

/// Whether the row keeps its children in the tree whatever becomes of any type.
pub fn holds_children(row: &Entity) -> bool {
    matches!(
        row.origin,
        Origin::Own | Origin::Instance(_) | Origin::Inherited { state: OverrideState::Extended(_), .. }
    )
}

/// With its key, which is what a person can search the files for.
fn named(name: &str, key: loam_scene::Key) -> String {
    format!("'{}' (key {key})", one_line(name))
}
