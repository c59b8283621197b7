//! How the offer words a change.

use loam_scene::brush::{Brush, SOLIDS};
use loam_scene::{Entity, Key, Library, Name, Tweak, TweakKind, Value, World, builtin, euler_degrees};
use loam_ui_assets::format_number;

use crate::looks::{counted, field_label};

/// What the tweak is about, and how that stands in `world`.
pub(super) fn aspect(tweak: &Tweak, world: &World, library: &dyn Library) -> (String, String) {
    let entity = world.entity(tweak.entity);
    let component = |key: &Key| entity?.component(*key);
    let (aspect, state) = match &tweak.kind {
        TweakKind::Field { component: key, path, .. }
            if path[..] == [SOLIDS] && component(key).is_some_and(|it| it.class == builtin::BRUSH.id) =>
        {
            let brush = component(key).and_then(|it| Brush::from_values(&it.values).ok());
            return ("Shape".to_owned(), brush.as_ref().map(describe_shape).unwrap_or_default());
        }
        TweakKind::Field { path, .. } => {
            let names = Vec::from_iter(path.iter().map(|name| field_label(name)));
            let value = value_in_force(tweak, world, library).map(|value| describe(&value, world, library));
            return (names.join(" › "), value.unwrap_or_default());
        }
        TweakKind::Enabled { component: key, .. } => ("Enabled", component(key).map(|it| switch(it.is_enabled()))),
        TweakKind::Label { component: key, .. } => {
            ("Label", component(key).map(|it| it.label.as_deref().unwrap_or("none")))
        }
        TweakKind::Move { .. } => {
            let parent = world.parent(tweak.entity).and_then(|parent| world.entity(parent));
            let place = world
                .sibling_index(tweak.entity)
                .map(|index| format!("number {} in {}", index + 1, parent.map_or("the world", |parent| parent.name())));
            return ("Place in the tree".to_owned(), place.unwrap_or_default());
        }
        TweakKind::AddComponent(_) | TweakKind::RestoreComponent(_) => ("Added", None),
        TweakKind::RemoveComponent(_) => ("Removed", None),
        TweakKind::Create(_) | TweakKind::Restore => ("Created", None),
        TweakKind::Delete => ("Deleted", None),
    };
    (aspect.to_owned(), state.unwrap_or_default().to_owned())
}

/// The value in `world` of the field or switch that the tweak sets, if it sets one.
pub(super) fn value_in_force(tweak: &Tweak, world: &World, library: &dyn Library) -> Option<Value> {
    let entity = world.entity(tweak.entity)?;
    let (component, path): (Key, &[Name]) = match &tweak.kind {
        TweakKind::Field { component, path, .. } => (*component, path),
        TweakKind::Enabled { component, .. } => return Some(entity.component(*component)?.is_enabled().into()),
        _ => return None,
    };
    let class = match component {
        Entity::PROPERTIES => builtin::PROPERTIES.clone(),
        Entity::TRANSFORM => builtin::TRANSFORM.clone(),
        _ => library.class(&entity.component(component)?.class)?,
    };
    let (name, rest) = path.split_first()?;
    let top = class.field(name)?.value_in(entity.values(component)?);
    rest.iter().try_fold(top, |value, name| value.as_record()?.get(name).cloned())
}

pub(crate) fn describe(value: &Value, world: &World, library: &dyn Library) -> String {
    const MOST_ITEMS: usize = 4;
    let numbers = |numbers: &[f32]| Vec::from_iter(numbers.iter().map(|n| format_number(f64::from(*n)))).join(", ");
    match value {
        Value::Nil => "none".to_owned(),
        Value::Bool(is_on) => switch(*is_on).to_owned(),
        Value::Number(number) => format_number(*number),
        Value::Vector(vector) => numbers(&vector.to_array()),
        Value::Color(color) => {
            color.0.iter().fold("#".to_owned(), |hex, part| format!("{hex}{:02X}", (part * 255.0).round() as u8))
        }
        Value::Rotation(rotation) => format!("{}°", numbers(&euler_degrees(*rotation).to_array())),
        Value::Asset(key) => library.path(*key),
        Value::Entity(key) => world.entity(*key).map_or("none", |entity| entity.name()).to_owned(),
        Value::List(items) if items.is_empty() || items.len() > MOST_ITEMS => counted(items.len(), "item", "items"),
        Value::List(items) => Vec::from_iter(items.iter().map(|item| describe(item, world, library))).join("; "),
        Value::Integer(_) | Value::String(_) | Value::Record(_) | Value::Data(_) => value.to_string(),
    }
}

fn describe_shape(brush: &Brush) -> String {
    let [min, max] = brush.bounds();
    let sides = (max - min).to_array().map(|side| format_number((side * 100.0).round() / 100.0));
    format!("{} m, {}", sides.join(" × "), counted(brush.faces().count(), "face", "faces"))
}

fn switch(is_on: bool) -> &'static str {
    if is_on { "on" } else { "off" }
}
