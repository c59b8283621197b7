//! Replacing across scripts. The saved texts change in one step. A draft stays a draft: it gets the same replacement,
//! and follows that step's undo and redo unless it has been typed in since.

use std::sync::Arc;

use loam_edit::{Project, TextPattern};
use loam_scene::{Key, Library};

use super::{ScriptTabs, saving};
use crate::session::{Line, Session};

const MOST_REMEMBERED: usize = 20;

pub(super) struct Replacement {
    /// Its step's id and label. An id alone would also fit the step that replaces an undone one.
    step: (u64, String),
    is_applied: bool,
    /// Each draft before and after.
    drafts: Vec<(Key, [Arc<str>; 2])>,
}

impl ScriptTabs {
    pub(crate) fn replace(&mut self, session: &mut Session, pattern: &TextPattern, scripts: &[Key], label: String) {
        let mut unsaved = self.drafts(&session.project);
        unsaved.retain(|(key, _)| scripts.contains(key));
        for (key, _) in &unsaved {
            self.tab(&session.project, *key);
        }
        let changed = Vec::from_iter(scripts.iter().filter_map(|key| {
            let old = session.project.assets().script(*key)?.text.clone();
            Some((*key, Arc::<str>::from(pattern.replace_all(&old)))).filter(|(_, new)| *new != old)
        }));
        let makes_step = !changed.is_empty();
        if makes_step && session.run(saving(label.clone(), changed)).is_none() {
            return;
        }
        let replaced = |(key, old): (Key, Arc<str>)| (key, [old.clone(), pattern.replace_all(&old).into()]);
        let drafts = Vec::from_iter(unsaved.into_iter().map(replaced));
        drafts.iter().for_each(|(key, [old, new])| self.swap_draft(&session.project, *key, old, new));
        self.store_drafts(&mut session.project);

        session.log.announce(label.replacen("Replace", "Replaced", 1));
        for script in scripts.iter().filter_map(|key| session.project.assets().script(*key)) {
            script.error.iter().for_each(|error| session.log.push(Line::script_error(error)));
        }
        if let Some(step) = session.project.history().next_undo().filter(|_| makes_step && !drafts.is_empty()) {
            self.replacements.retain(|earlier| earlier.is_applied);
            self.replacements.drain(..self.replacements.len().saturating_sub(MOST_REMEMBERED));
            self.replacements.push(Replacement { step: (step.id, label), is_applied: true, drafts });
        }
    }

    pub(crate) fn follow_undo(&mut self, project: &Project) {
        let history = project.history();
        let mut replacements = std::mem::take(&mut self.replacements);
        // Undo meets the latest first, and redo the earliest.
        for is_applied in [false, true] {
            replacements.reverse();
            for replacement in replacements.iter_mut().filter(|it| it.is_applied != is_applied) {
                let (id, label) = &replacement.step;
                let index = history.steps().iter().rposition(|step| step.id == *id && step.label == *label);
                if index.is_some_and(|index| (index < history.applied()) == is_applied) {
                    replacement.is_applied = is_applied;
                    for (key, texts) in &replacement.drafts {
                        self.swap_draft(
                            project,
                            *key,
                            &texts[usize::from(!is_applied)],
                            &texts[usize::from(is_applied)],
                        );
                    }
                }
            }
        }
        self.replacements = replacements;
    }

    fn swap_draft(&mut self, project: &Project, key: Key, expected: &str, new: &str) {
        if let (Some(tab), Some(script)) = (self.open.get_mut(&key), project.assets().script(key))
            && *tab.draft.text() == *expected
        {
            tab.has_reloaded |= tab.draft.saved != script.text;
            tab.draft.change_along(new, &script.text);
        }
    }
}
