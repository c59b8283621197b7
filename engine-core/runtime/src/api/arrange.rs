use glam::{DQuat, DVec3, Vec3};
use loam_scene::arrange::{self, Geometry, Measured, Motion, Pattern, Side, Variation};
use loam_scene::{Bounds, EditError, Key, Name, WorldEditor};
use mlua::Value as LuaValue;

use super::asset::AssetHandle;
use super::call::Call;
use super::physics::finite_vector;
use super::queries::Several;
use super::{ApiSection, EntityHandle, ToScript, function};
use crate::vm::Outcome;

pub(super) static ARRANGE: ApiSection = ApiSection {
    title: "Arrange",
    doc: "Only edit scripts have this table. `entities` is an entity, or a list of up to 10,000 of one world. Places and \
          axes are the world's, an `axis` is `\"x\"`, `\"y\"` or `\"z\"`, and a count includes the original.",
    members: &[
        function("Arrange.Move(entities: {Entity}, offset: Vector3)", "Moves them.", |call| {
            let motion = Motion::Translate(finite_vector(call, 1)?.as_dvec3());
            call.give(edit(call, |editor, keys| arrange::move_each(editor, keys, |_, _| motion))?)
        }),
        function(
            "Arrange.Turn(entities: {Entity}, axis: string, degrees: number, pivot?: Vector3)",
            "Turns them about a pivot, or each about its own origin.",
            |call| {
                let rotation = DQuat::from_axis_angle(DVec3::AXES[axis(call)?], call.arg::<f64>(2)?.to_radians());
                let pivot = call.arg::<Option<Vec3>>(3)?.map(Vec3::as_dvec3);
                let turn = |_, origin| Motion::Rotate { pivot: pivot.unwrap_or(origin), rotation };
                call.give(edit(call, |editor, keys| arrange::move_each(editor, keys, turn))?)
            },
        ),
        function("Arrange.Snap(entities: {Entity}, step: number)", "Moves each origin onto a grid.", |call| {
            let step = call.arg(1)?;
            call.give(edit(call, |editor, keys| arrange::snap_to_grid(editor, keys, step))?)
        }),
        function(
            "Arrange.Line(entities: {Entity}, count: number, step: Vector3): {Entity}",
            "Copies them along a line, and returns the copies.",
            |call| array(call, Pattern::Line { count: call.arg(1)?, step: finite_vector(call, 2)?.as_dvec3() }),
        ),
        function(
            "Arrange.Grid(entities: {Entity}, counts: Vector3, spacing: Vector3): {Entity}",
            "Likewise, with a count along each axis.",
            |call| {
                let counts = Some(finite_vector(call, 1)?).filter(|counts| counts.fract() == Vec3::ZERO);
                let counts = counts.ok_or("Arrange.Grid: 'counts' must be whole numbers")?.to_array();
                let spacing = finite_vector(call, 2)?.as_dvec3();
                array(call, Pattern::Grid { counts: counts.map(|count| count as usize), spacing })
            },
        ),
        function(
            "Arrange.Circle(entities: {Entity}, count: number, center: Vector3, options?: table): {Entity}",
            "Likewise, about the vertical through `center`. Options: the arc's `degrees` (360), and whether to `turn` \
             the copies (true).",
            |call| {
                let (count, center) = (call.arg(1)?, finite_vector(call, 2)?.as_dvec3());
                let options = call.options(3, &["degrees", "turn"])?;
                let (degrees, turns) = (options.get("degrees")?.unwrap_or(360.0), options.get("turn")?.unwrap_or(true));
                array(call, Pattern::Circle { count, center, degrees, turns })
            },
        ).with_options("degrees: number, turn: boolean"),
        function(
            "Arrange.Mirror(entities: {Entity}, axis: string, at: number, options?: table): {Entity}",
            "Reflects them in the plane where that coordinate is `at`; with the option `copy`, reflects copies. Returns \
             those reflected.",
            |call| {
                let (axis, at, options) = (axis(call)?, call.arg(2)?, call.options(3, &["copy"])?);
                let as_copy = options.get("copy")?.unwrap_or(false);
                give_entities(call, |editor, keys| arrange::mirror(editor, keys, axis, at, as_copy))
            },
        ).with_options("copy: boolean"),
        function(
            "Arrange.Align(entities: {Entity}, axis: string, side: string)",
            "Lines them up with the last one, by the `\"min\"`, `\"center\"` or `\"max\"` of their bounds, or by `\"origin\"`.",
            |call| {
                let (axis, side) = (axis(call)?, side(call)?);
                shift(call, |entities, _| arrange::alignment(entities, axis, side))
            },
        ),
        function(
            "Arrange.Distribute(entities: {Entity}, axis: string, side?: string)",
            "Spaces them evenly between the outermost two, by a side as in `Align`, or else with equal gaps.",
            |call| {
                let (axis, side) = (axis(call)?, (!call.raw(2).is_nil()).then(|| side(call)).transpose()?);
                shift(call, |entities, _| arrange::distribution(entities, axis, side))
            },
        ),
        function(
            "Arrange.DropToFloor(entities: {Entity})",
            "Stands each on what is drawn beneath it, or failing that at height 0.",
            |call| shift(call, arrange::falls),
        ),
        function(
            "Arrange.GetBounds(entities: {Entity}): Bounds?",
            "The `min` and `max` corners of the box around them.",
            |call| {
                let bounds = measure(call, |all, _| all.iter().map(|entity| entity.bounds).reduce(Bounds::union))?;
                let Some(Bounds { min, max }) = bounds else { return Ok(LuaValue::Nil) };
                let corners = [("min", min.to_script(call.vm)?), ("max", max.to_script(call.vm)?)];
                Ok(LuaValue::Table(call.vm.lua.create_table_from(corners)?))
            },
        ),
        function(
            "Arrange.Vary(entities: {Entity}, options?: table)",
            "Turns and scales each by chance. Options: `yaw`, in degrees either way (180), `minScale` and `maxScale` (1), \
             and a `seed` (0).",
            |call| {
                let options = call.options(1, &["yaw", "minScale", "maxScale", "seed"])?;
                let variation = Variation {
                    yaw: options.get("yaw")?.unwrap_or(180.0),
                    scale: [options.get("minScale")?.unwrap_or(1.0), options.get("maxScale")?.unwrap_or(1.0)],
                    seed: options.get::<usize>("seed")?.unwrap_or(0) as u64,
                };
                call.give(edit(call, |editor, keys| arrange::vary(editor, keys, variation))?)
            },
        ).with_options("yaw: number, minScale: number, maxScale: number, seed: number"),
        function(
            "Arrange.Replace(entities: {Entity}, with: Asset)",
            "Makes each an instance of a type or model, keeping its pose, its place in the tree and references to it.",
            |call| {
                let AssetHandle(asset) = call.arg(1)?;
                call.give(edit(call, |editor, keys| arrange::replace(editor, keys, asset))?)
            },
        ),
    ],
};

