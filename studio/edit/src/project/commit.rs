//! Running commands, and turning what they did into steps.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use loam_mud::Blob;
use loam_scene::{Key, Library, builtin};

use super::{Project, unix_time};
use crate::assets::FittedBlob;
use crate::change::{Change, net_changes};
use crate::error::refuse;
use crate::writer::{Job, NewStep};
use crate::{Asset, Command, Result, Selection, StepOrigin, Transaction, contain};

/// Names one drag, from press to release.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GestureId(u64);

pub(super) struct Gesture {
    id: GestureId,
    label: String,
}

/// The makings of the next step.
#[derive(Default)]
pub(crate) struct Journal {
    pub(crate) changes: Vec<Change>,
    pub(crate) blobs: Vec<Arc<Blob>>,
    pub(crate) fittings: Vec<Arc<FittedBlob>>,
    /// Saved with the step, but not undone with it.
    pub(crate) locals: Vec<(String, Arc<[u8]>)>,
    /// The selection when the step began.
    pub(crate) selection: Option<Selection>,
}

impl Journal {
    /// Keeps a script's run of changes to one entity from holding every version of it. No transaction may be open.
    pub(crate) fn merge_last_changes(&mut self) {
        if let [.., earlier, later] = &mut self.changes[..]
            && earlier.target() == later.target()
        {
            earlier.absorb(later.clone());
            self.changes.pop();
        }
    }
}

impl GestureId {
    pub fn unique() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

impl Project {
    /// Runs a command as one undo step. One that fails changes nothing; one that changes nothing makes no step.
    pub fn run<T>(&mut self, command: Command<T>) -> Result<T> {
        self.commit_gesture();
        let mirrored = self.mirrors.applied_count();
        let result = self.apply(command.action).inspect_err(|_| self.mirrors.merge_applied(mirrored));
        self.end_step(command.label, command.origin);
        result
    }

    /// Shows a drag in memory. Each call starts again from how things were before the drag.
    pub fn preview(&mut self, id: GestureId, command: Command) -> Result<()> {
        self.go_on_with_gesture(id, command, true)
    }

    /// As [`Project::preview`], but each call adds to those before it, as the dabs of a brush do.
    pub fn extend_preview(&mut self, id: GestureId, command: Command) -> Result<()> {
        self.go_on_with_gesture(id, command, false)
    }

    fn go_on_with_gesture(&mut self, id: GestureId, command: Command, starts_again: bool) -> Result<()> {
        if self.ended_gesture == Some(id) {
            return Ok(());
        }
        let mirrored = self.mirrors.applied_count();
        if self.gesture() != Some(id) {
            self.commit_gesture();
        } else if starts_again {
            self.abandon_step();
        }
        self.gesture = Some(Gesture { id, label: command.label });
        let result = self.apply(command.action);
        self.mirrors.merge_applied(mirrored);
        result
    }

    /// The drag that is being previewed.
    pub fn gesture(&self) -> Option<GestureId> {
        self.gesture.as_ref().map(|gesture| gesture.id)
    }

    /// Ends the drag as one step.
    pub fn commit_gesture(&mut self) {
        if let Some(gesture) = self.gesture.take() {
            self.ended_gesture = Some(gesture.id);
            self.end_step(gesture.label, StepOrigin::User);
        }
    }

    /// Takes the drag back and ignores the rest of it. Tells whether there was one.
    pub fn cancel_gesture(&mut self) -> bool {
        let Some(gesture) = self.gesture.take() else { return false };
        self.ended_gesture = Some(gesture.id);
        self.abandon_step();
        self.mirrors.finish(&*self.assets);
        true
    }

    /// Adds to the step in the making; all of `action`, or none.
    pub(crate) fn apply<T>(&mut self, action: impl FnOnce(&mut Transaction<'_>) -> Result<T>) -> Result<T> {
        self.require_writer()?;
        self.journal.selection.get_or_insert_with(|| self.selection.clone());
        // An older failure to read has nothing to do with this edit.
        self.assets.take_failure().ok();
        let mut transaction = Transaction::begin(self);
        let result = contain(|| action(&mut transaction))?;
        transaction.assets().take_failure()?;
        if result.is_ok() && transaction.assets().require_sound().is_err() {
            // The error names what is damaged by the path that it has once this is rolled back.
            drop(transaction);
            return self.assets.require_sound().and(result);
        }
        result.inspect(|_| transaction.keep())
    }

    pub(crate) fn abandon_step(&mut self) {
        let journal = std::mem::take(&mut self.journal);
        self.indivisibly(|project| project.take_back(journal.changes));
        self.mirrors.take_back(0, &*self.assets);
        self.selection = journal.selection.unwrap_or_else(|| self.selection.clone());
    }

    pub(crate) fn end_step(&mut self, label: String, origin: StepOrigin) {
        self.indivisibly(|project| project.send_step(label, origin));
    }

    /// For work between whose ends memory and the file differ. After a panic in it, no edit may build on that memory.
    pub(super) fn indivisibly<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let was_torn = std::mem::replace(&mut self.is_torn, true);
        let result = work(self);
        self.is_torn = was_torn;
        result
    }

    fn send_step(&mut self, label: String, origin: StepOrigin) {
        let Journal { changes, blobs, locals, selection, .. } = std::mem::take(&mut self.journal);
        self.mirrors.finish(&*self.assets);
        let changes = net_changes(changes);
        if changes.is_empty() {
            return locals.iter().for_each(|(name, value)| self.set_local(name, Some(value)));
        }
        self.locals.extend(locals.iter().map(|(name, value)| (name.clone(), Some(value.clone()))));
        self.drop_missing_from_selection();
        let selections = (selection.unwrap_or_default(), self.selection.clone());
        let step = Arc::new(NewStep { label, time: unix_time(), origin, selections, changes, blobs, locals });
        for (written, summary) in self.writer.iter().flat_map(|writer| writer.take_written()) {
            self.history.note_size(&written, summary.id, summary.bytes);
        }
        self.history.push(step.label.clone(), step.time, origin, Arc::downgrade(&step));
        self.send(Job::Step(step));

        let megabytes = builtin::PROJECT_SETTINGS.value(&self.assets.values(Asset::SETTINGS), "historyMegabytes");
        let limit =
            megabytes.as_integer().map_or(u64::MAX, |megabytes| megabytes.unsigned_abs().saturating_mul(1 << 20));
        if let Some(oldest) = self.history.trim(limit, 1) {
            self.send(Job::ForgetStepsBefore(oldest));
        }
    }

    pub(crate) fn require_writer(&self) -> Result<()> {
        if self.writer.is_none() {
            refuse!("'{}' is open for reading only", self.path.display());
        } else if self.is_torn {
            refuse!(
                "A bug in Loam broke off the last change halfway. Earlier ones are saved; close the project and open it again"
            );
        }
        Ok(())
    }

    /// Deselects what no longer exists.
    pub fn drop_missing_from_selection(&mut self) {
        let Some(key) = self.selection.world() else { return };
        if self.assets.get(key).is_none() {
            self.selection = Selection::default();
        } else if let Some(world) = self.selection.active().and_then(|_| self.world_as_shown(key).ok()) {
            let exists = |entity: &Key| world.entity(*entity).is_some();
            if !self.selection.entities().iter().all(exists) {
                self.selection = Selection::new(key, self.selection.entities().iter().copied().filter(exists));
            }
        }
    }
}
