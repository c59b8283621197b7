//! Keeping the stage in step with the project.

use loam_edit::{ChangeSet, SaveState, Selection};
use loam_runtime::Output;
use loam_scene::{AssetKind, Key};
use loam_ui_assets::Severity;

use super::{Line, OpenWorld, Session, Who};
use crate::stage::Stage;

impl Session {
    /// Brings the stage up to date with the project.
    pub(crate) fn catch_up(&mut self) {
        let changes = self.project.take_changes();
        self.wants_framing |= changes.frames_selection;
        let outdated = self.travel_note.take_if(|(applied, _)| *applied != self.project.history().applied());
        if outdated.is_some_and(|(_, note)| note == self.log.status) {
            self.log.status.clear();
        }
        let assets = self.project.assets().clone();
        if !changes.assets.is_empty() {
            self.note_asset_changes(&changes.assets);
            self.close_missing_world_tabs();
        }
        self.follow_graphs(&changes);
        if self.play.is_none() && (self.revision == 0 || !changes.assets.is_empty()) {
            self.select_start_world_if_none();
        }
        self.reference_pick
            .take_if(|pick| pick.selection != *self.project.selection() || !self.selected_assets.is_empty());
        let has_changed = self.revision == 0 || !changes.assets.is_empty() || !changes.rows.is_empty();
        if let Some(play) = &self.play {
            self.problems.follow(&assets, play.selection_before.world(), &changes);
            self.navigation.follow(&assets, play.selection_before.world(), &changes);
            self.revision += u64::from(has_changed);
            self.edit_revision += u64::from(has_changed);
            self.send_tweaks();
            self.follow_live_selection();
        } else if has_changed || self.shown != *self.project.selection() {
            self.revision += 1;
            self.edit_revision += u64::from(has_changed);
            if !self.preview_errors.is_empty() {
                changes.entities.values().flatten().for_each(|entity| drop(self.preview_errors.remove(entity)));
            }
            self.show(&changes);
            self.problems.follow(&assets, self.shown.world(), &changes);
            self.navigation.follow(&assets, self.shown.world(), &changes);
        }
        self.follow_warnings();
        self.survey_navigation();
        self.problems.stranded.follow(&self.project, &changes, &self.waker);
        if self.play.is_none() && self.shown.world() == self.project.selection().world() {
            self.world_tabs.follow(&self.shown);
        }
        if matches!(self.project.save_state(), SaveState::Saved) && self.project.gesture().is_none() {
            self.saved_revision = self.edit_revision;
        }
        changes.warnings.into_iter().for_each(|warning| self.log.push(Line::new(Severity::Warning, warning)));
        self.stage.poll_resources().into_iter().for_each(|error| self.log.error(error));
        self.stage.preview.take_output().into_iter().for_each(|output| self.note_output(Who::Alone, output));
        let failure = assets.take_failure();
        self.report(failure);
    }

    pub(crate) fn is_isolating(&self) -> bool {
        self.play.is_none() && self.stage.preview.is_isolating()
    }

    /// Shows only the selection, or everything again.
    pub(super) fn isolate(&mut self, is_on: bool) {
        self.catch_up();
        let (Stage { preview, scene, .. }, None) = (&mut self.stage, &self.play) else { return };
        preview.isolate(is_on.then(|| self.shown.entities()), &mut |change| scene.apply(change));
        scene.set_outlined(&preview.draw_ids(self.shown.entities()));
        self.revision += 1;
    }

    pub(super) fn select_start_world_if_none(&mut self) {
        let project = &mut self.project;
        let kind = project.selection().world().and_then(|world| project.assets().kind(world));
        if !matches!(kind, Some(AssetKind::World | AssetKind::Type)) {
            project.select(project.start_world().map(|world| Selection::new(world, [])).unwrap_or_default());
        }
    }

    pub(super) fn note_output(&mut self, who: Who, output: Output) {
        if let Output::Error { error, entity: Some(entity), .. } = &output {
            self.preview_errors.insert(*entity, error.clone());
        }
        self.log.note_output_of(who, output);
    }

    fn note_asset_changes(&mut self, changed: &[Key]) {
        let assets = self.project.assets();
        self.asset_revision += 1;
        self.log.begin_anew();
        self.selected_assets.retain(|key| assets.get(*key).is_some());
        self.folder = self.folder.filter(|key| assets.get(*key).is_some());
        self.preview_errors.retain(|_, error| error.script.is_none_or(|script| !changed.contains(&script)));
        self.reload.iter_mut().for_each(|reload| reload.note_changes(assets, changed));
        if let Some(folder) = &mut self.outside.folder
            && changed.iter().any(|key| matches!(assets.kind(*key), None | Some(AssetKind::Script | AssetKind::Folder)))
        {
            folder.note_project_change();
            (self.waker)();
        }
        self.stage.refresh_resources(changed);
        self.changed_assets.extend(changed);
        self.reload_into_game(changed);
    }

    pub(super) fn show(&mut self, changes: &ChangeSet) {
        let selection = self.project.selection().clone();
        if selection.world() != self.shown.world() && !self.load_world(selection.world()) {
            return;
        }
        let left = std::mem::replace(&mut self.shown, selection);
        let is_new = left.world() != self.shown.world();
        match self.open_world() {
            Some(OpenWorld { key, world, .. }) if is_new => {
                // The selection may have been stored before another program changed the world.
                self.shown =
                    Selection::new(key, self.shown.entities().iter().copied().filter(|e| world.entity(*e).is_some()));
                self.project.select(self.shown.clone());
                self.stage.load(key, &world);
                self.note_arrival(&OpenWorld { key, world, live: None }, left);
            }
            Some(OpenWorld { key, world, .. }) => self.stage.update(key, &world, changes),
            None => {}
        }
        let Stage { preview, scene, .. } = &mut self.stage;
        let is_everything = preview.world().children(None).iter().all(|root| self.shown.contains(*root));
        scene.set_outlined(&if is_everything {
            preview.all_draw_ids()
        } else {
            preview.draw_ids(self.shown.entities())
        });
    }
}
