//! What a section and a member of the API are, and the functions that declare them.

use std::sync::Arc;

use loam_scene::{Class, ClassId, ScriptRole, builtin};
use mlua::Value as LuaValue;

use super::call::Call;
use super::{API, MemberKind, Signature};
use crate::vm::Outcome;

/// The members of one type or table.
pub struct ApiSection {
    pub title: &'static str,
    pub doc: &'static str,
    pub members: &'static [ApiMember],
}

pub struct ApiMember {
    /// Such as `entity:SetName(name: string)` or `transform.position: Vector3`.
    pub signature: &'static str,
    pub doc: &'static str,
    pub(super) binding: Binding,
    /// What its last table parameter may hold.
    options: &'static str,
}

pub(super) type Native = fn(&Call<'_>) -> Outcome<LuaValue>;

#[derive(Clone, Copy)]
pub(super) enum Binding {
    /// A global, or a member of a global table, at the path that the signature starts with.
    Function(Native),
    Constant(Native),
    Method(Native),
    Property(Native, Option<Native>),
    /// A metamethod of this name.
    Operator(&'static str, Native),
    /// Described only: a callback, or a member of a plain table.
    Described(MemberKind),
}

impl ApiSection {
    /// The section with the methods and properties of the type that signatures call `name`.
    pub fn of_type(name: &str) -> Option<&'static Self> {
        API.iter().copied().find(|section| section.title == name && section.type_name().is_some())
    }

    /// What signatures call the objects that have its methods and properties, if it has any.
    pub fn type_name(&self) -> Option<&'static str> {
        let is_of_object =
            |member: &ApiMember| matches!(member.kind(), MemberKind::Method | MemberKind::Property { .. });
        self.members.iter().any(is_of_object).then_some(self.title)
    }

    /// The built-in component that it adds to. That also has the members of `Component`.
    pub fn component_class(&self) -> Option<&'static Arc<Class>> {
        builtin::addable_components().find(|class| matches!(&class.id, ClassId::BuiltIn(name) if name == self.title))
    }

    /// Whether a script of that role has its globals.
    pub fn is_seen_by(&self, role: ScriptRole) -> bool {
        match self.title {
            "Editor" | "Arrange" => role == ScriptRole::Tool,
            "Test" => role == ScriptRole::Test,
            _ => true,
        }
    }
}

impl ApiMember {
    /// The signature up to its parameters or type, such as `entity:SetName`.
    pub fn path(&self) -> &'static str {
        let path = self.signature.split(['(', ' ']).next().unwrap_or_default();
        path.strip_suffix(':').unwrap_or(path)
    }

    /// The last part of the path, such as `SetName`.
    pub fn name(&self) -> &'static str {
        self.path().rsplit(['.', ':']).next().unwrap_or_default()
    }

    pub fn kind(&self) -> MemberKind {
        match self.binding {
            Binding::Function(_) => MemberKind::Function,
            // A function that is written in Lua is bound as a value.
            Binding::Constant(_) if self.signature.contains('(') => MemberKind::Function,
            Binding::Constant(_) => MemberKind::Constant,
            Binding::Method(_) => MemberKind::Method,
            Binding::Property(_, set) => MemberKind::Property { is_read_only: set.is_none() },
            Binding::Operator(..) => MemberKind::Operator,
            Binding::Described(kind) => kind,
        }
    }

    pub(super) fn is_read_only_property(&self) -> bool {
        self.kind() == MemberKind::Property { is_read_only: true }
    }

    /// A test sees to it that every declaration parses.
    pub fn parsed(&self) -> Signature {
        self.try_parse().unwrap_or_default()
    }

    pub fn try_parse(&self) -> Result<Signature, String> {
        if let Binding::Operator(metamethod, _) = self.binding {
            return Signature::parse_operator(self.signature, metamethod);
        }
        let mut signature = Signature::parse(self.signature, self.kind())?;
        if !self.options.is_empty() {
            let table = signature.parameters.iter_mut().rfind(|parameter| parameter.takes == super::ApiType::Table);
            table.ok_or("It has options, but takes no table")?.takes = Signature::parse_options(self.options)?;
        }
        Ok(signature)
    }

    pub(super) fn option_names(&self) -> impl Iterator<Item = &'static str> {
        self.options.split(", ").filter_map(|option| Some(option.split_once(':')?.0))
    }

    /// Whether these are the options that it declares, if it declares any.
    pub(super) fn may_take_options(&self, known: &[&str]) -> bool {
        let declared = || self.option_names();
        self.options.is_empty() || (declared().count() == known.len() && declared().all(|name| known.contains(&name)))
    }

    /// Says what its last table parameter may hold, as in `fade: number, looping: boolean`.
    pub(super) const fn with_options(self, options: &'static str) -> Self {
        Self { options, ..self }
    }
}

const fn member(signature: &'static str, doc: &'static str, binding: Binding) -> ApiMember {
    ApiMember { signature, doc, binding, options: "" }
}

pub(super) const fn function(signature: &'static str, doc: &'static str, body: Native) -> ApiMember {
    member(signature, doc, Binding::Function(body))
}

pub(super) const fn constant(signature: &'static str, doc: &'static str, value: Native) -> ApiMember {
    member(signature, doc, Binding::Constant(value))
}

pub(super) const fn method(signature: &'static str, doc: &'static str, body: Native) -> ApiMember {
    member(signature, doc, Binding::Method(body))
}

pub(super) const fn read_only(signature: &'static str, doc: &'static str, get: Native) -> ApiMember {
    member(signature, doc, Binding::Property(get, None))
}

pub(super) const fn property(signature: &'static str, doc: &'static str, get: Native, set: Native) -> ApiMember {
    member(signature, doc, Binding::Property(get, Some(set)))
}

pub(super) const fn operator(
    metamethod: &'static str,
    signature: &'static str,
    doc: &'static str,
    body: Native,
) -> ApiMember {
    member(signature, doc, Binding::Operator(metamethod, body))
}

pub(super) const fn callback(signature: &'static str, doc: &'static str) -> ApiMember {
    member(signature, doc, Binding::Described(MemberKind::Callback))
}

/// A method of an object that is written in Lua.
pub(super) const fn lua_method(signature: &'static str, doc: &'static str) -> ApiMember {
    member(signature, doc, Binding::Described(MemberKind::Method))
}

/// A member of a plain table.
pub(super) const fn entry(signature: &'static str, doc: &'static str) -> ApiMember {
    member(signature, doc, Binding::Described(MemberKind::Property { is_read_only: false }))
}
