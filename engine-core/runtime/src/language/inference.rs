//! Working out the type of an expression from those that it is made of.

use loam_scene::{AssetKind, builtin};

use super::analysis::{Analysis, Symbol};
use super::catalogue::{CATALOGUE, Declaration};
use super::types::{At, Type};
use crate::parsing::syntax::{Kind, NodeId, Operator};
use crate::{ApiType, MemberKind};

/// A value that is more steps than this from where it was made is unknown.
const LONGEST_CHAIN: usize = 100;
const MOST_RETURNS: usize = 8;

impl<'a> Analysis<'a> {
    pub(super) fn type_of(&self, at: At) -> Type {
        if let Some(known) = self.inferred.borrow().get(&at) {
            return known.clone();
        }
        // A value that is made of itself finds this.
        self.inferred.borrow_mut().insert(at, Type::Unknown);
        let inferred = self.deeper(|| self.infer(at));
        self.inferred.borrow_mut().insert(at, inferred.clone());
        inferred
    }

    pub(super) fn deeper(&self, work_out: impl FnOnce() -> Type) -> Type {
        let depth = self.depth.replace(self.depth.get() + 1);
        let found = if depth < LONGEST_CHAIN { work_out() } else { Type::Unknown };
        self.depth.set(depth);
        found
    }

    pub(super) fn type_of_symbol(&self, symbol: Symbol<'a>) -> Type {
        match symbol {
            Symbol::Variable { script, index } => {
                let variable = &self.syntax(script).variables[index];
                let value = variable.definition.value.filter(|_| !(self.is_strict && variable.is_reassigned));
                value.map(|node| self.type_of(At { script, node })).unwrap_or_default()
            }
            Symbol::Member(table, name) => self.type_of_member(table, name).unwrap_or_default(),
            Symbol::Declared(declared) if declared.is_callable() || declared.is_table() => Type::Declared(declared),
            Symbol::Declared(declared) if declared.path == "world.settings" => Type::Asset(&builtin::WORLD_SETTINGS),
            Symbol::Declared(declared) => {
                declared.parsed.result.as_ref().map(|it| Type::of_api(it, &|it| self.doubt(it))).unwrap_or_default()
            }
            Symbol::Field(field) => Type::of_field(field),
            Symbol::Option(option) => Type::of_api(&option.takes, &|_| None),
            Symbol::Script(script) => self.class_table(script).map_or(Type::Object("Component"), Type::Instance),
            Symbol::BuiltIn(class) => Type::named(super::types::class_name(class)),
            Symbol::Bound(name, type_name) => {
                let class = self.surroundings.self_class.filter(|_| name == "self");
                let script = class.and_then(|key| self.surroundings.scripts.iter().position(|it| it.key == key));
                script.map_or_else(|| Type::named(type_name), |script| self.type_of_symbol(Symbol::Script(script)))
            }
        }
    }

    /// The component of the class that a string names.
    pub(super) fn component_named(&self, name: At) -> Option<Type> {
        Some(self.type_of_symbol(self.find_class(name.script, self.syntax(name.script).string(name.node)?)?))
    }

    fn type_of_member(&self, table: At, name: &'a str) -> Option<Type> {
        let definition = self.definition(table, name)?;
        let value = table.with(definition.value?);
        let is_call = matches!(self.syntax(table.script).nodes[value.node].kind, Kind::Call { .. });
        let is_field = || !definition.is_state && !name.starts_with('_') && self.is_component(table);
        // Only a field keeps to its type.
        if self.is_strict && !(is_call && is_field()) {
            return None;
        }
        // A plain value gives an inherited field a new default, and no new type.
        let inherited = || self.lineage(table).into_iter().skip(1).find(|base| self.definition(*base, name).is_some());
        match self.type_of(value) {
            Type::String => {
                let base = inherited().map(|base| self.deeper(|| self.type_of_symbol(Symbol::Member(base, name))));
                Some(base.unwrap_or_default().or_else(|| Type::String))
            }
            own => Some(own),
        }
    }

    /// Whether a class shows that it is meant as a component, and not as a module.
    pub(super) fn is_component(&self, table: At) -> bool {
        let names = CATALOGUE
            .callbacks
            .iter()
            .map(|callback| callback.name)
            .chain(["Recipe", "Extends"])
            .chain(crate::analyse::TRAIT_NAMES);
        let syntax = self.syntax(table.script);
        let declares = |(_, value): &(Option<NodeId>, NodeId)| match syntax.nodes[*value].kind {
            Kind::Call { callee, .. } => match syntax.nodes[callee].kind {
                Kind::Member { object, .. } => syntax.name(object) == "Field",
                _ => syntax.name(callee) == "Inject",
            },
            _ => false,
        };
        self.is_class(table)
            && (names.into_iter().any(|name| self.definition(table, name).is_some())
                || matches!(&syntax.nodes[table.node].kind, Kind::Table(entries) if entries.iter().take(100).any(declares)))
    }

