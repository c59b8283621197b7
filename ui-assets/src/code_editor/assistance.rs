//! When completions and call tips open and close. The caller works out what they hold, and may take frames over it.

use egui::{Id, Key, Modifiers, Ui};

use super::buffer::EditKind;
use super::document::Position;
use super::lexer::{self, Lexer, TokenKind};
use super::view::Grid;
use super::{CodeEditor, CompletionList, Suggestion, Tip, cells, tips};

/// What the editor would like to be told about the cursor's place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Inquiry {
    /// Counted from 1.
    pub line: usize,
    /// In bytes.
    pub column: usize,
    pub wants_suggestions: bool,
    pub wants_call_tip: bool,
    word: u64,
    revision: u64,
}

#[derive(Clone, Debug, Default)]
pub struct Advice {
    /// The column from which a suggestion replaces what is typed.
    pub word_start: usize,
    pub suggestions: Vec<Suggestion>,
    pub call_tip: Option<Tip>,
}

#[derive(Default)]
pub(super) struct Assistance {
    word: Option<Word>,
    /// Tells one word from the next, so that late advice is not taken for the wrong one.
    words_begun: u64,
    list: CompletionList,
    wants_call_tip: bool,
    call_tip: Option<Tip>,
}

/// The word that is being completed.
#[derive(Clone, Copy)]
struct Word {
    /// Known once advice has come.
    start: Option<usize>,
    was_asked_for: bool,
}

impl Assistance {
    pub(super) fn end_word(&mut self) {
        self.word = None;
        self.list.close();
    }

    pub(super) fn close(&mut self) {
        self.end_word();
        (self.wants_call_tip, self.call_tip) = (false, None);
    }

    fn begin_word(&mut self, was_asked_for: bool) {
        self.list.close();
        self.word = Some(Word { start: None, was_asked_for });
        self.words_begun += 1;
    }
}

impl CodeEditor {
    /// It changes whenever new advice is due.
    pub fn inquiry(&self) -> Option<Inquiry> {
        let Assistance { word, words_begun, wants_call_tip, .. } = self.assistance;
        (word.is_some() || wants_call_tip).then(|| Inquiry {
            line: self.cursor_line(),
            column: self.cursor_column(),
            wants_suggestions: word.is_some(),
            wants_call_tip,
            word: words_begun,
            revision: self.revision(),
        })
    }

    /// `asked` may be an earlier inquiry. What no longer applies is dropped, and the rest narrowed to what is typed now.
    pub fn advise(&mut self, asked: &Inquiry, advice: Advice) {
        let Some(now) = self.inquiry() else { return };
        let assistance = &mut self.assistance;
        if asked.wants_call_tip && now.wants_call_tip {
            assistance.wants_call_tip = advice.call_tip.is_some() || *asked != now;
            assistance.call_tip = advice.call_tip;
        }
        let line = self.buffer.document.line(now.line - 1);
        if let Some(word) = assistance.word.as_mut().filter(|_| asked.wants_suggestions && asked.word == now.word)
            && let Some(typed) = line.get(advice.word_start..asked.column.min(now.column))
        {
            word.start = Some(advice.word_start);
            assistance.list.offer(advice.suggestions, typed);
            self.narrow_list();
        }
    }

    /// Whether the list or a call tip is open.
    pub fn is_advising(&self) -> bool {
        self.assistance.list.is_open() || self.assistance.call_tip.is_some()
    }

    /// Opens the list of completions at the cursor, and the call tip if there is one.
    pub fn complete(&mut self) {
        self.buffer.move_cursor(self.buffer.selection.cursor, false);
        self.assistance.begin_word(true);
        self.assistance.wants_call_tip = true;
        self.focus();
    }

    pub(super) fn assist_typing(&mut self, text: &str, was_reindented: bool) {
        let is_in_word = text.chars().all(lexer::is_name_character);
        // Typing `end` moves the line, and with it the word's start.
        if is_in_word && self.assistance.word.is_some() && !was_reindented {
            return self.narrow_list();
        }
        self.assistance.end_word();
        let (Some(last), Some(kind)) = (text.chars().next_back(), self.kind_before_cursor()) else { return };
        let is_number = kind == TokenKind::Constant && (last.is_ascii_digit() || last == '.');
        let opens_string = matches!(last, '"' | '\'') && self.before_cursor().matches(last).count() % 2 == 1;
        let is_lead = lexer::is_name_character(last) || matches!(last, '.' | ':') || opens_string;
        if is_lead && !is_number && kind != TokenKind::Comment && !self.before_cursor().ends_with("..") {
            self.assistance.begin_word(false);
        }
        self.assistance.wants_call_tip |= kind == TokenKind::Punctuation && matches!(last, '(' | ',');
    }

