//! The members of a value, from its own to those that it inherits.

use loam_scene::Field;

use super::analysis::{Analysis, Symbol};
use super::catalogue::{CATALOGUE, Declaration};
use super::types::{At, Type, class_name};
use crate::Parameter;
use crate::parsing::syntax::Kind;

enum Layer {
    Table(At),
    Fields(&'static [Field]),
    Declarations(&'static [Declaration]),
    Options(&'static [Parameter]),
}

impl<'a> Analysis<'a> {
    pub(super) fn member(&self, owner: &Type, name: &'a str) -> Option<Symbol<'a>> {
        self.layers(owner).into_iter().find_map(|layer| match layer {
            Layer::Table(table) => self.definition(table, name).map(|_| Symbol::Member(table, name)),
            Layer::Fields(fields) => fields.iter().find(|it| it.name == name).map(Symbol::Field),
            Layer::Declarations(members) => members.iter().find(|it| it.name == name).map(Symbol::Declared),
            Layer::Options(options) => options.iter().find(|it| it.name == name).map(Symbol::Option),
        })
    }

    /// In the order written, the nearest first. A name may come again from further away.
    pub(super) fn members(&self, owner: &Type) -> Vec<(&'a str, Symbol<'a>)> {
        let mut found = Vec::new();
        for layer in self.layers(owner) {
            match layer {
                Layer::Table(table) => {
                    let members = self.syntax(table.script).members.iter().filter(|((it, _), _)| *it == table.node);
                    let members = members.filter(|((_, name), _)| !self.is_layout(table, name));
                    let mut names = Vec::from_iter(members.map(|((_, name), member)| (member.name.start, *name)));
                    names.sort_unstable();
                    found.extend(names.into_iter().map(|(_, name)| (name, Symbol::Member(table, name))));
                }
                Layer::Fields(fields) => found.extend(fields.iter().map(|it| (it.name.as_str(), Symbol::Field(it)))),
                Layer::Declarations(members) => found.extend(members.iter().map(|it| (it.name, Symbol::Declared(it)))),
                Layer::Options(options) => found.extend(options.iter().map(|it| (it.name, Symbol::Option(it)))),
            }
        }
        found
    }

    /// Headings and buttons lay out the grid, and hold no value.
    fn is_layout(&self, table: At, name: &'a str) -> bool {
        let syntax = self.syntax(table.script);
        let value = syntax.member_value(table.node, name).map(|value| &syntax.nodes[value].kind);
        let Some(&Kind::Call { callee, .. }) = value else { return false };
        matches!(syntax.nodes[callee].kind, Kind::Member { object, .. } if syntax.name(object) == "Field")
            && matches!(syntax.name(callee), "Heading" | "Button")
    }

    /// A table, then the class that it extends, and so on.
    pub(super) fn lineage(&self, table: At) -> Vec<At> {
        let mut lineage = vec![table];
        while let Some(base) = lineage.last().and_then(|last| self.base(*last)).filter(|it| !lineage.contains(it)) {
            lineage.push(base);
        }
        lineage
    }

    fn base(&self, table: At) -> Option<At> {
        let syntax = self.syntax(table.script);
        let name = syntax.string(syntax.member_value(table.node, "Extends")?)?;
        let Symbol::Script(script) = self.find_class(table.script, name)? else { return None };
        self.class_table(script)
    }

    fn layers(&self, owner: &Type) -> Vec<Layer> {
        let object = |name: &str| Layer::Declarations(CATALOGUE.object(name).map_or(&[], |(_, members)| members));
        let tables = |table: &At| self.lineage(*table).into_iter().map(Layer::Table);
        match owner {
            Type::String | Type::Choice(_) => vec![Layer::Declarations(CATALOGUE.table("string"))],
            Type::Declared(table) if table.is_table() => vec![Layer::Declarations(CATALOGUE.table(table.path))],
            Type::Object(name) => vec![object(name)],
            Type::BuiltIn(class) => vec![Layer::Fields(&class.fields), object(class_name(class)), object("Component")],
            Type::Asset(class) => vec![Layer::Fields(&class.fields), object("Asset")],
            Type::Record(fields) => vec![Layer::Fields(fields)],
            Type::Options(options) => vec![Layer::Options(options)],
            Type::Values(inner) => self.layers(inner),
            Type::Table(table) => tables(table).collect(),
            Type::Instance(table) => tables(table).chain([object("Component")]).collect(),
            _ => Vec::new(),
        }
    }
}
