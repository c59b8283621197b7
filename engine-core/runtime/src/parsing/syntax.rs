//! A parsed script: its expressions in one flat list, its variables with their scopes, and the members of its tables.

use rustc_hash::{FxHashMap, FxHashSet};

use super::lexer::{Lexed, Span, Token};

/// Lines count from 0 and end at `\n`, and a column is bytes into its line. One past the end counts as the end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub line: usize,
    pub column: usize,
}

/// An index into [`Syntax::nodes`].
pub(crate) type NodeId = usize;

#[derive(Default)]
pub(crate) struct Syntax<'a> {
    pub text: &'a str,
    pub lexed: Lexed,
    pub line_starts: Vec<usize>,
    pub nodes: Vec<Node>,
    pub variables: Vec<Variable<'a>>,
    /// The variables that it assigns without `local`.
    pub globals: FxHashMap<&'a str, usize>,
    /// Where each member of each table is first given a value.
    pub members: FxHashMap<(NodeId, &'a str), Definition>,
    /// Tables that may have members which the text does not show.
    pub open_tables: FxHashSet<NodeId>,
    /// What the script gives.
    pub result: Option<NodeId>,
    /// Something had to be skipped or supposed.
    pub is_broken: bool,
}

pub(crate) struct Node {
    pub kind: Kind,
    /// A name, a string's contents, what is between a call's or table's brackets, or a function's body.
    pub span: Span,
    pub parent: Option<NodeId>,
    /// The constructor of the table that it plainly stands for.
    pub table: Option<NodeId>,
}

pub(crate) enum Kind {
    Unknown,
    Boolean,
    Number,
    String,
    Template,
    /// A local variable, or else a global.
    Name(Option<usize>),
    /// The span is empty where the name is yet to be typed.
    Member {
        object: NodeId,
        dot: usize,
        has_colon: bool,
    },
    Index(NodeId),
    Call {
        callee: NodeId,
        arguments: Vec<NodeId>,
        commas: Vec<usize>,
    },
    /// Each value, with its key if that is a name.
    Table(Vec<(Option<NodeId>, NodeId)>),
    Key,
    Function(Box<Function>),
    Operation(Operator, NodeId, NodeId),
    Assignment {
        target: NodeId,
        value: NodeId,
        is_function_statement: bool,
    },
    /// The `self` of a method of this table.
    Receiver(NodeId),
    Parameter {
        function: NodeId,
        index: usize,
    },
    /// A loop's second variable, over what this gives.
    Item(NodeId),
    /// A value of the type that the span names.
    Annotated,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operator {
    Arithmetic,
    Concatenation,
    Comparison,
    And,
    /// `or`, or the branches of an `if`.
    Either,
}

#[derive(Default)]
pub(crate) struct Function {
    pub has_colon: bool,
    /// As written, with their annotations.
    pub parameters: Vec<Span>,
    pub returns: Vec<NodeId>,
}

pub(crate) struct Variable<'a> {
    pub name: &'a str,
    pub definition: Definition,
    pub scope: Span,
    pub is_reassigned: bool,
    pub origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    Plain,
    NumericFor,
    GenericFor,
}

#[derive(Clone, Default)]
pub(crate) struct Definition {
    pub name: Span,
    /// Where its statement starts, if a comment there would be about it.
    pub start: Option<usize>,
    pub value: Option<NodeId>,
    pub value_text: Span,
    /// A member that is assigned through `self`, and not declared by its table.
    pub is_state: bool,
}

