//! Splits one line of Lua or Luau into tokens. Only a long string or comment carries over to the next line.

use std::ops::Range;

/// The numbers count the `=` in the opening bracket.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum State {
    Code,
    LongString(usize),
    LongComment(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TokenKind {
    Space,
    Name,
    Keyword,
    Constant,
    String,
    Comment,
    Function,
    Global,
    Punctuation,
}

pub(super) struct Lexer<'a> {
    line: &'a str,
    column: usize,
    state: State,
}

impl<'a> Lexer<'a> {
    pub(super) fn new(line: &'a str, state: State) -> Self {
        Self { line, column: 0, state }
    }

    /// The state in which the next line starts.
    pub(super) fn finish(mut self) -> State {
        if self.state != State::Code || self.line.contains('[') {
            self.by_ref().for_each(drop);
        }
        self.state
    }

    /// The kind and length of the token at the start of `rest`.
    fn token(&mut self, rest: &str) -> Option<(TokenKind, usize)> {
        let first = *rest.as_bytes().first()?;
        match self.state {
            State::LongString(level) => return Some((TokenKind::String, self.long_body(rest, 0, level))),
            State::LongComment(level) => return Some((TokenKind::Comment, self.long_body(rest, 0, level))),
            State::Code => {}
        }
        if let Some(comment) = rest.strip_prefix("--") {
            let Some(level) = long_bracket_level(comment) else { return Some((TokenKind::Comment, rest.len())) };
            self.state = State::LongComment(level);
            return Some((TokenKind::Comment, self.long_body(rest, level + 4, level)));
        }
        if let Some(level) = long_bracket_level(rest) {
            self.state = State::LongString(level);
            return Some((TokenKind::String, self.long_body(rest, level + 2, level)));
        }
        Some(match first {
            b' ' | b'\t' => (TokenKind::Space, run_of(rest, |byte| byte == b' ' || byte == b'\t')),
            b'"' | b'\'' | b'`' => (TokenKind::String, quoted_length(rest, first)),
            b'0'..=b'9' => (TokenKind::Constant, number_length(rest)),
            _ if is_name_byte(first) => {
                let (name, after) = rest.split_at(run_of(rest, is_name_byte));
                (kind_of_name(name, after), name.len())
            }
            _ => (TokenKind::Punctuation, 1),
        })
    }

    fn long_body(&mut self, rest: &str, from: usize, level: usize) -> usize {
        let mut ends = rest[from..].match_indices(']').map(|(at, _)| from + at + 1);
        let closes =
            |&at: &usize| run_of(&rest[at..], |byte| byte == b'=') == level && rest[at + level..].starts_with(']');
        let Some(at) = ends.find(closes) else { return rest.len() };
        self.state = State::Code;
        at + level + 1
    }
}

impl Iterator for Lexer<'_> {
    type Item = (TokenKind, Range<usize>);

    fn next(&mut self) -> Option<Self::Item> {
        let start = self.column;
        let (kind, length) = self.token(&self.line[start..])?;
        self.column += length;
        Some((kind, start..self.column))
    }
}

fn run_of(text: &str, wanted: impl Fn(u8) -> bool) -> usize {
    text.bytes().position(|byte| !wanted(byte)).unwrap_or(text.len())
}

/// Every byte of a character beyond ASCII counts, so a token never ends inside one.
fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

pub(super) fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn long_bracket_level(text: &str) -> Option<usize> {
    let inside = text.strip_prefix('[')?;
    let level = run_of(inside, |byte| byte == b'=');
    inside[level..].starts_with('[').then_some(level)
}

fn quoted_length(text: &str, quote: u8) -> usize {
    let mut bytes = text.bytes().enumerate().skip(1);
    while let Some((at, byte)) = bytes.next() {
        if byte == quote {
            return at + 1;
        } else if byte == b'\\' {
            bytes.next();
        }
    }
    text.len()
}

fn number_length(text: &str) -> usize {
    let (bytes, is_hex) = (text.as_bytes(), text.starts_with("0x") || text.starts_with("0X"));
    let belongs = |at: usize| match bytes[at] {
        b'+' | b'-' => !is_hex && bytes[at - 1].eq_ignore_ascii_case(&b'e'),
        byte => byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'.',
    };
    (1..bytes.len()).find(|&at| !belongs(at)).unwrap_or(bytes.len())
}

fn kind_of_name(name: &str, after: &str) -> TokenKind {
    match name {
        "and" | "break" | "continue" | "do" | "else" | "elseif" | "end" | "for" | "function" | "if" | "in"
        | "local" | "not" | "or" | "repeat" | "return" | "then" | "until" | "while" => TokenKind::Keyword,
        "true" | "false" | "nil" => TokenKind::Constant,
        _ if after.trim_start().starts_with(['(', '{', '"']) => TokenKind::Function,
        "self" | "math" | "string" | "table" | "coroutine" | "utf8" | "bit32" | "buffer" | "vector" => {
            TokenKind::Global
        }
        _ if name.starts_with(|first: char| first.is_ascii_uppercase()) => TokenKind::Global,
        _ => TokenKind::Name,
    }
}