/// The world and keys of the first argument. `None` for an empty list.
fn subjects(call: &Call<'_>) -> Outcome<Option<(Key, Vec<Key>)>> {
    let Several::<EntityHandle>(entities) = call.arg(0)?;
    let Some(world) = entities.first().map(|entity| entity.world) else { return Ok(None) };
    if entities.iter().any(|entity| entity.world != world) {
        return Err(format!("{} takes entities of one world", call.member.path()).into());
    }
    entities.iter().try_for_each(|entity| entity.resolve(call.vm).map(drop))?;
    Ok(Some((world, entities.iter().map(|entity| entity.key).collect())))
}

fn edit<T: Default>(
    call: &Call<'_>,
    edit: impl FnOnce(&mut WorldEditor<'_>, &[Key]) -> Result<T, EditError>,
) -> Outcome<T> {
    subjects(call)?.map_or_else(|| Ok(T::default()), |(world, keys)| call.vm.edit(world, |editor| edit(editor, &keys)))
}

fn give_entities(
    call: &Call<'_>,
    edit: impl FnOnce(&mut WorldEditor<'_>, &[Key]) -> Result<Vec<Key>, EditError>,
) -> Outcome<LuaValue> {
    let Some((world, keys)) = subjects(call)? else { return call.give(Vec::<EntityHandle>::new()) };
    let given = call.vm.edit(world, |editor| edit(editor, &keys))?;
    call.give(Vec::from_iter(given.into_iter().map(|key| EntityHandle { world, key })))
}

fn array(call: &Call<'_>, pattern: Pattern) -> Outcome<LuaValue> {
    give_entities(call, |editor, keys| arrange::array(editor, keys, pattern))
}

fn measure<T: Default>(call: &Call<'_>, ask: impl FnOnce(&[Measured], &dyn Geometry) -> T) -> Outcome<T> {
    let Some((world, keys)) = subjects(call)? else { return Ok(T::default()) };
    let geometry = call.vm.editor(|host| host.geometry(world, &keys))?;
    call.vm.read(world, |world| ask(&arrange::measure(world, &keys, &*geometry), &*geometry))
}

fn shift(call: &Call<'_>, plan: impl FnOnce(&[Measured], &dyn Geometry) -> Vec<(Key, Vec3)>) -> Outcome<LuaValue> {
    let offsets = measure(call, plan)?;
    call.give(edit(call, |editor, _| arrange::shift(editor, &offsets))?)
}

fn axis(call: &Call<'_>) -> Outcome<usize> {
    choice(call, 1, &[("x", 0), ("y", 1), ("z", 2)])
}

fn side(call: &Call<'_>) -> Outcome<Side> {
    choice(call, 2, &[("min", Side::Min), ("center", Side::Center), ("max", Side::Max), ("origin", Side::Origin)])
}

fn choice<T: Copy>(call: &Call<'_>, index: usize, choices: &[(&str, T)]) -> Outcome<T> {
    let given: Name = call.arg(index)?;
    let chosen = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&given));
    chosen.map(|(_, choice)| *choice).ok_or_else(|| {
        let names = Vec::from_iter(choices.iter().map(|(name, _)| *name)).join("', '");
        format!("{} takes one of '{names}', not '{given}'", call.member.path()).into()
    })
}
