//! Luau's type annotations, which are passed over but for a plain name.

use super::Parser;
use crate::parsing::lexer::TokenKind;
use crate::parsing::syntax::{Kind, NodeId};

impl Parser<'_> {
    /// Reads `: type` if it is there.
    pub(super) fn annotation(&mut self) -> Option<NodeId> {
        self.take(":").then(|| self.annotated())
    }

    pub(super) fn annotated(&mut self) -> NodeId {
        let start = self.span.start;
        let _ = self.take("|") || self.take("&");
        loop {
            self.simple_type();
            while self.take("?") {}
            if !(self.take("|") || self.take("&") || self.take("->")) {
                return self.add(Kind::Annotated, start.min(self.previous_end)..self.previous_end);
            }
        }
    }

    pub(super) fn generics(&mut self) {
        if self.word == "<" {
            self.bracketed();
        }
    }

    fn simple_type(&mut self) {
        self.take("...");
        self.generics();
        match (self.kind, self.word) {
            (_, "(" | "{") => self.bracketed(),
            (_, "typeof") if self.following() == "(" => {
                self.advance();
                self.bracketed();
            }
            (Some(TokenKind::Name), _) => {
                self.advance();
                if self.take(".") {
                    self.name();
                }
                self.generics();
                self.take("...");
            }
            (Some(TokenKind::String(..)), _) | (_, "nil" | "true" | "false") => drop(self.advance()),
            _ => self.syntax.is_broken = true,
        }
    }

    fn bracketed(&mut self) {
        let mut open = 0;
        loop {
            match self.word {
                "(" | "{" | "[" | "<" => open += 1,
                ")" | "}" | "]" | ">" => open -= 1,
                "" | "local" | "function" | "end" | "return" => return self.syntax.is_broken = true,
                _ => {}
            }
            self.advance();
            if open == 0 {
                return;
            }
        }
    }
}
