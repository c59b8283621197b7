//! A recursive-descent parser for Luau that takes any text. What is missing is supposed, and what fits nowhere is
//! skipped. It resolves variables as it goes.
//!
//! `full_moon` cannot serve here: it drops the statement that is being typed, is too slow to run at each key, and
//! overflows the stack on deep nesting.

mod annotations;
mod definitions;
mod expressions;
mod statements;

use rustc_hash::FxHashMap;

use super::lexer::{Span, TokenKind, lex};
use super::syntax::{Kind, Node, NodeId, Syntax};

/// Deeper nesting is read as if it were not nested, and counts as broken.
const DEEPEST: usize = 200;

/// With a `cursor`, a dot just before it does not reach for a name beyond it.
pub(crate) fn parse(text: &str, cursor: Option<super::syntax::Place>) -> Syntax<'_> {
    let line_starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
    let syntax = Syntax { text, lexed: lex(text), line_starts, ..Syntax::default() };
    let mut parser = Parser { cursor: cursor.map(|place| syntax.offset(place)), syntax, ..Parser::default() };
    parser.look();
    parser.statements();
    while parser.kind.is_some() {
        parser.skip();
        parser.statements();
    }
    parser.close_scope(0);
    parser.syntax.result = parser.syntax.result.or_else(|| parser.likely_result());
    parser.syntax
}

#[derive(Default)]
struct Parser<'a> {
    syntax: Syntax<'a>,
    cursor: Option<usize>,
    /// The index of the next token, and its kind, span and text.
    at: usize,
    kind: Option<TokenKind>,
    span: Span,
    word: &'a str,
    previous_end: usize,
    depth: usize,
    /// The variables in scope: all in order, and those of each name.
    declared: Vec<usize>,
    by_name: FxHashMap<&'a str, Vec<usize>>,
    /// What each open function returns so far.
    returns: Vec<Vec<NodeId>>,
    /// The value of the last `return` that starts its line. It is the script's if an `end` is missing.
    unindented_return: Option<NodeId>,
}

impl<'a> Parser<'a> {
    fn look(&mut self) {
        let (token, end) = (self.syntax.lexed.tokens.get(self.at), self.syntax.text.len());
        self.kind = token.map(|token| token.kind);
        self.span = token.map_or(end..end, |token| token.span.clone());
        self.word = self.syntax.slice(&self.span);
    }

    fn advance(&mut self) -> Span {
        let span = self.span.clone();
        self.previous_end = span.end;
        self.at += 1;
        self.look();
        span
    }

    fn skip(&mut self) {
        self.syntax.is_broken = true;
        self.advance();
    }

    /// The text of the token after the next.
    fn following(&self) -> &'a str {
        self.syntax.lexed.tokens.get(self.at + 1).map_or("", |token| self.syntax.slice(&token.span))
    }

    fn is_name_following(&self) -> bool {
        self.syntax.lexed.tokens.get(self.at + 1).is_some_and(|token| token.kind == TokenKind::Name)
    }

    fn is_at_name(&self) -> bool {
        self.kind == Some(TokenKind::Name)
    }

    fn take(&mut self, word: &str) -> bool {
        let is_there = self.word == word;
        if is_there {
            self.advance();
        }
        is_there
    }

    fn expect(&mut self, word: &str) {
        self.syntax.is_broken |= !self.take(word);
    }

    fn name(&mut self) -> Option<Span> {
        self.syntax.is_broken |= !self.is_at_name();
        self.is_at_name().then(|| self.advance())
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth >= DEEPEST {
            self.syntax.is_broken = true;
            return None;
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        Some(parsed)
    }

    fn add(&mut self, kind: Kind, span: Span) -> NodeId {
        self.syntax.nodes.push(Node { kind: Kind::Unknown, span, parent: None, table: None });
        self.fill(self.syntax.nodes.len() - 1, kind)
    }

    /// Says what a node is, and makes it the parent of its parts.
    fn fill(&mut self, id: NodeId, kind: Kind) -> NodeId {
        let table = self.table_of(id, &kind);
        let nodes = &mut self.syntax.nodes;
        let mut adopt = |child: &NodeId| nodes[*child].parent = Some(id);
        match &kind {
            Kind::Member { object, .. } => adopt(object),
            Kind::Call { callee, arguments, .. } => arguments.iter().chain([callee]).for_each(adopt),
            Kind::Table(entries) => entries.iter().flat_map(|(key, value)| key.iter().chain([value])).for_each(adopt),
            Kind::Operation(_, first, second) | Kind::Assignment { target: first, value: second, .. } => {
                [first, second].into_iter().for_each(adopt);
            }
            _ => {}
        }
        (nodes[id].kind, nodes[id].table) = (kind, table);
        id
    }

    fn nameless(&mut self, kind: Kind) -> NodeId {
        self.add(kind, self.previous_end..self.previous_end)
    }

    fn missing(&mut self) -> NodeId {
        self.syntax.is_broken = true;
        self.nameless(Kind::Unknown)
    }
}
