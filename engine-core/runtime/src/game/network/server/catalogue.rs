//! The server's record of each entity as clients may know it, and of what has changed since they were last told.

use std::cell::OnceCell;

use loam_scene::builtin::{NETWORK, NetworkScope};
use loam_scene::codec::Codec;
use loam_scene::{AssetSource, Bounds, ClassId, Entity, Key, Record, Transform, World};
use rustc_hash::{FxHashMap, FxHashSet};

use super::super::motion;
use super::super::protocol::{BEAT, Event, Id, Row};
use super::censor::Censor;
use super::extent::Extents;
use super::units::Units;

/// An entity's place in the catalogue. It is reused.
pub(super) type Slot = usize;

#[derive(Default)]
pub(super) struct Catalogue {
    pub entries: Entries,
    pub units: Units,
    pub censor: Censor,
    extents: Extents,
    free: Vec<Slot>,
    /// Those that have moved lately.
    moving: Vec<Slot>,
    pub last_id: Id,
}

#[derive(Default)]
pub(super) struct Entries {
    pub all: Vec<Option<Entry>>,
    pub slots: FxHashMap<Key, Slot>,
}

pub(super) struct Entry {
    pub key: Key,
    pub id: Id,
    pub shown: Entity,
    pub standing: Standing,
    /// In its own space.
    pub extent: Bounds,
    /// Encoded events that give each client its own children of this entity.
    pub gifts: Vec<Vec<u8>>,
    whole: OnceCell<Vec<u8>>,
    pose: Transform,
    /// `None` while it is at rest.
    moved_at: Option<u64>,
}

/// What decides which clients have an entity, besides where it is.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Standing {
    pub parent: Option<Key>,
    pub scope: Option<NetworkScope>,
    pub owner: Option<Key>,
    /// It does nothing but hold its children.
    pub is_bare: bool,
}

/// What one update found.
#[derive(Default)]
pub(super) struct News {
    pub added: Vec<Slot>,
    pub gone: Vec<(Slot, Id)>,
    pub gone_ids: FxHashMap<Key, Id>,
    pub changed: Vec<Change>,
    /// Those whose standing changed.
    pub regrouped: Vec<Slot>,
    /// Those whose extent changed.
    pub reshaped: Vec<Slot>,
    /// Each with the place of its packed pose in `poses`.
    pub moving: Vec<(Slot, std::ops::Range<usize>)>,
    pub poses: Vec<u8>,
    /// Each with its encoded event.
    pub rested: Vec<(Slot, Vec<u8>)>,
}

pub(super) struct Change {
    pub slot: Slot,
    has_new_parent: bool,
    unchanged: Vec<Key>,
    event: OnceCell<Vec<u8>>,
}

/// The steps for which a pose is repeated before it counts as at rest.
const STILLNESS: u64 = 2 * BEAT;

impl Catalogue {
    /// Takes in the entities that were edited, and those that only moved. Both may repeat.
    pub(super) fn update(
        &mut self,
        world: &World,
        [touched, moved]: [&[Key]; 2],
        owner_of: impl Fn(Key) -> Option<Key>,
        assets: &dyn AssetSource,
        step: u64,
    ) -> News {
        let (mut news, mut seen) = (News::default(), FxHashSet::default());
        for &key in touched.iter().filter(|key| seen.insert(**key)) {
            match (world.entity(key), self.entries.slots.get(&key).copied()) {
                (Some(entity), slot) => {
                    let is_bare =
                        entity.instance_of().is_none() && entity.components.iter().all(|it| it.class == NETWORK.id);
                    let standing = Standing {
                        parent: entity.parent,
                        scope: NetworkScope::of(entity),
                        owner: owner_of(key),
                        is_bare,
                    };
                    match slot {
                        Some(slot) => self.revise(slot, entity, standing, assets, &mut news),
                        None => news.added.push(self.add(key, entity, standing, assets)),
                    }
                }
                (None, Some(slot)) => {
                    self.entries.slots.remove(&key);
                    let id = self.entries.all[slot].take().map_or(0, |entry| entry.id);
                    news.gone.push((slot, id));
                    news.gone_ids.insert(key, id);
                }
                (None, None) => {}
            }
        }
        if !news.gone.is_empty() {
            self.moving.retain(|slot| self.entries.all[*slot].is_some());
            self.free.extend(news.gone.iter().map(|(slot, _)| *slot));
        }
        let displaced = Vec::from_iter(touched.iter().chain(moved).filter_map(|key| self.follow(world, *key, step)));
        self.gather_motion(step, &mut news);
        self.units.update(world, &self.entries, &news, &displaced);
        news
    }

