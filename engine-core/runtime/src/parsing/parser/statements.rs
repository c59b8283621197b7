use super::Parser;
use crate::parsing::lexer::Span;
use crate::parsing::syntax::{Definition, Kind, NodeId, Origin};

impl Parser<'_> {
    /// Reads up to the word that ends a block.
    pub(super) fn statements(&mut self) {
        while !matches!(self.word, "" | "end" | "else" | "elseif" | "until") {
            let before = self.at;
            self.nested(Self::statement);
            if self.at == before {
                self.skip();
            }
        }
    }

    fn block(&mut self) {
        let kept = self.declared.len();
        self.statements();
        self.close_scope(kept);
    }

    fn statement(&mut self) {
        let start = self.span.start;
        let is_declaring = self.is_name_following() || self.following() == "function";
        match self.word {
            ";" | "break" => drop(self.advance()),
            "continue" if !matches!(self.following(), "=" | "(" | "." | ":" | "[") => drop(self.advance()),
            "export" if self.following() == "type" => drop(self.advance()),
            "@" => {
                self.advance();
                self.name();
            }
            "type" if is_declaring => self.type_statement(),
            "const" if is_declaring => self.local(start),
            "local" => self.local(start),
            "function" if self.following() != "(" => self.function_statement(start),
            "return" => self.return_statement(start),
            "if" => self.if_statement(),
            "for" => self.for_statement(),
            "while" | "do" => {
                if self.take("while") {
                    self.expression();
                }
                self.expect("do");
                self.block();
                self.expect("end");
            }
            "repeat" => {
                let kept = self.declared.len();
                self.advance();
                self.statements();
                self.expect("until");
                self.expression();
                self.close_scope(kept);
            }
            _ => self.assignment_or_call(start),
        }
    }

    fn type_statement(&mut self) {
        self.advance();
        let is_function = self.take("function");
        self.name();
        if is_function {
            // Its body has globals of its own, which are not known here.
            self.syntax.is_broken = true;
            self.function(None, false);
        } else {
            self.generics();
            self.expect("=");
            self.annotated();
        }
    }

    fn local(&mut self, start: usize) {
        self.advance();
        if self.take("function") {
            let Some(name) = self.name() else { return };
            let variable = self.syntax.variables.len();
            self.declare(Definition { name, start: Some(start), ..Definition::default() });
            self.syntax.variables[variable].definition.value = Some(self.function(None, false));
            return;
        }
        let names = self.names();
        let mut values = if self.take("=") { self.values(None) } else { Vec::new() }.into_iter();
        for (name, annotated) in names {
            let (value, value_text) = values.next().unzip();
            let is_table = value.is_some_and(|value| self.syntax.nodes[value].table.is_some());
            let value = if is_table { value } else { annotated.or(value) };
            let value_text = value_text.unwrap_or_default();
            self.declare(Definition { name, start: Some(start), value, value_text, is_state: false });
        }
    }

    fn names(&mut self) -> Vec<(Span, Option<NodeId>)> {
        let mut names = Vec::new();
        while let Some(name) = self.name() {
            names.push((name, self.annotation()));
            if !self.take(",") {
                break;
            }
        }
        names
    }

    /// A function among them is to be a member of `holder`.
    fn values(&mut self, holder: Option<NodeId>) -> Vec<(NodeId, Span)> {
        let mut values = vec![self.value(holder)];
        while self.take(",") {
            values.push(self.value(holder));
        }
        values
    }

    fn function_statement(&mut self, start: usize) {
        self.advance();
        let Some(name) = self.name() else { return };
        let (mut target, mut holder, mut has_colon) = (self.reference(name), None, false);
        while matches!(self.word, "." | ":") {
            (holder, has_colon) = (self.syntax.nodes[target].table, self.word == ":");
            target = self.member(target);
        }
        let value = self.function(holder, has_colon);
        let name = self.syntax.nodes[target].span.clone();
        self.assign(target, Definition { name, start: Some(start), value: Some(value), ..Definition::default() });
        self.nameless(Kind::Assignment { target, value, is_function_statement: true });
    }

    fn return_statement(&mut self, start: usize) {
        self.advance();
        if matches!(self.word, "" | "end" | "else" | "elseif" | "until" | ";") {
            return;
        }
        let value = self.values(None)[0].0;
        if self.syntax.text[..start].ends_with('\n') {
            self.unindented_return = Some(value);
        }
        match self.returns.last_mut() {
            Some(returns) => returns.push(value),
            None => self.syntax.result = Some(value),
        }
    }

    fn if_statement(&mut self) {
        let mut word = "if";
        while self.take(word) {
            self.expression();
            self.expect("then");
            self.block();
            word = "elseif";
        }
        if self.take("else") {
            self.block();
        }
        self.expect("end");
    }

    fn for_statement(&mut self) {
        self.advance();
        let (names, is_counting) = (self.names(), self.take("="));
        if !is_counting {
            self.expect("in");
        }
        let source = self.values(None)[0].0;
        self.expect("do");
        let kept = self.declared.len();
        for (index, (name, annotated)) in names.into_iter().enumerate() {
            let kind = match index {
                0 if is_counting => Kind::Number,
                1 => Kind::Item(source),
                _ => Kind::Unknown,
            };
            let value = annotated.or_else(|| Some(self.nameless(kind)));
            self.declare(Definition { name, value, ..Definition::default() });
        }
        let origin = if is_counting { Origin::NumericFor } else { Origin::GenericFor };
        self.declared[kept..].iter().for_each(|variable| self.syntax.variables[*variable].origin = origin);
        self.statements();
        self.close_scope(kept);
        self.expect("end");
    }

    fn assignment_or_call(&mut self, start: usize) {
        let targets = self.values(None);
        let first = &self.syntax.nodes[targets[0].0].kind;
        let is_call = matches!(first, Kind::Call { .. });
        let holder = if let Kind::Member { object, .. } = first { self.syntax.nodes[*object].table } else { None };
        if matches!(self.word, "+=" | "-=" | "*=" | "/=" | "//=" | "%=" | "^=" | "..=") {
            self.advance();
            self.expression();
        } else if self.take("=") {
            let mut values = self.values(holder).into_iter();
            for (target, _) in targets {
                let (value, value_text) = values.next().unwrap_or_else(|| (self.nameless(Kind::Unknown), 0..0));
                let name = self.syntax.nodes[target].span.clone();
                self.assign(
                    target,
                    Definition { name, start: Some(start), value: Some(value), value_text, is_state: false },
                );
                self.nameless(Kind::Assignment { target, value, is_function_statement: false });
            }
        } else {
            self.syntax.is_broken |= !is_call;
        }
    }
}
