//! Keeping track of scopes, and of which table each member is written to.

use super::Parser;
use crate::parsing::lexer::Span;
use crate::parsing::syntax::{Definition, Kind, NodeId, Origin, Variable};

impl<'a> Parser<'a> {
    /// Declares a local variable that the text names, in scope from the end of the last token.
    pub(super) fn declare(&mut self, definition: Definition) {
        let name = definition.name.clone();
        let variable = self.declare_as(self.syntax.slice(&name), definition);
        self.add(Kind::Name(Some(variable)), name);
    }

    pub(super) fn declare_as(&mut self, name: &'a str, definition: Definition) -> usize {
        let variable = self.syntax.variables.len();
        let scope = self.previous_end..usize::MAX;
        self.syntax.variables.push(Variable { name, definition, scope, is_reassigned: false, origin: Origin::Plain });
        self.declared.push(variable);
        self.by_name.entry(name).or_default().push(variable);
        variable
    }

    /// Ends the scope of all but the first `kept` variables, at the next token.
    pub(super) fn close_scope(&mut self, kept: usize) {
        for variable in self.declared.drain(kept..) {
            let variable = &mut self.syntax.variables[variable];
            variable.scope.end = self.span.start;
            self.by_name.get_mut(variable.name).and_then(Vec::pop);
        }
    }

    pub(super) fn reference(&mut self, name: Span) -> NodeId {
        let local = self.by_name.get(self.syntax.slice(&name)).and_then(|variables| variables.last());
        self.add(Kind::Name(local.copied()), name)
    }

    pub(super) fn assign(&mut self, target: NodeId, definition: Definition) {
        let name = self.syntax.name(target);
        match (&self.syntax.nodes[target].kind, self.syntax.variable(target)) {
            (Kind::Name(_), Some(variable)) => {
                let variable = &mut self.syntax.variables[variable];
                variable.is_reassigned = true;
                give_value(&mut variable.definition, &definition, &self.syntax.nodes);
            }
            (Kind::Name(_), None) => {
                self.syntax.globals.insert(name, self.syntax.variables.len());
                self.syntax.variables.push(Variable {
                    name,
                    definition,
                    scope: 0..usize::MAX,
                    is_reassigned: false,
                    origin: Origin::Plain,
                });
            }
            (&Kind::Member { object, .. }, _) => {
                let is_state = self.syntax.name(object) == "self";
                if let Some(table) = self.syntax.nodes[object].table {
                    self.define(table, Definition { is_state, ..definition });
                }
            }
            (&Kind::Index(object), _) if self.syntax.name(object) != "self" => {
                self.syntax.open_tables.extend(self.syntax.nodes[object].table);
            }
            _ => {}
        }
    }

    pub(super) fn define(&mut self, table: NodeId, definition: Definition) {
        let name = self.syntax.slice(&definition.name);
        if !name.is_empty() {
            let known = self.syntax.members.entry((table, name)).or_insert_with(|| definition.clone());
            if known.is_state && !definition.is_state {
                *known = definition;
            } else {
                give_value(known, &definition, &self.syntax.nodes);
            }
        }
    }

    pub(super) fn table_of(&mut self, id: NodeId, kind: &Kind) -> Option<NodeId> {
        let syntax = &self.syntax;
        let value = match kind {
            Kind::Table(_) => return Some(id),
            Kind::Receiver(table) => return Some(*table),
            Kind::Name(local) => {
                let variable = local.or_else(|| syntax.globals.get(syntax.name(id)).copied())?;
                syntax.variables[variable].definition.value?
            }
            Kind::Member { object, .. } => syntax.member_value(syntax.nodes[*object].table?, syntax.name(id))?,
            Kind::Call { callee, arguments, .. } => match (syntax.name(*callee), arguments.as_slice()) {
                ("setmetatable", &[object, metatable]) => return self.with_metatable(object, metatable),
                ("freeze", &[table]) => table,
                _ => return None,
            },
            _ => return None,
        };
        syntax.nodes[value].table
    }

    /// An object counts as the table that its metatable's `__index` holds, which gains the object's members.
    fn with_metatable(&mut self, object: NodeId, metatable: NodeId) -> Option<NodeId> {
        let syntax = &self.syntax;
        let (own, metatable) = (syntax.nodes[object].table, syntax.nodes[metatable].table);
        let class = metatable.and_then(|table| syntax.nodes[syntax.member_value(table, "__index")?].table);
        let mut members = Vec::new();
        if let (Some(own), Kind::Table(entries)) = (own, &syntax.nodes[object].kind) {
            let member = |(key, _): &(Option<NodeId>, _)| syntax.members.get(&(own, syntax.name((*key)?))).cloned();
            members.extend(entries.iter().filter_map(member));
        }
        self.syntax.open_tables.extend(own.into_iter().chain(class));
        let Some(class) = class else { return own };
        members.into_iter().for_each(|member| self.define(class, Definition { is_state: true, ..member }));
        self.syntax.nodes[object].table = Some(class);
        Some(class)
    }

    /// For a script with no `return` of its own: it lacks an `end`, or its class is a global, or it is being written.
    pub(super) fn likely_result(&self) -> Option<NodeId> {
        let syntax = &self.syntax;
        let is_table = |value: &NodeId| matches!(syntax.nodes[*value].kind, Kind::Table(_));
        let receiver = |kind: &Kind| if let Kind::Receiver(table) = kind { Some(*table) } else { None };
        self.unindented_return
            .filter(|_| syntax.is_broken)
            .or_else(|| syntax.nodes.iter().find_map(|node| receiver(&node.kind)))
            .or_else(|| syntax.variables.iter().filter_map(|variable| variable.definition.value).find(is_table))
    }
}

/// What starts as nil or false takes its type from the first real value.
fn give_value(known: &mut Definition, later: &Definition, nodes: &[crate::parsing::syntax::Node]) {
    if known.value.is_none_or(|value| matches!(nodes[value].kind, Kind::Unknown | Kind::Boolean)) {
        known.value = later.value.filter(|value| !matches!(nodes[*value].kind, Kind::Unknown)).or(known.value);
    }
}
