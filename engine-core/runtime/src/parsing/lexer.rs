//! Cutting any text into tokens. A string that is left open ends with its line.

use std::ops::Range;

pub(crate) type Span = Range<usize>;

pub(crate) const KEYWORDS: [&str; 21] = [
    "local", "function", "end", "if", "then", "else", "elseif", "for", "in", "do", "while", "repeat", "until",
    "return", "break", "and", "or", "not", "nil", "true", "false",
];

const LONG_SYMBOLS: [&str; 17] =
    ["...", "..=", "//=", "..", "==", "~=", "<=", ">=", "+=", "-=", "*=", "/=", "%=", "^=", "//", "::", "->"];

#[derive(Clone, Debug)]
pub(crate) struct Token {
    pub kind: TokenKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    Name,
    /// A keyword, punctuation or a stray character.
    Symbol,
    Number,
    /// With the lengths of its quotes. It is unfinished if the second is 0.
    String(usize, usize),
    /// The text of an interpolated string, up to a `{` or its end.
    Template {
        is_first: bool,
        is_last: bool,
    },
}

#[derive(Default)]
pub(crate) struct Lexed {
    pub tokens: Vec<Token>,
    pub comments: Vec<Span>,
}

pub(crate) fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

pub(crate) fn lex(text: &str) -> Lexed {
    let (bytes, mut lexed) = (text.as_bytes(), Lexed::default());
    // For each open brace, whether it is an interpolated string's.
    let mut braces = Vec::new();
    let first = text.len() - text.trim_start_matches('\u{feff}').len();
    let mut at = first;
    while let Some(&byte) = bytes.get(at) {
        let (start, next) = (at, bytes.get(at + 1).copied().unwrap_or_default());
        if byte.is_ascii_whitespace() {
            at += 1;
            continue;
        } else if (byte, next) == (b'-', b'-') || ((byte, next) == (b'#', b'!') && at == first) {
            at = long_bracket(text, at + 2).map_or_else(|| skip(bytes, at, |it| !is_break(it)), |(_, end)| end);
            lexed.comments.push(start..at);
            continue;
        }
        let kind = if byte.is_ascii_digit() || (byte == b'.' && next.is_ascii_digit()) {
            at = number_end(bytes, at);
            TokenKind::Number
        } else if is_word(byte) {
            at = skip(bytes, at, is_word);
            if is_keyword(&bytes[start..at]) { TokenKind::Symbol } else { TokenKind::Name }
        } else if byte == b'"' || byte == b'\'' {
            at = quoted_end(bytes, at + 1, [byte; 2]);
            let closing = usize::from(bytes.get(at) == Some(&byte));
            at += closing;
            TokenKind::String(1, closing)
        } else if byte == b'`' || (byte == b'}' && braces.pop() == Some(true)) {
            at = quoted_end(bytes, at + 1, *b"`{");
            let is_last = bytes.get(at) != Some(&b'{');
            braces.extend((!is_last).then_some(true));
            at += usize::from(bytes.get(at).is_some_and(|it| !is_break(*it)));
            TokenKind::Template { is_first: byte == b'`', is_last }
        } else if let Some((kind, end)) = long_bracket(text, at) {
            at = end;
            kind
        } else {
            braces.extend((byte == b'{').then_some(false));
            let may_be_long = matches!(next, b'.' | b'=' | b'/' | b':' | b'>');
            let long = may_be_long.then(|| LONG_SYMBOLS.iter().find(|it| text[at..].starts_with(**it))).flatten();
            at += long.map_or_else(|| text[at..].chars().next().map_or(1, char::len_utf8), |it| it.len());
            TokenKind::Symbol
        };
        lexed.tokens.push(Token { kind, span: start..at });
    }
    lexed
}

/// What is between a comment's marks.
pub(crate) fn comment_body(comment: &str) -> &str {
    let body = &comment["--".len()..];
    match long_bracket(body, 0) {
        Some((TokenKind::String(opening, closing), end)) => &body[opening..end - closing],
        _ => body,
    }
}

/// Tells of each token whether it is an `if` that gives a value, and so has no `end`.
pub(crate) fn choices(text: &str, tokens: &[Token]) -> impl Iterator<Item = bool> {
    // `open` counts the choices that have yet to reach their `else`.
    let (mut wants_value, mut open) = (false, 0_usize);
    tokens.iter().map(move |token| {
        let word = &text[token.span.clone()];
        let is_choice = word == "if" && wants_value;
        wants_value = match word {
            "then" | "else" => open > 0,
            ")" | "]" | "}" | ";" | "?" | "..." | "end" | "do" | "repeat" | "true" | "false" | "nil" => false,
            // At the end of a line it more likely closes a type, as in `List<T>`, than compares.
            ">" => text[token.span.end..].trim_start_matches(' ').starts_with("if"),
            _ => matches!(token.kind, TokenKind::Symbol | TokenKind::Template { is_last: false, .. }),
        };
        open = (open + usize::from(is_choice)).saturating_sub(usize::from(word == "else"));
        is_choice
    })
}

fn is_keyword(word: &[u8]) -> bool {
    word.len() <= "function".len() && KEYWORDS.iter().any(|keyword| keyword.as_bytes() == word)
}

fn is_break(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}

fn skip(bytes: &[u8], mut at: usize, takes: impl Fn(u8) -> bool) -> usize {
    while at < bytes.len() && takes(bytes[at]) {
        at += 1;
    }
    at
}

fn number_end(bytes: &[u8], start: usize) -> usize {
    let end = skip(bytes, start, |byte| is_word(byte) || byte == b'.');
    let is_hex = matches!(bytes.get(start + 1), Some(b'x' | b'X'));
    let has_sign = !is_hex && matches!(bytes[end - 1], b'e' | b'E') && matches!(bytes.get(end), Some(b'+' | b'-'));
    if has_sign { skip(bytes, end + 1, is_word) } else { end }
}

/// The place of the first closer or line break that is not escaped.
fn quoted_end(bytes: &[u8], mut at: usize, closers: [u8; 2]) -> usize {
    loop {
        at = match &bytes[at..] {
            [b'\\', b'z', ..] => skip(bytes, at + 2, |byte| byte.is_ascii_whitespace()),
            [b'\\', b'\r', b'\n', ..] | [b'\\', b'u', b'{', ..] => at + 3,
            [b'\\', _, ..] => at + 2,
            [byte, ..] if !is_break(*byte) && !closers.contains(byte) => at + 1,
            _ => return at,
        }
    }
}

/// A string such as `[==[text]==]` that starts here, and its end.
fn long_bracket(text: &str, start: usize) -> Option<(TokenKind, usize)> {
    let bytes = text.as_bytes();
    (bytes.get(start) == Some(&b'[')).then_some(())?;
    let second = skip(bytes, start + 1, |byte| byte == b'=');
    (bytes.get(second) == Some(&b'[')).then_some(())?;
    let closer = format!("]{}]", &text[start + 1..second]);
    Some(match text[second + 1..].find(&closer) {
        Some(length) => (TokenKind::String(closer.len(), closer.len()), second + 1 + length + closer.len()),
        None => (TokenKind::String(closer.len(), 0), text.len()),
    })
}
