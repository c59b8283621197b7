//! What could be typed at a place.

use loam_scene::{MessageKind, ScriptRole, builtin};
use rustc_hash::FxHashSet;

use super::analysis::{Analysis, PROMPT_NAMES, Symbol};
use super::catalogue::CATALOGUE;
use super::describe::Description;
use super::types::{Type, class_name};
use super::{Completion, CompletionKind, Completions, Place, Surroundings};
use crate::parsing::lexer::{KEYWORDS, TokenKind, is_word};
use crate::parsing::syntax::{Kind, NodeId, touches};

const MOST_ITEMS: usize = 200;

/// Nothing is offered in a comment, or where a new name is being made up.
pub fn complete(text: &str, place: Place, surroundings: &Surroundings) -> Completions {
    let analysis = Analysis::new(text, Some(place), surroundings);
    let syntax = analysis.syntax(analysis.own);
    let cursor = syntax.offset(place);
    let (start, offers) = analysis.offers(cursor).unwrap_or((cursor, Vec::new()));
    let start = start.max(syntax.line_starts[syntax.line(cursor)]);
    let typed = syntax.slice(&(start..cursor));

    let mut seen = FxHashSet::default();
    let matching = offers.into_iter().filter_map(|offer| Some((closeness(&offer.label, typed)?, offer)));
    let mut ranked = Vec::from_iter(matching.filter(|(_, offer)| seen.insert(offer.label.clone())));
    ranked.sort_by_key(|(closeness, offer)| (*closeness, offer.label.starts_with('_')));
    let items = ranked.into_iter().take(MOST_ITEMS).map(|(_, Offer { label, suffix, source })| {
        let Description { kind, detail, doc, .. } = match source {
            Source::Symbol(symbol) => analysis.describe(symbol),
            Source::Word(kind) => Description::plain(kind, ""),
        };
        Completion { insert: format!("{label}{suffix}"), label: label.into_owned(), kind, detail, doc }
    });
    Completions { replaces: syntax.locate(&(start..cursor)).1, items: items.collect() }
}

struct Offer<'a> {
    label: std::borrow::Cow<'a, str>,
    suffix: String,
    source: Source<'a>,
}

enum Source<'a> {
    Symbol(Symbol<'a>),
    Word(CompletionKind),
}

fn offer<'a>((label, symbol): (&'a str, Symbol<'a>)) -> Offer<'a> {
    Offer { label: label.into(), suffix: String::new(), source: Source::Symbol(symbol) }
}

fn word<'a>(label: impl Into<std::borrow::Cow<'a, str>>, kind: CompletionKind) -> Offer<'a> {
    Offer { label: label.into(), suffix: String::new(), source: Source::Word(kind) }
}

impl<'a> Analysis<'a> {
    /// Where the typed part starts, and all that fits there, the likeliest first.
    fn offers(&self, cursor: usize) -> Option<(usize, Vec<Offer<'a>>)> {
        let syntax = self.syntax(self.own);
        (!syntax.is_in_comment(cursor)).then_some(())?;
        if let Some(token) = syntax.token_before(cursor).filter(|token| cursor <= token.span.end) {
            match token.kind {
                TokenKind::String(opening, closing) if cursor + closing <= token.span.end => {
                    let node = syntax.mention_at(cursor).filter(|node| syntax.string(*node).is_some())?;
                    return Some((token.span.start + opening, self.strings(&self.wanted(self.here(node)))));
                }
                TokenKind::Template { is_last: false, .. } if cursor == token.span.end => {}
                TokenKind::Template { .. } | TokenKind::String(..) | TokenKind::Number => return None,
                _ => {}
            }
        }
        let start = cursor - syntax.text[..cursor].bytes().rev().take_while(|byte| is_word(*byte)).count();
        let before = syntax.token_before(start).map_or(0..0, |token| token.span.clone());
        let offers = match syntax.slice(&before) {
            "." | ":" => {
                let is_it = |kind: &Kind| matches!(kind, Kind::Member { dot, .. } if *dot == before.start);
                self.after_dot(syntax.nodes.iter().position(|node| is_it(&node.kind))?, cursor)?
            }
            "local" => vec![word("function", CompletionKind::Keyword)],
            "for" => return None,
            _ if syntax
                .variables
                .iter()
                .any(|it| it.scope.start > 0 && it.name != "self" && it.definition.name.start == start) =>
            {
                return None;
            }
            previous => self.keys(start, previous).unwrap_or_else(|| self.names(start)),
        };
        Some((start, offers))
    }

