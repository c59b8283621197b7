//! What the place of an expression asks of it: a class's name, a member of an enum, a table of options.

use std::rc::Rc;

use loam_scene::{AssetKind, builtin};

use super::analysis::{Analysis, Symbol};
use super::types::{At, Type};
use crate::parsing::syntax::{Kind, NodeId, Operator};
use crate::{ApiType, MemberKind};

impl Analysis<'_> {
    pub(super) fn wanted(&self, at: At) -> Type {
        self.deeper(|| self.wanted_by_parent(at).unwrap_or_default())
    }

    fn wanted_by_parent(&self, at: At) -> Option<Type> {
        let syntax = self.syntax(at.script);
        let parent = at.with(syntax.nodes[at.node].parent?);
        match &syntax.nodes[parent.node].kind {
            Kind::Call { .. } if self.calls_method(parent, "Is") => Some(Type::MessageName),
            Kind::Call { callee, arguments, .. } => {
                self.wanted_argument(at.with(*callee), arguments, arguments.binary_search(&at.node).ok()?)
            }
            Kind::Table(entries) => {
                let entry = entries.binary_search_by_key(&at.node, |(_, value)| *value).ok()?;
                match (entries[entry].0.map(|key| syntax.name(key)), self.wanted(parent)) {
                    (Some(name), owner) => {
                        reserved(name).or_else(|| Some(self.type_of_symbol(self.member(&owner, name)?)))
                    }
                    (None, Type::List(item)) => Some(Type::clone(&item)),
                    (None, _) => None,
                }
            }
            Kind::Assignment { target, value, .. } if *value == at.node => {
                reserved(syntax.name(*target)).or_else(|| Some(self.type_of(at.with(*target))))
            }
            Kind::Operation(Operator::Comparison, first, second) => {
                let other = at.with(if *first == at.node { *second } else { *first });
                Some(if self.calls_method(other, "GetClassName") { Type::ScriptName } else { self.type_of(other) })
            }
            Kind::Operation(Operator::Either | Operator::And, ..) => Some(self.wanted(parent)),
            _ => None,
        }
    }

    fn calls_method(&self, call: At, name: &str) -> bool {
        let syntax = self.syntax(call.script);
        let Kind::Call { callee, .. } = syntax.nodes[call.node].kind else { return false };
        matches!(syntax.nodes[callee].kind, Kind::Member { has_colon: true, .. }) && syntax.name(callee) == name
    }

    fn wanted_argument(&self, callee: At, arguments: &[NodeId], index: usize) -> Option<Type> {
        let Type::Declared(declared) = self.type_of(callee) else { return None };
        let receiver = match self.syntax(callee.script).nodes[callee.node].kind {
            Kind::Member { object, has_colon: true, .. } => Some(object),
            _ => None,
        };
        let passes_receiver = receiver.is_some() && declared.parsed.kind == MemberKind::Function;
        let parameter = declared.parsed.parameters.get(index + usize::from(passes_receiver))?;
        let takes_class = |it: &crate::Parameter| it.takes.contains(&|it| *it == ApiType::ClassName);
        let class = declared.parsed.parameters.iter().position(takes_class).filter(|class| class + 1 == index);
        let component = class.and_then(|class| self.component_named(callee.with(arguments[class])));
        let message = || self.find_message(callee.script, self.syntax(callee.script).string(arguments[class?])?);
        Some(match (declared.name, parameter.name, component) {
            ("Send", "message", _) => Type::MessageName,
            ("Send", "fields", _) if let Some(Symbol::BuiltIn(class)) = message() => Type::Record(&class.fields),
            (_, "fields" | "values", Some(component)) => Type::Values(Rc::new(component)),
            ("SetMaterial", "material", _) | ("CreateMaterial", "fields", _) => Type::Record(&builtin::MATERIAL.fields),
            ("Asset", "kind", _) => Type::choice(AssetKind::ALL.iter().map(|kind| kind.name())),
            (_, "field", _) => Type::FieldName(Rc::new(self.type_of(callee.with(receiver.unwrap_or(arguments[0]))))),
            _ => Type::of_api(&parameter.takes, &|_| None),
        })
    }
}

/// What the members of a class that name other classes take.
fn reserved(name: &str) -> Option<Type> {
    match name {
        "Recipe" => Some(Type::list(Type::ClassName)),
        "Extends" => Some(Type::ScriptName),
        _ => None,
    }
}
