//! Luau's tokens and syntax, of any text however broken. Luau's own compiler alone decides what is an error.

pub(crate) mod lexer;
mod locals;
mod parser;
pub(crate) mod syntax;

pub(crate) use locals::Locals;
pub(crate) use parser::parse;
