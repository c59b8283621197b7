use std::rc::Rc;

use glam::{Quat, Vec3};
use loam_scene::{AssetKind, Color, Field, FieldKind, HandleSpace, Name, Value, did_you_mean};
use mlua::{Table, Value as LuaValue};

use super::call::{Call, Options};
use super::convert::{BYTES_A_VALUE, stored_value};
use super::objects::userdata;
use super::{ApiSection, Argument, Shaper, function};
use crate::vm::Outcome;

/// What the `Field` functions return.
#[derive(Clone)]
pub(super) struct Descriptor {
    pub field: Rc<Field>,
    /// How many values it holds, and how deep.
    pub weight: usize,
    pub depth: usize,
}

userdata!(Descriptor, "a Field declaration");

/// A kind's own options, and then those that every kind takes.
macro_rules! options {
    ($($own:literal)?) => {
        concat!($($own, ", ",)? "was: string | {string}, tip: string")
    };
}

pub(super) const COMMON_OPTIONS: &str = options!();
const RANGE: &str = options!("min: number, max: number, slider: boolean, step: number");
const REFERENCE: &str = options!("required: boolean");

pub(super) static FIELD: ApiSection = ApiSection {
    title: "Field",
    doc: "Declares a field of a class, where a plain default says too little. Every kind takes the options `was`, a \
          former name or a list of them, and `tip`, a tooltip.",
    members: &[
        function("Field.Bool(default?: boolean, options?: table): Field<boolean>", "A check box.", |call| {
            simple(call, Field::bool("", false))
        })
        .with_options(COMMON_OPTIONS),
        function(
            "Field.Integer(default?: number, options?: table): Field<number>",
            "A whole number. Options: as for `Field.Number`.",
            |call| simple(call, Field::integer("", 0)),
        )
        .with_options(RANGE),
        function(
            "Field.Number(default?: number, options?: table): Field<number>",
            "A number. Options: `min`, `max`; `slider`, which needs both; `step`, how far a drag moves it at a time.",
            |call| simple(call, Field::number("", 0.0)),
        )
        .with_options(RANGE),
        function(
            "Field.String(default?: string, options?: table): Field<string>",
            "Text. Options: `maxLength`, `required`.",
            |call| simple(call, Field::string("", "")),
        )
        .with_options(options!("maxLength: number, required: boolean")),
        function(
            "Field.Enum(default: string, members: {string}, options?: table): Field<string>",
            "One of several names. It is stored by name, so members can be added and reordered.",
            choice,
        )
        .with_options(COMMON_OPTIONS),
        function(
            "Field.Vector3(default?: Vector3, options?: table): Field<Vector3>",
            "A vector. Options: `min` and `max`, for each part; `handle`, to drag it in the viewport as a point in the \
             space `\"local\"` (or `true`), `\"parent\"` or `\"world\"`, or as an `\"offset\"` along the world's axes.",
            |call| simple(call, Field::vector("", Vec3::ZERO)),
        )
        .with_options(options!("min: number, max: number, handle: boolean | string")),
        function("Field.Color(default?: Color, options?: table): Field<Color>", "A colour.", |call| {
            simple(call, Field::color("", Color::WHITE))
        })
        .with_options(COMMON_OPTIONS),
        function("Field.Quaternion(default?: Quaternion, options?: table): Field<Quaternion>", "A rotation.", |call| {
            simple(call, Field::rotation("", Quat::IDENTITY))
        })
        .with_options(COMMON_OPTIONS),
        function(
            "Field.Asset(kind?: string, options?: table): Field<Asset?>",
            "An asset of a kind, such as `\"Model\"` or `\"World\"`, or of any. `\"Type\"` takes models too. Option: \
             `required`.",
            asset,
        )
        .with_options(REFERENCE),
        function(
            "Field.Entity(options?: table): Field<Entity?>",
            "An entity of the same world. Option: `required`.",
            |call| declare(call, &Shaper::new(call.vm, 0), Field::entity(""), LuaValue::Nil, 0),
        )
        .with_options(REFERENCE),
        function(
            "Field.Message(options?: table): Field<table?>",
            "A message for `entity:Send`, or nil. Assign `{ kind = \"Damage\", fields = { amount = 5 } }`, or a kind \
             alone. When read, `kind` is a built-in's name or else an Asset. Option: `required`.",
            |call| declare(call, &Shaper::new(call.vm, 0), Field::message(""), LuaValue::Nil, 0),
        )
        .with_options(REFERENCE),
        function(
            "Field.List(item: any, options?: table): Field<{any}>",
            "A list. `item` is a declaration or a plain default. Options: `default`, `maxLength`, `required`.",
            list,
        )
        .with_options(options!("default: {any}, maxLength: number, required: boolean")),
        function(
            "Field.Record(members: table, options?: table): Field<table>",
            "Named members, each a declaration or a plain default.",
            record,
        )
        .with_options(COMMON_OPTIONS),
        super::curve::CURVE,
        super::curve::GRADIENT,
        super::layout::HEADING,
        super::layout::BUTTON,
        super::kind::KIND,
    ],
};

fn simple(call: &Call<'_>, field: Field) -> Outcome<LuaValue> {
    declare(call, &Shaper::new(call.vm, 0), field, call.raw(0), 1)
}

