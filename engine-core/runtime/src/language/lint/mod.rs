//! Warnings about what compiles and is yet almost surely a slip. Where there is doubt, there is no warning.

mod callbacks;
mod calls;

use loam_scene::{ScriptRole, nearest_name};
use rustc_hash::FxHashSet;

use super::analysis::{Analysis, Symbol};
use super::catalogue::CATALOGUE;
use super::types::{At, Type, class_name};
use super::{Lint, Surroundings};
use crate::MemberKind;
use crate::api::signpost;
use crate::parsing::syntax::{Kind, NodeId};

const MOST_LINTS: usize = 100;
const MOST_SEARCHES: usize = 500;

/// In the order of the text. One that does not parse has none: its error says more.
pub fn lint(text: &str, surroundings: &Surroundings) -> Vec<Lint> {
    let mut analysis = Analysis::new(text, None, surroundings);
    analysis.is_strict = true;
    let syntax = analysis.syntax(analysis.own);
    if syntax.is_broken {
        return Vec::new();
    }
    let reads =
        syntax.mentions().filter(|(id, node)| matches!(node.kind, Kind::Name(None)) && !syntax.is_assigned(*id));
    let read_globals = FxHashSet::from_iter(reads.map(|(id, _)| syntax.name(id)));
    let of_names = syntax.mentions().filter_map(|(id, node)| {
        let message = match node.kind {
            Kind::Name(None) if !read_globals.contains(syntax.name(id)) => analysis.unread_global(id),
            Kind::Name(None) if syntax.variable(id).is_none() => analysis.unknown_global(id),
            Kind::Member { object, has_colon, .. } => {
                analysis.unknown_member(id, object).or_else(|| analysis.wrong_call(id, object, has_colon))
            }
            Kind::String => analysis.misspelt_string(id),
            _ => None,
        };
        Some((node.span.clone(), message?))
    });
    let mut found = Vec::from_iter(of_names.take(MOST_LINTS));
    if let Some(class) = analysis.class_table(analysis.own).filter(|table| analysis.is_class(*table)) {
        let members = syntax.members.iter().filter(|((table, _), it)| *table == class.node && !it.is_state);
        found.extend(
            members.filter_map(|((_, name), it)| Some((it.name.clone(), analysis.bad_callback(class, name, it)?))),
        );
    }
    found.sort_by_key(|(span, _)| span.start);
    let place = |(span, message)| {
        let (line, columns) = syntax.locate(&span);
        Lint { line, columns, message }
    };
    found.into_iter().take(MOST_LINTS).map(place).collect()
}

impl<'a> Analysis<'a> {
    fn unknown_global(&self, node: NodeId) -> Option<String> {
        let syntax = self.syntax(self.own);
        let (name, role) = (syntax.name(node), self.surroundings.role);
        match self.global(name) {
            // A module has the globals of whatever requires it.
            Some(Symbol::Declared(global)) if !global.is_seen_by(role) => {
                let is_module =
                    role == ScriptRole::Class && !self.class_table(self.own).is_some_and(|it| self.is_component(it));
                let others = if global.is_seen_by(ScriptRole::Tool) { "edit scripts" } else { "tests" };
                (!is_module).then(|| format!("Only {others} have '{name}'"))
            }
            Some(_) => None,
            None if name == "self" => {
                Some("There is no 'self' here; a function that is declared with a colon has one".into())
            }
            None => {
                let variables = syntax.variables_at(syntax.nodes[node].span.start).map(|(_, variable)| variable.name);
                let names = Vec::from_iter(variables.chain(CATALOGUE.table("").iter().map(|global| global.name)));
                let class = self.class_table(self.own).filter(|_| names.contains(&"self"));
                let advice = match class.and_then(|class| self.member(&Type::Instance(class), name)) {
                    Some(member) => {
                        format!("; did you mean 'self{}{name}'?", if self.is_method(member) { ':' } else { '.' })
                    }
                    None => suggestion(name, names),
                };
                Some(format!("Unknown global '{name}'{advice}"))
            }
        }
    }

    fn is_method(&self, member: Symbol<'a>) -> bool {
        let Symbol::Member(table, name) = member else { return self.takes_self(member) };
        let syntax = self.syntax(table.script);
        syntax.member_value(table.node, name).is_some_and(|value| syntax.function(value).is_some())
    }

    /// An assignment that was meant for a local.
    fn unread_global(&self, node: NodeId) -> Option<String> {
        let syntax = self.syntax(self.own);
        let locals = syntax.variables_at(syntax.nodes[node].span.start).filter(|(_, it)| it.scope.end != usize::MAX);
        let name = Some(syntax.name(node)).filter(|name| name.len() > 3 && !self.surroundings.is_prompt)?;
        self.spend_search()?;
        let advice = Some(suggestion(name, locals.map(|(_, local)| local.name))).filter(|it| !it.is_empty())?;
        Some(format!("Nothing reads the global '{name}'{advice}"))
    }

