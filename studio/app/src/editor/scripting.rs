//! Carries out what concerns the script tabs, the Search panel and the dock at once.

use super::Editor;
use crate::session::{ScriptPlace, ScriptRequest};
use crate::tab::Tab;

impl Editor {
    pub(super) fn serve_scripts(&mut self, request: ScriptRequest) {
        let (scripts, project) = (&mut self.panels.scripts, &self.session.project);
        match request {
            ScriptRequest::SaveAll => scripts.save_all(&mut self.session),
            ScriptRequest::Complete => scripts.complete(),
            ScriptRequest::GoToDefinition => scripts.seek_definition(),
            ScriptRequest::FindUses => {
                let Some(cursor) = scripts.cursor() else { return };
                self.panels.search.find_uses(cursor, scripts.selected_word(), scripts.drafts(project));
                self.dock.show_tab(Tab::SEARCH);
            }
            ScriptRequest::GoTo(place) => {
                scripts.note_departure();
                self.show_place(Some(place));
            }
            ScriptRequest::Show(place) => {
                scripts.go_to(project, &place);
                self.dock.show_tab(Tab::Script(place.script.bits()));
            }
            ScriptRequest::GoBack => {
                let place = scripts.retrace(project, false);
                self.show_place(place);
            }
            ScriptRequest::GoForward => {
                let place = scripts.retrace(project, true);
                self.show_place(place);
            }
            ScriptRequest::Search { replaces } => {
                self.panels.search.begin(scripts.selected_word(), replaces);
                self.dock.show_tab(Tab::SEARCH);
            }
            ScriptRequest::Replace(pattern, keys, label) => scripts.replace(&mut self.session, &pattern, &keys, label),
        }
    }

    fn show_place(&mut self, place: Option<ScriptPlace>) {
        let Some(place) = place.filter(|place| self.session.project.assets().get(place.script).is_some()) else {
            return;
        };
        self.panels.scripts.go_to(&self.session.project, &place);
        self.panels.scripts.open(&self.session.project, place.script, None);
        self.dock.show_tab(Tab::Script(place.script.bits()));
    }
}