fn choice(call: &Call<'_>) -> Outcome<LuaValue> {
    let members: Vec<Name> = call.arg(1)?;
    let first = members.first().cloned().ok_or("Field.Enum needs at least one member")?;
    let mut sorted: Vec<&Name> = members.iter().collect();
    sorted.sort();
    if let Some(pair) = sorted.windows(2).find(|pair| pair[0] == pair[1]) {
        return Err(format!("Field.Enum has the member '{}' twice", pair[0]).into());
    }
    let field = Field::new("", FieldKind::Enum(members), Value::String(first));
    declare(call, &Shaper::new(call.vm, 0), field, call.raw(0), 2)
}

fn asset(call: &Call<'_>) -> Outcome<LuaValue> {
    let has_kind = !call.raw(0).is_table();
    let name: Option<Name> = if has_kind { call.arg(0)? } else { None };
    let kind = name.map(|name| {
        let hint = || did_you_mean(&name, AssetKind::ALL.iter().map(|kind| kind.name()));
        AssetKind::from_name(&name).ok_or_else(|| format!("Field.Asset: there is no kind of asset '{name}'{}", hint()))
    });
    let field = Field::new("", FieldKind::Asset(kind.transpose()?), Value::Nil);
    declare(call, &Shaper::new(call.vm, 0), field, LuaValue::Nil, usize::from(has_kind))
}

fn list(call: &Call<'_>) -> Outcome<LuaValue> {
    let mut shaper = Shaper::new(call.vm, usize::MAX);
    let item =
        shaper.field(&call.raw(0)).map_err(|why| format!("Field.List cannot take this item, because it {why}"))?;
    let default = call.arg::<Option<Table>>(1)?.map(|options| options.raw_get("default")).transpose()?;
    declare(call, &shaper, Field::list("", item), default.unwrap_or_default(), 1)
}

fn record(call: &Call<'_>) -> Outcome<LuaValue> {
    let mut shaper = Shaper::new(call.vm, usize::MAX);
    let field = shaper.field(&call.raw(0)).map_err(|why| format!("Field.Record cannot take this, because it {why}"))?;
    if !matches!(field.kind, FieldKind::Record(_)) {
        return Err(call.refuse(0, "a table of named members"));
    }
    declare(call, &shaper, field, LuaValue::Nil, 1)
}

/// Applies the options at `index`, and the default if there is one.
pub(super) fn declare(
    call: &Call<'_>,
    shaper: &Shaper<'_>,
    mut field: Field,
    default: LuaValue,
    index: usize,
) -> Outcome<LuaValue> {
    let taker = call.member.path();
    let options = call.options(index, &Vec::from_iter(call.member.option_names()))?;
    (field.min, field.max) = (options.get("min")?, options.get("max")?);
    let (min, max) = (field.min.unwrap_or(f64::NEG_INFINITY), field.max.unwrap_or(f64::INFINITY));
    if min.is_nan() || max.is_nan() || min > max {
        return Err(format!("{taker}: min must not be more than max").into());
    }
    (field.min, field.max) = (field.min.filter(|min| min.is_finite()), field.max.filter(|max| max.is_finite()));
    field.max_length = options.get("maxLength")?.or(field.max_length);
    field.handle = match options.get::<LuaValue>("handle")?.unwrap_or_default() {
        LuaValue::Nil | LuaValue::Boolean(false) => None,
        LuaValue::Boolean(true) => Some(HandleSpace::Local),
        other => Some(Name::from_argument(&other).and_then(|name| HandleSpace::from_name(&name)).ok_or_else(|| {
            format!("{taker}: the option 'handle' must be true, \"local\", \"parent\", \"world\" or \"offset\"")
        })?),
    };
    (field.is_slider, field.step) = (options.get("slider")?.unwrap_or(false), options.get("step")?);
    if field.is_slider && !(min < max && (max - min).is_finite()) {
        return Err(format!("{taker}: a slider needs a min, and a max above it").into());
    } else if field.step.is_some_and(|step| !(step.is_normal() && step > 0.0)) {
        return Err(format!("{taker}: the option 'step' must be more than 0").into());
    }
    describe(&mut field, &options)?;
    let refused = |why| format!("{taker}: the default {why}");
    let default = match (default, &field.kind) {
        (LuaValue::Nil, FieldKind::Integer) => Some(0.0_f64.max(min.ceil()).min(max.floor()).into()),
        (LuaValue::Nil, FieldKind::Number) => Some(0.0_f64.clamp(min, max).into()),
        (LuaValue::Nil, _) => None,
        (given, _) => Some(stored_value(call.vm, &given, Some(&field), None).map_err(refused)?),
    };
    if let Some(default) = default {
        // Reading it back fills in the members that the records of a list leave out.
        let stored = loam_scene::Record::EMPTY.with("", field.accept(default, &*call.vm.library()).map_err(refused)?);
        field.default = field.value_in(&stored);
        call.vm.validate_kinds(&field, &field.default, &[]).map_err(|error| refused(error.to_string()))?;
    }
    field.required = options.get("required")?.unwrap_or(false);

    let mut weight = field.tip.len() / BYTES_A_VALUE + field.former_names.len();
    field.default.for_each_leaf(&mut |leaf| weight += 1 + leaf.as_str().map_or(0, str::len) / BYTES_A_VALUE);
    if let FieldKind::Enum(members) = &field.kind {
        weight += members.len() / 2;
    }
    call.give(shaper.descriptor(field, weight / 2))
}

/// Applies the options that every kind takes.
pub(super) fn describe(field: &mut Field, options: &Options<'_>) -> Outcome<()> {
    field.tip = options.get::<Name>("tip")?.unwrap_or_default().into();
    field.former_names = match options.get::<LuaValue>("was")?.as_ref().and_then(Vec::from_argument) {
        Some(names) => names,
        None => options.get("was")?.into_iter().collect(),
    };
    Ok(())
}
