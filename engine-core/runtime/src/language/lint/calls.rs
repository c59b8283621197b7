//! Slips in a call: the wrong mark before a method, or a misspelt name in a string.

use super::suggestion;
use crate::language::analysis::{Analysis, Symbol};
use crate::language::types::Type;
use crate::parsing::syntax::{Kind, NodeId};

impl Analysis<'_> {
    /// A dot for a colon, unless the first argument may be the object; or a colon for a dot.
    pub(super) fn wrong_call(&self, node: NodeId, object: NodeId, has_colon: bool) -> Option<String> {
        let syntax = self.syntax(self.own);
        let Kind::Call { callee, arguments, .. } = syntax.parent(node)? else { return None };
        let (name, owner) = (syntax.name(node), self.type_of(self.here(object)));
        let member = self.member(&owner, name).filter(|_| *callee == node)?;
        let is_plain =
            |first: &NodeId| matches!(self.type_of(self.here(*first)), Type::Boolean | Type::Number | Type::String);
        // A warning is told no type for a script's own function, so its declaration is looked at.
        let takes_self = match member {
            Symbol::Member(table, name) => {
                let theirs = self.syntax(table.script);
                theirs.function(theirs.member_value(table.node, name)?)?.has_colon
            }
            _ => self.takes_self(member),
        };
        let mark = match owner {
            Type::Declared(_) if has_colon && !takes_self => "dot",
            Type::Instance(_) | Type::BuiltIn(_) | Type::Object(_)
                if !has_colon && takes_self && arguments.first().is_none_or(is_plain) =>
            {
                "colon"
            }
            _ => return None,
        };
        Some(format!("Call '{name}' with a {mark}"))
    }

    /// Only a near miss counts, since a class or an action may be yet to come. The names in `Inject`, `Recipe` and
    /// `require` are errors already.
    pub(super) fn misspelt_string(&self, node: NodeId) -> Option<String> {
        let (syntax, at) = (self.syntax(self.own), self.here(node));
        let (name, wanted) = (syntax.name(node), self.wanted(at));
        let is_method = |callee: NodeId| matches!(syntax.nodes[callee].kind, Kind::Member { has_colon: true, .. });
        let is_for_method = matches!(syntax.parent(node), Some(Kind::Call { callee, .. }) if is_method(*callee));
        let what = match &wanted {
            Type::ClassName if is_for_method => "class",
            Type::MessageName => "message",
            Type::ActionName if !self.surroundings.actions.iter().any(|action| action == name) => "action",
            Type::Choice(members) if !members.iter().any(|member| member == name) => "choice",
            _ => return None,
        };
        let is_bound = self.neighbour(self.own).is_some_and(|own| own.script.bound(name).is_some());
        if is_bound || self.symbol(at).is_some() {
            return None;
        }
        self.spend_search()?;
        let known = self.string_labels(&wanted);
        let advice = suggestion(name, known.iter().map(|label| &**label));
        (!advice.is_empty() && known.iter().all(|label| label != name))
            .then(|| format!("There is no {what} '{name}'{advice}"))
    }
}
