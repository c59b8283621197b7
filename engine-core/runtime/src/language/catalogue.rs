//! The engine's declarations and Luau's own, parsed once and sorted by what they are members of.

use std::sync::LazyLock;

use loam_scene::ScriptRole;
use rustc_hash::FxHashMap;

use crate::{API, ApiMember, ApiSection, CALLBACKS, MemberKind, Signature};

pub(super) static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(Catalogue::new);

#[derive(Default)]
pub(super) struct Catalogue {
    /// By the path of their table, which for globals is empty.
    tables: FxHashMap<&'static str, Vec<Declaration>>,
    /// By the name of their type.
    objects: FxHashMap<&'static str, Vec<Declaration>>,
    pub callbacks: Vec<Declaration>,
}

pub(super) struct Declaration {
    pub path: &'static str,
    pub name: &'static str,
    /// For a table that cannot be called, just its path.
    pub signature: &'static str,
    pub doc: &'static str,
    pub parsed: Signature,
    /// `None` for Luau's own.
    pub section: Option<&'static ApiSection>,
}

impl Catalogue {
    pub(super) fn table(&self, path: &str) -> &[Declaration] {
        self.tables.get(path).map_or(&[], Vec::as_slice)
    }

    /// A type's name, and its members.
    pub(super) fn object(&self, name: &str) -> Option<(&'static str, &[Declaration])> {
        self.objects.get_key_value(name).map(|(name, members)| (*name, members.as_slice()))
    }

    pub(super) fn callback(&self, name: &str) -> Option<&Declaration> {
        self.callbacks.iter().find(|callback| callback.name == name)
    }

    fn new() -> Self {
        let mut catalogue = Self::default();
        catalogue.callbacks.extend(CALLBACKS.iter().map(|callback| Declaration::of(callback, None)));
        for section in API {
            for member in section.members {
                let declaration = Declaration::of(member, Some(section));
                match member.kind() {
                    MemberKind::Function | MemberKind::Constant => catalogue.add_to_table(declaration),
                    MemberKind::Method | MemberKind::Property { .. } => {
                        catalogue.objects.entry(section.title).or_default().push(declaration);
                    }
                    MemberKind::Operator | MemberKind::Callback => {}
                }
            }
        }
        for (signature, doc) in include_str!("luau.txt").lines().filter_map(|line| line.split_once(" -- ")) {
            let kind = if signature.contains('(') { MemberKind::Function } else { MemberKind::Constant };
            let parsed = Signature::parse(signature, kind).unwrap_or(Signature { kind, ..Signature::default() });
            let path = signature.split(['(', ':']).next().unwrap_or_default();
            catalogue.add_to_table(Declaration { path, name: split(path).1, signature, doc, parsed, section: None });
        }
        catalogue
    }

    fn add_to_table(&mut self, declaration: Declaration) {
        let (path, section) = (split(declaration.path).0, declaration.section);
        let members = self.tables.entry(path).or_default();
        members.retain(|member| member.name != declaration.name);
        members.push(declaration);
        let (outer, name) = split(path);
        if !path.is_empty() && self.table(outer).iter().all(|member| member.name != name) {
            let doc = section.map_or("One of Luau's libraries.", |section| section.doc);
            let parsed = Signature { kind: MemberKind::Constant, ..Signature::default() };
            self.add_to_table(Declaration { path, name, signature: path, doc, parsed, section });
        }
    }
}

impl Declaration {
    pub(super) fn is_table(&self) -> bool {
        !CATALOGUE.table(self.path).is_empty() && !matches!(self.parsed.kind, MemberKind::Property { .. })
    }

    pub(super) fn is_callable(&self) -> bool {
        matches!(self.parsed.kind, MemberKind::Function | MemberKind::Method | MemberKind::Callback)
    }

    pub(super) fn is_seen_by(&self, role: ScriptRole) -> bool {
        self.section.is_none_or(|section| section.is_seen_by(role))
    }

    fn of(member: &ApiMember, section: Option<&'static ApiSection>) -> Self {
        let (path, name, parsed) = (member.path(), member.name(), member.parsed());
        Self { path, name, signature: member.signature, doc: member.doc, parsed, section }
    }
}

fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('.').unwrap_or(("", path))
}
