use crate::value::BULK;
use crate::{Field, Key, Name, Record, Traits, Value};

/// Which class a component is of. A script is known by its key, so renaming it changes nothing.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ClassId {
    BuiltIn(Name),
    Script(Key),
}

/// The schema of a component, or of any other record that the grid shows.
#[derive(Clone, Debug, PartialEq)]
pub struct Class {
    pub id: ClassId,
    pub doc: String,
    pub fields: Vec<Field>,
    pub injections: Vec<Injection>,
    /// The classes that are added with this one where they are missing, as the script names them.
    pub recipe: Vec<Name>,
    /// The names of the script's functions, such as `OnInit`.
    pub methods: Vec<Name>,
    /// The script that it extends, then the one that that extends, and so on. Their members are among the above.
    pub ancestors: Vec<Key>,
    pub buttons: Vec<Button>,
    /// How the grid lays out its fields and buttons. Without any, the fields are shown in order.
    pub groups: Vec<Group>,
    pub traits: Traits,
}

/// A row of the grid that calls a method.
#[derive(Clone, Debug, PartialEq)]
pub struct Button {
    pub name: Name,
    pub method: Name,
    pub tip: String,
}

/// Fields and buttons under one heading, or, with an empty title, above all headings.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Group {
    pub title: Name,
    pub tip: String,
    pub starts_collapsed: bool,
    pub members: Vec<Name>,
}

/// A component that a class needs.
#[derive(Clone, Debug, PartialEq)]
pub struct Injection {
    /// The member that receives it.
    pub name: Name,
    /// Its class, as the script names it.
    pub class: Name,
    pub optional: bool,
    pub label: Option<Name>,
    /// The entity field whose entity holds it, if it is not the same entity's.
    pub from: Option<Name>,
}

impl Class {
    /// What shows that it is no message: with no `Apply`, it has something that only a component has use for.
    pub(crate) fn sign_of_component(&self) -> Option<&str> {
        if self.methods.iter().any(|method| method == "Apply") {
            return None;
        }
        let is_callback = |name: &&str| name.strip_prefix("On").is_some_and(|it| it.starts_with(char::is_uppercase));
        let callback = self.methods.iter().map(Name::as_str).find(is_callback);
        callback.or(self.injections.first().map(|_| "an injection")).or(self.recipe.first().map(|_| "a Recipe"))
    }

    pub fn built_in(name: &str, doc: &str, fields: Vec<Field>) -> Self {
        let id = ClassId::BuiltIn(name.into());
        let (injections, recipe, methods, ancestors, buttons, groups, traits) = Default::default();
        Self { id, doc: doc.to_owned(), fields, injections, recipe, methods, ancestors, buttons, groups, traits }
    }

    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }

    /// The value in force of the named field; `Nil` if the class has none of that name.
    pub fn value(&self, values: &Record, name: &str) -> Value {
        self.field(name).map_or(Value::Nil, |field| field.value_in(values))
    }

    /// The stored values that no field claims. They are kept, in case the field comes back.
    pub fn stranded<'a>(&'a self, values: &'a Record) -> impl Iterator<Item = (&'a Name, &'a Value)> {
        values.iter().filter(|(name, _)| *name != BULK && !self.fields.iter().any(|field| field.answers_to(name)))
    }
}
