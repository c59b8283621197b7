//! Putting what a name stands for into words.

use loam_scene::{Field, FieldKind, Value, euler_degrees};

use super::CompletionKind;
use super::analysis::{Analysis, Symbol};
use super::catalogue::{CATALOGUE, Declaration};
use super::types::{At, Type, class_name};
use crate::MemberKind;
use crate::api::without_links;
use crate::parsing::syntax::{Definition, Kind};

const LONGEST_VALUE: usize = 80;

/// Its signature is `owner`, its name and `detail`.
pub(super) struct Description {
    pub kind: CompletionKind,
    pub owner: String,
    pub detail: String,
    /// A field's default, or a constant's value.
    pub value: String,
    pub doc: String,
}

impl<'a> Analysis<'a> {
    pub(super) fn describe(&self, symbol: Symbol<'a>) -> Description {
        let typed = |kind, doc: &str| {
            let detail = self.type_name(&self.type_of_symbol(symbol)).map(|name| format!(": {name}"));
            Description { detail: detail.unwrap_or_default(), ..Description::plain(kind, doc) }
        };
        match symbol {
            Symbol::Variable { script, index } => {
                let variable = &self.syntax(script).variables[index];
                let is_local = variable.scope.end != usize::MAX && variable.name != "self";
                let owner = if is_local { "local " } else { "" }.to_owned();
                let plain = Description { owner, ..typed(CompletionKind::Variable, "") };
                self.with_definition(plain, symbol, script, &variable.definition)
            }
            Symbol::Member(table, name) => {
                let mut plain = typed(CompletionKind::Field, "");
                let Some(definition) = self.definition(table, name) else { return plain };
                let has_colon = self.takes_self(symbol) && self.function_of(symbol).is_some_and(|it| it.has_colon);
                let owner = self.table_name(table).map(|owner| owner.to_owned() + if has_colon { ":" } else { "." });
                plain.owner = owner.unwrap_or_default();
                let mut described = self.with_definition(plain, symbol, table.script, definition);
                if let Some(callback) = CATALOGUE.callback(name).filter(|_| self.is_class(table)) {
                    described.kind = CompletionKind::Callback;
                    described.doc = format!("{} {}", described.doc, callback.doc).trim_start().to_owned();
                }
                described
            }
            Symbol::Declared(declared) => Description::of_declaration(declared),
            Symbol::Field(field) => {
                let doc = sentences([field.tip.as_str(), &range(field)]);
                Description { value: default(field), ..typed(CompletionKind::Field, &doc) }
            }
            Symbol::Option(option) => {
                Description { detail: format!(": {}", option.takes), ..Description::plain(CompletionKind::Field, "") }
            }
            Symbol::Script(script) => {
                let class = self.loaded_class(script);
                Description::plain(CompletionKind::Class, class.map_or("", |class| &class.doc))
            }
            Symbol::BuiltIn(class) => Description::plain(CompletionKind::Class, &class.doc),
            Symbol::Bound(..) => typed(CompletionKind::Variable, ""),
        }
    }

    /// Whether it is to be called with a colon.
    pub(super) fn takes_self(&self, symbol: Symbol<'a>) -> bool {
        match self.type_of_symbol(symbol) {
            Type::Declared(declared) => declared.parsed.kind == MemberKind::Method,
            Type::Function(at) => self.syntax(at.script).function(at.node).is_some_and(|function| {
                let first = function.parameters.first().map(|first| self.syntax(at.script).slice(first));
                function.has_colon || first.is_some_and(|first| first.split(':').next() == Some("self"))
            }),
            _ => false,
        }
    }

    /// Such as `(speed, force)`.
    pub(super) fn parameter_list(&self, function: At) -> String {
        let syntax = self.syntax(function.script);
        let parameters = syntax.function(function.node).into_iter().flat_map(|it| &it.parameters);
        format!("({})", Vec::from_iter(parameters.map(|span| one_line(syntax.slice(span)))).join(", "))
    }

    pub(super) fn type_name(&self, of: &Type) -> Option<String> {
        Some(match of {
            Type::Boolean => "boolean".to_owned(),
            Type::Number => "number".to_owned(),
            Type::String | Type::ClassName | Type::ScriptName | Type::MessageName | Type::ActionName => {
                "string".to_owned()
            }
            Type::Choice(members) => one_line(&format!("\"{}\"", members.join("\" | \""))),
            Type::Object(name) => (*name).to_owned(),
            Type::BuiltIn(class) => class_name(class).to_owned(),
            Type::Asset(_) => "Asset".to_owned(),
            Type::List(item) => format!("{{{}}}", self.type_name(item).as_deref().unwrap_or("any")),
            Type::Instance(table) => self.table_name(*table).unwrap_or("Component").to_owned(),
            Type::Table(_) | Type::Record(_) | Type::Options(_) | Type::Values(_) => "table".to_owned(),
            Type::Unknown | Type::FieldName(_) | Type::Declared(_) | Type::Function(_) => return None,
        })
    }

