//! Carrying out the requests that concern only the session, and running commands on its project.

use loam_edit::{Command, GestureId};
use loam_scene::Key;
use loam_ui_assets::Severity;

use super::{Edit, Line, Session, running_tool};

impl Session {
    pub(crate) fn apply(&mut self, edit: Edit) {
        match edit {
            // A step could change the world behind the game, unseen.
            Edit::Travel(_) | Edit::RevertToCheckpoint if self.play.is_some() => {
                let why = "Undo waits until the game stops. Then you choose which of your changes to keep";
                self.log.push(Line::new(Severity::Warning, why));
            }
            Edit::RunTool(_) | Edit::Press(_) if self.refuses_scripts() => {}
            Edit::Travel(_) if self.imports.cancel_settings() => {
                self.log.announce("The import settings were not applied")
            }
            Edit::Run(command) => drop(self.unless_slow(command, false).and_then(|command| self.run(command))),
            Edit::RunLong(label, command) => self.run_long(label, command),
            Edit::Drag(command) => {
                let Some(command) = self.unless_slow(command, true) else { return };
                let result = self.project.preview(*self.drag.get_or_insert_with(GestureId::unique), command);
                self.report(result);
            }
            Edit::Stroke(command) => {
                let result = self.project.extend_preview(*self.drag.get_or_insert_with(GestureId::unique), command);
                self.report(result);
            }
            Edit::Try(command) => self.try_out(command),
            Edit::NoteMove(manoeuvre) => self.note_move(manoeuvre),
            Edit::CancelDrag => {
                self.project.cancel_gesture();
                self.imports.cancel_drag();
                self.reference_pick = None;
            }
            Edit::Travel(applied) => self.travel(applied),
            Edit::SetCheckpoint => self.set_checkpoint(),
            Edit::RevertToCheckpoint => {
                let result = self.project.revert_to_checkpoint();
                self.report(result);
            }
            Edit::Select(selection) => {
                self.keep_trial();
                self.project.select(self.world_tabs.resume(selection, self.project.selection()));
                self.select_assets(Vec::new());
            }
            Edit::OpenType(selection, place) => {
                self.visits.wanted_place = place;
                self.apply(Edit::Select(selection));
            }
            Edit::CloseType => self.close_type(),
            Edit::PickReference(pick) => self.reference_pick = pick,
            Edit::SelectAssets(assets) => self.select_assets(assets),
            Edit::SelectNodes(selection) => self.select_nodes(Some(selection)),
            Edit::ShowFolder(folder) => self.folder = folder,
            Edit::Isolate(is_on) => self.isolate(is_on),
            Edit::SetTools(tools) => self.tools = tools,
            Edit::SetKeymap(keymap) => self.keymap = keymap,
            Edit::Remember(name, value) => self.project.set_local(name, Some(&value)),
            Edit::RunTool(script) => self.next_tool = Some(running_tool::Job::Tool(script)),
            Edit::BakeNavigation(world) => self.bake_navigation(world),
            Edit::Evaluate(text) => self.evaluate(text),
            Edit::Press(press) => self.press(press),
            Edit::CopyEntities(snippet) => self.copied_entities = Some(snippet),
            Edit::CopyNodes(nodes) => self.graphs.copied = nodes,
            Edit::CopyComponent(class, values) => self.copied_component = Some((class, values)),
            Edit::Import(request) => self.import(request),
            Edit::Outside(request) => self.control_outside(request),
            Edit::Team(request) => self.control_team(request),
            Edit::Log(line) => self.log.push(line),
            Edit::ClearLog => self.log.clear(),
            Edit::RetrySaving => self.retry_saving(),
            Edit::DismissDamage => self.safety.damage = None,
            Edit::Play(request) => self.control_play(request),
            Edit::Debug(request) => self.control_debugger(request),
        }
    }

    /// Runs a command, and tells the user if it is refused.
    pub(crate) fn run<T>(&mut self, command: Command<T>) -> Option<T> {
        let selection = self.project.selection().clone();
        self.end_gesture();
        let result = self.project.run(command);
        self.send_tweaks();
        if *self.project.selection() != selection {
            self.select_assets(Vec::new());
        }
        self.report(result)
    }

    /// Makes a step of the drag, unless it was cancelled.
    pub(crate) fn end_drag(&mut self) -> bool {
        if !self.is_trying() {
            self.end_gesture();
        }
        self.release_held_drag() | self.drag.take().is_some()
    }

    pub(crate) fn report<T>(&mut self, result: loam_edit::Result<T>) -> Option<T> {
        if let Some(error) = result.as_ref().err().filter(|error| error.may_be_damage()) {
            self.safety.damage = Some(error.to_string());
        }
        result.map_err(|error| self.log.error(error)).ok()
    }

    pub(crate) fn select_assets(&mut self, assets: Vec<Key>) {
        self.revision += u64::from(self.selected_assets != assets);
        self.selected_assets = assets;
        self.select_nodes(None);
    }

    pub(super) fn end_gesture(&mut self) {
        self.project.commit_gesture();
        self.send_tweaks();
    }
}
