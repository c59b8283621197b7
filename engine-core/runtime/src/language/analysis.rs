//! One question's view of the project: its scripts, each parsed when first needed, and what names in them stand for.

use std::cell::{Cell, OnceCell, RefCell};

use loam_scene::{Class, Field, Key, ScriptRole, builtin};
use rustc_hash::FxHashMap;

use super::catalogue::{CATALOGUE, Declaration};
use super::surroundings::Neighbour;
use super::types::{At, Type};
use super::{Place, Surroundings};
use crate::Parameter;
use crate::parsing::parse;
use crate::parsing::syntax::{Definition, Kind, Syntax};

pub(super) struct Analysis<'a> {
    pub surroundings: &'a Surroundings,
    /// The text that was asked about. Scripts go by their place in the surroundings, and one that is not there is last.
    pub own: usize,
    scripts: Vec<OnceCell<Box<Syntax<'a>>>>,
    /// A type is given only where the value cannot be of another, as a warning needs.
    pub is_strict: bool,
    pub inferred: RefCell<FxHashMap<At, Type>>,
    pub depth: Cell<usize>,
    pub searches: Cell<usize>,
}

/// What a name stands for.
#[derive(Clone, Copy)]
pub(super) enum Symbol<'a> {
    Variable {
        script: usize,
        index: usize,
    },
    /// A member of a table that a script makes.
    Member(At, &'a str),
    Declared(&'static Declaration),
    Field(&'static Field),
    Option(&'static Parameter),
    Script(usize),
    BuiltIn(&'static Class),
    /// What the console binds.
    Bound(&'static str, &'static str),
}

pub(super) const PROMPT_NAMES: [(&str, &str); 3] = [("self", "Entity"), ("entity", "Entity"), ("world", "World")];

impl<'a> Analysis<'a> {
    pub(super) fn new(text: &'a str, cursor: Option<Place>, surroundings: &'a Surroundings) -> Self {
        let count = surroundings.scripts.len();
        let own = surroundings.scripts.iter().position(|it| Some(it.key) == surroundings.own).unwrap_or(count);
        let mut scripts = Vec::from_iter((0..count.max(own + 1)).map(|_| OnceCell::new()));
        scripts[own] = OnceCell::from(Box::new(parse(text, cursor)));
        let (inferred, depth, searches) = Default::default();
        Self { surroundings, own, scripts, is_strict: false, inferred, depth, searches }
    }

    pub(super) fn script_count(&self) -> usize {
        self.scripts.len()
    }

    pub(super) fn neighbour(&self, script: usize) -> Option<&'a Neighbour> {
        self.surroundings.scripts.get(script)
    }

    pub(super) fn key(&self, script: usize) -> Option<Key> {
        self.neighbour(script).map(|neighbour| neighbour.key)
    }

    pub(super) fn text(&self, script: usize) -> &'a str {
        let parsed = self.scripts[script].get().map(|syntax| syntax.text);
        parsed.or_else(|| Some(&*self.neighbour(script)?.text)).unwrap_or_default()
    }

    pub(super) fn syntax(&self, script: usize) -> &Syntax<'a> {
        self.scripts[script].get_or_init(|| Box::new(parse(self.text(script), None)))
    }

    pub(super) fn here(&self, node: usize) -> At {
        At { script: self.own, node }
    }

    pub(super) fn loaded_class(&self, script: usize) -> Option<&'a Class> {
        Some(&self.neighbour(script)?.script.loaded.as_ref()?.class)
    }

    /// The table that a class or module gives.
    pub(super) fn class_table(&self, script: usize) -> Option<At> {
        let is_class = match self.neighbour(script) {
            Some(neighbour) => ScriptRole::of(&neighbour.name) == ScriptRole::Class,
            None => !self.surroundings.is_prompt,
        };
        let syntax = is_class.then(|| self.syntax(script))?;
        Some(At { script, node: syntax.nodes[syntax.result?].table? })
    }

    /// Whether the engine, and not the script, would make the objects of this table.
    pub(super) fn is_class(&self, table: At) -> bool {
        self.class_table(table.script) == Some(table) && self.definition(table, "__index").is_none()
    }

    pub(super) fn definition(&self, table: At, name: &'a str) -> Option<&Definition> {
        self.syntax(table.script).members.get(&(table.node, name))
    }

    /// What a name in a string means in a script. A renamed script still answers to its old name.
    pub(super) fn find_class(&self, from: usize, name: &str) -> Option<Symbol<'a>> {
        let scripts = &self.surroundings.scripts;
        let bound = self.neighbour(from).and_then(|neighbour| neighbour.script.bound(name));
        let script = bound.and_then(|key| scripts.iter().position(|it| it.key == key));
        let script = script.or_else(|| scripts.iter().position(|it| it.name == name));
        script.map(Symbol::Script).or_else(|| builtin::component(name).map(|class| Symbol::BuiltIn(class)))
    }

    /// Nothing stands for a graph, which has no text to read.
    pub(super) fn find_message(&self, from: usize, name: &str) -> Option<Symbol<'a>> {
        let script = self.find_class(from, name).filter(|found| matches!(found, Symbol::Script(_)));
        let is_hidden = self.surroundings.graphs.iter().any(|(graph, _)| graph == name);
        script.or_else(|| builtin::message(name).filter(|_| !is_hidden).map(|class| Symbol::BuiltIn(class)))
    }

    pub(super) fn global(&self, name: &str) -> Option<Symbol<'a>> {
        let bound = PROMPT_NAMES.into_iter().find(|(bound, _)| self.surroundings.is_prompt && *bound == name);
        let declared = || CATALOGUE.table("").iter().find(|global| global.name == name).map(Symbol::Declared);
        bound.map(|(name, type_name)| Symbol::Bound(name, type_name)).or_else(declared)
    }

    /// What a name or string stands for.
    pub(super) fn symbol(&self, at: At) -> Option<Symbol<'a>> {
        let syntax = self.syntax(at.script);
        let (node, name) = (&syntax.nodes[at.node], syntax.name(at.node));
        match node.kind {
            Kind::Name(_) => {
                let variable = syntax.variable(at.node).map(|index| Symbol::Variable { script: at.script, index });
                variable.or_else(|| self.global(name))
            }
            Kind::Member { object, has_colon, .. } => {
                let member = self.member(&self.type_of(at.with(object)), name);
                member.or_else(|| class_taker(name).filter(|_| has_colon && !self.is_strict))
            }
            Kind::Key => {
                let table = at.with(node.parent?);
                self.member(&self.wanted(table), name)
                    .or(Some(Symbol::Member(at.with(syntax.nodes[table.node].table?), name)))
            }
            Kind::String => match self.wanted(at) {
                Type::ClassName | Type::ScriptName => self.find_class(at.script, name),
                Type::MessageName => self.find_message(at.script, name),
                Type::FieldName(owner) => self.member(&owner, name),
                _ => None,
            },
            _ => None,
        }
    }
}