impl<'a> Syntax<'a> {
    pub(crate) fn slice(&self, span: &Span) -> &'a str {
        self.text.get(span.clone()).unwrap_or_default()
    }

    pub(crate) fn name(&self, node: NodeId) -> &'a str {
        self.slice(&self.nodes[node].span)
    }

    pub(crate) fn string(&self, node: NodeId) -> Option<&'a str> {
        matches!(self.nodes[node].kind, Kind::String).then(|| self.name(node))
    }

    pub(crate) fn function(&self, node: NodeId) -> Option<&Function> {
        if let Kind::Function(function) = &self.nodes[node].kind { Some(function) } else { None }
    }

    pub(crate) fn parent(&self, node: NodeId) -> Option<&Kind> {
        Some(&self.nodes[self.nodes[node].parent?].kind)
    }

    pub(crate) fn is_assigned(&self, node: NodeId) -> bool {
        matches!(self.parent(node), Some(Kind::Assignment { target, .. }) if *target == node)
    }

    pub(crate) fn variable(&self, node: NodeId) -> Option<usize> {
        let Kind::Name(local) = self.nodes[node].kind else { return None };
        local.or_else(|| self.globals.get(self.name(node)).copied())
    }

    /// The innermost first.
    pub(crate) fn variables_at(&self, offset: usize) -> impl Iterator<Item = (usize, &Variable<'a>)> {
        self.variables.iter().enumerate().rev().filter(move |(_, variable)| touches(&variable.scope, offset))
    }

    pub(crate) fn member_value(&self, table: NodeId, name: &str) -> Option<NodeId> {
        self.members.get(&(table, name))?.value
    }

    /// The names and strings, which can stand for something.
    pub(crate) fn mentions(&self) -> impl Iterator<Item = (NodeId, &Node)> {
        let is_mention = |kind: &Kind| matches!(kind, Kind::Name(_) | Kind::Member { .. } | Kind::Key | Kind::String);
        self.nodes.iter().enumerate().filter(move |(_, node)| is_mention(&node.kind))
    }

    pub(crate) fn mention_at(&self, offset: usize) -> Option<NodeId> {
        self.mentions().find(|(_, node)| touches(&node.span, offset)).map(|(id, _)| id)
    }

    /// The last token that starts before `offset`.
    pub(crate) fn token_before(&self, offset: usize) -> Option<&Token> {
        let tokens = &self.lexed.tokens;
        tokens[..tokens.partition_point(|token| token.span.start < offset)].last()
    }

    pub(crate) fn is_in_comment(&self, offset: usize) -> bool {
        let comments = &self.lexed.comments;
        comments[..comments.partition_point(|span| span.start < offset)].last().is_some_and(|span| {
            let comment = self.slice(span);
            offset < span.end || (offset == span.end && !(comment.starts_with("--[") && comment.ends_with(']')))
        })
    }

    pub(crate) fn offset(&self, place: Place) -> usize {
        let Some(&start) = self.line_starts.get(place.line) else { return self.text.len() };
        let end = self.line_starts.get(place.line + 1).map_or(self.text.len(), |next| next - 1);
        let mut offset = start.saturating_add(place.column).min(end);
        while !self.text.is_char_boundary(offset) {
            offset -= 1;
        }
        offset
    }

    pub(crate) fn line(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|start| *start <= offset).saturating_sub(1)
    }

    /// The line that a span starts on, and its bytes within that line.
    pub(crate) fn locate(&self, span: &Span) -> (usize, Span) {
        let line = self.line(span.start);
        let end = self.line_starts.get(line + 1).map_or(span.end, |next| span.end.min(next - 1));
        (line, span.start - self.line_starts[line]..end - self.line_starts[line])
    }

    /// The comment beside a statement, or else those right above it.
    pub(crate) fn comment(&self, start: usize) -> String {
        const MOST_COMMENTS: usize = 40;
        let starts_line = |offset| self.text[self.line_starts[self.line(offset)]..offset].trim_start().is_empty();
        let comments = &self.lexed.comments;
        let (before, after) = comments.split_at(comments.partition_point(|span| span.start < start));
        let mut line = self.line(start);
        let beside = after.first().filter(|span| self.line(span.start) == line);
        let is_attached = |span: &&Span| {
            starts_line(span.start) && self.line(span.end) + 1 == std::mem::replace(&mut line, self.line(span.start))
        };
        let above = if starts_line(start) {
            before.iter().rev().take(MOST_COMMENTS).take_while(is_attached).count()
        } else {
            0
        };
        let chosen = beside.map_or(&before[before.len() - above..], std::slice::from_ref);
        let lines = chosen.iter().flat_map(|span| comment_text(self.slice(span)).lines());
        Vec::from_iter(lines.map(str::trim).filter(|line| !line.is_empty())).join(" ")
    }
}

/// A cursor at either end of a span is in it.
pub(crate) fn touches(span: &Span, offset: usize) -> bool {
    span.start <= offset && offset <= span.end
}

fn comment_text(comment: &str) -> &str {
    match comment.trim_start_matches('-') {
        directive if directive.starts_with(['!', '#']) => "",
        long if long.starts_with("[[") || long.starts_with("[=") => long.trim_matches(['[', ']', '=']),
        line => line,
    }
}
