//! What to say about the name under the pointer, and the call around the cursor.

use std::ops::Range;

use super::analysis::Analysis;
use super::describe::Description;
use super::types::Type;
use super::{CallTip, Hover, Place, Surroundings};
use crate::MemberKind;
use crate::parsing::syntax::{Kind, touches};

pub fn hover(text: &str, place: Place, surroundings: &Surroundings) -> Option<Hover> {
    let analysis = Analysis::new(text, None, surroundings);
    let syntax = analysis.syntax(analysis.own);
    let node = syntax.mention_at(syntax.offset(place))?;
    let Description { owner, detail, value, doc, .. } = analysis.describe(analysis.symbol(analysis.here(node))?);
    let equals = if value.is_empty() { "" } else { " = " };
    let signature = format!("{owner}{}{detail}{equals}{value}", syntax.name(node));
    Some(Hover { columns: syntax.locate(&syntax.nodes[node].span).1, signature, doc })
}

/// For the innermost call whose arguments the cursor is among. There is none in the body of a function that is one.
pub fn call_tip(text: &str, place: Place, surroundings: &Surroundings) -> Option<CallTip> {
    let analysis = Analysis::new(text, Some(place), surroundings);
    let syntax = analysis.syntax(analysis.own);
    let cursor = Some(syntax.offset(place)).filter(|cursor| !syntax.is_in_comment(*cursor))?;
    let around = syntax.nodes.iter().filter(|node| matches!(node.kind, Kind::Call { .. } | Kind::Function(_)));
    let innermost = around.filter(|node| touches(&node.span, cursor)).min_by_key(|node| node.span.len())?;
    let Kind::Call { callee, commas, .. } = &innermost.kind else { return None };
    let symbol = analysis.symbol(analysis.here(*callee))?;
    let hides_receiver = match analysis.type_of_symbol(symbol) {
        Type::Declared(declared) if declared.is_callable() => declared.parsed.kind == MemberKind::Method,
        Type::Function(function) => analysis.syntax(function.script).function(function.node)?.has_colon,
        _ => return None,
    };
    let passes_receiver = matches!(syntax.nodes[*callee].kind, Kind::Member { has_colon: true, .. });
    let index = commas.partition_point(|comma| *comma < cursor) + usize::from(passes_receiver);
    let Description { owner, detail, doc, .. } = analysis.describe(symbol);
    let signature = format!("{owner}{}{detail}", syntax.name(*callee));
    let active = index.checked_sub(usize::from(hides_receiver)).and_then(|index| parameter(&signature, index));
    Some(CallTip { signature, active, doc })
}

/// Where a parameter is in a signature. `...` stands for all from there on.
fn parameter(signature: &str, mut index: usize) -> Option<Range<usize>> {
    let (mut start, mut depth) = (signature.find('(')? + 1, 0);
    for (at, character) in signature.char_indices().skip_while(move |(at, _)| *at < start) {
        match character {
            ',' | ')' if depth == 0 => {
                if index == 0 || signature.get(start..)?.starts_with("...") {
                    return (start < at).then_some(start..at);
                }
                (character == ',').then_some(())?;
                (start, index) = (at + ", ".len(), index - 1);
            }
            '(' | '{' => depth += 1,
            ')' | '}' => depth -= 1,
            _ => {}
        }
    }
    None
}