/// A method that takes a class's name is the engine's, whatever it is called on, as it is for binding that name.
fn class_taker<'a>(name: &str) -> Option<Symbol<'a>> {
    let takes_class = |parameter: &Parameter| parameter.takes.contains(&|it| *it == crate::ApiType::ClassName);
    let mut methods = ["Entity", "World"].into_iter().filter_map(|it| CATALOGUE.object(it)).flat_map(|(_, it)| it);
    methods.find(|method| method.name == name && method.parsed.parameters.iter().any(takes_class)).map(Symbol::Declared)
}

impl PartialEq for Symbol<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (*self, *other) {
            (Self::Variable { script, index }, Self::Variable { script: a, index: b }) => (script, index) == (a, b),
            (Self::Member(table, name), Self::Member(a, b)) => (table, name) == (a, b),
            (Self::Declared(a), Self::Declared(b)) => std::ptr::eq(a, b),
            (Self::Field(a), Self::Field(b)) => std::ptr::eq(a, b),
            (Self::Option(a), Self::Option(b)) => std::ptr::eq(a, b),
            (Self::BuiltIn(a), Self::BuiltIn(b)) => std::ptr::eq(a, b),
            (Self::Script(a), Self::Script(b)) => a == b,
            (Self::Bound(a, _), Self::Bound(b, _)) => a == b,
            _ => false,
        }
    }
}