    fn add(&mut self, key: Key, entity: &Entity, standing: Standing, assets: &dyn AssetSource) -> Slot {
        self.last_id += 1;
        let (shown, extent) = (self.censor.shown(key, entity, assets), self.extents.of(entity, assets));
        let (gifts, whole, moved_at) = Default::default();
        let entry =
            Entry { key, id: self.last_id, shown, standing, extent, gifts, whole, pose: entity.local(), moved_at };
        let slot = self.free.pop().unwrap_or(self.entries.all.len());
        self.entries.all.resize_with(self.entries.all.len().max(slot + 1), || None);
        self.entries.all[slot] = Some(entry);
        self.entries.slots.insert(key, slot);
        slot
    }

    fn revise(&mut self, slot: Slot, entity: &Entity, standing: Standing, assets: &dyn AssetSource, news: &mut News) {
        let Some(entry) = &mut self.entries.all[slot] else { return };
        let (shown, was) =
            (self.censor.shown(entry.key, entity, assets), std::mem::replace(&mut entry.standing, standing));
        news.regrouped.extend((was != standing).then_some(slot));
        if shown == entry.shown && was.owner == standing.owner {
            return;
        }
        let old = std::mem::replace(&mut entry.shown, shown);
        entry.whole.take();
        let is_built_in = |component: &&loam_scene::Component| matches!(component.class, ClassId::BuiltIn(_));
        if !old.components.iter().filter(is_built_in).eq(entry.shown.components.iter().filter(is_built_in)) {
            entry.extent = self.extents.of(entity, assets);
            news.reshaped.push(slot);
        }
        let same =
            entry.shown.components.iter().filter(|it| !it.values.is_empty() && old.values(it.key) == Some(&it.values));
        let (unchanged, has_new_parent) = (same.map(|it| it.key).collect(), was.parent != standing.parent);
        news.changed.push(Change { slot, has_new_parent, unchanged, event: OnceCell::new() });
    }

    /// Gives the entity's slot if it has moved.
    fn follow(&mut self, world: &World, key: Key, step: u64) -> Option<Slot> {
        let slot = *self.entries.slots.get(&key)?;
        let entry = self.entries.all[slot].as_mut().filter(|entry| entry.moved_at != Some(step))?;
        let pose = world.entity(key)?.local();
        if std::mem::replace(&mut entry.pose, pose) == pose {
            return None;
        }
        self.moving.extend(entry.moved_at.replace(step).is_none().then_some(slot));
        Some(slot)
    }

    fn gather_motion(&mut self, step: u64, news: &mut News) {
        self.moving.retain(|&slot| {
            let Some(entry) = &mut self.entries.all[slot] else { return false };
            if entry.moved_at.take_if(|moved_at| step >= *moved_at + STILLNESS).is_some() {
                news.rested.push((slot, Event::Rest((entry.id, entry.transform())).to_bytes()));
                return false;
            }
            let start = news.poses.len();
            motion::pack(&mut news.poses, entry.id, &entry.pose);
            news.moving.push((slot, start..news.poses.len()));
            true
        });
    }
}

impl Entries {
    pub(super) fn get(&self, slot: Slot) -> Option<&Entry> {
        self.all.get(slot)?.as_ref()
    }
}

impl Entry {
    /// The parts of the event that tells all of it.
    pub(super) fn whole_event(&self) -> (&[u8], Vec<u8>) {
        (self.whole.get_or_init(|| self.row(Vec::new()).event_start()), Some(self.transform()).to_bytes())
    }

    fn transform(&self) -> Record {
        self.pose.difference_from(&Transform::IDENTITY)
    }

    fn row(&self, unchanged: Vec<Key>) -> Row {
        let mut entity = self.shown.clone();
        entity.components.iter_mut().filter(|it| unchanged.contains(&it.key)).for_each(|it| it.values = Record::EMPTY);
        Row { id: self.id, key: self.key, owner: self.standing.owner, entity, unchanged }
    }
}

impl Change {
    pub(super) fn event(&self, entry: &Entry) -> &[u8] {
        self.event.get_or_init(|| {
            Event::Row((entry.row(self.unchanged.clone()), self.has_new_parent.then(|| entry.transform()))).to_bytes()
        })
    }
}
