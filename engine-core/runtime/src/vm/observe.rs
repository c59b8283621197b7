//! Noting what a script looks at, so that the preview can tell when to run it again.

use std::hash::{BuildHasher, Hash};

use loam_scene::{ClassId, Entity, Key, World};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::Vm;
use crate::api::ComponentHandle;

/// Something that a script can depend on. It is a hash: a collision costs a needless run and no more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Topic(u64);

#[derive(Default)]
pub(crate) struct Observed {
    pub reads: FxHashSet<Topic>,
    /// The components whose private state was reached, and so may have been changed.
    pub states: FxHashSet<ComponentHandle>,
}

impl Topic {
    pub(crate) fn entity(key: Key) -> Self {
        Self::of(0, key)
    }

    pub(crate) fn children(parent: Option<Key>) -> Self {
        Self::of(1, parent)
    }

    pub(crate) fn entities_named(name: &str) -> Self {
        Self::of(2, name)
    }

    pub(crate) fn entities_tagged(tag: &str) -> Self {
        Self::of(3, tag)
    }

    pub(crate) fn entities_with(class: &ClassId) -> Self {
        Self::of(4, class)
    }

    pub(crate) fn all_entities() -> Self {
        Self::of(5, ())
    }

    pub(crate) fn asset(key: Key) -> Self {
        Self::of(6, key)
    }

    /// Which class a name means.
    pub(crate) fn class_named(name: &str) -> Self {
        Self::of(7, name)
    }

    /// The entities whose fields refer to this one, which destroying it changes.
    fn referrers(target: Key) -> Self {
        Self::of(8, target)
    }

    /// The searches that find this entity.
    pub(crate) fn searches_for(entity: &Entity) -> impl Iterator<Item = Self> {
        let mut targets = Vec::new();
        for component in &entity.components {
            component.values.for_each_leaf(&mut |leaf| targets.extend(leaf.as_entity().map(Self::referrers)));
        }
        let classes = entity.components.iter().map(|component| Self::entities_with(&component.class));
        [Self::children(entity.parent), Self::entities_named(entity.name()), Self::all_entities()]
            .into_iter()
            .chain(entity.tags().map(Self::entities_tagged))
            .chain(classes)
            .chain(targets)
    }

    fn of(kind: u8, subject: impl Hash) -> Self {
        Self(FxBuildHasher.hash_one((subject, kind)))
    }
}

impl Vm {
    /// Starts noting, and returns what was noted since the last call.
    pub(crate) fn take_observed(&self) -> Observed {
        self.state.observed.replace(Some(Observed::default())).unwrap_or_default()
    }

    pub(crate) fn note(&self, topic: Topic) {
        self.observe(|observed| observed.reads.extend([topic]));
    }

    /// Notes an entity and its ancestors, which together give its place in the world.
    pub(crate) fn note_lineage(&self, world: &World, key: Option<Key>) {
        let lineage = key.into_iter().flat_map(|key| world.lineage(key));
        self.observe(|observed| observed.reads.extend(lineage.map(Topic::entity)));
    }

    pub(crate) fn note_subtree(&self, world: &World, key: Key) {
        let topics = |key| [Topic::entity(key), Topic::children(Some(key)), Topic::referrers(key)];
        self.observe(|observed| observed.reads.extend(world.subtree(key).flat_map(topics)));
    }

    /// Notes that `name` was found to mean `class`, and passes that on.
    pub(crate) fn note_class(&self, name: &str, class: Option<ClassId>) -> Option<ClassId> {
        self.note(Topic::class_named(name));
        if let Some(ClassId::Script(script)) = class {
            self.note(Topic::asset(script));
        }
        class
    }

    pub(crate) fn note_state(&self, component: ComponentHandle) {
        self.observe(|observed| observed.states.extend([component]));
    }

    /// Also gives what `work` alone looked at.
    pub(crate) fn noting_apart<T>(&self, work: impl FnOnce() -> T) -> (T, Vec<Topic>) {
        let outer = self.state.observed.borrow_mut().as_mut().map(|observed| std::mem::take(&mut observed.reads));
        let result = work();
        let mut inner = Vec::new();
        self.observe(|observed| {
            inner.extend(std::mem::replace(&mut observed.reads, outer.unwrap_or_default()));
            observed.reads.extend(&inner);
        });
        (result, inner)
    }

    fn observe(&self, note: impl FnOnce(&mut Observed)) {
        if let Some(observed) = &mut *self.state.observed.borrow_mut() {
            note(observed);
        }
    }
}
