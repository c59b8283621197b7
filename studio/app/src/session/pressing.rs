//! Pressing a button that a class declares.

use std::sync::Arc;

use loam_edit::{Error, ToolProgress};
use loam_player::Control;
use loam_scene::{Key, Name};

use super::{Line, PlayRequest, Session};

pub(crate) struct Press {
    /// The name of the step.
    pub(crate) label: String,
    /// In the open world, each as its entity and its own key.
    pub(crate) components: Arc<[(Key, Key)]>,
    pub(crate) method: Name,
}

impl Session {
    pub(super) fn press(&mut self, Press { label, components, method }: Press) {
        let Some((world, live)) = self.open_world().map(|open| (open.key, open.live)) else { return };
        if let Some(live) = live {
            return self.control_play(PlayRequest::Send(Control::Press(live, components, method)));
        }
        let progress = Arc::<ToolProgress>::default();
        let (project, result) = self.project.lend().press_button(label, world, &components, &method, progress.clone());
        self.project = project;
        progress.take_output().into_iter().for_each(|output| self.log.note_output(output));
        match result {
            Ok(()) => {}
            Err(Error::Script(error)) => self.log.push(Line::script_error(&error)),
            Err(error) => self.log.error(error),
        }
    }
}