    /// Tells whether the key was for the list or the tip.
    pub(super) fn assist_key(&mut self, key: Key, modifiers: Modifiers) -> bool {
        let assistance = &mut self.assistance;
        match key {
            Key::Space if modifiers.ctrl || modifiers.command => self.complete(),
            Key::Escape if assistance.list.is_open() => assistance.end_word(),
            Key::Escape if assistance.call_tip.is_some() => assistance.close(),
            Key::Tab if modifiers.is_none() => return self.take_selected(),
            Key::Enter if modifiers.is_none() => return self.takes_enter() && self.take_selected(),
            _ => return assistance.list.navigate(key, modifiers),
        }
        true
    }

    /// The key has done its usual work on the text.
    pub(super) fn assist_after_key(&mut self, key: Key) {
        match key {
            Key::Backspace if self.before_cursor().ends_with(lexer::is_name_character) => self.narrow_list(),
            Key::Backspace | Key::Delete | Key::ArrowLeft | Key::ArrowRight => self.assistance.end_word(),
            _ => self.assistance.close(),
        }
    }

    pub(super) fn show_assistance(&mut self, ui: &Ui, id: Id, grid: &Grid, has_focus: bool) {
        let list_id = id.with("completions");
        if !has_focus && !CompletionList::is_under_pointer(ui, list_id) {
            return self.assistance.close();
        }
        let Position { line, column } = self.buffer.selection.cursor;
        let row = grid.row(line);
        // An input method shows its own candidates here.
        if !self.view.composition.is_empty() || !grid.area.contains(row.center()) {
            return;
        }
        let text = self.buffer.document.line(line);
        let start = text.floor_char_boundary(self.assistance.word.and_then(|word| word.start).unwrap_or(column));
        let word = row.with_min_x(grid.x_of(cells::cell_of(text, start)));
        let is_covered = self.assistance.list.is_open() && CompletionList::is_above(ui, word);
        if let Some(tip) = self.assistance.call_tip.as_ref().filter(|_| !is_covered) {
            let code_start = cells::cell_of(text, super::indentation::leading_space(text).len());
            let place = row.with_min_x(grid.x_of(code_start).max(row.left()));
            tips::float_by(ui, id.with("call tip"), place, |ui| tip.show(ui));
        }
        let takes_enter = self.takes_enter();
        if let Some(clicked) = self.assistance.list.show(ui, list_id, word, takes_enter) {
            self.insert(&clicked.insert);
            self.focus();
            ui.ctx().request_repaint();
        }
    }

    /// Enter completes only if the user turned to the list, or if a line could not end with what is typed.
    fn takes_enter(&mut self) -> bool {
        let is_in_string = self.assistance.list.is_open() && self.kind_before_cursor() == Some(TokenKind::String);
        let (list, before) = (&self.assistance.list, self.before_cursor());
        let Some((word, selected)) = self.assistance.word.zip(list.selected()) else { return false };
        let Some((lead, typed)) = word.start.and_then(|start| before.split_at_checked(start)) else { return false };
        let is_statement = lead.trim_start().chars().all(|it| lexer::is_name_character(it) || it == '.');
        let is_function = selected.detail.starts_with('(');
        let is_unfinished =
            is_in_string || lead.ends_with(':') || (lead.ends_with('.') && (is_statement || is_function));
        list.is_chosen()
            || ((word.was_asked_for || is_unfinished) && selected.insert != typed && !list.has_label(typed))
    }

    fn take_selected(&mut self) -> bool {
        let Some(text) = self.assistance.list.selected().map(|selected| selected.insert.clone()) else { return false };
        self.insert(&text);
        true
    }

    fn insert(&mut self, text: &str) {
        let cursor = self.buffer.selection.cursor;
        if let Some(column) = self.assistance.word.and_then(|word| word.start) {
            let start = self.buffer.document.clamp(Position { column, ..cursor }).min(cursor);
            self.buffer.replace(start..cursor, "", EditKind::Typing);
            self.buffer.type_text(text);
        }
        self.assistance.end_word();
    }

    fn narrow_list(&mut self) {
        let Some(start) = self.assistance.word.and_then(|word| word.start) else { return };
        match self.before_cursor().get(start..).map(str::to_owned) {
            Some(typed) => self.assistance.list.narrow(&typed),
            None => self.assistance.end_word(),
        }
    }

    fn before_cursor(&self) -> &str {
        let Position { line, column } = self.buffer.selection.cursor;
        &self.buffer.document.line(line)[..column]
    }

    fn kind_before_cursor(&mut self) -> Option<TokenKind> {
        let state = self.buffer.document.state_before(self.buffer.selection.cursor.line);
        Lexer::new(self.before_cursor(), state).last().map(|(kind, _)| kind)
    }
}
