//! Keeping the poses of skinned and morphed meshes, at a cost of the joints that moved.

use std::sync::Arc;

use glam::Affine3A;
use loam_scene::builtin::{MORPH, SKIN};
use loam_scene::{ClassId, Component, Entity, Inheritance, Key, Pose, Record, Value, World};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

#[derive(Default)]
pub(super) struct Deformations {
    deformed: FxHashMap<Key, Deformed>,
    /// The meshes of one character mostly name the same joints, and then share a skeleton and its pose.
    skeletons: FxHashMap<SkeletonId, Skeleton>,
    by_joints: FxHashMap<Joints, SkeletonId>,
    /// For each joint, its places in skeletons.
    places: FxHashMap<Key, SmallVec<[(SkeletonId, usize); 1]>>,
    next_id: SkeletonId,
    moved_skeletons: Vec<SkeletonId>,
    /// The entities whose pose must be sent.
    stale: FxHashSet<Key>,
}

type SkeletonId = u64;
type Joints = Arc<[Option<Key>]>;

struct Deformed {
    skin: Option<(Record, SkeletonId)>,
    morph: Option<Record>,
}

struct Skeleton {
    joints: Joints,
    /// `None` for a joint that is missing. Empty until the joints have first been looked for.
    matrices: Vec<Option<Affine3A>>,
    wearers: FxHashSet<Key>,
    /// `None` once a joint has moved.
    pose: Option<Arc<Pose>>,
}

impl Deformations {
    /// Notes where an entity is, and which of its components are shown.
    pub(super) fn follow(&mut self, key: Key, shown: &[Component], matrix: Affine3A) {
        self.move_joint(key, Some(matrix));
        let values =
            |class: &ClassId| shown.iter().find(|it| it.class == *class && it.is_enabled()).map(|it| &it.values);
        let (skin, morph) = (values(&SKIN.id), values(&MORPH.id));
        if skin.is_none() && morph.is_none() {
            return self.undress(key);
        }
        let kept = self.deformed.get(&key).and_then(|old| old.skin.clone()).filter(|(old, _)| Some(old) == skin);
        let skin = kept.or_else(|| {
            self.undress(key);
            skin.map(|values| (values.clone(), self.wear(key, values)))
        });
        self.deformed.insert(key, Deformed { skin, morph: morph.cloned() });
        self.stale.insert(key);
    }

    pub(super) fn remove(&mut self, key: Key) {
        self.move_joint(key, None);
        self.undress(key);
    }

    /// The poses that changed since the last call, in order of key.
    pub(super) fn take_poses(&mut self, world: &World) -> Vec<(Key, Arc<Pose>)> {
        for id in self.moved_skeletons.drain(..) {
            if let Some(skeleton) = self.skeletons.get_mut(&id) {
                skeleton.pose = Some(Arc::new(skeleton.current_pose(world)));
                self.stale.extend(&skeleton.wearers);
            }
        }
        let mut stale = Vec::from_iter(std::mem::take(&mut self.stale));
        stale.sort_unstable();
        let pose_of = |key| {
            let Deformed { skin, morph } = self.deformed.get(&key)?;
            let skinned = skin.as_ref().and_then(|(_, id)| self.skeletons.get(id)?.pose.clone());
            let Some(morph) = morph else { return skinned };
            let joints = skinned.map(|pose| pose.joints.clone()).unwrap_or_default();
            Some(Arc::new(Pose { joints, weights: world.morph_weights(key, morph) }))
        };
        stale.into_iter().map(|key| (key, pose_of(key).unwrap_or_default())).collect()
    }

    fn move_joint(&mut self, key: Key, matrix: Option<Affine3A>) {
        let matrix = matrix.filter(Affine3A::is_finite);
        for (id, index) in self.places.get(&key).into_iter().flatten() {
            let Some(skeleton) = self.skeletons.get_mut(id) else { continue };
            if skeleton.matrices.get_mut(*index).is_some_and(|known| std::mem::replace(known, matrix) != matrix) {
                self.moved_skeletons.extend(skeleton.pose.take().map(|_| *id));
            }
        }
    }

    fn wear(&mut self, key: Key, skin: &Record) -> SkeletonId {
        let joints = skin.get("joints").and_then(Value::as_list).unwrap_or_default();
        let joints: Joints = joints.iter().map(Value::as_entity).collect();
        let id = *self.by_joints.entry(joints.clone()).or_insert_with(|| {
            self.next_id += 1;
            self.next_id
        });
        let skeleton = self.skeletons.entry(id).or_insert_with(|| {
            for (index, joint) in joints.iter().enumerate() {
                joint.iter().for_each(|joint| self.places.entry(*joint).or_default().push((id, index)));
            }
            self.moved_skeletons.push(id);
            Skeleton { joints, matrices: Vec::new(), wearers: FxHashSet::default(), pose: None }
        });
        skeleton.wearers.insert(key);
        id
    }

    fn undress(&mut self, key: Key) {
        let Some(Deformed { skin, .. }) = self.deformed.remove(&key) else { return };
        self.stale.insert(key);
        let Some((id, skeleton)) = skin.and_then(|(_, id)| Some((id, self.skeletons.get_mut(&id)?))) else { return };
        skeleton.wearers.remove(&key);
        if skeleton.wearers.is_empty() {
            for joint in skeleton.joints.iter().flatten() {
                let others = self.places.remove(joint).into_iter().flatten().filter(|(other, _)| *other != id);
                let others = SmallVec::from_iter(others);
                self.places.extend((!others.is_empty()).then_some((*joint, others)));
            }
            self.by_joints.remove(&skeleton.joints);
            self.skeletons.remove(&id);
        }
    }
}

impl Skeleton {
    fn current_pose(&mut self, world: &World) -> Pose {
        if self.matrices.is_empty() {
            let mut above = Inheritance::default();
            let within = |parent: Affine3A, key, entity: &Entity| parent * world.local(key, entity).matrix();
            let mut find = |joint| above.at(world, Some(joint), Affine3A::IDENTITY, within).filter(Affine3A::is_finite);
            self.matrices = self.joints.iter().map(|joint| joint.and_then(&mut find)).collect();
        }
        // What hung on a missing joint shrinks into the joint before it, so that the others go on moving.
        let Some(mut last) = self.matrices.iter().flatten().next().copied() else { return Pose::default() };
        let mut stand_in = |matrix: &Option<Affine3A>| {
            last = matrix.unwrap_or(Affine3A { translation: last.translation, ..Affine3A::ZERO });
            last
        };
        Pose { joints: self.matrices.iter().map(&mut stand_in).collect(), weights: Vec::new() }
    }
}
