use loam_scene::Name;

use crate::parsing::lexer::{Lexed, TokenKind, choices, comment_body, lex};

/// A script's code and its comments, apart.
#[derive(Default)]
pub(crate) struct Tokens {
    pub(super) code: Vec<Token>,
    pub(super) comments: Vec<Comment>,
}

pub(super) struct Token {
    pub kind: Kind,
    /// For a string, what is between the quotes.
    pub text: Name,
    pub line: u32,
    /// It is an `if` that gives a value.
    pub is_choice: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Identifier,
    String,
    /// A keyword or punctuation.
    Symbol,
    Other,
}

pub(super) struct Comment {
    pub text: String,
    pub first_line: u32,
    pub last_line: u32,
    /// The index of the code token that comes next.
    pub before: usize,
    /// Whether code precedes it on its line.
    pub is_trailing: bool,
}

pub(crate) fn tokenize(text: &str) -> Tokens {
    let text = &*super::clean(text);
    let Lexed { tokens, comments } = lex(text);
    let breaks = Vec::from_iter(text.match_indices('\n').map(|(at, _)| at));
    let line_at = |offset: usize| breaks.partition_point(|at| *at < offset) as u32 + 1;
    let code = tokens.iter().zip(choices(text, &tokens)).map(|(token, is_choice)| {
        let word = &text[token.span.clone()];
        let (kind, text) = match token.kind {
            TokenKind::Name => (Kind::Identifier, word.into()),
            TokenKind::Symbol => (Kind::Symbol, word.into()),
            TokenKind::String(opening, closing) => (Kind::String, unescape(&word[opening..word.len() - closing])),
            TokenKind::Number | TokenKind::Template { .. } => (Kind::Other, Name::default()),
        };
        Token { kind, text, line: line_at(token.span.start), is_choice }
    });
    let comments = comments.into_iter().filter_map(|span| {
        // `--!strict` and the like speak to the compiler.
        let body = Some(comment_body(&text[span.clone()])).filter(|body| !body.starts_with('!'))?;
        let lines = body.lines().map(|line| line.trim_start_matches('-').trim());
        let (before, first_line) = (tokens.partition_point(|token| token.span.start < span.start), line_at(span.start));
        Some(Comment {
            text: Vec::from_iter(lines.filter(|line| !line.is_empty())).join(" "),
            first_line,
            last_line: line_at(span.end),
            before,
            is_trailing: tokens[..before].last().is_some_and(|token| line_at(token.span.end) == first_line),
        })
    });
    Tokens { code: code.collect(), comments: comments.collect() }
}

impl Tokens {
    /// The keyword or punctuation at `index`; empty for anything else.
    pub(super) fn symbol(&self, index: usize) -> &str {
        self.text_of(index, Kind::Symbol).map_or("", Name::as_str)
    }

    pub(super) fn symbol_before(&self, index: usize) -> &str {
        index.checked_sub(1).map_or("", |index| self.symbol(index))
    }

    pub(super) fn text_of(&self, index: usize, kind: Kind) -> Option<&Name> {
        self.code.get(index).filter(|token| token.kind == kind).map(|token| &token.text)
    }
}

/// Undoes the only escapes that a name is likely to hold.
fn unescape(literal: &str) -> Name {
    if literal.contains('\\') { literal.replace("\\'", "'").replace("\\\"", "\"").into() } else { literal.into() }
}
