//! The scatter brush, for edit scripts.

use glam::Vec3;
use loam_scene::scatter::{self, Dab, Eraser, SETTINGS, Setting, Settings, Stroke, Surface};
use loam_scene::{AssetKind, Bounds, Key, Name, Random};
use mlua::Value as LuaValue;

use super::asset::AssetHandle;
use super::call::Call;
use super::physics::finite_vector;
use super::queries::Several;
use super::world::WorldHandle;
use super::{ApiMember, Argument, EntityHandle, function};
use crate::vm::Outcome;

pub(super) const SCATTER: ApiMember = function(
    "Editor.Scatter(world: World, things: Asset | {Asset}, places: Vector3 | {Vector3}, options?: table): {Entity}",
    "[Strews](scatter.md) types or models over the surfaces in a disc around each place. Options: `radius`, `density`, \
     `spacing`, `maxSlope`, `align`, `yaw`, `minScale`, `maxScale`, `group`, `height` and `seed`.",
    strew,
)
.with_options(
    "radius: number, density: number, spacing: number, maxSlope: number, align: number, yaw: number, \
     minScale: number, maxScale: number, group: string, height: number, seed: number",
);

pub(super) const ERASE: ApiMember = function(
    "Editor.EraseScattered(world: World, center: Vector3, radius: number, things?: Asset | {Asset}): number",
    "Destroys what was scattered within a sphere, or only the instances of `things`, and tells how many.",
    |call| {
        let (WorldHandle(world), center, radius) = (call.arg(0)?, finite_vector(call, 1)?, call.arg::<f32>(2)?);
        if radius.is_nan() || radius < 0.0 {
            return Err(format!("Editor.EraseScattered takes a radius of 0 or more, not {radius}").into());
        }
        let things = if call.raw(3).is_nil() { Vec::new() } else { things(call, 3)? };
        let mut eraser = call.vm.read(world, |world| Eraser::new(world, &scatter::groups(world), &things))?;
        let doomed = eraser.take_within(center, radius);
        call.vm.edit(world, |editor| doomed.iter().try_for_each(|key| editor.destroy(*key)))?;
        call.give(doomed.len())
    },
);

const MOST_TRIES: f32 = 1e6;
const USUAL_HEIGHT: f32 = 1000.0;

impl Argument for Several<AssetHandle> {
    const WANTED: &'static str = "an asset or a list of assets";

    fn from_argument(value: &LuaValue) -> Option<Self> {
        Self::read(value)
    }
}

impl Argument for Several<Vec3> {
    const WANTED: &'static str = "a finite Vector3 or a list of up to 10,000";

    fn from_argument(value: &LuaValue) -> Option<Self> {
        Self::read(value).filter(|places| places.0.iter().all(|place| place.is_finite()))
    }
}

fn strew(call: &Call<'_>) -> Outcome<LuaValue> {
    let (WorldHandle(world), things, Several::<Vec3>(places)) = (call.arg(0)?, things(call, 1)?, call.arg(2)?);
    let (settings, height, seed) = options(call)?;
    if settings.tries() * places.len() as f32 > MOST_TRIES {
        return Err(
            format!("Editor.Scatter would try over {MOST_TRIES} things; lower the radius or the density").into()
        );
    }
    let reach = Vec3::new(settings.radius, height, settings.radius);
    let region = places.iter().map(|place| Bounds { min: place - reach, max: place + reach }).reduce(Bounds::union);
    let Some(region) = region else { return call.give(Vec::<EntityHandle>::new()) };
    let groups = call.vm.read(world, scatter::groups)?;
    let ground = call.vm.editor(|host| host.ground(world, &groups, region))?;
    let mut stroke = call.vm.read(world, |world| Stroke::new(world, &groups, settings, things, seed))?;
    let mut batch = stroke.batch(world);
    for point in places {
        let dab = Dab { center: Surface { point, normal: Vec3::Y }, reach: [height; 2] };
        // From the first hit again, since a long ray lands only roughly.
        let cast = |from, _| ground(from).map(|rough| ground(rough.point + Vec3::Y * 0.01).unwrap_or(rough));
        stroke.dab(dab, cast, &mut batch);
    }
    let made = call.vm.edit(world, |editor| batch.apply(editor))?;
    call.give(Vec::from_iter(made.into_iter().map(|key| EntityHandle { world, key })))
}

fn things(call: &Call<'_>, index: usize) -> Outcome<Vec<Key>> {
    let Several::<AssetHandle>(things) = call.arg(index)?;
    if things.is_empty() {
        return Err(format!("{} was given an empty list of things", call.member.path()).into());
    }
    let checked = |thing: AssetHandle| match thing.info(call.vm)?.kind {
        kind if AssetKind::Type.accepts(kind) => Ok(thing.0),
        kind => {
            Err(format!("'{}' is a {kind}; only types and models are scattered", call.vm.library().path(thing.0))
                .into())
        }
    };
    things.into_iter().map(checked).collect()
}

/// With the height and the random numbers.
fn options(call: &Call<'_>) -> Outcome<(Settings, f32, Random)> {
    let known = Vec::from_iter(SETTINGS.iter().map(|setting| setting.name).chain(["group", "height", "seed"]));
    let (options, mut settings) = (call.options(3, &known)?, Settings::default());
    let number = |name: &str, range: &std::ops::RangeInclusive<f32>, usual: f32| -> Outcome<f32> {
        let (number, (min, max)) = (options.get(name)?.unwrap_or(usual), range.clone().into_inner());
        let wrong = || format!("Editor.Scatter: the option '{name}' must be from {min} to {max}, not {number}").into();
        range.contains(&number).then_some(number).ok_or_else(wrong)
    };
    for Setting { name, range, of } in &SETTINGS {
        let value = of(&mut settings);
        *value = number(name, range, *value)?;
    }
    settings.group = options.get::<Name>("group")?.map_or(settings.group, String::from);
    let seed = Random(options.get::<f64>("seed")?.unwrap_or(0.0).to_bits());
    Ok((settings, number("height", &(0.01..=100_000.0), USUAL_HEIGHT)?, seed))
}
