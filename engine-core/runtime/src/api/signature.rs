//! The parsed form of a declaration, which completion, call tips and stubs are made from.

use std::fmt;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Signature {
    /// An object such as `entity`, a global table such as `Math.Vector3`, or nothing for a global or a callback.
    pub owner: &'static str,
    /// For an operator, its metamethod.
    pub name: &'static str,
    pub kind: MemberKind,
    /// Without the object of a method or operator.
    pub parameters: Vec<Parameter>,
    /// What a call gives, or the type of a property or constant.
    pub result: Option<ApiType>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MemberKind {
    /// A global or a member of a global table. Its path may be a table too, as `Math.Vector3` is.
    #[default]
    Function,
    Constant,
    /// Of the section's type, called with a colon.
    Method,
    /// Of the section's type.
    Property {
        is_read_only: bool,
    },
    Operator,
    Callback,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameter {
    /// `...` for any number of values.
    pub name: &'static str,
    pub takes: ApiType,
    pub is_optional: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ApiType {
    Any,
    Boolean,
    Number,
    String,
    Function,
    Table,
    /// A string that names a component class. A `Component` that the same call gives is of that class.
    ClassName,
    ScriptName,
    /// A string that names an input action.
    ActionName,
    /// `T`: whatever the call's first `T` is.
    Same,
    /// This very string.
    Literal(&'static str),
    /// The [`ApiSection::type_name`](super::ApiSection::type_name) of a section.
    Named(&'static str),
    List(Box<ApiType>),
    Optional(Box<ApiType>),
    Union(Vec<ApiType>),
    /// A declaration in a class's table, which reads as the inner type on a component.
    Field(Box<ApiType>),
    /// A table that may hold these members and no others.
    Options(Vec<Parameter>),
}

const PLAIN_TYPES: [(&str, ApiType); 10] = [
    ("any", ApiType::Any),
    ("boolean", ApiType::Boolean),
    ("number", ApiType::Number),
    ("string", ApiType::String),
    ("function", ApiType::Function),
    ("table", ApiType::Table),
    ("ClassName", ApiType::ClassName),
    ("ScriptName", ApiType::ScriptName),
    ("ActionName", ApiType::ActionName),
    ("T", ApiType::Same),
];

impl Signature {
    /// Reads `owner.name(parameters): result`, where all but the name may be left out.
    pub(crate) fn parse(text: &'static str, kind: MemberKind) -> Result<Self, String> {
        let mut reader = Reader(text);
        let (mut owner, mut name) = ("", reader.word()?);
        while !reader.0.starts_with(": ") && (reader.take(".") || reader.take(":")) {
            owner = &text[..text.len() - reader.0.len() - 1];
            name = reader.word()?;
        }
        let is_called = matches!(kind, MemberKind::Function | MemberKind::Method | MemberKind::Callback);
        let mut parameters = Vec::new();
        if is_called {
            reader.expect("(")?;
            if !reader.take(")") {
                parameters = reader.parameters()?;
                reader.expect(")")?;
            }
        }
        Ok(Self { owner, name, kind, parameters, result: reader.finish()? })
    }

    /// An operator is written as it is used, so only what follows its last colon is read.
    pub(super) fn parse_operator(text: &'static str, metamethod: &'static str) -> Result<Self, String> {
        let result = Reader(text.rfind(": ").map_or("", |at| &text[at..])).finish()?;
        Ok(Self { name: metamethod, kind: MemberKind::Operator, result, ..Self::default() })
    }

    /// Reads `name: type, ...`.
    pub(super) fn parse_options(text: &'static str) -> Result<ApiType, String> {
        let mut reader = Reader(text);
        let members = reader.parameters()?;
        reader.end()?;
        Ok(ApiType::Options(members.into_iter().map(|member| Parameter { is_optional: true, ..member }).collect()))
    }
}

impl ApiType {
    /// The type when it is not nil.
    pub fn present(&self) -> &Self {
        if let Self::Optional(inner) = self { inner } else { self }
    }

    /// Whether it, or any type within it, passes a test.
    pub fn contains(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::List(inner) | Self::Optional(inner) | Self::Field(inner) => inner.contains(test),
                Self::Union(types) => types.iter().any(|inner| inner.contains(test)),
                Self::Options(members) => members.iter().any(|member| member.takes.contains(test)),
                _ => false,
            }
    }
}

/// As a signature spells it.
impl fmt::Display for ApiType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Literal(text) => write!(f, "\"{text}\""),
            Self::Named(name) => f.write_str(name),
            Self::List(item) => write!(f, "{{{item}}}"),
            Self::Optional(inner) => write!(f, "{inner}?"),
            Self::Union(types) => f.write_str(&Vec::from_iter(types.iter().map(Self::to_string)).join(" | ")),
            Self::Field(inner) => write!(f, "Field<{inner}>"),
            Self::Options(_) => f.write_str("table"),
            plain => f.write_str(PLAIN_TYPES.iter().find(|(_, known)| known == plain).map_or("any", |(name, _)| name)),
        }
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.name, self.is_optional) {
            ("...", _) => f.write_str("..."),
            (name, true) => write!(f, "{name}?: {}", self.takes),
            (name, false) => write!(f, "{name}: {}", self.takes),
        }
    }
}

