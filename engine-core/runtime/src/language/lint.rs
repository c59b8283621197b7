//! Warnings about what compiles and is yet almost surely a slip. Where there is doubt, there is no warning.

use loam_scene::{ScriptRole, nearest_name};
use rustc_hash::FxHashSet;

use super::analysis::{Analysis, Symbol};
use super::catalogue::CATALOGUE;
use super::types::{At, Type, class_name};
use super::{Lint, Surroundings};
use crate::MemberKind;
use crate::api::signpost;
use crate::parsing::syntax::{Definition, Kind, NodeId};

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
            Kind::Member { object, .. } => analysis.unknown_member(id, object),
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

    /// Only a near miss counts, since a class or an action may be yet to come. The names in `Inject`, `Recipe` and
    /// `require` are errors already.
    fn misspelt_string(&self, node: NodeId) -> Option<String> {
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

    fn bad_callback(&self, class: At, name: &'a str, definition: &Definition) -> Option<String> {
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
        let is_used = |(id, node): (NodeId, &crate::parsing::syntax::Node)| {
            node.span != definition.name && syntax.name(id) == name
        };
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
