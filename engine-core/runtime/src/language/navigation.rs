//! Where a name is defined, and where it is used.

use std::ops::Range;

use super::analysis::{Analysis, Symbol};
use super::types::{At, Type};
use super::{Location, Place, Surroundings};
use crate::parsing::lexer::Span;
use crate::parsing::syntax::Kind;

/// `None` for what is the engine's own.
pub fn definition(text: &str, place: Place, surroundings: &Surroundings) -> Option<Location> {
    let analysis = Analysis::new(text, None, surroundings);
    let (script, span) = match analysis.symbol_at(place)?.1 {
        Symbol::Variable { script, index } => {
            (script, analysis.syntax(script).variables[index].definition.name.clone())
        }
        Symbol::Member(table, name) => (table.script, analysis.definition(table, name)?.name.clone()),
        Symbol::Script(script) => {
            let (table, variables) = (analysis.class_table(script), &analysis.syntax(script).variables);
            let holder = table.and_then(|table| variables.iter().find(|it| it.definition.value == Some(table.node)));
            (script, holder.map_or(0..0, |holder| holder.definition.name.clone()))
        }
        _ => return None,
    };
    Some(analysis.location(script, &span))
}

/// Its definition too, and those that replace it in classes that extend its own. The text's own uses come first.
pub fn uses(text: &str, place: Place, surroundings: &Surroundings) -> Vec<Location> {
    let analysis = Analysis::new(text, None, surroundings);
    let Some((name, symbol)) = analysis.symbol_at(place) else { return Vec::new() };
    let symbol = analysis.original(symbol);
    let others =
        (0..analysis.script_count()).filter(|it| *it != analysis.own && !matches!(symbol, Symbol::Variable { .. }));
    let mut found = Vec::new();
    for script in std::iter::once(analysis.own).chain(others) {
        let mut names = vec![name];
        if let (Symbol::Script(target), Some(user)) = (symbol, analysis.neighbour(script)) {
            let bound = user.script.bindings.iter().filter(|(_, key)| Some(*key) == analysis.key(target));
            names.extend(
                bound.map(|(name, _)| name).chain(analysis.neighbour(target).map(|it| &it.name)).map(|it| it.as_str()),
            );
        }
        if names.iter().any(|name| analysis.text(script).contains(name)) {
            let syntax = analysis.syntax(script);
            let is_use = |node| analysis.symbol(At { script, node }).is_some_and(|it| analysis.original(it) == symbol);
            let mentions = syntax.mentions().filter(|(id, _)| names.contains(&syntax.name(*id)) && is_use(*id));
            let mut spans = Vec::from_iter(mentions.map(|(_, node)| &node.span));
            spans.sort_by_key(|span| span.start);
            spans.dedup();
            found.extend(spans.into_iter().map(|span| analysis.location(script, span)));
        }
    }
    found
}

/// Where the text names this script in a string, as in `require("Name")`: the bytes between the quotes, in order.
pub fn name_ranges(text: &str, name: &str) -> Vec<Range<usize>> {
    let surroundings = Surroundings::nowhere();
    let analysis = Analysis::new(text, None, &surroundings);
    let syntax = analysis.syntax(analysis.own);
    let strings = syntax.mentions().filter(|(id, node)| matches!(node.kind, Kind::String) && syntax.name(*id) == name);
    let names = strings.filter(|(id, _)| {
        matches!(analysis.wanted(analysis.here(*id)), Type::ClassName | Type::ScriptName | Type::MessageName)
    });
    names.map(|(_, node)| node.span.clone()).collect()
}

impl<'a> Analysis<'a> {
    fn symbol_at(&self, place: Place) -> Option<(&'a str, Symbol<'a>)> {
        let syntax = self.syntax(self.own);
        let node = syntax.mention_at(syntax.offset(place))?;
        Some((syntax.name(node), self.symbol(self.here(node))?))
    }

    /// For a member that replaces an inherited one, the first of the line.
    fn original(&self, symbol: Symbol<'a>) -> Symbol<'a> {
        let Symbol::Member(table, name) = symbol else { return symbol };
        let first = self.lineage(table).into_iter().rfind(|table| self.definition(*table, name).is_some());
        Symbol::Member(first.unwrap_or(table), name)
    }

    fn location(&self, script: usize, span: &Span) -> Location {
        let (line, columns) = self.syntax(script).locate(span);
        Location { script: self.key(script), line, columns }
    }
}
