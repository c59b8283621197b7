//! Declaring a kind of field in Lua.

use loam_scene::{CustomKind, Field, FieldKind, Name, Record};
use mlua::{MultiValue, Value as LuaValue};

use super::call::Call;
use super::convert::kind_name;
use super::field::{COMMON_OPTIONS, Descriptor, describe};
use super::kind_code::KindCode;
use super::{ApiMember, Argument, Shaper, function, stored_value};
use crate::vm::{Outcome, Vm};

pub(super) const KIND: ApiMember = function(
    "Field.Kind(name: string, base: any, functions: table): function",
    "Makes a [kind of your own](fields.md#kinds-of-your-own), stored as `base`, a declaration or a plain default. \
     `functions` holds `Validate(value)`, or `Parse(text)` and `Format(value)`, or all three. Gives a function that \
     takes a default and options and declares a field, like the others here.",
    kind,
)
.with_options("Parse: function, Format: function, Validate: function");

/// Describes the function that [`KIND`] gives, for its messages.
static DECLARER: ApiMember =
    super::declaration::callback("Kind(default?: any, options?: table)", "").with_options(COMMON_OPTIONS);

fn kind(call: &Call<'_>) -> Outcome<LuaValue> {
    let (vm, name) = (call.vm, call.arg::<Name>(0)?);
    let script = vm.loading_script().ok_or("Field.Kind works only at the top level of a script of the project")?;
    if !(1..=100).contains(&name.trim().chars().count()) {
        return Err("Field.Kind needs a name of 1 to 100 characters".into());
    }
    let mut shaper = Shaper::new(vm, usize::MAX);
    let base =
        shaper.field(&call.raw(1)).map_err(|why| format!("Field.Kind cannot take this base, because it {why}"))?;
    if base.has_custom_kind() || has_reference(&base) {
        return Err("The base of a kind cannot hold an entity, an asset or another kind of your own".into());
    }
    let functions = call.options(2, &["Parse", "Format", "Validate"])?;
    let (parse, format) = (functions.get("Parse")?, functions.get("Format")?);
    let code = KindCode { parse, format, validate: functions.get("Validate")? };
    if code.parse.is_some() != code.format.is_some() || (code.parse.is_none() && code.validate.is_none()) {
        return Err(format!("The kind '{name}' needs Validate, or both Parse and Format, or all three").into());
    }
    let kind = CustomKind { script, name, is_text: code.parse.is_some() };
    vm.declare_kind(&kind, code)?;
    let base = shaper.descriptor(Field { custom: Some(kind.clone()), ..base }, 0);
    let declarer = move |vm: &Vm, mut arguments: MultiValue| {
        declare(&Call { vm, member: &DECLARER, arguments: arguments.make_contiguous() }, &base, &kind)
    };
    Ok(LuaValue::Function(vm.function(declarer)?))
}

fn declare(call: &Call<'_>, base: &Descriptor, kind: &CustomKind) -> Outcome<LuaValue> {
    let (vm, name, mut field) = (call.vm, &kind.name, Field::clone(&base.field));
    if !(call.raw(1).is_nil() || call.raw(1).is_table()) {
        return Err(format!("{name}: the options must be a table, not {}", kind_name(&call.raw(1))).into());
    }
    describe(&mut field, &call.options(1, &["was", "tip"])?)?;
    let refused = |why: String| format!("{name}: the default {why}");
    let text = Name::from_argument(&call.raw(0)).filter(|_| kind.is_text && field.kind != FieldKind::String);
    let given = match (text, call.raw(0)) {
        (Some(text), _) => Some(vm.parse_kind(&field, &text).map_err(|error| refused(error.to_string()))?),
        (None, LuaValue::Nil) => None,
        (None, given) => Some(stored_value(vm, &given, Some(&field), None).map_err(refused)?),
    };
    if let Some(given) = given {
        field.default = field.value_in(&Record::EMPTY.with("", field.accept(given, &*vm.library()).map_err(refused)?));
    }
    vm.validate_kinds(&field, &field.default, &[]).map_err(|error| refused(error.to_string()))?;
    let mut weight = base.weight;
    field.default.for_each_leaf(&mut |_| weight += 1);
    call.give(Descriptor { depth: base.depth, ..Shaper::new(vm, 0).descriptor(field, weight) })
}

/// A kind's code runs without a world.
fn has_reference(field: &Field) -> bool {
    match &field.kind {
        FieldKind::Entity | FieldKind::Asset(_) => true,
        FieldKind::List(item) => has_reference(item),
        _ => field.members().iter().any(has_reference),
    }
}
