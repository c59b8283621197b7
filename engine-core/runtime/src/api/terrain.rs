use std::cell::RefCell;
use std::rc::Rc;

use glam::{Affine3A, Vec3};
use loam_scene::Record;
use loam_scene::terrain::{Dab, LAYERS, Point, Stroke, Terrain};
use mlua::{Function, Value as LuaValue};
use rustc_hash::FxHashMap;

use super::asset::AssetHandle;
use super::call::Call;
use super::convert::kind_name;
use super::physics::finite_vector;
use super::{ApiSection, Argument, ComponentHandle, method};
use crate::vm::Outcome;

pub(super) static TERRAIN: ApiSection = ApiSection {
    title: "Terrain",
    doc: "What a `Terrain` has besides its fields; [Terrain](terrain.md) is the guide. Points, radii and heights are in \
          the world's space unless it says otherwise. A `strength` runs from 0 to 1, which is the default.",
    members: &[
        method(
            "terrain:GetHeight(point: Vector3): number?",
            "The Y of the ground above or below a point; nil beyond its edges.",
            |call| call.give(ground(call)?.map(|(point, _)| point.y)),
        ),
        method("terrain:GetNormal(point: Vector3): Vector3?", "The way that the ground faces there.", |call| {
            call.give(ground(call)?.map(|(_, normal)| normal))
        }),
        method(
            "terrain:Raise(point: Vector3, radius: number, metres: number)",
            "Raises a round hill, that high in the middle.",
            |call| dab(call, Stroke::Raise, finite(call, 3)?),
        ),
        method("terrain:Lower(point: Vector3, radius: number, metres: number)", "Sinks a round hollow.", |call| {
            dab(call, Stroke::Lower, finite(call, 3)?)
        }),
        method("terrain:Smooth(point: Vector3, radius: number, strength?: number)", "Evens out bumps.", |call| {
            dab(call, Stroke::Smooth, strength(call, 3)?)
        }),
        method(
            "terrain:Flatten(point: Vector3, radius: number, strength?: number)",
            "Brings the ground to the point's height. The outer half of the radius slopes away.",
            |call| dab(call, Stroke::Flatten, strength(call, 3)?),
        ),
        method(
            "terrain:Paint(point: Vector3, radius: number, layer: number, strength?: number)",
            "Paints with a layer, from 1 to 4. It fades out over the outer half of the radius.",
            |call| dab(call, Stroke::Paint(layer(call, 3)?), strength(call, 4)?),
        ),
        method(
            "terrain:SetHeights(height: function)",
            "Sets every point to `height(x, z, old)`. These are metres in the terrain's own space, with 0 in its middle.",
            |call| {
                let height = sample(call, 1)?;
                change(call, |terrain, _| terrain.set_heights(height))
            },
        ),
        method(
            "terrain:PaintAll(layer: number, strength: function)",
            "Paints every point with `strength(x, z, height)`, in the same space.",
            |call| {
                let (layer, cover) = (layer(call, 1)?, sample(call, 2)?);
                change(call, |terrain, _| terrain.paint(layer, [0, 0], terrain.cells(), cover))
            },
        ),
        method(
            "terrain:ImportHeightmap(texture: Asset, height?: number, keepSculpting?: boolean)",
            "In an edit script, gives it a point for each pixel. White is `height` metres above black: by default as for \
             its last heightmap, or else an eighth of its width. With `keepSculpting`, what was raised or lowered since \
             then is added on top.",
            |call| {
                let (AssetHandle(texture), height) = (call.arg(1)?, call.arg(2)?);
                let keeps_sculpting = call.arg::<Option<bool>>(3)? == Some(true);
                let ComponentHandle { entity, key } = call.this()?;
                let map = call.vm.editor(|host| host.heightmap(texture))?;
                call.give(entity.edit(call.vm, |editor| {
                    editor.import_heightmap((entity.key, key), (texture, &map), height, keeps_sculpting)
                })?)
            },
        ),
    ],
};

/// The terrains that were read lately, each with its values. Without it, each height that is asked for would look at
/// every tile.
pub(super) type TerrainCache = RefCell<FxHashMap<ComponentHandle, (Record, Rc<Terrain>)>>;

const MOST_CACHED: usize = 64;

