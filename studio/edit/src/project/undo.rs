//! Undo, redo and the checkpoint, all of which replay recorded changes.

use loam_scene::codec::Codec;
use loam_scene::{AssetKind, Key};
use rustc_hash::FxHashSet;

use super::stored_steps::whole_changes;
use super::{Project, unix_time};
use crate::change::Change;
use crate::error::refuse;
use crate::writer::Job;
use crate::{Command, Result, Selection, Step};

impl Project {
    /// Takes back the last step and gives its label; `None` if there is none. During a drag, cancels the drag instead.
    pub fn undo(&mut self) -> Result<Option<String>> {
        self.require_writer()?;
        let was_dragging = self.cancel_gesture();
        let Some(step) = self.history.next_undo().filter(|_| !was_dragging) else { return Ok(None) };
        let (id, label) = (step.id, step.label.clone());
        let (changes, (selection, _)) = self.contents(step)?;
        let changes = changes.into_iter().rev().map(Change::reversed).collect();
        self.indivisibly(|project| project.travel(changes, selection))?;
        self.history.set_cursor(id - 1);
        self.send(Job::Travel(id - 1));
        Ok(Some(label))
    }

    /// Applies the next undone step again and gives its label; `None` if there is none.
    pub fn redo(&mut self) -> Result<Option<String>> {
        self.require_writer()?;
        let was_dragging = self.cancel_gesture();
        let Some(step) = self.history.next_redo().filter(|_| !was_dragging) else { return Ok(None) };
        let (id, label) = (step.id, step.label.clone());
        let (changes, (_, selection)) = self.contents(step)?;
        self.indivisibly(|project| project.travel(changes, selection))?;
        self.history.set_cursor(id);
        self.send(Job::Travel(id));
        Ok(Some(label))
    }

    /// When the checkpoint was set, in seconds since the Unix epoch.
    pub fn checkpoint_time(&self) -> Option<i64> {
        self.checkpoint_time
    }

    pub fn set_checkpoint(&mut self) -> Result<()> {
        self.require_writer()?;
        self.commit_gesture();
        let time = *self.checkpoint_time.insert(unix_time());
        self.send(Job::Checkpoint(time));
        Ok(())
    }

    /// Goes back to the checkpoint, as a step that can be undone.
    pub fn revert_to_checkpoint(&mut self) -> Result<()> {
        if self.checkpoint_time.is_none() {
            refuse!("No checkpoint has been set");
        }
        self.commit_gesture();
        self.flush()?;
        let changes = self.assets.read(|reader| Ok(reader.changes_to_checkpoint()?))?;
        let changes = whole_changes(changes, &self.assets, "the checkpoint")?;
        self.run(Command::new("Revert to checkpoint", |transaction| transaction.replay(changes)))
    }

    /// Puts the `after` side of each change in memory: all of them, or none.
    pub(crate) fn replay(&mut self, changes: &[Change]) -> Result<()> {
        let assets = self.assets.clone();
        let runs = || changes.chunk_by(|a, b| a.target().0 == b.target().0 && a.target().1.and(b.target().1).is_some());
        for (world, _) in runs().map(|run| run[0].target()).filter(|(_, row)| row.is_some()) {
            assets.world(world)?;
        }
        let mut types = FxHashSet::default();
        for run in runs() {
            match &run[0] {
                Change::Asset { key, before, after } => {
                    assets.put(*key, after.clone());
                    self.changes.assets.push(*key);
                    if let (Some(asset), None) | (None, Some(asset)) = (before, after) {
                        types.extend(AssetKind::Type.accepts(asset.kind).then_some(*key));
                    }
                }
                Change::Row { world: key, .. } => {
                    let rows = self.changes.rows.entry(*key).or_default();
                    let touched = self.changes.entities.entry(*key).or_default();
                    assets.change_world(*key, |world| {
                        world.in_bulk(|world| {
                            for change in run {
                                if let Change::Row { change, .. } = change {
                                    world.put(change.key, change.after.clone(), &*assets, touched);
                                    rows.push(change.key);
                                }
                            }
                        });
                    })?;
                    types.extend((assets.kind(*key) != Some(AssetKind::World)).then_some(*key));
                }
            }
        }
        assets.refresh_instances(types, &mut self.changes)
    }

    /// Reverses changes that were made in memory only.
    pub(crate) fn take_back(&mut self, changes: Vec<Change>) {
        // This cannot fail: replaying fails only on loading a world, and these changes have loaded theirs.
        self.replay(&Vec::from_iter(changes.into_iter().rev().map(Change::reversed))).ok();
    }

    /// Replays a step, and selects what shows it: what was selected then, or else what it changed.
    fn travel(&mut self, changes: Vec<Change>, selection: Selection) -> Result<()> {
        self.replay(&changes)?;
        // A debug build's fault on demand, for the test of what follows a panic here.
        debug_assert!(self.assets.child(None, "!fault in undo").is_none(), "provoked");
        let is_world = |key: &Key| self.assets.kind(*key) == Some(AssetKind::World);
        let rows = || changes.iter().map(Change::target).filter_map(|(world, row)| Some((world, row?)));
        let mut worlds = Vec::from_iter(rows().map(|(world, _)| world));
        worlds.dedup();
        worlds.retain(is_world);
        match (selection.world(), worlds.first()) {
            (Some(selected), _) if worlds.is_empty() || worlds.contains(&selected) => self.selection = selection,
            (_, Some(&first)) if self.selection.world() != Some(first) => self.selection = Selection::new(first, []),
            _ => {}
        }
        self.drop_missing_from_selection();
        Ok(())
    }

    fn contents(&self, step: &Step) -> Result<(Vec<Change>, (Selection, Selection))> {
        if let Some(unwritten) = step.unwritten.upgrade() {
            return Ok((unwritten.changes.clone(), unwritten.selections.clone()));
        }
        let Some(stored) = self.assets.read(|reader| Ok(reader.step(step.id)?))? else {
            refuse!("The step '{}' is missing from the file", step.label);
        };
        Ok((
            whole_changes(stored.changes, &self.assets, &step.label)?,
            Codec::from_bytes(&stored.note).unwrap_or_default(),
        ))
    }
}
