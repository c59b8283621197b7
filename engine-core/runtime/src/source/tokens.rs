use full_moon::LuaVersion;
use full_moon::tokenizer::{Lexer, LexerResult, TokenType, TokenizerErrorType};
use loam_scene::Name;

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
    let mut lexer = Lexer::new_lazy(&super::clean(text), LuaVersion::luau());
    let mut tokens = Tokens::default();
    let mut last_code_line = 0;
    while let Some(result) = lexer.process_next() {
        let token = match result {
            LexerResult::Ok(token) | LexerResult::Recovered(token, _) => token,
            LexerResult::Fatal(errors) => {
                tokens.code.extend(errors.iter().filter_map(|error| {
                    let text = match error.error() {
                        TokenizerErrorType::UnexpectedToken(character) => character.to_string().into(),
                        TokenizerErrorType::InvalidSymbol(symbol) => symbol.into(),
                        _ => return None,
                    };
                    Some(Token { kind: Kind::Symbol, text, line: error.position().line() as u32 })
                }));
                continue;
            }
        };
        let line = token.start_position().line() as u32;
        let (kind, text) = match token.token_type() {
            TokenType::Whitespace { .. } | TokenType::Eof => continue,
            TokenType::SingleLineComment { comment } | TokenType::MultiLineComment { comment, .. } => {
                // `--!strict` and the like speak to the compiler.
                if !comment.starts_with('!') {
                    let lines = comment.lines().map(|line| line.trim_start_matches('-').trim());
                    tokens.comments.push(Comment {
                        text: lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" "),
                        first_line: line,
                        last_line: line + comment.matches('\n').count() as u32,
                        before: tokens.code.len(),
                        is_trailing: last_code_line == line,
                    });
                }
                continue;
            }
            TokenType::Identifier { identifier } => (Kind::Identifier, identifier.as_str().into()),
            TokenType::StringLiteral { literal, .. } => (Kind::String, unescape(literal)),
            TokenType::Symbol { symbol } => (Kind::Symbol, symbol.to_string().into()),
            _ => (Kind::Other, Name::default()),
        };
        last_code_line = token.end_position().line() as u32;
        tokens.code.push(Token { kind, text, line });
    }
    tokens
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