/// With its matrix in the world.
fn read(call: &Call<'_>) -> Outcome<(Rc<Terrain>, Affine3A)> {
    let handle: ComponentHandle = call.this()?;
    let values = handle.resolve(call.vm)?.values;
    let matrix = handle.entity.in_place(call.vm, |world| world.world_matrix(Some(handle.entity.key)))?;
    let mut cache = call.vm.state.objects.terrains.borrow_mut();
    let known = cache.remove(&handle).filter(|(known, _)| *known == values).map(|(_, terrain)| terrain);
    let terrain = known.unwrap_or_else(|| Rc::new(Terrain::from_values(&values)));
    if cache.len() >= MOST_CACHED {
        cache.clear();
    }
    cache.insert(handle, (values, terrain.clone()));
    Ok((terrain, matrix.as_affine3a()))
}

fn ground(call: &Call<'_>) -> Outcome<Option<(Vec3, Vec3)>> {
    let ((terrain, matrix), point) = (read(call)?, finite_vector(call, 1)?);
    let inverse = matrix.inverse();
    Ok(terrain.ground(inverse.transform_point3(point)).map(|(point, normal)| {
        (matrix.transform_point3(point), inverse.matrix3.transpose().mul_vec3(normal).normalize_or(Vec3::Y))
    }))
}

fn change(call: &Call<'_>, edit: impl FnOnce(&mut Terrain, Affine3A)) -> Outcome<LuaValue> {
    let ComponentHandle { entity, key } = call.this()?;
    call.give(entity.edit(call.vm, |editor| {
        // Not from the cache, whose tiles may be equal to the component's without being the same ones.
        let mut terrain = editor.terrain(entity.key, key)?;
        edit(&mut terrain, editor.world().world_matrix(Some(entity.key)).as_affine3a());
        editor.store_terrain(entity.key, key, &terrain)
    })?)
}

fn dab(call: &Call<'_>, stroke: Stroke, amount: f32) -> Outcome<LuaValue> {
    let (center, radius) = (finite_vector(call, 1)?, number(call, 2, "a number above 0", |radius| radius > 0.0)?);
    change(call, |terrain, matrix| terrain.apply(Dab { stroke, center, radius, amount }, matrix))
}

/// What the function at `index` gives for each point.
fn sample(call: &Call<'_>, index: usize) -> Outcome<impl Fn(Point) -> f32 + use<>> {
    let (function, (terrain, _)) = (call.arg::<Function>(index)?, read(call)?);
    let ([columns, rows], mut samples) = (terrain.cells(), Vec::new());
    for Vec3 { x, y, z } in (0..=rows).flat_map(|z| (0..=columns).map(move |x| [x, z])).map(|at| terrain.position(at)) {
        let given: LuaValue = function.call((x, z, y))?;
        samples.push(f32::from_argument(&given).filter(|number| number.is_finite()).ok_or_else(|| {
            let given = f32::from_argument(&given).map_or(kind_name(&given).to_string(), |number| number.to_string());
            format!("{}: the function must give a finite number, not {given}, at {x}, {z}", call.member.path())
        })?);
    }
    if read(call)?.0.cells() != terrain.cells() {
        return Err(format!("{}: the function must not resize the terrain", call.member.path()).into());
    }
    Ok(move |[x, z]: Point| samples[z * (columns + 1) + x])
}

fn number(call: &Call<'_>, index: usize, wanted: &str, fits: impl Fn(f32) -> bool) -> Outcome<f32> {
    let number = call.arg::<f32>(index)?;
    let unfit = || format!("{} takes {wanted}, not {number}", call.member.signature).into();
    (number.is_finite() && fits(number)).then_some(number).ok_or_else(unfit)
}

fn finite(call: &Call<'_>, index: usize) -> Outcome<f32> {
    number(call, index, "a finite number", |_| true)
}

fn strength(call: &Call<'_>, index: usize) -> Outcome<f32> {
    if call.raw(index).is_nil() {
        return Ok(1.0);
    }
    number(call, index, "a strength from 0 to 1", |strength| (0.0..=1.0).contains(&strength))
}

fn layer(call: &Call<'_>, index: usize) -> Outcome<usize> {
    let is_layer = |number| (1..=LAYERS.len()).any(|layer| layer as f32 == number);
    Ok(number(call, index, "a layer from 1 to 4", is_layer)? as usize - 1)
}
