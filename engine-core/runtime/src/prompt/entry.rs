//! Making a chunk of what was typed: an expression gives its value, and a `local` outlives its entry.

use crate::parsing::lexer::{TokenKind, choices, lex};
use crate::{API, check_syntax};

pub(super) struct Entry {
    /// Its lines are those that were typed. It takes the bindings as arguments.
    pub code: String,
    /// It ends in a call of a function of the API that gives nothing.
    pub is_command: bool,
    /// The function that it defines, if it does nothing else.
    pub defines: Option<String>,
}

/// A name, keyword or punctuation. Anything else has no text.
struct Word {
    text: String,
    start: usize,
    /// How many blocks and brackets are open after it.
    depth: usize,
}

const BINDINGS: &str = "local entity, selection, world, self = ...; ";

impl Entry {
    pub(super) fn read(text: &str) -> Self {
        let words = words(text);
        let mut lasting = text.to_owned();
        for word in words.iter().filter(|word| word.depth == 0 && word.text == "local") {
            lasting.replace_range(word.start..word.start + word.text.len(), "     ");
        }
        let forms = [Some(format!("return {text}")), giving_last_line(&lasting), Some(lasting), giving_last_line(text)];
        let code = forms.into_iter().flatten().find(|form| compiles(form));
        Self {
            code: format!("{BINDINGS}{}", code.as_deref().unwrap_or(text)),
            is_command: is_command(&words),
            defines: defined_function(&words),
        }
    }
}

fn compiles(text: &str) -> bool {
    check_syntax("", text).is_none()
}

fn giving_last_line(text: &str) -> Option<String> {
    let (before, last) = text.trim_end().rsplit_once('\n')?;
    let goes_on = last.trim_start().starts_with(['-', '(', '{', '"', '\'']) && compiles(text);
    (compiles(before) && !goes_on).then(|| format!("{before}\nreturn {last}"))
}

fn is_command(words: &[Word]) -> bool {
    let [before @ .., last] = words else { return false };
    let called = before.iter().rfind(|word| word.depth == 0).filter(|_| last.text == ")");
    let Some(called) = called else { return false };
    let mut namesakes = API.iter().flat_map(|section| section.members).filter(|it| it.name() == called.text).peekable();
    namesakes.peek().is_some() && namesakes.all(|member| member.signature.ends_with(')'))
}

fn defined_function(words: &[Word]) -> Option<String> {
    let is_local = words.first()?.text == "local";
    let [keyword, name, bracket, body @ .., _] = &words[usize::from(is_local)..] else { return None };
    let is_whole = keyword.text == "function" && bracket.text == "(" && body.iter().all(|word| word.depth > 0);
    is_whole.then(|| name.text.clone())
}

fn words(text: &str) -> Vec<Word> {
    let (tokens, mut depth) = (lex(text).tokens, 0_usize);
    let words = tokens.iter().zip(choices(text, &tokens)).map(|(token, is_choice)| {
        let word =
            if matches!(token.kind, TokenKind::Name | TokenKind::Symbol) { &text[token.span.clone()] } else { "" };
        match word {
            "function" | "do" | "if" | "repeat" | "(" | "{" | "[" if !is_choice => depth += 1,
            "end" | "until" | ")" | "}" | "]" => depth = depth.saturating_sub(1),
            _ => {}
        }
        Word { text: word.to_owned(), start: token.span.start, depth }
    });
    words.collect()
}
