//! Gathering the tracks of each clip.

use loam_scene::MorphTarget;
use loam_scene::animation::{Channel, Track};

use super::Animations;
use super::motion::{Motion, track};
use super::sampling::{Meaning, Plan, Sampler};
use crate::Clip;
use crate::assembly::allowance::{Allowance, Cost};
use crate::importers::collada::Result;
use crate::importers::collada::geometry::morph_weights;
use crate::importers::collada::xml::Element;

pub(crate) struct Clips<'a, 'b> {
    animations: &'b Animations<'a>,
    clips: Vec<Clip>,
    allowance: &'a Allowance,
}

/// The weight of the morph target with this number.
struct Weight(usize);

impl<'a, 'b> Clips<'a, 'b> {
    pub(crate) fn new(animations: &'b Animations<'a>, allowance: &'a Allowance) -> Self {
        Self { animations, clips: animations.clips.clone(), allowance }
    }

    pub(crate) fn add_motion(&mut self, motion: &Motion, node: usize) -> Result<()> {
        motion.tracks.iter().try_for_each(|(clip, track)| self.add(*clip, node, track.clone()))
    }

    pub(crate) fn add_morph(&mut self, morph: Element<'a>, targets: &[MorphTarget], node: usize) -> Result<()> {
        let Some(weights) = morph_weights(morph) else { return Ok(()) };
        let rest: Vec<_> = targets.iter().map(|target| f64::from(target.weight)).collect();
        for owner in [weights.element, weights.array] {
            for whole in self.animations.plans(owner, |_| Some(0))? {
                for number in 0..rest.len() {
                    let all = whole.drives.iter();
                    let drives: Vec<_> =
                        all.filter(|(first, curve)| (*first..first + curve.width).contains(&number)).cloned().collect();
                    if drives.is_empty() {
                        continue;
                    }
                    let refines = drives.iter().any(|(_, curve)| curve.is_curved());
                    let plan = Plan { drives, span: whole.span.clone(), clip: whole.clip };
                    let sampler = Sampler { plan: &plan, rest: &rest, allowance: self.allowance };
                    let keys = sampler.keys(&Weight(number), 0.0, &sampler.times(&[])?, refines)?;
                    let track = track(&keys, &0.0, Channel::Weight(number as u32), true, |weight| [*weight]);
                    track.map_or(Ok(()), |track| self.add(plan.clip, node, track))?;
                }
            }
        }
        Ok(())
    }

    /// A clip that the file declares is kept even if it is empty, so that the others keep their numbers.
    pub(crate) fn finish(mut self) -> Vec<Clip> {
        self.clips.retain(|clip| self.animations.declares_clips || !clip.tracks.is_empty());
        self.clips
    }

    fn add(&mut self, clip: usize, node: usize, track: Track) -> Result<()> {
        self.allowance.spend(Cost::Tracks, 1)?;
        self.allowance.spend(Cost::KeyNumbers, track.values.len())?;
        self.clips[clip].tracks.push(Track { node: node + track.node, ..track });
        Ok(())
    }
}

impl Meaning for Weight {
    type Value = f32;

    fn value(&self, numbers: &[f64], _: &f32) -> f32 {
        numbers[self.0].clamp(f32::MIN.into(), f32::MAX.into()) as f32
    }

    fn is_between(&self, value: &f32, [from, to]: [&f32; 2], share: f32) -> bool {
        (from + (to - from) * share - value).abs() < 3e-4
    }
}
