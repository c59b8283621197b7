use crate::bulk::BULK;
use crate::{Field, FieldKind, Key, Library, MessageValue, Name, Record, Traits, Value, brush, did_you_mean};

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

    /// `values` with the field at `path` set, or reset by `None`. A path leads through nested records,
    /// and through the `fields` of a message.
    ///
    /// The error is worded to follow the name of the class.
    pub fn assign(
        &self,
        values: &Record,
        path: &[&str],
        value: Option<Value>,
        library: &dyn Library,
    ) -> Result<Record, String> {
        self.assign_over(values, values, path, value, library)
    }

    /// As [`Class::assign`], for overrides. `in_force` has the inherited values too, which may give a message its kind.
    pub(crate) fn assign_over(
        &self,
        values: &Record,
        in_force: &Record,
        path: &[&str],
        value: Option<Value>,
        library: &dyn Library,
    ) -> Result<Record, String> {
        let values = assign(&self.fields, (values, in_force), path, 0, value, library)?;
        let damage = path.first().and_then(|field| brush::damage(self, field, &values));
        damage.map_or(Ok(values), |why| Err(format!("field '{}' {why}", brush::SOLIDS)))
    }
}

pub(super) fn find_field<'a>(fields: &'a [Field], name: &str) -> Result<&'a Field, String> {
    fields.iter().find(|field| field.name == name).ok_or_else(|| {
        format!("has no field '{name}'{}", did_you_mean(name, fields.iter().map(|field| field.name.as_str())))
    })
}

/// The one member of a message that can be set by itself. Its kind changes only with the whole.
fn fields_of_message(message: &Record, library: &dyn Library) -> Result<Field, String> {
    let kind = MessageValue::from_record(message).ok_or("holds no message")?.kind;
    let class =
        library.message_class(&kind).ok_or_else(|| format!("cannot be changed: {}", kind.why_unusable(library)))?;
    Ok(Field::record(MessageValue::FIELDS, class.fields.clone()))
}

fn assign(
    fields: &[Field],
    (values, in_force): (&Record, &Record),
    path: &[&str],
    depth: usize,
    value: Option<Value>,
    library: &dyn Library,
) -> Result<Record, String> {
    let name = *path.get(depth).ok_or("needs the name of a field")?;
    let is_last = depth + 1 == path.len();
    let field = match find_field(fields, name) {
        Err(_) if path == [BULK] && value.is_some() => return Ok(values.with(BULK, value.unwrap_or(Value::Nil))),
        Err(_) if is_last && value.is_none() && values.get(name).is_some() => return Ok(values.without(name)),
        found => found?,
    };
    let new = if is_last {
        let refused = |why: String| format!("field '{}' {why}", path.join("."));
        value.map(|value| field.accept(value, library).map_err(refused)).transpose()?
    } else {
        let inside = |record| field.stored(record).and_then(Value::as_record).cloned().unwrap_or_default();
        let (nested, in_force) = (inside(values), inside(in_force));
        let members = match field.kind {
            FieldKind::Message if path.get(depth + 1) == Some(&MessageValue::KIND) => {
                return Err(format!("field '{name}' changes its kind only when a whole message is assigned"));
            }
            FieldKind::Message => {
                &[fields_of_message(&in_force, library).map_err(|why| format!("field '{name}' {why}"))?]
            }
            _ => field.members(),
        };
        let nested = assign(members, (&nested, &in_force), path, depth + 1, value, library)?;
        (!nested.is_empty()).then_some(Value::Record(nested))
    };
    let is_free = |former: &&Name| fields.iter().all(|other| other.name != **former);
    let values = field.former_names.iter().filter(is_free).fold(values.clone(), |values, name| values.without(name));
    Ok(new.map_or_else(|| values.without(name), |new| values.with(name, new)))
}
