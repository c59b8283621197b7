//! The methods of `world` that ask what is where. Outside a game they find nothing.

use glam::{Quat, Vec3};
use loam_physics::{Filter, Hit, Physics, Volume};
use loam_scene::{Key, Name};
use mlua::Value as LuaValue;

use super::call::Call;
use super::physics::finite_vector;
use super::world::WorldHandle;
use super::{ApiMember, Argument, EntityHandle, ToScript, method};
use crate::vm::Outcome;

pub(super) const RAYCAST: ApiMember = method(
    "world:Raycast(from: Vector3, direction: Vector3, distance: number, options?: table): Hit?",
    "The first collider along a ray, as its `entity`, `point`, `normal` and `distance`, passing over any that it starts \
     inside. Options: `layers` to find, entities to `ignore`, each one or a list, and `triggers`.",
    |call| {
        let (from, (direction, distance)) = (finite_vector(call, 1)?, course(call, 2)?);
        let (filter, _) = options(call, 4, &FILTERS)?;
        give_hit(call, ask(call, |physics| physics.raycast(from, direction, distance, &filter))?)
    },
).with_options("layers: string | {string}, ignore: Entity | {Entity}, triggers: boolean");

pub(super) const SPHERE_CAST: ApiMember = method(
    "world:SphereCast(from: Vector3, radius: number, direction: Vector3, distance: number, options?: table): Hit?",
    "Like `Raycast`, for a moving sphere. `distance` is how far its centre went.",
    |call| cast(call, sphere(call, 5)?),
)
.with_options("layers: string | {string}, ignore: Entity | {Entity}, triggers: boolean");

pub(super) const BOX_CAST: ApiMember = method(
    "world:BoxCast(from: Vector3, size: Vector3, direction: Vector3, distance: number, options?: table): Hit?",
    "Like `SphereCast`, for a box, which the option `rotation` turns.",
    |call| cast(call, cuboid(call, 5)?),
)
.with_options("layers: string | {string}, ignore: Entity | {Entity}, triggers: boolean, rotation: Quaternion");

pub(super) const OVERLAP_SPHERE: ApiMember = method(
    "world:OverlapSphere(center: Vector3, radius: number, options?: table): {Entity}",
    "The entities whose colliders reach into a sphere. The options are those of `Raycast`.",
    |call| overlap(call, sphere(call, 3)?),
)
.with_options("layers: string | {string}, ignore: Entity | {Entity}, triggers: boolean");

pub(super) const OVERLAP_BOX: ApiMember = method(
    "world:OverlapBox(center: Vector3, size: Vector3, options?: table): {Entity}",
    "Like `OverlapSphere`, for a box, which the option `rotation` turns.",
    |call| overlap(call, cuboid(call, 3)?),
)
.with_options("layers: string | {string}, ignore: Entity | {Entity}, triggers: boolean, rotation: Quaternion");

const FILTERS: [&str; 3] = ["layers", "ignore", "triggers"];

/// One value, or a list of them.
pub(super) struct Several<T>(pub(super) Vec<T>);

impl Argument for Several<Name> {
    const WANTED: &'static str = "a string or a list of strings";

    fn from_argument(value: &LuaValue) -> Option<Self> {
        Self::read(value)
    }
}

impl Argument for Several<EntityHandle> {
    const WANTED: &'static str = "an entity or a list of entities";

    fn from_argument(value: &LuaValue) -> Option<Self> {
        Self::read(value)
    }
}

impl<T: Argument> Several<T> {
    pub(super) fn read(value: &LuaValue) -> Option<Self> {
        const MOST_ITEMS: usize = 10_000;
        if let Some(one) = T::from_argument(value) {
            return Some(Self(vec![one]));
        }
        let pairs = value.as_table()?.pairs::<LuaValue, LuaValue>().flatten().take(MOST_ITEMS + 1);
        let items = pairs.map(|(index, item)| usize::from_argument(&index).and_then(|_| T::from_argument(&item)));
        items.collect::<Option<Vec<_>>>().filter(|items| items.len() <= MOST_ITEMS).map(Self)
    }
}

fn cast(call: &Call<'_>, (volume, filter): (Volume, Filter)) -> Outcome<LuaValue> {
    let (from, (direction, distance)) = (finite_vector(call, 1)?, course(call, 3)?);
    give_hit(call, ask(call, |physics| physics.cast(volume, from, direction, distance, &filter))?)
}

fn overlap(call: &Call<'_>, (volume, filter): (Volume, Filter)) -> Outcome<LuaValue> {
    let (WorldHandle(world), center) = (call.this()?, finite_vector(call, 1)?);
    let found: Vec<Key> = ask(call, |physics| physics.overlap(volume, center, &filter))?;
    call.give(Vec::from_iter(found.into_iter().map(|key| EntityHandle { world, key })))
}

fn sphere(call: &Call<'_>, options_at: usize) -> Outcome<(Volume, Filter)> {
    Ok((Volume::Sphere { radius: length(call, 2)? }, options(call, options_at, &FILTERS)?.0))
}

fn cuboid(call: &Call<'_>, options_at: usize) -> Outcome<(Volume, Filter)> {
    let size = finite_vector(call, 2)?;
    let (filter, rotation) = options(call, options_at, &[&FILTERS[..], &["rotation"]].concat())?;
    Ok((Volume::Box { size, rotation }, filter))
}

/// A direction at `index`, and then a distance.
fn course(call: &Call<'_>, index: usize) -> Outcome<(Vec3, f32)> {
    Ok((finite_vector(call, index)?, length(call, index + 1)?))
}

/// `math.huge` is as far as there is.
pub(super) fn length(call: &Call<'_>, index: usize) -> Outcome<f32> {
    match call.arg::<f32>(index)? {
        length @ 0.0.. => Ok(length.min(f32::MAX)),
        length => Err(format!("{} takes lengths from 0 up, not {length}", call.member.path()).into()),
    }
}

fn options(call: &Call<'_>, index: usize, known: &[&str]) -> Outcome<(Filter, Quat)> {
    let options = call.options(index, known)?;
    let ignored = options.get::<Several<EntityHandle>>("ignore")?.into_iter().flat_map(|entities| entities.0);
    let filter = Filter {
        layers: options.get::<Several<Name>>("layers")?.map(|layers| layers.0),
        ignore: ignored.map(|entity| entity.key).collect(),
        triggers: options.get("triggers")?.unwrap_or(false),
    };
    Ok((filter, options.get("rotation")?.unwrap_or(Quat::IDENTITY)))
}

fn ask<T: Default>(call: &Call<'_>, query: impl FnOnce(&Physics) -> T) -> Outcome<T> {
    let WorldHandle(world) = call.this()?;
    call.vm.play().map_or_else(|| Ok(T::default()), |play| play.physics(world, |physics, _| query(physics)))
}

fn give_hit(call: &Call<'_>, hit: Option<Hit>) -> Outcome<LuaValue> {
    let (Some(hit), WorldHandle(world)) = (hit, call.this()?) else { return Ok(LuaValue::Nil) };
    let parts = [
        ("entity", EntityHandle { world, key: hit.entity }.to_script(call.vm)?),
        ("point", hit.point.to_script(call.vm)?),
        ("normal", hit.normal.to_script(call.vm)?),
        ("distance", hit.distance.to_script(call.vm)?),
    ];
    Ok(LuaValue::Table(call.vm.lua.create_table_from(parts)?))
}
