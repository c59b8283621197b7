//! Moving, copying and lining up entities, for the viewport's tools and for edit scripts alike. Everything is in world
//! space, and an entity whose ancestor is among those given goes only with that ancestor.

mod array;
mod lining_up;
mod motion;
mod naming;
mod replace;

pub use array::{Pattern, array};
use glam::{BVec3, DAffine3, DQuat, DVec3, Vec3};
pub use lining_up::{Geometry, Measured, Side, alignment, distribution, falls, measure};
pub use motion::Motion;
pub use naming::tell_apart;
pub use replace::replace;

use crate::{EditError, Key, Random, World, WorldEditor};

type Result<T> = std::result::Result<T, EditError>;

/// How far [`vary`] may turn and scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Variation {
    /// Degrees either way.
    pub yaw: f64,
    /// The least and the greatest factor.
    pub scale: [f64; 2],
    pub seed: u64,
}

/// Where an entity is in the world.
fn origin(world: &World, key: Key) -> DVec3 {
    world.world_matrix(Some(key)).translation
}

/// Where each entity is in the world.
pub fn origins(world: &World, keys: &[Key]) -> impl Iterator<Item = DVec3> {
    keys.iter().copied().map(Some).map(world.world_matrices()).map(|matrix| matrix.translation)
}

/// The mean of the entities' origins.
pub fn center(world: &World, keys: &[Key]) -> DVec3 {
    world.center(keys)
}

/// Takes a point onto a grid, along each axis on which one of the entities is on it. Snapping a parent at that point, or
/// turning about it by quarters, then leaves those entities on the grid.
pub fn onto_grid_of(world: &World, keys: &[Key], point: DVec3, step: f64) -> DVec3 {
    const TOLERANCE: f64 = 1e-3;
    // Rounding noise must not decide a tie.
    let rounded = |point: DVec3| (point / step + 1e-6).round() * step + 0.0;
    let is_on_grid = |origin: DVec3| (rounded(origin) - origin).abs().cmplt(DVec3::splat(TOLERANCE));
    let axes = origins(world, keys).fold(BVec3::FALSE, |axes, origin| axes | is_on_grid(origin));
    DVec3::select(axes, rounded(point), point)
}

/// Gives each entity the motion that `motion_of` makes of its place in the list and its origin.
pub fn move_each(
    editor: &mut WorldEditor<'_>,
    keys: &[Key],
    mut motion_of: impl FnMut(usize, DVec3) -> Motion,
) -> Result<()> {
    editor.world().topmost(keys).into_iter().enumerate().try_for_each(|(index, key)| {
        let (world, entity) = (editor.world(), editor.entity(key)?);
        let motion = motion_of(index, origin(world, key));
        editor.set_transform(key, motion.applied_to(entity.local(), world.world_matrix(entity.parent)))
    })
}

/// Moves each entity by its own offset.
pub fn shift(editor: &mut WorldEditor<'_>, offsets: &[(Key, Vec3)]) -> Result<()> {
    offsets.iter().try_for_each(|&(key, offset)| move_each(editor, &[key], |_, _| Motion::Translate(offset.as_dvec3())))
}

/// Moves each origin to the nearest point of a grid.
pub fn snap_to_grid(editor: &mut WorldEditor<'_>, keys: &[Key], step: f64) -> Result<()> {
    if !(step > 0.0 && step.is_finite()) {
        return Err(EditError(format!("A grid's step must be above 0, not {step}")));
    }
    move_each(editor, keys, |_, origin| Motion::Translate((origin / step).round() * step - origin))
}

/// Turns each entity about the vertical through its origin, and scales it evenly, by chance.
pub fn vary(editor: &mut WorldEditor<'_>, keys: &[Key], Variation { yaw, scale, seed }: Variation) -> Result<()> {
    if !(scale[0] > 0.0 && scale[1] > 0.0) {
        return Err(EditError("The factors of a scale must be above 0".to_owned()));
    }
    let mut random = Random(seed);
    let chances = Vec::from_iter(keys.iter().map(|_| (random.fraction(), random.fraction())));
    move_each(editor, keys, |index, pivot| {
        let degrees = yaw * (2.0 * chances[index].0 - 1.0);
        Motion::Rotate { pivot, rotation: DQuat::from_rotation_y(degrees.to_radians()) }
    })?;
    move_each(editor, keys, |index, pivot| {
        let factor = scale[0] + (scale[1] - scale[0]) * chances[index].1;
        Motion::Scale { pivot, frame: DQuat::IDENTITY, factors: DVec3::splat(factor) }
    })
}

/// Reflects entities, or copies of them, in the plane where the coordinate `axis` is `at`. Returns those reflected.
pub fn mirror(editor: &mut WorldEditor<'_>, keys: &[Key], axis: usize, at: f64, as_copy: bool) -> Result<Vec<Key>> {
    if !at.is_finite() {
        return Err(EditError("A mirror's place must be finite".to_owned()));
    }
    let keys = if as_copy { copy(editor, keys)? } else { editor.world().topmost(keys) };
    let normal = DVec3::AXES[axis];
    let reflection =
        DAffine3::from_scale_rotation_translation(DVec3::ONE - 2.0 * normal, DQuat::IDENTITY, normal * 2.0 * at);
    for &key in &keys {
        let entity = editor.entity(key)?;
        let parent = editor.world().world_matrix(entity.parent);
        editor.set_local_matrix(key, parent.inverse() * reflection * parent * entity.local().precise_matrix())?;
    }
    Ok(keys)
}

/// Duplicates entities and numbers the copies. They come in the order of `keys`.
pub fn copy(editor: &mut WorldEditor<'_>, keys: &[Key]) -> Result<Vec<Key>> {
    let topmost = editor.world().topmost(keys);
    let mut originals = topmost.clone();
    editor.world().sort_in_tree_order(&mut originals);
    let copies = editor.duplicate(&originals)?;
    tell_apart(editor, &copies)?;
    let copy_of: rustc_hash::FxHashMap<Key, Key> = originals.into_iter().zip(copies).collect();
    Ok(topmost.iter().map(|key| copy_of[key]).collect())
}
