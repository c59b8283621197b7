//! What is typed at the console: it goes to the running game, or else runs as an edit script.

use std::collections::VecDeque;

use loam_player::Control;
use loam_runtime::{Prompt, PromptVariables};

use super::running_tool::Job;
use super::{PlayRequest, Session, Who};

#[derive(Default)]
pub(crate) struct PromptState {
    /// Oldest first, each once.
    pub(crate) history: VecDeque<String>,
    /// Those of entries outside a game. The entry that is running has them.
    pub(super) variables: PromptVariables,
}

const MOST_REMEMBERED: usize = 200;
/// In bytes. The history is kept with the preferences.
const LONGEST_REMEMBERED: usize = 10_000;

impl Session {
    pub(super) fn evaluate(&mut self, text: String) {
        let history = &mut self.prompt.history;
        history.retain(|earlier| *earlier != text);
        history.extend((text.len() <= LONGEST_REMEMBERED).then(|| text.clone()));
        history.drain(..history.len().saturating_sub(MOST_REMEMBERED));
        self.log.note_entry(self.play.as_ref().map_or(Who::Alone, |play| play.shown.who), &text);

        let world = self.open_world().map(|open| open.live.unwrap_or(open.key));
        let prompt = Prompt { text, world, selection: self.project.selection().entities().to_vec() };
        if self.play.is_some() {
            self.send_tweaks();
            self.control_play(PlayRequest::Send(Control::Evaluate(prompt)));
        } else {
            self.next_tool = Some(Job::Prompt(prompt));
        }
    }
}

/// What the history calls the step that an entry makes.
pub(super) fn step_label(prompt: &Prompt) -> String {
    const LONGEST: usize = 48;
    let words = Vec::from_iter(prompt.text.split_whitespace().take(LONGEST)).join(" ");
    let start = String::from_iter(words.chars().take(LONGEST));
    format!("Console: {start}{}", if start.len() < words.len() { "…" } else { "" })
}
