use std::cell::RefCell;

use glam::Affine3A;
use loam_scene::{Record, Spline};
use mlua::Value as LuaValue;
use rustc_hash::FxHashMap;

use super::call::Call;
use super::physics::finite_vector;
use super::{ApiSection, ComponentHandle, ToScript, method};
use crate::vm::Outcome;

/// Each path's curve, with the values and the matrix that it was made from.
pub(super) type SplineCache = RefCell<FxHashMap<ComponentHandle, (Record, Affine3A, Spline)>>;

const MOST_CACHED: usize = 1024;

pub(super) static PATH: ApiSection = ApiSection {
    title: "Path",
    doc: "What a `Path` has besides its fields. Places are in the world, and a distance is metres along the curve from \
          its first point. Past either end, a closed path goes round again and an open one stops.",
    members: &[
        method("path:GetLength(): number", "The length of the curve.", |call| ask(call, Spline::length)),
        method("path:GetPoint(distance: number): Vector3", "The place at that distance.", |call| {
            let distance = distance(call)?;
            ask(call, |spline| spline.point_at(distance))
        }),
        method("path:GetDirection(distance: number): Vector3", "The way onwards there, one metre long.", |call| {
            let distance = distance(call)?;
            ask(call, |spline| spline.direction_at(distance))
        }),
        method("path:GetNearestPoint(to: Vector3): Vector3", "The place on the curve that is nearest.", |call| {
            let to = finite_vector(call, 1)?;
            ask(call, |spline| spline.point_at(spline.distance_nearest(to).into()))
        }),
        method("path:GetNearestDistance(to: Vector3): number", "The distance along the curve of that place.", |call| {
            let to = finite_vector(call, 1)?;
            ask(call, |spline| spline.distance_nearest(to))
        }),
    ],
};

fn distance(call: &Call<'_>) -> Outcome<f64> {
    Some(call.arg::<f64>(1)?).filter(|it| it.is_finite()).ok_or_else(|| super::physics::not_finite(call).into())
}

fn ask<T: ToScript>(call: &Call<'_>, question: impl FnOnce(&Spline) -> T) -> Outcome<LuaValue> {
    let path = call.this::<ComponentHandle>()?;
    let values = path.resolve(call.vm)?.values;
    let matrix = path.entity.in_place(call.vm, |world| world.world_matrix(Some(path.entity.key)).as_affine3a())?;
    let mut cache = call.vm.state.objects.splines.borrow_mut();
    if !cache.get(&path).is_some_and(|(known, at, _)| (known, at) == (&values, &matrix)) {
        if cache.len() >= MOST_CACHED {
            cache.clear();
        }
        let spline = Spline::from_values(&values, matrix);
        cache.insert(path, (values, matrix, spline));
    }
    call.give(question(&cache[&path].2))
}