    fn unknown_member(&self, node: NodeId, object: NodeId) -> Option<String> {
        let syntax = self.syntax(self.own);
        let (name, owner) = (syntax.name(node), self.type_of(self.here(object)));
        let found = self.member(&owner, name);
        let title = match &owner {
            Type::Instance(table) => return self.undeclared(*table, node, found),
            _ if found.is_some() => return None,
            Type::Declared(table) if table.is_table() => table.path,
            Type::BuiltIn(class) => class_name(class),
            // These have the fields of a class that is not known.
            Type::Object("Component" | "Asset") => return None,
            Type::Object("Vector3") if matches!(name, "X" | "Y" | "Z") => return None,
            // What has no methods is a plain table, which takes any member.
            Type::Object(title) if CATALOGUE.object(title)?.1.iter().any(|it| it.parsed.kind == MemberKind::Method) => {
                title
            }
            _ => return None,
        };
        let kind = if matches!(owner, Type::BuiltIn(_)) { "Component" } else { title };
        let nearest = || suggestion(name, self.members(&owner).into_iter().map(|(it, _)| it));
        Some(format!("{title} has no member '{name}'{}", signpost(kind, name).unwrap_or_else(nearest)))
    }

    /// A component refuses a name that its class does not declare, even to be assigned.
    fn undeclared(&self, table: At, node: NodeId, found: Option<Symbol<'a>>) -> Option<String> {
        let (syntax, owner) = (self.syntax(self.own), Type::Instance(table));
        let (name, lineage) = (syntax.name(node), self.lineage(table));
        let is_declared = |name| {
            lineage.iter().any(|table| self.definition(*table, name).is_some_and(|it| !it.is_state))
                || self.member(&Type::Object("Component"), name).is_some()
        };
        let is_private = name.starts_with('_');
        if is_declared(name) || crate::api::is_callback_name(name) || (is_private && found.is_some()) {
            return None;
        }
        let is_open = |table: &At| {
            self.syntax(table.script).open_tables.contains(&table.node) || self.syntax(table.script).is_broken
        };
        let lacks_base = lineage.last().is_some_and(|last| self.definition(*last, "Extends").is_some());
        let is_component = self.is_component(table) || table.script != self.own;
        if !is_component || lineage.iter().any(is_open) || lacks_base || self.has_in_family(table, name) {
            return None;
        }
        self.spend_search()?;
        let names = self.members(&owner).into_iter().map(|(name, _)| name);
        let advice = suggestion(
            name,
            names.filter(|it| if is_private { it.starts_with('_') } else { it.starts_with('_') || is_declared(it) }),
        );
        let title = self.type_name(&owner)?;
        if is_private {
            // Another script may set it, and it is no error to read it before then.
            let is_set_elsewhere = || self.other_texts().any(|text| crate::mentions(text, name));
            let is_slip =
                !advice.is_empty() && table.script == self.own && !syntax.is_assigned(node) && !is_set_elsewhere();
            return is_slip.then(|| format!("Nothing sets '{name}'{advice}"));
        }
        let advice = if advice.is_empty() { signpost("Component", name).unwrap_or_default() } else { advice };
        let is_state = advice.is_empty() && syntax.is_assigned(node);
        let advice = if is_state { "; for private state, start the name with '_'" } else { &advice };
        Some(format!("{title} has no member '{name}'{advice}"))
    }

    /// Whether the class got the member as it loaded, or one that extends it has it.
    fn has_in_family(&self, table: At, name: &'a str) -> bool {
        let key = self.key(table.script);
        (0..self.script_count()).any(|script| {
            self.loaded_class(script).is_some_and(|class| {
                let is_heir = key.is_some_and(|key| class.ancestors.contains(&key));
                let has_it = || {
                    class.field(name).is_some()
                        || class.methods.iter().chain(class.injections.iter().map(|it| &it.name)).any(|it| it == name)
                };
                let declares_it = || self.class_table(script).is_some_and(|it| self.definition(it, name).is_some());
                (script == table.script && has_it()) || (is_heir && (has_it() || declares_it()))
            })
        })
    }

    /// Some suspicions take a search of the whole text and may come to nothing, so only so many are followed.
    fn spend_search(&self) -> Option<()> {
        (self.searches.replace(self.searches.get() + 1) < MOST_SEARCHES).then_some(())
    }

    fn other_texts(&self) -> impl Iterator<Item = &'a str> {
        (0..self.script_count()).filter(|script| *script != self.own).map(|script| self.text(script))
    }
}

/// The end of a message, if one of the names is close enough to be meant.
fn suggestion<'a>(wrong: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    const LONGEST_COMPARED: usize = 64;
    let names = names.into_iter().filter(|name| *name != wrong && name.len().abs_diff(wrong.len()) <= 3);
    let is_close = |name: &&str| {
        wrong.len() <= LONGEST_COMPARED
            && strsim::osa_distance(&wrong.to_lowercase(), &name.to_lowercase()) <= (wrong.len() / 3).min(3)
    };
    nearest_name(wrong, names).filter(is_close).map(|name| format!("; did you mean '{name}'?")).unwrap_or_default()
}
