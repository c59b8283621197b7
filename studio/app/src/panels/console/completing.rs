//! Completions for the prompt.

use loam_edit::Assets;
use loam_runtime::language::{self, Completions, Place, Surroundings};
use loam_scene::{AssetKind, AssetSource, ClassId, Key, ScriptRole};
use loam_ui_assets::code_editor::CompletionList;

use crate::panels::scripts::suggestion;
use crate::session::{Context, Derived};

#[derive(Default)]
pub(super) struct Completing {
    pub(super) list: CompletionList,
    is_wanted: bool,
    found: Derived<Question, Completions>,
    /// What the list was made for, and the byte at which its word starts.
    offered: Option<(Question, usize)>,
}

#[derive(Clone, PartialEq)]
struct Question {
    text: String,
    cursor: usize,
    role: ScriptRole,
    /// The class of `self`, if that is a component.
    class: Option<Key>,
    /// Those of the call that the debugger has stopped in.
    variables: Vec<String>,
    asset_revision: u64,
}

impl Completing {
    pub(super) fn open(&mut self) {
        self.is_wanted = true;
    }

    pub(super) fn close(&mut self) {
        (self.is_wanted, self.offered) = (false, None);
        self.list.close();
    }

    pub(super) fn note_typing(&mut self, text: &str, cursor: usize) {
        let start = self.word_start(text, cursor);
        let word = &text[start..cursor];
        let is_name = word.starts_with(|first: char| !first.is_ascii_digit());
        if self.offered.as_ref().is_some_and(|(_, offered_at)| *offered_at != start) {
            self.close();
        }
        if is_name || (word.is_empty() && text[..cursor].ends_with(['.', ':', '"', '\''])) {
            self.list.narrow(word);
            self.open();
        } else {
            self.close();
        }
    }

    /// Keeps the list in step with the text, and gives the byte at which the word starts.
    pub(super) fn follow(&mut self, cx: &Context<'_>, text: &str, cursor: usize) -> usize {
        if self.is_wanted {
            let role = if cx.session.play.is_some() { ScriptRole::Class } else { ScriptRole::Tool };
            let question = Question {
                text: text.to_owned(),
                cursor,
                role,
                class: class_of_self(cx),
                variables: stopped_variables(cx),
                asset_revision: cx.session.asset_revision,
            };
            self.found.ask(cx, question.clone(), complete);
            let is_new = self.offered.as_ref().is_none_or(|(offered, _)| *offered != question);
            if let Some(found) = self.found.get(|asked| is_new && *asked == question) {
                let start = text.floor_char_boundary((line_start(text, cursor) + found.replaces.start).min(cursor));
                let typed = &text[start..cursor];
                // A word that is already whole needs no list, and the arrows should go on to mean the history.
                let is_whole = matches!(&found.items[..], [only] if only.insert == typed);
                let items = found.items.iter().filter(|_| !is_whole);
                self.list.offer(items.cloned().map(suggestion).collect(), typed);
                self.offered = Some((question, start));
            }
        }
        self.word_start(text, cursor)
    }

    /// A name in a string may hold more than a word's letters, which only an answer for this very text can tell.
    pub(super) fn word_start(&self, text: &str, cursor: usize) -> usize {
        let known = self.offered.as_ref().filter(|(asked, _)| asked.text == text && asked.cursor == cursor);
        let by_letters = || text[..cursor].trim_end_matches(|last: char| last.is_alphanumeric() || last == '_').len();
        known.map_or_else(by_letters, |(_, start)| *start)
    }
}

fn line_start(text: &str, cursor: usize) -> usize {
    text[..cursor].rfind('\n').map_or(0, |end| end + 1)
}

fn stopped_variables(cx: &Context<'_>) -> Vec<String> {
    let rows = cx.session.current_stop().into_iter().flat_map(|stop| &stop.inspection.variables);
    let is_name = |name: &str| name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
    // These have types of their own at the prompt.
    let is_bound = |name: &str| matches!(name, "self" | "entity" | "world");
    let roots = rows.filter(|row| row.path.len() == 1 && is_name(&row.name) && !is_bound(&row.name));
    roots.map(|row| row.name.clone()).collect()
}

fn class_of_self(cx: &Context<'_>) -> Option<Key> {
    if let Some(stop) = cx.session.current_stop() {
        return Some(stop.frame()?.script);
    }
    let entity = cx.open.as_ref()?.world.entity(cx.selection().active()?)?;
    entity.components.iter().find_map(|it| if let ClassId::Script(script) = it.class { Some(script) } else { None })
}

fn complete(assets: &Assets, Question { text, cursor, role, class, variables, .. }: &Question) -> Completions {
    let surroundings = Surroundings::new(assets, assets.of_kind(AssetKind::Script), &assets.settings());
    let line = text[..*cursor].matches('\n').count() + 1;
    let place = Place { line, column: cursor - line_start(text, *cursor) };
    let declarations = String::from_iter(variables.iter().map(|name| format!("local {name}; ")));
    language::complete(&format!("{declarations}\n{text}"), place, &surroundings.for_prompt(*role).with_self(*class))
}
