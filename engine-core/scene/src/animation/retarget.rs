//! Fitting a clip's keys to a skeleton from another file, by comparing the two at rest.
//!
//! Joints whose axes agree take the keyed rotations as they are, so the two rest poses may differ. Only the topmost
//! joints are turned, to make up for the nodes that wrap each skeleton. Where the axes differ, a joint turns as far
//! from its rest as the source's does. Bones keep their own lengths, and travel is scaled to match.

use glam::{Quat, Vec3};
use rustc_hash::FxHashMap;

use super::{ClipData, Sample};
use crate::{Key, Transform, World};

/// From the keys of one node to values for its entity.
pub(super) struct Fit {
    /// Each at rest.
    source: Transform,
    target: Transform,
    before: Quat,
    after: Quat,
    /// What a unit of keyed travel comes to.
    stride: f32,
}

/// How a node's parent is turned and scaled within its model.
#[derive(Clone, Copy)]
struct Frame {
    rotation: Quat,
    scale: f32,
}

/// A keyed node and its entity: first the source's, then the target's.
struct Pair {
    node: usize,
    rests: [Transform; 2],
    parents: [Frame; 2],
    /// Whether no ancestor is keyed. Its position is then a place in the model, and not the length of a bone.
    is_topmost: bool,
}

/// For each node; `None` where its keys serve as they are.
pub(super) fn fits(
    clip: &ClipData,
    bound: &[Option<Key>],
    is_keyed: &[bool],
    world: &World,
    root: Key,
) -> Vec<Option<Fit>> {
    let mut fits = Vec::from_iter(clip.nodes.iter().map(|_| None));
    let moved = Vec::from_iter(bound.iter().zip(is_keyed).map(|(entity, is_keyed)| entity.filter(|_| *is_keyed)));
    if clip.nodes.iter().zip(&moved).all(|(node, entity)| entity.is_none_or(|key| rest_of(world, key) == node.rest)) {
        return fits;
    }
    let pairs = pair_up(clip, &moved, world, root);
    let bones =
        Vec::from_iter(pairs.iter().filter(|pair| !pair.is_topmost && pair.length(0).min(pair.length(1)) > 1e-6));
    let [source_size, target_size] = [0, 1].map(|side| bones.iter().map(|bone| bone.length(side)).sum::<f32>());
    let points_alike = |bone: &&&Pair| bone.rests[0].position.angle_between(bone.rests[1].position) < 0.5;
    let has_same_axes = bones.iter().filter(points_alike).count() * 2 >= bones.len();
    // A file of clips alone may rest in their first frame, which must not pass for other proportions.
    let is_same_length =
        |bone: &&Pair| bone.rests[0].position.distance(bone.rests[1].position) < bone.rests[0].position.length() * 1e-3;
    let is_same_skeleton = !bones.is_empty() && bones.iter().all(is_same_length);

    for pair in &pairs {
        let ([source, target], [from, to]) = (pair.rests, pair.parents);
        let between_parents = to.rotation.inverse() * from.rotation;
        let (before, after) = match (has_same_axes, pair.is_topmost) {
            (true, false) => (Quat::IDENTITY, Quat::IDENTITY),
            (true, true) => (pair.unwrapping(between_parents), Quat::IDENTITY),
            (false, _) => (between_parents, (between_parents * source.rotation).inverse() * target.rotation),
        };
        let growth = if bones.is_empty() { 1.0 } else { pair.growth(target_size / source_size) };
        let stride = Some(growth * from.scale / to.scale).filter(|stride| stride.is_finite()).unwrap_or(1.0);
        if !is_same_skeleton || before != Quat::IDENTITY {
            fits[pair.node] = Some(Fit { source, target, before, after, stride });
        }
    }
    fits
}

impl Fit {
    pub(super) fn apply(&self, sample: Sample) -> Sample {
        let Self { source, target, before, after, stride } = *self;
        match sample {
            Sample::Position(at) => Sample::Position(target.position + before * (at - source.position) * stride),
            Sample::Rotation(rotation) => Sample::Rotation((before * rotation * after).normalize()),
            Sample::Scale(scale) => {
                let is_flat = source.scale.abs().cmplt(Vec3::splat(1e-9));
                Sample::Scale(Vec3::select(is_flat, scale, scale / source.scale * target.scale))
            }
            Sample::Weight(..) => sample,
        }
    }
}

impl Pair {
    fn length(&self, side: usize) -> f32 {
        self.rests[side].position.length() * self.parents[side].scale
    }

    /// Hips travel by the length of the legs, which their own height tells best. A joint that has no such measure, or
    /// one far from the whole skeleton's, goes by that.
    fn growth(&self, of_skeleton: f32) -> f32 {
        let height =
            |side: usize| (self.parents[side].rotation * self.rests[side].position).y * self.parents[side].scale;
        let [source, target] = [0, 1].map(|side| if self.is_topmost { height(side) } else { self.length(side) });
        let is_likely = source > 1e-4 && (1.0 / 3.0..3.0).contains(&(target / source / of_skeleton));
        if is_likely { target / source } else { of_skeleton }
    }

    /// The turn that explains how a topmost joint rests differently: none, the wrappers', or else just that difference.
    fn unwrapping(&self, between_parents: Quat) -> Quat {
        let [source, target] = self.rests.map(|rest| rest.rotation);
        let explains = |turn: &Quat| (*turn * source).angle_between(target) < 40_f32.to_radians();
        [Quat::IDENTITY, between_parents].into_iter().find(explains).unwrap_or(target * source.inverse())
    }
}

impl Frame {
    const MODEL: Self = Self { rotation: Quat::IDENTITY, scale: 1.0 };

    fn within(self, child: Transform) -> Self {
        let scale = child.scale.abs().element_sum() / 3.0;
        Self { rotation: (self.rotation * child.rotation).normalize(), scale: self.scale * scale }
    }
}

fn pair_up(clip: &ClipData, moved: &[Option<Key>], world: &World, root: Key) -> Vec<Pair> {
    let mut target_frames = FxHashMap::default();
    let frame_above = |frames: &FxHashMap<Key, Frame>, key| {
        world.parent(key).and_then(|parent| frames.get(&parent).copied()).unwrap_or(Frame::MODEL)
    };
    for key in world.walk(Some(root)) {
        target_frames.insert(key, frame_above(&target_frames, key).within(rest_of(world, key)));
    }
    // For each node, its frame and whether it or an ancestor is moved.
    let (mut sources, mut pairs) = (Vec::<(Frame, bool)>::new(), Vec::new());
    for (index, (node, entity)) in clip.nodes.iter().zip(moved).enumerate() {
        let (above, is_carried) = node.parent.map_or((Frame::MODEL, false), |parent| sources[parent]);
        sources.push((above.within(node.rest), is_carried || entity.is_some()));
        pairs.extend(entity.map(|key| Pair {
            node: index,
            rests: [node.rest, rest_of(world, key)],
            parents: [above, frame_above(&target_frames, key)],
            is_topmost: !is_carried,
        }));
    }
    pairs
}

fn rest_of(world: &World, key: Key) -> Transform {
    super::binding::as_given(world, key).map_or(Transform::IDENTITY, |entity| entity.local())
}
