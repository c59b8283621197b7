//! Naming classes, and making components of them.

use loam_scene::{ClassId, EditError, Field, Key, Name, Record, Value, WorldEditor, nearest_name};
use mlua::{Table, Value as LuaValue};

use super::Argument;
use super::convert::{kind_name, stored_value};
use crate::vm::{Outcome, Topic, Vm};

/// A component as a script asked for it.
pub(super) struct NewComponent {
    class: ClassId,
    values: Record,
    enabled: Option<bool>,
    label: Option<Name>,
}

pub(super) fn class_to_make(vm: &Vm, name: &str) -> Outcome<ClassId> {
    vm.find_class(name).ok_or_else(|| no_such_class(vm, name).into())
}

/// A class that the project lacks is on no entity, which is an error only if the name looks like a slip.
pub(super) fn class_to_find(vm: &Vm, name: &str) -> Outcome<Option<ClassId>> {
    if let Some(class) = vm.find_class(name) {
        return Ok(Some(class));
    }
    let names = vm.library().class_names();
    let is_close = |nearest: &str| {
        let allowed = if nearest.chars().count() > 5 { 2 } else { 1 };
        name.len() <= nearest.len() + 8
            && strsim::osa_distance(&name.to_lowercase(), &nearest.to_lowercase()) <= allowed
    };
    match nearest_name(name, names.iter().map(Name::as_str)) {
        Some(nearest) if is_close(nearest) => Err(no_such_class(vm, name).into()),
        _ => Ok(None),
    }
}

/// The values in a table of fields. `fields` tell what an empty table means.
pub(crate) fn field_values(
    vm: &Vm,
    title: impl Fn() -> Name,
    fields: &[Field],
    table: Option<Table>,
    world: Option<Key>,
) -> Outcome<Record> {
    let entry = |(key, value): (LuaValue, LuaValue)| {
        let unnamed = || format!("The fields of {} go by name, not by {}", title(), kind_name(&key));
        let name = Name::from_argument(&key).ok_or_else(unnamed)?;
        let value = stored_value(vm, &value, fields.iter().find(|field| field.name == name), world);
        Ok((name.clone(), value.map_err(|why| format!("{} field '{name}' {why}", title()))?))
    };
    // A few more than the class has are enough to hold a wrong name.
    let values =
        table.iter().flat_map(Table::pairs).flatten().take(fields.len() + 8).map(entry).collect::<Outcome<_>>()?;
    vm.validate_given(fields, &values).map_err(|why| format!("{} {why}", title()))?;
    Ok(values)
}

impl NewComponent {
    pub(super) fn read(
        vm: &Vm,
        world: Key,
        class: ClassId,
        fields: Option<Table>,
        label: Option<Name>,
    ) -> Outcome<Self> {
        let library = vm.library();
        let schema = library.class(&class);
        let title = || library.class_name(&class);
        let values =
            field_values(vm, title, schema.as_ref().map_or(&[], |schema| &schema.fields), fields, Some(world))?;
        let enabled = values.get("enabled").map(Value::as_bool);
        let enabled = enabled.map(|flag| flag.ok_or_else(|| format!("{} field 'enabled' must be a boolean", title())));
        let enabled = enabled.transpose()?;
        note_recipe(vm, &class);
        vm.charge(label.as_ref().map_or(0, |label| label.len()));
        Ok(Self { class, values: values.without("enabled"), enabled, label })
    }

    /// Takes out a value that is not one of the class's fields.
    pub(super) fn take_stray(&mut self, vm: &Vm, name: &str) -> Option<Value> {
        vm.library().class(&self.class).filter(|class| class.field(name).is_none())?;
        let value = self.values.get(name)?.clone();
        self.values = self.values.without(name);
        Some(value)
    }

    pub(super) fn add(self, editor: &mut WorldEditor<'_>, entity: Key) -> Result<Key, EditError> {
        let key = editor.add_component(entity, &self.class, &self.values)?;
        if self.enabled.is_some() || self.label.is_some() {
            editor.set_enabled(entity, key, self.enabled)?;
            editor.set_label(entity, key, self.label)?;
        }
        Ok(key)
    }
}

/// Notes the classes that come with this one, at any remove.
fn note_recipe(vm: &Vm, class: &ClassId) {
    let ClassId::Script(first) = *class else { return };
    let (library, mut scripts, mut next) = (vm.library(), vec![first], 0);
    while let Some(&script) = scripts.get(next) {
        vm.note(Topic::asset(script));
        for name in library.class(&ClassId::Script(script)).iter().flat_map(|class| &class.recipe) {
            match vm.note_class(name, library.resolve_class(script, name)) {
                Some(ClassId::Script(ingredient)) if !scripts.contains(&ingredient) => scripts.push(ingredient),
                _ => {}
            }
        }
        next += 1;
    }
}

fn no_such_class(vm: &Vm, name: &str) -> String {
    if name.contains('/') {
        return format!("'{name}' is a path, not a class. An asset comes from a Field.Asset, or from Editor.Asset");
    }
    format!("There is no class named '{name}'{}", vm.library().class_hint(name))
}