    fn names(&self, start: usize) -> Vec<Offer<'a>> {
        let variables = self.syntax(self.own).variables_at(start).filter(|(_, it)| it.definition.name.start != start);
        let variables = variables.map(|(index, it)| (it.name, Symbol::Variable { script: self.own, index }));
        let bound = PROMPT_NAMES.into_iter().filter(|_| self.surroundings.is_prompt);
        let bound = bound.map(|(name, type_name)| (name, Symbol::Bound(name, type_name)));
        let keywords = KEYWORDS.into_iter().chain(["continue"]).map(|it| word(it, CompletionKind::Keyword));
        let globals = CATALOGUE.table("").iter().filter(|global| global.is_seen_by(self.surroundings.role));
        let globals = globals.map(|global| offer((global.name, Symbol::Declared(global))));
        variables.chain(bound).map(offer).chain(keywords).chain(globals).collect()
    }

    fn after_dot(&self, member: NodeId, cursor: usize) -> Option<Vec<Offer<'a>>> {
        let syntax = self.syntax(self.own);
        let Kind::Member { object, has_colon, .. } = syntax.nodes[member].kind else { return None };
        let owner = self.type_of(self.here(object));
        if let Some(Kind::Assignment { is_function_statement: true, .. }) = syntax.parent(member) {
            return self.overridable(&owner, cursor).filter(|_| has_colon);
        } else if !owner.is_known() {
            return Some(self.used_on_namesakes(object, member, has_colon));
        }
        let is_table = matches!(owner, Type::Table(_));
        let is_string = matches!(owner, Type::String | Type::Choice(_));
        let mut members = self.members(&owner);
        members.retain(|(name, symbol)| {
            let is_named = name.bytes().all(is_word) && !self.is_being_typed(*symbol, cursor);
            let is_for_class = !is_table && is_about_class(name);
            let fits =
                if is_string { has_colon } else { self.takes_self(*symbol) == has_colon || (is_table && !has_colon) };
            is_named && !is_for_class && fits
        });
        // It is the engine that calls those.
        members.sort_by_key(|(name, _)| CATALOGUE.callback(name).is_some());
        Some(members.into_iter().map(offer).collect())
    }

    /// The callbacks and inherited methods that a class does not have yet.
    fn overridable(&self, owner: &Type, cursor: usize) -> Option<Vec<Offer<'a>>> {
        let Type::Table(table) = *owner else { return None };
        let is_called =
            self.syntax(self.own).text[cursor..].trim_start_matches(|c: char| c.is_alphanumeric()).starts_with('(');
        let with_parameters =
            |named, list: String| Offer { suffix: if is_called { String::new() } else { list }, ..offer(named) };
        let callbacks = CATALOGUE.callbacks.iter().filter(|_| self.is_class(table)).map(|callback| {
            let names = Vec::from_iter(callback.parsed.parameters.iter().map(|parameter| parameter.name));
            with_parameters((callback.name, Symbol::Declared(callback)), format!("({})", names.join(", ")))
        });
        let inherited =
            self.members(owner).into_iter().filter_map(|(name, symbol)| match self.type_of_symbol(symbol) {
                Type::Function(function) if function.script != self.own => {
                    Some(with_parameters((name, symbol), self.parameter_list(function)))
                }
                _ => None,
            });
        let members = &self.syntax(table.script).members;
        let is_new = |name: &str| members.get(&(table.node, name)).is_none_or(|it| touches(&it.name, cursor));
        Some(callbacks.chain(inherited).filter(|offer| is_new(&offer.label)).collect())
    }

    /// For a value of no known type, what the text does with others of its name.
    fn used_on_namesakes(&self, object: NodeId, typed: NodeId, with_colon: bool) -> Vec<Offer<'a>> {
        let syntax = self.syntax(self.own);
        let is_alike = |kind: &Kind| {
            matches!(*kind, Kind::Member { object: other, has_colon, .. }
                if has_colon == with_colon && !syntax.name(other).is_empty() && syntax.name(other) == syntax.name(object))
        };
        let used = syntax.mentions().filter(|(id, node)| *id != typed && !node.span.is_empty() && is_alike(&node.kind));
        let kind = if with_colon { CompletionKind::Method } else { CompletionKind::Field };
        used.map(|(id, _)| word(syntax.name(id), kind)).collect()
    }

    /// At the start of an entry of a table that takes certain keys, those that it lacks.
    fn keys(&self, start: usize, previous: &str) -> Option<Vec<Offer<'a>>> {
        let syntax = self.syntax(self.own);
        matches!(previous, "{" | "," | ";").then_some(())?;
        let is_around = |node: &crate::parsing::syntax::Node| {
            matches!(node.kind, Kind::Table(_) | Kind::Call { .. } | Kind::Function(_)) && touches(&node.span, start)
        };
        let (table, node) =
            syntax.nodes.iter().enumerate().filter(|(_, it)| is_around(it)).min_by_key(|(_, it)| it.span.len())?;
        let wanted = matches!(node.kind, Kind::Table(_)).then(|| self.wanted(self.here(table)))?;
        matches!(wanted, Type::Values(_) | Type::Record(_) | Type::Options(_) | Type::Table(_)).then_some(())?;
        let has_value =
            syntax.text[start..].trim_start_matches(|c: char| c.is_alphanumeric() || c == ' ').starts_with('=');
        let is_new = |name: &&'a str| syntax.members.get(&(table, *name)).is_none_or(|it| it.name.start == start);
        let is_own = matches!(wanted, Type::Table(it) if it == self.here(table));
        let keys = self.fields(&wanted).filter(|(name, _)| is_new(name) && !is_own);
        let keys =
            Vec::from_iter(keys.map(|key| Offer { suffix: if has_value { "" } else { " = " }.into(), ..offer(key) }));
        Some(keys).filter(|keys| !keys.is_empty())
    }

    /// The members that can be set from outside.
    fn fields(&self, owner: &Type) -> impl Iterator<Item = (&'a str, Symbol<'a>)> {
        self.members(owner).into_iter().filter(|(name, symbol)| match symbol {
            Symbol::Declared(declared) => declared.parsed.kind == crate::MemberKind::Property { is_read_only: false },
            Symbol::Member(..) => {
                let is_set_otherwise =
                    matches!(self.type_of_symbol(*symbol), Type::Function(_) | Type::Instance(_) | Type::BuiltIn(_));
                !is_set_otherwise && !name.starts_with('_') && !is_about_class(name)
            }
            _ => true,
        })
    }

    fn strings(&self, wanted: &Type) -> Vec<Offer<'a>> {
        let scripts = self.surroundings.scripts.iter().enumerate();
        let scripts = scripts.filter(|(_, script)| ScriptRole::of(&script.name) == ScriptRole::Class);
        let mut scripts = Vec::from_iter(scripts.map(|(index, script)| (script.name.as_str(), Symbol::Script(index))));
        scripts.sort_by_key(|(name, _)| *name);
        let built_in = builtin::addable_components().map(|class| (class_name(class), Symbol::BuiltIn(class)));
        match wanted {
            Type::ClassName => scripts.into_iter().chain(built_in).map(offer).collect(),
            Type::ScriptName => {
                scripts.into_iter().filter(|(_, it)| *it != Symbol::Script(self.own)).map(offer).collect()
            }
            Type::MessageName => self.messages(scripts),
            Type::ActionName => {
                self.surroundings.actions.iter().map(|it| word(it.as_str(), CompletionKind::Value)).collect()
            }
            Type::Choice(members) => members.iter().map(|member| word(member.clone(), CompletionKind::Value)).collect(),
            Type::FieldName(owner) => self.fields(owner).map(offer).collect(),
            _ => Vec::new(),
        }
    }

    /// A script with no `Apply` comes last, since it may as well be a module.
    fn messages(&self, mut scripts: Vec<(&'a str, Symbol<'a>)>) -> Vec<Offer<'a>> {
        let index = |symbol: &Symbol<'a>| if let Symbol::Script(script) = symbol { Some(*script) } else { None };
        scripts.retain(|(_, it)| index(it).and_then(|it| self.neighbour(it)).is_some_and(|it| it.can_be_sent));
        let class = |symbol: &Symbol<'a>| self.loaded_class(index(symbol)?);
        let (applying, others): (Vec<_>, Vec<_>) = scripts
            .into_iter()
            .partition(|(_, it)| class(it).is_some_and(|it| it.methods.iter().any(|it| it == "Apply")));
        let graphs = self.surroundings.graphs.iter().map(|(name, _)| word(name.as_str(), CompletionKind::Class));
        let built_in = builtin::messages().map(|class| (class_name(class), Symbol::BuiltIn(class)));
        let built_in = built_in.filter(|(name, _)| !MessageKind::built_in(name).is_flow());
        applying.into_iter().map(offer).chain(graphs).chain(built_in.chain(others).map(offer)).collect()
    }

    /// The names that the place of a string takes.
    pub(super) fn string_labels(&self, wanted: &Type) -> Vec<std::borrow::Cow<'a, str>> {
        self.strings(wanted).into_iter().map(|offer| offer.label).collect()
    }

    fn is_being_typed(&self, symbol: Symbol<'a>, cursor: usize) -> bool {
        let Symbol::Member(table, name) = symbol else { return false };
        table.script == self.own && self.definition(table, name).is_some_and(|it| touches(&it.name, cursor))
    }
}

/// How well a label fits what was typed, the best being 0; `None` if it does not.
fn closeness(label: &str, typed: &str) -> Option<u8> {
    if label.starts_with(typed) {
        return Some(u8::from(label.len() > typed.len()));
    }
    let (label, typed) = (label.to_lowercase(), typed.to_lowercase());
    let mut letters = label.chars();
    if label.starts_with(&typed) {
        Some(2)
    } else if label.contains(&typed) {
        (typed.len() > 1 || label.starts_with('_')).then_some(3)
    } else {
        (label.chars().next() == typed.chars().next() && typed.chars().all(|it| letters.any(|letter| letter == it)))
            .then_some(4)
    }
}

/// Whether a member of a script's table describes the class, so that its components lack it.
fn is_about_class(name: &str) -> bool {
    matches!(name, "Recipe" | "Extends") || crate::analyse::TRAIT_NAMES.contains(&name)
}
