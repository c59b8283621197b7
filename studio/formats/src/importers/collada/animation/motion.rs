//! A node's transform, at rest and as tracks.

use std::cell::Cell;

use glam::{DVec3, Quat};
use loam_scene::Transform;
use loam_scene::animation::{Channel, Interpolation, Track};

use super::curve::Moment;
use super::sampling::{Keys, Meaning, Plan, Sampler};
use super::split::{Split, is_sheared};
use super::stack::{Kind, Stack, Step};
use crate::DecodeError;
use crate::assembly::allowance::Allowance;
use crate::importers::collada::Result;

/// How far blending may stray from the curves: in radians or as a share of the scale, and as a share of the distance
/// that the node travels, up to some metres.
const STRAY: f64 = 3e-4;
const STRAY_OF_TRAVEL: f64 = 1e-4;
const MOST_STRAY_METRES: f64 = 5e-4;

pub(crate) struct Motion {
    pub(crate) rest: Transform,
    /// If it is ever sheared, the transform of a second node beneath the first.
    pub(crate) inner_rest: Option<Transform>,
    /// Each with its clip. They move node 0, or node 1 if that is the second.
    pub(super) tracks: Vec<(usize, Track)>,
}

struct Poses<'a> {
    stack: &'a Stack,
    keeps_shear: bool,
    has_met_shear: Cell<bool>,
    stray_metres: f64,
}

impl Motion {
    pub(crate) fn of(stack: &Stack, plans: &[Plan], allowance: &Allowance) -> Result<Self> {
        let mut poses = Poses { stack, keeps_shear: false, has_met_shear: Cell::new(false), stray_metres: 0.0 };
        let motion = poses.sample(plans, allowance)?;
        poses.keeps_shear = poses.has_met_shear.get();
        if poses.keeps_shear { poses.sample(plans, allowance) } else { Ok(motion) }
    }
}

impl Poses<'_> {
    fn sample(&mut self, plans: &[Plan], allowance: &Allowance) -> Result<Motion> {
        let mirrors = Transform { scale: self.stack.signs().as_vec3(), ..Transform::IDENTITY };
        let rest = self.value(&self.stack.numbers, &Split { outer: mirrors, inner: Quat::IDENTITY });
        let mut is_finite = rest.is_finite();
        let mut tracks = Vec::new();
        for plan in plans {
            let sampler = Sampler { plan, rest: &self.stack.numbers, allowance };
            let is_driven = |step: &&Step| plan.drives.iter().any(|(first, _)| step.numbers.contains(first));
            let driven: Vec<_> = self.stack.steps.iter().filter(is_driven).collect();
            let angles: Vec<_> =
                driven.iter().filter_map(|step| Some(step.numbers.start + step.kind.angle()?)).collect();
            let times = sampler.times(&angles)?;
            // Matrix keys are poses. Blending their numbers one by one would shrink whatever turns.
            let refines = driven.iter().any(|step| step.kind != Kind::Matrix)
                || plan.drives.iter().any(|(_, curve)| curve.is_curved());
            if refines {
                self.stray_metres = self.allowed_stray(&sampler, &times);
            }
            let keys = sampler.keys(self, rest, &times, refines)?;
            is_finite &= keys.iter().all(|(_, split)| split.is_finite());

            let drives = |kind| driven.iter().any(|step| [kind, Kind::Matrix].contains(&step.kind));
            let parts = [
                track(&keys, &rest, Channel::Position, drives(Kind::Translate), |s| s.outer.position.to_array()),
                track(&keys, &rest, Channel::Rotation, drives(Kind::Rotate), |s| s.outer.rotation.to_array()),
                track(&keys, &rest, Channel::Scale, drives(Kind::Scale), |s| s.outer.scale.to_array()),
                track(&keys, &rest, Channel::Rotation, self.keeps_shear, |s| s.inner.to_array())
                    .filter(|_| self.keeps_shear)
                    .map(|track| Track { node: 1, ..track }),
            ];
            tracks.extend(parts.into_iter().flatten().map(|track| (plan.clip, track)));
        }
        let inner_rest = self.keeps_shear.then_some(Transform { rotation: rest.inner, ..Transform::IDENTITY });
        let motion = Motion { rest: rest.outer, inner_rest, tracks };
        if is_finite { Ok(motion) } else { Err(DecodeError::new("its transform is not finite")) }
    }

    fn allowed_stray(&self, sampler: &Sampler, times: &[f32]) -> f64 {
        let positions = times.iter().map(|time| self.stack.matrix(&sampler.numbers(Moment::From(*time))).translation);
        let (low, high) = positions.fold((DVec3::MAX, DVec3::MIN), |(low, high), at| (low.min(at), high.max(at)));
        let rounding = 1e-6 * low.abs().max(high.abs()).max_element().max(1.0);
        (low.distance(high) * STRAY_OF_TRAVEL).min(MOST_STRAY_METRES).max(rounding)
    }
}

impl Meaning for Poses<'_> {
    type Value = Split;

    fn value(&self, numbers: &[f64], near: &Split) -> Split {
        let matrix = self.stack.matrix(numbers);
        self.has_met_shear.update(|has| has || is_sheared(matrix));
        near.refitted(matrix, self.keeps_shear)
    }

    fn is_between(&self, value: &Split, [from, to]: [&Split; 2], share: f32) -> bool {
        let (actual, blended) = (value.matrix(), from.blend(to, share).matrix());
        let size = f64::from(from.outer.scale.abs().max(to.outer.scale.abs()).max_element());
        actual.translation.abs_diff_eq(blended.translation, self.stray_metres)
            && actual.matrix3.abs_diff_eq(blended.matrix3, STRAY * size)
    }
}

/// A track of node 0, without the keys in the midst of a stillness. There is none for a part that is always at rest,
/// unless it `is_driven`: on another file's skeleton, the rest pose may differ.
pub(super) fn track<T, const N: usize>(
    keys: &Keys<T>,
    rest: &T,
    channel: Channel,
    is_driven: bool,
    part: impl Fn(&T) -> [f32; N],
) -> Option<Track> {
    let is_same = |one: &T, other: &T| {
        part(one).into_iter().zip(part(other)).all(|(one, other)| (one - other).abs() <= 3e-7 * one.abs().max(1.0))
    };
    let mut kept = vec![&keys[0]];
    for (index, key) in keys.iter().enumerate().skip(1) {
        let last = &kept[kept.len() - 1].1;
        if !is_same(last, &key.1) || keys.get(index + 1).is_some_and(|next| !is_same(last, &next.1)) {
            kept.push(key);
        }
    }
    (is_driven || kept.len() > 1 || !is_same(&kept[0].1, rest)).then(|| Track {
        node: 0,
        channel,
        interpolation: Interpolation::Linear,
        times: kept.iter().map(|(time, _)| *time).collect(),
        values: kept.iter().flat_map(|(_, value)| part(value)).collect(),
    })
}
