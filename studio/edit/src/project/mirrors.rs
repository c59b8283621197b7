//! Copies of a running game's worlds, for commands to edit in place of the project's.
//!
//! While a mirror is shown, whatever a command does to the entities of its world asset lands in the mirror. That makes
//! no step, no [`crate::ChangeSet`] and no write: the row changes wait for whoever runs the game. The rest of the
//! command, such as a change to an asset, is an ordinary edit.

use std::sync::Arc;

use loam_scene::animation::Posture;
use loam_scene::{EditError, EditLog, Entity, Key, Library, RowChange, World, WorldEditor};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::change::{Change, net_changes};

#[derive(Default)]
pub struct Mirrors {
    all: Vec<Mirror>,
    shown: Option<Key>,
    /// What the command or drag under way has done to the mirror that is shown.
    unfinished: Vec<RowChange>,
    /// The game's news of rows that are being dragged. It waits, because a drag starts again from the press each frame.
    held_back: FxHashMap<Key, Option<Arc<Entity>>>,
    edits: MirrorEdits,
}

pub struct Mirror {
    /// The game's name for the world. Several may come from one asset.
    pub key: Key,
    pub asset: Key,
    pub entities: Arc<World>,
}

/// What commands have done to the mirror that is shown, in order.
#[derive(Debug, Default)]
pub struct MirrorEdits {
    /// All of it, with each moment of a drag and the taking back of a cancelled one.
    pub applied: Vec<RowChange>,
    /// What would have been steps: a drag is here once, from press to release.
    pub finished: Vec<RowChange>,
}

impl Mirrors {
    /// In the order that they were opened.
    pub fn all(&self) -> &[Mirror] {
        &self.all
    }

    pub fn shown(&self) -> Option<&Mirror> {
        self.all.iter().find(|mirror| Some(mirror.key) == self.shown)
    }

    /// Adds a mirror, or replaces the one with its key.
    pub fn open(&mut self, mirror: Mirror) {
        match self.all.iter_mut().find(|known| known.key == mirror.key) {
            Some(known) => *known = mirror,
            None => self.all.push(mirror),
        }
    }

    pub fn close(&mut self, key: Key) {
        self.all.retain(|mirror| mirror.key != key);
    }

    /// Takes in rows that the game has changed.
    pub fn update(&mut self, key: Key, rows: Vec<(Key, Option<Arc<Entity>>)>, library: &dyn Library) {
        let dragged = self.unfinished.iter().filter(|_| self.shown == Some(key));
        let dragged: FxHashSet<Key> = dragged.map(|change| change.key).collect();
        let (held_back, rows): (Vec<_>, Vec<_>) = rows.into_iter().partition(|(row, _)| dragged.contains(row));
        self.held_back.extend(held_back);
        self.put(Some(key), rows, library);
    }

    /// Takes in how the game has animated some entities.
    pub fn pose(&mut self, key: Key, postures: Vec<(Key, Posture)>) {
        if let Some(world) = self.entities_mut(Some(key)) {
            for (entity, posture) in postures {
                world.set_posture(entity, posture);
            }
        }
    }

    /// Brings the instances of any types among these assets up to date.
    pub fn follow_types(&mut self, changed: &[Key], library: &dyn Library) {
        for mirror in &mut self.all {
            for used in Vec::from_iter(mirror.entities.used_types().filter(|used| changed.contains(used))) {
                Arc::make_mut(&mut mirror.entities).set_type(used, library.type_world(used), &mut Vec::new());
            }
        }
    }

    /// What has been done since the last call.
    pub fn take_edits(&mut self) -> MirrorEdits {
        std::mem::take(&mut self.edits)
    }

    pub(crate) fn show(&mut self, key: Option<Key>) {
        (self.shown, self.edits) = (key, MirrorEdits::default());
    }

    /// The entities that are edited in place of this world asset's.
    pub(crate) fn standing_in_for(&self, asset: Key) -> Option<&Arc<World>> {
        self.shown().filter(|mirror| mirror.asset == asset).map(|mirror| &mirror.entities)
    }

    /// Edits the mirror that is shown: all of `edit`, or none.
    pub(crate) fn edit<T>(
        &mut self,
        library: &dyn Library,
        warnings: &mut Vec<String>,
        edit: impl FnOnce(&mut WorldEditor<'_>) -> Result<T, EditError>,
    ) -> Result<T, EditError> {
        let world = self.entities_mut(self.shown).ok_or_else(|| EditError("The world was destroyed".to_owned()))?;
        let mut log = EditLog::default();
        let result = WorldEditor::new(world, library, &mut log).atomically(edit)?;
        warnings.append(&mut log.warnings);
        self.edits.applied.extend(log.rows.iter().cloned());
        self.unfinished.append(&mut log.rows);
        Ok(result)
    }

    pub(crate) fn unfinished_count(&self) -> usize {
        self.unfinished.len()
    }

    /// Takes back the unfinished changes, but for the first `kept`.
    pub(crate) fn take_back(&mut self, kept: usize, library: &dyn Library) {
        let reversed = |RowChange { key, before, after }| RowChange { key, before: after, after: before };
        let changes = Vec::from_iter(self.unfinished.drain(kept..).rev().map(reversed));
        self.put(self.shown, changes.iter().map(|change| (change.key, change.after.clone())).collect(), library);
        self.edits.applied.extend(changes);
    }

    pub(crate) fn applied_count(&self) -> usize {
        self.edits.applied.len()
    }

    /// Leaves one change for each row from `start` on, so that the game never sees what was taken back at once.
    pub(crate) fn merge_applied(&mut self, start: usize) {
        let Some(world) = self.shown else { return };
        let changes = self.edits.applied.drain(start..).map(|change| Change::Row { world, change }).collect();
        let row = |change| if let Change::Row { change, .. } = change { Some(change) } else { None };
        self.edits.applied.extend(net_changes(changes).into_iter().filter_map(row));
    }

    pub(crate) fn finish(&mut self, library: &dyn Library) {
        self.edits.finished.append(&mut self.unfinished);
        let news = self.held_back.drain().collect();
        self.put(self.shown, news, library);
    }

    fn put(&mut self, key: Option<Key>, rows: Vec<(Key, Option<Arc<Entity>>)>, library: &dyn Library) {
        if let Some(world) = self.entities_mut(key.filter(|_| !rows.is_empty())) {
            let mut touched = Vec::new();
            world.in_bulk(|it| rows.into_iter().for_each(|(key, row)| drop(it.put(key, row, library, &mut touched))));
        }
    }

    fn entities_mut(&mut self, key: Option<Key>) -> Option<&mut World> {
        self.all.iter_mut().find(|mirror| Some(mirror.key) == key).map(|mirror| Arc::make_mut(&mut mirror.entities))
    }
}
