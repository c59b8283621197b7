use super::Parser;
use crate::parsing::lexer::{Span, TokenKind, is_word};
use crate::parsing::syntax::{Definition, Function, Kind, NodeId, Operator};

const UNARY_PRECEDENCE: u8 = 7;

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> NodeId {
        self.operation(0, None)
    }

    /// An expression and its text. If it is a function, it is to be a member of `holder`.
    pub(super) fn value(&mut self, holder: Option<NodeId>) -> (NodeId, Span) {
        let start = self.span.start;
        (self.operation(0, holder), start.min(self.previous_end)..self.previous_end)
    }

    /// Takes the operators that bind tighter than `limit`. Which way they associate makes no difference here.
    fn operation(&mut self, limit: u8, holder: Option<NodeId>) -> NodeId {
        let parsed = self.nested(|parser| {
            let mut left = parser.operand(holder);
            while parser.take("::") {
                left = parser.annotated();
            }
            while let Some((operator, precedence)) = operator(parser.word).filter(|(_, it)| *it > limit) {
                parser.advance();
                let right = parser.operation(precedence, None);
                left = parser.nameless(Kind::Operation(operator, left, right));
            }
            left
        });
        parsed.unwrap_or_else(|| self.missing())
    }

    fn operand(&mut self, holder: Option<NodeId>) -> NodeId {
        let kind = match (self.kind, self.word) {
            (Some(TokenKind::Name), _) | (_, "(") => return self.chain(),
            (Some(TokenKind::String(..)), _) => return self.string(),
            (Some(TokenKind::Template { is_first: true, .. }), _) => return self.template(),
            (_, "{") => return self.table(),
            (_, "if") => return self.choice(),
            // With a name it is the next statement, and this one was left unfinished.
            (_, "function") if !self.is_name_following() => {
                self.advance();
                return self.function(holder, false);
            }
            (_, word @ ("not" | "#" | "-")) => {
                self.advance();
                let inner = self.operation(UNARY_PRECEDENCE, None);
                return self.nameless(match word {
                    "not" => Kind::Boolean,
                    "#" => Kind::Number,
                    _ => Kind::Operation(Operator::Arithmetic, inner, inner),
                });
            }
            (Some(TokenKind::Number), _) => Kind::Number,
            (_, "true" | "false") => Kind::Boolean,
            (_, "nil" | "...") => Kind::Unknown,
            _ => return self.missing(),
        };
        let span = self.advance();
        self.add(kind, span)
    }

    fn chain(&mut self) -> NodeId {
        let (is_name, span) = (self.is_at_name(), self.advance());
        let mut node = if is_name { self.reference(span) } else { self.enclosed(")") };
        loop {
            node = match (self.kind, self.word) {
                (_, "." | ":") => self.member(node),
                (_, "[") => {
                    self.advance();
                    self.enclosed("]");
                    self.nameless(Kind::Index(node))
                }
                (_, "(") => self.call(node),
                (Some(TokenKind::String(..)), _) | (_, "{") => {
                    let argument = if self.word == "{" { self.table() } else { self.string() };
                    let span = self.syntax.nodes[argument].span.clone();
                    self.add(Kind::Call { callee: node, arguments: vec![argument], commas: Vec::new() }, span)
                }
                _ => return node,
            };
        }
    }

    fn enclosed(&mut self, closer: &str) -> NodeId {
        let inner = self.expression();
        self.expect(closer);
        inner
    }

    pub(super) fn member(&mut self, object: NodeId) -> NodeId {
        let (has_colon, dot) = (self.word == ":", self.advance());
        let is_cut_off = self.cursor.is_some_and(|cursor| (dot.end..self.span.start).contains(&cursor));
        // A name that is being typed may so far spell a keyword.
        let is_begun = self.span.start == dot.end && self.word.bytes().next().is_some_and(is_word);
        self.syntax.is_broken |= !self.is_at_name();
        let span = if (self.is_at_name() || is_begun) && !is_cut_off { self.advance() } else { dot.end..dot.end };
        self.add(Kind::Member { object, dot: dot.start, has_colon }, span)
    }

    fn call(&mut self, callee: NodeId) -> NodeId {
        let (start, mut arguments, mut commas) = (self.advance().end, Vec::new(), Vec::new());
        if self.word != ")" {
            arguments.push(self.expression());
            while self.word == "," {
                commas.push(self.advance().start);
                arguments.push(self.expression());
            }
        }
        let inside = start..self.span.start;
        self.expect(")");
        self.add(Kind::Call { callee, arguments, commas }, inside)
    }

    fn string(&mut self) -> NodeId {
        let Some(TokenKind::String(opening, closing)) = self.kind else { return self.missing() };
        self.syntax.is_broken |= closing == 0;
        let span = self.advance();
        self.add(Kind::String, span.start + opening..span.end - closing)
    }

    fn template(&mut self) -> NodeId {
        while let Some(TokenKind::Template { is_last, .. }) = self.kind {
            self.advance();
            if is_last {
                return self.nameless(Kind::Template);
            }
            self.expression();
        }
        self.missing()
    }

    fn choice(&mut self) -> NodeId {
        self.advance();
        self.enclosed("then");
        let first = self.expression();
        while self.take("elseif") {
            self.enclosed("then");
            self.expression();
        }
        self.expect("else");
        let last = self.expression();
        self.nameless(Kind::Operation(Operator::Either, first, last))
    }

    fn table(&mut self) -> NodeId {
        let start = self.advance().end;
        let (table, mut entries) = (self.add(Kind::Table(Vec::new()), start..start), Vec::new());
        while self.word != "}" {
            let before = self.at;
            entries.push(self.entry(table));
            if !(self.take(",") || self.take(";")) {
                if self.at == before || !self.is_at_name() {
                    break;
                }
                self.syntax.is_broken = true;
            }
        }
        self.syntax.nodes[table].span.end = self.span.start;
        self.expect("}");
        self.fill(table, Kind::Table(entries))
    }

    fn entry(&mut self, table: NodeId) -> (Option<NodeId>, NodeId) {
        let start = self.span.start;
        let name = if self.take("[") {
            let key = self.enclosed("]");
            self.syntax.string(key).map(|_| self.syntax.nodes[key].span.clone())
        } else if self.is_at_name() && self.following() == "=" {
            Some(self.advance())
        } else {
            return (None, self.expression());
        };
        self.expect("=");
        let (value, value_text) = self.value(Some(table));
        let Some(name) = name else { return (None, value) };
        let key = self.add(Kind::Key, name.clone());
        self.define(table, Definition { name, start: Some(start), value: Some(value), value_text, is_state: false });
        (Some(key), value)
    }

    /// Reads from the parameters to the `end`.
    pub(super) fn function(&mut self, holder: Option<NodeId>, has_colon: bool) -> NodeId {
        let (start, kept) = (self.previous_end, self.declared.len());
        let (id, mut function) = (self.nameless(Kind::Unknown), Function { has_colon, ..Function::default() });
        self.generics();
        if !self.take("(") {
            self.syntax.is_broken = true;
            return self.fill(id, Kind::Function(function.into()));
        }
        if has_colon {
            let value = holder.map(|table| self.nameless(Kind::Receiver(table)));
            self.declare_as("self", Definition { name: start..start, value, ..Definition::default() });
        }
        while self.is_at_name() || self.word == "..." {
            let (word, name, index) = (self.word, self.advance(), function.parameters.len());
            let annotated = self.annotation();
            function.parameters.push(name.start..self.previous_end);
            if word != "..." {
                let receiver = holder.filter(|_| word == "self").map(|table| self.nameless(Kind::Receiver(table)));
                let parameter = || self.add(Kind::Parameter { function: id, index }, name.clone());
                let value = Some(receiver.or(annotated).unwrap_or_else(parameter));
                self.declare(Definition { name, value, ..Definition::default() });
            }
            if !self.take(",") {
                break;
            }
        }
        self.expect(")");
        function.returns.extend(self.annotation());
        self.returns.push(Vec::new());
        self.statements();
        function.returns.extend(self.returns.pop().unwrap_or_default());
        self.close_scope(kept);
        self.syntax.nodes[id].span.end = self.span.start;
        self.expect("end");
        self.fill(id, Kind::Function(function.into()))
    }
}

fn operator(word: &str) -> Option<(Operator, u8)> {
    Some(match word {
        "or" => (Operator::Either, 1),
        "and" => (Operator::And, 2),
        "==" | "~=" | "<" | ">" | "<=" | ">=" => (Operator::Comparison, 3),
        ".." => (Operator::Concatenation, 4),
        "+" | "-" => (Operator::Arithmetic, 5),
        "*" | "/" | "//" | "%" => (Operator::Arithmetic, 6),
        "^" => (Operator::Arithmetic, 8),
        _ => return None,
    })
}
