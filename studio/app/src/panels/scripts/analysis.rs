//! Puts a tab's questions to the language service, off the window's thread.

use std::sync::Arc;

use egui::Ui;
use loam_edit::Assets;
use loam_runtime::language::{self, Completion, CompletionKind, Place, Surroundings};
use loam_scene::{AssetKind, AssetSource, Key};
use loam_ui_assets::Severity;
use loam_ui_assets::code_editor::{Advice, Inquiry, LineMove, Marker, Spot, Suggestion, SuggestionKind, Tip};

use super::draft::Draft;
use crate::session::{Context, Latest, ScriptPlace};

/// Half-typed code is nearly always wrong, so it is checked only once typing has paused for this long.
const PAUSE_SECONDS: f64 = 0.5;
/// More than anyone scrolls through. Typing another letter brings the rest.
const MOST_SUGGESTIONS: usize = 500;

/// Scripts with their unsaved texts.
pub(crate) type Drafts = Vec<(Key, Arc<str>)>;

#[derive(Default)]
pub(super) struct Analysis {
    /// The syntax error, if any, and then the warnings.
    pub(super) markers: Vec<Marker>,
    /// For the revisions of the text and of the project's assets.
    checking: Latest<(u64, u64), Vec<Marker>>,
    pub(super) typed_at: Option<f64>,
    advising: Latest<Inquiry, Advice>,
    hovering: Latest<(u64, Place), Option<Tip>>,
    hover: Option<((u64, Place), Option<Tip>)>,
    /// The revision and place whose definition the user waits for.
    pub(super) sought: Option<(u64, Place)>,
    seeking: Latest<(u64, Place), Option<ScriptPlace>>,
}

/// The script that the questions are about, in one frame.
pub(super) struct Subject<'a> {
    pub(super) cx: &'a Context<'a>,
    pub(super) key: Key,
    pub(super) others: &'a Drafts,
}

pub(crate) fn surroundings(assets: &Assets, drafts: Drafts) -> Surroundings {
    let saved = Surroundings::new(assets, assets.of_kind(AssetKind::Script), &assets.settings());
    drafts.into_iter().fold(saved, |surroundings, (key, text)| surroundings.with_draft(key, text))
}

pub(crate) fn suggestion(Completion { label, insert, kind, detail, doc }: Completion) -> Suggestion {
    let kind = match kind {
        CompletionKind::Keyword => SuggestionKind::Keyword,
        CompletionKind::Variable => SuggestionKind::Variable,
        CompletionKind::Function | CompletionKind::Method => SuggestionKind::Function,
        CompletionKind::Callback => SuggestionKind::Callback,
        CompletionKind::Field => SuggestionKind::Field,
        CompletionKind::Class => SuggestionKind::Class,
        CompletionKind::Module => SuggestionKind::Module,
        CompletionKind::Value => SuggestionKind::Value,
    };
    Suggestion { label, insert, kind, detail, doc }
}

impl Analysis {
    pub(super) fn check(&mut self, ui: &Ui, subject: &Subject<'_>, draft: &mut Draft) {
        // The user is reading about a word or a call that is still unfinished.
        if draft.editor.is_advising() {
            return;
        }
        let wait = self.typed_at.map_or(0.0, |typed_at| typed_at + PAUSE_SECONDS - ui.input(|input| input.time));
        if wait > 0.0 {
            subject.cx.session.waiting.note();
            return ui.ctx().request_repaint_after_secs(wait as f32);
        }
        let now = (draft.editor.revision(), subject.cx.session.asset_revision);
        let answer = self.checking.ask(subject.cx, Some(now), |_| subject.work(draft, markers));
        if let Some((_, markers)) = answer.filter(|(asked, _)| asked.0 == now.0) {
            self.markers = markers;
        }
    }

    /// Until the next check, markers move with their lines. Those on the line being typed would point at the wrong word.
    pub(super) fn follow(&mut self, moves: &[LineMove], typed_line: Option<usize>) {
        for marker in &mut self.markers {
            marker.line = moves.iter().fold(marker.line, |line, edit| edit.follow(line));
        }
        if let Some(line) = typed_line {
            self.markers.retain(|marker| marker.line != line);
        }
    }

    pub(super) fn advise(&mut self, subject: &Subject<'_>, draft: &mut Draft) {
        let inquiry = draft.editor.inquiry();
        let prepare = |&asked: &Inquiry| subject.work(draft, move |text, around| advice(text, asked, around));
        if let Some((asked, advice)) = self.advising.ask(subject.cx, inquiry, prepare) {
            draft.editor.advise(&asked, advice);
        }
    }

    pub(super) fn hover(&mut self, subject: &Subject<'_>, draft: &mut Draft, spot: Option<&Spot>) -> Option<&Tip> {
        let now = spot.map(|spot| (draft.editor.revision(), Place { line: spot.line - 1, column: spot.columns.start }));
        let prepare = |&(_, place): &(u64, Place)| {
            subject.work(draft, move |text, around| {
                let hover = language::hover(text, place, around)?;
                Some(Tip { signature: hover.signature, active: None, doc: hover.doc })
            })
        };
        self.hover = self.hovering.ask(subject.cx, now, prepare).or(self.hover.take());
        self.hover.as_ref().filter(|(asked, _)| Some(*asked) == now)?.1.as_ref()
    }

    /// Gives the outcome once. Typing meanwhile calls the jump off.
    pub(super) fn definition(&mut self, subject: &Subject<'_>, draft: &mut Draft) -> Option<Option<ScriptPlace>> {
        self.sought.take_if(|(revision, _)| *revision != draft.editor.revision());
        let prepare = |&(_, place): &(u64, Place)| {
            subject.work(draft, move |text, around| {
                let found = language::definition(text, place, around)?;
                Some(ScriptPlace { script: found.script?, line: found.line + 1, columns: found.columns })
            })
        };
        let (asked, found) = self.seeking.ask(subject.cx, self.sought, prepare)?;
        self.sought.take_if(|sought| *sought == asked).map(|_| found)
    }
}

impl Subject<'_> {
    fn work<A, F>(&self, draft: &mut Draft, answer: F) -> impl FnOnce() -> A + use<A, F>
    where
        F: FnOnce(&str, &Surroundings) -> A,
    {
        let assets = Arc::clone(self.cx.session.project.assets());
        let (key, text, others) = (self.key, draft.text(), self.others.clone());
        move || {
            let around = surroundings(&assets, others).for_script(key);
            drop(assets);
            answer(&text, &around)
        }
    }
}

fn markers(text: &str, around: &Surroundings) -> Vec<Marker> {
    let error = loam_runtime::check_syntax("", text);
    let error = error.map(|error| Marker::error(error.line.unwrap_or(1) as usize, error.message));
    let warnings = language::lint(text, around).into_iter().map(|lint| Marker {
        line: lint.line + 1,
        columns: Some(lint.columns),
        severity: Severity::Warning,
        message: lint.message,
    });
    error.into_iter().chain(warnings).collect()
}

fn advice(text: &str, asked: Inquiry, around: &Surroundings) -> Advice {
    let place = Place { line: asked.line - 1, column: asked.column };
    let completions =
        if asked.wants_suggestions { language::complete(text, place, around) } else { Default::default() };
    let call_tip = asked.wants_call_tip.then(|| language::call_tip(text, place, around)).flatten();
    Advice {
        word_start: completions.replaces.start,
        suggestions: completions.items.into_iter().take(MOST_SUGGESTIONS).map(suggestion).collect(),
        call_tip: call_tip.map(|tip| Tip { signature: tip.signature, active: tip.active, doc: tip.doc }),
    }
}
