//! Callbacks that would never run, or would get the wrong arguments.

use crate::language::analysis::Analysis;
use crate::language::catalogue::CATALOGUE;
use crate::language::types::At;
use crate::parsing::syntax::{Definition, Kind, Node, NodeId};

impl<'a> Analysis<'a> {
    pub(super) fn bad_callback(&self, class: At, name: &'a str, definition: &Definition) -> Option<String> {
        let syntax = self.syntax(self.own);
        let function = syntax.function(definition.value?)?;
        if let Some(callback) = CATALOGUE.callback(name) {
            let (first, wanted) = (function.parameters.first().map(|it| syntax.slice(it)), &callback.parsed.parameters);
            let is_statement =
                matches!(syntax.parent(definition.value?), Some(Kind::Assignment { is_function_statement: true, .. }));
            let takes_self = function.has_colon
                || function.parameters.len() > wanted.len()
                || first.is_some_and(|first| ["self", "_", "this", "..."].iter().any(|it| first.starts_with(it)));
            return (!takes_self && (is_statement || first.is_some()))
                .then(|| format!("'{name}' is given the component first, so declare it with a colon, or with 'self'"));
        }
        let takes_sender = function.parameters.first().is_some_and(|first| syntax.slice(first) == "from");
        if name == "Apply" {
            return (takes_sender && !function.has_colon)
                .then(|| "'Apply' is given the message first, so declare it with a colon, or with 'self'".to_owned());
        }
        let folded = name.to_lowercase();
        let is_apply = takes_sender && strsim::osa_distance(folded.trim_start_matches("on"), "apply") <= 1;
        let is_meant = |callback: &&str| match folded.strip_prefix("on") {
            Some(_) => strsim::osa_distance(&folded, &callback.to_lowercase()) <= 1,
            None => {
                matches!(*callback, "OnInit" | "OnStart" | "OnUpdate")
                    && function.has_colon
                    && callback[2..].eq_ignore_ascii_case(name)
            }
        };
        let meant =
            CATALOGUE.callbacks.iter().map(|callback| callback.name).find(is_meant).or(is_apply.then_some("Apply"))?;
        self.spend_search()?;
        let is_used = |(id, node): (NodeId, &Node)| node.span != definition.name && syntax.name(id) == name;
        let is_called_elsewhere = |text: &str| {
            text.match_indices(name).any(|(at, _)| {
                let owner = text[..at].strip_suffix([':', '.']);
                owner.is_some_and(|it| {
                    !it.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_').ends_with("function ")
                })
            })
        };
        let is_fine = syntax.mentions().any(is_used)
            || self.other_texts().any(is_called_elsewhere)
            || (!folded.starts_with("on") && self.definition(class, meant).is_some());
        (!is_fine).then(|| format!("Nothing calls '{name}'; did you mean '{meant}'?"))
    }
}
