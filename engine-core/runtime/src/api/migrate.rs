//! Migrating stranded values from an edit script.

use loam_scene::{ClassId, Field, FieldKind, Name, did_you_mean};
use mlua::Value as LuaValue;

use super::call::Call;
use super::classes::class_to_make;
use super::{ApiMember, ToScript, function, plain_copy, stored_value};
use crate::vm::{Outcome, Vm};
use crate::{Migration, Stranding, ValueMap};

pub(super) const GET_STRANDED: ApiMember = function(
    "Editor.GetStranded(): {table}",
    "The fields that have [stranded values](fields.md#migrating) in any world or type. Each has `class`, `field`, \
     `count`, the different `values`, and perhaps `likely`, the field that they probably belong in.",
    |call| call.give(call.vm.editor(|host| host.strandings())?),
);

pub(super) const MIGRATE: ApiMember = function(
    "Editor.Migrate(class: ScriptName, field: string, options?: table): number",
    "Converts a field's stranded values in all worlds and types, and tells how many changed. `field` may be a member, \
     such as `\"stats.hp\"`. Options: `to`, another field to move them to; `map`, a table or a function from old \
     values to new; `discard`, to drop those that are left.",
    migrate,
)
.with_options("to: string, map: table | function, discard: boolean");

impl ToScript for Stranding {
    fn to_script(self, vm: &Vm) -> Outcome<LuaValue> {
        let table = vm.lua.create_table()?;
        table.raw_set("class", vm.library().class_name(&ClassId::Script(self.script)).as_str())?;
        table.raw_set("field", self.path.join("."))?;
        table.raw_set("count", self.count)?;
        table.raw_set("likely", self.targets.first().filter(|_| self.has_likely_target).map(|path| path.join(".")))?;
        table.raw_set("values", plain_copy(vm, None, &self.values.into_iter().collect())?)?;
        Ok(LuaValue::Table(table))
    }
}

fn migrate(call: &Call<'_>) -> Outcome<LuaValue> {
    let (vm, name) = (call.vm, call.arg::<Name>(0)?);
    let id = class_to_make(vm, &name)?;
    let (ClassId::Script(script), Some(class)) = (id.clone(), vm.library().class(&id)) else {
        return Err(format!("'{name}' is not a script that has loaded, so its values cannot be migrated").into());
    };
    let options = call.options(2, &["to", "map", "discard"])?;
    let path_of = |text: Name| Vec::from_iter(text.split('.').map(Name::new));
    let from = path_of(call.arg(1)?);
    let (to, map, discards) = (options.get("to")?.map(path_of), options.get("map")?, options.get("discard")?);
    let mut migration = Migration { script, from: from.clone(), to: None, map: ValueMap::default() };
    let mut count = 0;
    if to.is_some() || map.is_some() || discards != Some(true) {
        let to = to.unwrap_or(from);
        let target = match field_at(&class.fields, &to) {
            Ok(target) => target,
            Err(why) => return Err(format!("Editor.Migrate: {name} {why}").into()),
        };
        let map = map.map(|map| value_map(vm, &migration, target, &map)).transpose()?.unwrap_or_default();
        migration = Migration { to: Some(to), map, ..migration };
        count += vm.editor(|host| host.migrate(&migration))?;
    }
    if discards == Some(true) {
        count += vm.editor(|host| host.migrate(&Migration { to: None, map: ValueMap::default(), ..migration }))?;
    }
    call.give(count)
}

/// Asks the script's table or function about each different value. Nil leaves that value to be converted.
fn value_map(vm: &Vm, migration: &Migration, target: &Field, map: &LuaValue) -> Outcome<ValueMap> {
    if !(map.is_table() || map.is_function()) {
        return Err("Editor.Migrate: the option 'map' must be a table or a function".into());
    }
    let (library, wanted) = (vm.library(), ClassId::Script(migration.script));
    let is_related =
        |script| library.is_a(&ClassId::Script(script), &wanted) || library.is_a(&wanted, &ClassId::Script(script));
    let strandings = vm.editor(|host| host.strandings())?;
    let mut values = ValueMap::default();
    for old in
        strandings.iter().filter(|it| it.path == migration.from && is_related(it.script)).flat_map(|it| &it.values)
    {
        let new: LuaValue = match map {
            LuaValue::Function(function) => function.call(plain_copy(vm, None, old)?)?,
            _ => map
                .as_table()
                .map(|table| Outcome::Ok(table.get(plain_copy(vm, None, old)?)?))
                .transpose()?
                .unwrap_or_default(),
        };
        if !new.is_nil() {
            let refused = |why| format!("Editor.Migrate: what {old} is mapped to {why}");
            values.insert(old, Some(stored_value(vm, &new, Some(item_of(target)), None).map_err(refused)?));
        }
    }
    Ok(values)
}

fn field_at<'a>(fields: &'a [Field], path: &[Name]) -> Result<&'a Field, String> {
    let (name, rest) = path.split_first().ok_or("needs the name of a field")?;
    let field = fields.iter().find(|field| field.name == *name).ok_or_else(|| {
        format!("has no field '{name}' to migrate to{}", did_you_mean(name, fields.iter().map(|it| it.name.as_str())))
    })?;
    if rest.is_empty() { Ok(field) } else { field_at(item_of(field).members(), rest) }
}

fn item_of(field: &Field) -> &Field {
    if let FieldKind::List(item) = &field.kind { item_of(item) } else { field }
}