/// What is left to read.
struct Reader(&'static str);

impl Reader {
    fn take(&mut self, start: &str) -> bool {
        self.0.strip_prefix(start).inspect(|rest| self.0 = rest).is_some()
    }

    fn expect(&mut self, start: &str) -> Result<(), String> {
        self.take(start).then_some(()).ok_or_else(|| format!("'{start}' is missing before '{}'", self.0))
    }

    fn end(&self) -> Result<(), String> {
        self.0.is_empty().then_some(()).ok_or_else(|| format!("'{}' is left over", self.0))
    }

    fn finish(&mut self) -> Result<Option<ApiType>, String> {
        let result = self.take(": ").then(|| self.union()).transpose()?;
        self.end().map(|()| result)
    }

    fn word(&mut self) -> Result<&'static str, String> {
        let (word, rest) = self.0.split_at(self.0.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(self.0.len()));
        self.0 = rest;
        if word.is_empty() { Err(format!("A name is missing before '{rest}'")) } else { Ok(word) }
    }

    fn parameters(&mut self) -> Result<Vec<Parameter>, String> {
        let mut parameters = Vec::new();
        while parameters.is_empty() || self.take(", ") {
            parameters.push(if self.take("...") {
                Parameter { name: "...", takes: ApiType::Any, is_optional: true }
            } else {
                let (name, is_optional) = (self.word()?, self.take("?"));
                self.expect(": ")?;
                Parameter { name, takes: self.union()?, is_optional }
            });
        }
        Ok(parameters)
    }

    fn union(&mut self) -> Result<ApiType, String> {
        let mut types = vec![self.single()?];
        while self.take(" | ") {
            types.push(self.single()?);
        }
        Ok(if types.len() == 1 { types.remove(0) } else { ApiType::Union(types) })
    }

    fn single(&mut self) -> Result<ApiType, String> {
        let (found, closing) = if self.take("{") {
            (ApiType::List(Box::new(self.union()?)), "}")
        } else if self.take("Field<") {
            (ApiType::Field(Box::new(self.union()?)), ">")
        } else if self.take("\"") {
            (ApiType::Literal(self.word()?), "\"")
        } else {
            let word = self.word()?;
            (PLAIN_TYPES.into_iter().find(|(name, _)| *name == word).map_or(ApiType::Named(word), |(_, it)| it), "")
        };
        self.expect(closing)?;
        Ok(if self.take("?") { ApiType::Optional(Box::new(found)) } else { found })
    }
}