    fn infer(&self, at: At) -> Type {
        let syntax = self.syntax(at.script);
        let (node, of) = (&syntax.nodes[at.node], |node: &NodeId| self.type_of(at.with(*node)));
        match &node.kind {
            Kind::Boolean | Kind::Operation(Operator::Comparison, ..) => Type::Boolean,
            Kind::Number => Type::Number,
            Kind::String | Kind::Template | Kind::Operation(Operator::Concatenation, ..) => Type::String,
            Kind::Name(_) | Kind::Member { .. } => {
                self.symbol(at).map(|it| self.type_of_symbol(it)).unwrap_or_default()
            }
            Kind::Index(list) | Kind::Item(list) => self.item_of(of(list)),
            Kind::Function(_) => Type::Function(at),
            Kind::Receiver(table) if self.is_class(at.with(*table)) => Type::Instance(at.with(*table)),
            Kind::Parameter { function, index } => self.parameter(at, *function, *index),
            _ if node.table.is_some() => node.table.map(|table| Type::Table(at.with(table))).unwrap_or_default(),
            Kind::Call { callee, arguments, .. } => match of(callee) {
                Type::Declared(declared) => self.result(declared, at, arguments),
                Type::Function(function) if !self.is_strict => {
                    let returns = self.syntax(function.script).function(function.node).map(|it| &it.returns);
                    let returns = returns.into_iter().flatten().take(MOST_RETURNS);
                    returns.map(|value| self.type_of(function.with(*value))).find(Type::is_known).unwrap_or_default()
                }
                _ => Type::Unknown,
            },
            _ if self.is_strict => Type::Unknown,
            Kind::Annotated => {
                let name = syntax.name(at.node).trim_end_matches('?');
                let class = || self.find_class(at.script, name).map(|it| self.type_of_symbol(it)).unwrap_or_default();
                Type::named(name).or_else(class)
            }
            Kind::Operation(Operator::And, _, second) => of(second),
            Kind::Operation(Operator::Either, first, second) => of(first).or_else(|| of(second)),
            Kind::Operation(_, first, second) => match (of(first), of(second)) {
                (_, vector @ Type::Object("Vector3")) => vector,
                (object @ Type::Object(_), _) | (_, object @ Type::Object(_)) => object,
                (Type::Number, Type::Number) => Type::Number,
                _ => Type::Unknown,
            },
            _ => Type::Unknown,
        }
    }

    fn item_of(&self, list: Type) -> Type {
        match list {
            Type::List(item) => Type::clone(&item),
            Type::Table(table) if !self.is_strict => match &self.syntax(table.script).nodes[table.node].kind {
                Kind::Table(entries) => {
                    entries.first().map(|(_, it)| self.type_of(table.with(*it))).unwrap_or_default()
                }
                _ => Type::Unknown,
            },
            _ => Type::Unknown,
        }
    }

    fn parameter(&self, at: At, function: NodeId, index: usize) -> Type {
        let syntax = self.syntax(at.script);
        let method = match syntax.parent(function) {
            Some(Kind::Assignment { target, .. }) => syntax.name(*target),
            _ => "",
        };
        let index = index.checked_sub(usize::from(syntax.function(function).is_some_and(|it| !it.has_colon)));
        let declared = index.and_then(|index| CATALOGUE.callback(method)?.parsed.parameters.get(index));
        match (declared, syntax.name(at.node)) {
            (Some(declared), _) => Type::of_api(&declared.takes, &|it| self.doubt(it)),
            _ if self.is_strict => Type::Unknown,
            (_, "entity") => Type::Object("Entity"),
            (_, "world") => Type::Object("World"),
            (_, "transform") => Type::Object("Transform"),
            _ if method == "Apply" && index.is_some() => Type::Object("Entity"),
            _ => Type::Unknown,
        }
    }

    fn result(&self, declared: &'static Declaration, call: At, arguments: &[NodeId]) -> Type {
        let syntax = self.syntax(call.script);
        let text = |index: usize| syntax.string(*arguments.get(index)?);
        let of = |index: usize| arguments.get(index).map(|it| self.type_of(call.with(*it))).unwrap_or_default();
        let parameters = &declared.parsed.parameters;
        let first_with = |wanted: ApiType| parameters.iter().position(|it| it.takes.contains(&|it| *it == wanted));
        match declared.path {
            "require" => {
                let Some(Symbol::Script(script)) = text(0).and_then(|name| self.find_class(call.script, name)) else {
                    return Type::Unknown;
                };
                return self.syntax(script).result.map(|node| self.type_of(At { script, node })).unwrap_or_default();
            }
            "Field.Enum" => {
                if let Type::Table(list) = of(1)
                    && let Kind::Table(members) = &self.syntax(list.script).nodes[list.node].kind
                {
                    return Type::choice(members.iter().filter_map(|(_, it)| self.syntax(list.script).string(*it)));
                }
            }
            "Field.List" => return Type::list(of(0)),
            "Field.Record" => return of(0),
            "Field.Asset" => return Type::asset(text(0).and_then(AssetKind::from_name)),
            "Editor.CreateMaterial" => return Type::Asset(&builtin::MATERIAL),
            "Editor.GetSettings" => return Type::Asset(&builtin::PROJECT_SETTINGS),
            _ => {}
        }
        let own = |part: &ApiType| match part {
            ApiType::Named("Component") => {
                self.component_named(call.with(*arguments.get(first_with(ApiType::ClassName)?)?))
            }
            ApiType::Same => {
                let index = first_with(ApiType::Same)?;
                Some(if matches!(parameters[index].takes, ApiType::List(_)) {
                    self.item_of(of(index))
                } else {
                    of(index)
                })
            }
            _ => self.doubt(part),
        };
        let result = declared.parsed.result.as_ref().filter(|_| declared.parsed.kind != MemberKind::Constant);
        result.map(|result| Type::of_api(result, &own)).unwrap_or_default()
    }

    fn doubt(&self, declared: &ApiType) -> Option<Type> {
        (self.is_strict && matches!(declared, ApiType::Union(_))).then_some(Type::Unknown)
    }
}