    fn function_of(&self, symbol: Symbol<'a>) -> Option<&crate::parsing::syntax::Function> {
        let Type::Function(at) = self.type_of_symbol(symbol) else { return None };
        self.syntax(at.script).function(at.node)
    }

    fn table_name(&self, table: At) -> Option<&'a str> {
        let script = self.neighbour(table.script).filter(|_| self.class_table(table.script) == Some(table));
        let variables = &self.syntax(table.script).variables;
        let holder = || variables.iter().find(|it| it.definition.value == Some(table.node)).map(|it| it.name);
        script.map(|script| script.name.as_str()).or_else(holder)
    }

    fn with_definition(
        &self,
        plain: Description,
        symbol: Symbol<'a>,
        script: usize,
        definition: &Definition,
    ) -> Description {
        let syntax = self.syntax(script);
        let doc = definition.start.map(|start| syntax.comment(start)).unwrap_or_default();
        let is_member = matches!(symbol, Symbol::Member(..));
        let kind = match self.type_of_symbol(symbol) {
            Type::Function(function) => {
                let kind = if self.takes_self(symbol) { CompletionKind::Method } else { CompletionKind::Function };
                return Description { kind, detail: self.parameter_list(function), doc, ..plain };
            }
            Type::Declared(declared) => {
                return Description { owner: plain.owner, ..Description::of_declaration(declared) };
            }
            Type::Table(table) if table.script != script => {
                let doc = if doc.is_empty() { self.describe(Symbol::Script(table.script)).doc } else { doc };
                return Description { kind: CompletionKind::Module, doc, ..plain };
            }
            Type::Instance(_) | Type::BuiltIn(_) if is_member => CompletionKind::Class,
            _ => plain.kind,
        };
        let is_constant =
            |value: usize| matches!(syntax.nodes[value].kind, Kind::Number | Kind::String | Kind::Boolean);
        let shows_value = if is_member { !definition.is_state } else { definition.value.is_some_and(is_constant) };
        let value = if shows_value { one_line(syntax.slice(&definition.value_text)) } else { String::new() };
        let tip = definition.value.and_then(|value| {
            let Kind::Call { arguments, .. } = &syntax.nodes[value].kind else { return None };
            syntax.string(syntax.member_value(*arguments.last()?, "tip")?)
        });
        Description { kind, value, doc: tip.map_or(doc, str::to_owned), ..plain }
    }
}

impl Description {
    pub(super) fn plain(kind: CompletionKind, doc: &str) -> Self {
        Self { kind, owner: String::new(), detail: String::new(), value: String::new(), doc: without_links(doc) }
    }

    pub(super) fn of_declaration(declared: &Declaration) -> Self {
        let kind = match declared.parsed.kind {
            MemberKind::Function => CompletionKind::Function,
            MemberKind::Method => CompletionKind::Method,
            MemberKind::Callback => CompletionKind::Callback,
            MemberKind::Constant if declared.is_table() => CompletionKind::Module,
            MemberKind::Constant => CompletionKind::Value,
            _ => CompletionKind::Field,
        };
        let is_read_only = declared.parsed.kind == MemberKind::Property { is_read_only: true };
        let doc = format!("{}{}", declared.doc, if is_read_only { " Read-only." } else { "" });
        let owner = declared.path.strip_suffix(declared.name).unwrap_or_default().to_owned();
        Self { owner, detail: declared.signature[declared.path.len()..].to_owned(), ..Self::plain(kind, &doc) }
    }
}

fn one_line(code: &str) -> String {
    let characters = code.split_whitespace().flat_map(|word| std::iter::once(' ').chain(word.chars())).skip(1);
    let mut line: String = characters.take(LONGEST_VALUE + 1).collect();
    if line.chars().count() > LONGEST_VALUE {
        line.pop();
        line.push('…');
    }
    line
}

fn sentences(parts: [&str; 2]) -> String {
    let parts = parts.into_iter().filter(|part| !part.is_empty());
    Vec::from_iter(parts.map(|part| format!("{}.", part.trim_end_matches('.')))).join(" ")
}

fn range(field: &Field) -> String {
    match (field.min, field.max) {
        (Some(min), Some(max)) => format!("From {min} to {max}"),
        (Some(min), None) => format!("At least {min}"),
        (None, Some(max)) => format!("At most {max}"),
        (None, None) => String::new(),
    }
}

fn default(field: &Field) -> String {
    match (&field.kind, &field.default) {
        (FieldKind::Record(_), _) => String::new(),
        (_, Value::Rotation(rotation)) => Value::Vector(euler_degrees(*rotation)).to_string(),
        (_, value) => one_line(&value.to_string()),
    }
}
