//! One value, from an element's attributes, text or children.

use glam::{Quat, Vec3};
use loam_scene::input::CONTROLS;
use loam_scene::{Color, Field, FieldKind, Name, Record, Value, rotation_from_degrees};

use super::fields::allow_attributes;
use super::{Reader, by_name};
use crate::xml::Problem;
use crate::xml::scalars;
use crate::xml::text::{inferred, unindented};
use crate::xml::tree::Element;

/// The attributes that each give a whole value.
const WHOLE: &[&str] =
    &["value", "text", "integer", "integers", "numbers", "degrees", "asset", "entity", "data", "empty"];
const AXES: [&str; 4] = ["x", "y", "z", "w"];
const CHANNELS: [&str; 4] = ["r", "g", "b", "a"];

/// Within what the stored form can hold.
const DEEPEST_VALUE: usize = 64;

/// Where a value goes.
#[derive(Clone, Copy)]
pub(super) struct Slot<'s> {
    /// Of the outermost field, for messages.
    pub(super) title: &'s dyn std::fmt::Display,
    /// `None` if the value is to be taken as written.
    pub(super) field: Option<&'s Field>,
    pub(super) inherited: Option<&'s Value>,
    pub(super) depth: usize,
}

impl<'a> Reader<'a> {
    pub(super) fn value(&mut self, element: Element<'a>, slot: Slot<'_>) -> Result<Value, Problem> {
        let failed = |why: String| element.problem(format_args!("{} {why}", slot.title));
        let name: &[&str] = if element.is(&["field"]) { &["name"] } else { &[] };
        let kept: &[&str] = if slot.depth == 0 { &["kept"] } else { &[] };
        let is_message = slot.field.is_some_and(|field| field.kind == FieldKind::Message);
        if is_message && element.get("message").is_some() && slot.depth < DEEPEST_VALUE {
            element.allow_only(&[&["message"], name, kept])?;
            return self.message(element, slot);
        }
        allow_attributes(element, &[WHOLE, &AXES, &CHANNELS, name, kept], slot.field.map_or(&[], Field::members))?;
        let mut wholes = element
            .attributes()
            .filter_map(|(name, text)| Some((*WHOLE.iter().find(|whole| whole.eq_ignore_ascii_case(name))?, text)));
        let has = |names: [&str; 4]| names.iter().any(|name| element.get(name).is_some());
        let (whole, text) = (wholes.next(), element.text().trim());
        let (has_axes, has_channels, has_children) = (has(AXES), has(CHANNELS), element.children().next().is_some());
        let forms = [whole.is_some(), wholes.next().is_some(), has_axes, has_channels, has_children, !text.is_empty()];
        if forms.into_iter().filter(|is_given| *is_given).count() > 1 {
            return Err(failed("is given in two ways at once".to_owned()));
        }
        // With no schema, nothing could supply the other parts.
        let needed = [(has_axes, &AXES[..3]), (has_channels, &CHANNELS[..3])].into_iter().filter(|_| self.is_tracked());
        let mut needed = needed.filter(|(is_given, _)| *is_given).flat_map(|(_, names)| names);
        if let Some(missing) = needed.find(|name| element.get(name).is_none()) {
            return Err(failed(format!("lacks its part '{missing}'")));
        }
        match whole {
            Some((form, text)) => self.whole(element, form, text, slot).map_err(failed),
            None if has_axes => axes(element, slot).map_err(failed),
            None if has_channels => {
                let base = in_force(slot, Value::as_color).unwrap_or(Color::BLACK);
                parts(element, CHANNELS, base.0).map(|channels| Color(channels).into()).map_err(failed)
            }
            None if has_children && slot.depth >= DEEPEST_VALUE => {
                Err(failed(format!("nests more than {DEEPEST_VALUE} deep, the limit")))
            }
            None if has_children && is_message => self.message(element, slot),
            None if has_children => self.compound(element, slot),
            None if slot.field.is_some_and(|field| field.kind == FieldKind::String) => {
                Ok(unindented(element.text()).as_str().into())
            }
            None => self.whole(element, "value", text, slot).map_err(failed),
        }
    }

    fn whole(&mut self, at: Element<'a>, form: &str, text: &'a str, slot: Slot<'_>) -> Result<Value, String> {
        let kind = slot.field.map(|field| &field.kind);
        let is_blank = text.trim().is_empty();
        Ok(match (form, kind) {
            ("value", None) if self.is_tracked() => number_or_boolean(text)?,
            ("value", None) => inferred(text),
            ("text", _) | ("value", Some(FieldKind::String)) => text.into(),
            ("value", Some(FieldKind::Enum(members))) => {
                by_name(text, members.iter().map(Name::as_str), |member| member).unwrap_or(text).into()
            }
            ("value", Some(FieldKind::Control)) => {
                by_name(text, CONTROLS.iter().copied(), |it| it).unwrap_or(text).into()
            }
            ("value", Some(FieldKind::Bool)) => scalars::boolean(text)?.into(),
            ("integer", _) | ("value", Some(FieldKind::Integer)) => scalars::integer(text)?.into(),
            ("value", Some(FieldKind::Number)) => scalars::number(text)?.into(),
            ("value", Some(FieldKind::Vector)) => Vec3::from(scalars::triple(text)?).into(),
            ("value", Some(FieldKind::Color)) => scalars::color(text)?.into(),
            ("degrees", _) | ("value", Some(FieldKind::Rotation)) => {
                rotation_from_degrees(scalars::triple(text)?.into()).into()
            }
            ("asset" | "entity", _) | ("value", Some(FieldKind::Asset(_) | FieldKind::Entity)) if is_blank => {
                Value::Nil
            }
            ("asset", _) | ("value", Some(FieldKind::Asset(_))) => {
                let wanted = if let Some(FieldKind::Asset(wanted)) = kind { *wanted } else { None };
                Value::Asset(self.stated_asset(at, text, wanted, kind.is_none()).map_err(unresolved)?)
            }
            ("entity", _) | ("value", Some(FieldKind::Entity)) => {
                Value::Entity(self.entity(at, text, kind.is_none()).map_err(unresolved)?)
            }
            ("value", Some(FieldKind::List(_))) if is_blank => Value::from_iter([]),
            ("value", Some(FieldKind::List(_))) => return Err("is a list; give each value an <item>".to_owned()),
            ("value", Some(FieldKind::Record(_))) if is_blank => Record::EMPTY.into(),
            ("value", Some(FieldKind::Message)) if is_blank => Value::Nil,
            ("value", Some(FieldKind::Message)) => self.message_kind(at, text, false).map_err(unresolved)?.to_value(),
            ("value", Some(kind)) => return Err(format!("must be {}, not '{text}'", kind.description())),
            ("integers", _) => {
                scalars::words(text).map(|word| scalars::integer(word).map(Value::Integer)).collect::<Result<_, _>>()?
            }
            ("numbers", _) => {
                scalars::words(text).map(|word| scalars::number(word).map(Value::Number)).collect::<Result<_, _>>()?
            }
            ("data", _) => Value::Data((self.data)(scalars::hash(text)?).map_err(unresolved)?),
            _ => match text.trim().to_ascii_lowercase().as_str() {
                "reference" => Value::Nil,
                "list" => Value::from_iter([]),
                "record" => Record::EMPTY.into(),
                _ => return Err(format!("can be an empty list, record or reference, not an empty '{text}'")),
            },
        })
    }

    fn compound(&mut self, element: Element<'a>, slot: Slot<'_>) -> Result<Value, Problem> {
        let inner = Slot { field: None, inherited: None, depth: slot.depth + 1, ..slot };
        let item = match slot.field.map(|field| &field.kind) {
            Some(FieldKind::List(item)) => Some(&**item),
            None if element.children().any(|child| child.is(&["item"])) => None,
            None | Some(FieldKind::Record(_)) => return self.members(element, slot).map(Value::Record),
            Some(kind) => {
                return Err(element.problem(format_args!(
                    "{} must be {}, not elements",
                    slot.title,
                    kind.description()
                )));
            }
        };
        let read = |child: Element<'a>| match child.is(&["item"]) {
            true => self.value(child, Slot { field: item, ..inner }),
            false => Err(child.stray(element, ["item"])),
        };
        element.children().map(read).collect()
    }
}

pub(super) fn unresolved(why: String) -> String {
    format!("cannot be set: {why}")
}

/// A tracked file has its strings as `text`, so that a mistyped number cannot pass for one.
fn number_or_boolean(text: &str) -> Result<Value, String> {
    if text.trim_start().starts_with(|first: char| first.is_ascii_digit() || "+-.\u{2212}".contains(first)) {
        return scalars::number(text).map(Value::Number);
    }
    let advice = "a string is written text=\"...\"";
    scalars::boolean(text)
        .map(Value::Bool)
        .map_err(|_| format!("must be a number, true or false, not '{text}'; {advice}"))
}

fn axes(element: Element<'_>, slot: Slot<'_>) -> Result<Value, String> {
    let [x, y, z, w] = AXES;
    if element.get(w).is_some() {
        Ok(Quat::from_array(parts(element, AXES, [0.0; 4])?).into())
    } else if slot.field.is_some_and(|field| field.kind == FieldKind::Rotation) {
        let base = in_force(slot, Value::as_rotation).map_or(Vec3::ZERO, loam_scene::euler_degrees);
        Ok(rotation_from_degrees(parts(element, [x, y, z], base.into())?.into()).into())
    } else {
        let base = in_force(slot, Value::as_vector).unwrap_or_default();
        Ok(Vec3::from(parts(element, [x, y, z], base.into())?).into())
    }
}

fn in_force<T>(slot: Slot<'_>, as_kind: impl Fn(&Value) -> Option<T>) -> Option<T> {
    slot.inherited.and_then(&as_kind).or_else(|| as_kind(&slot.field?.default))
}

fn parts<const N: usize>(element: Element<'_>, names: [&str; N], mut parts: [f32; N]) -> Result<[f32; N], String> {
    for (name, part) in names.into_iter().zip(&mut parts) {
        if let Some(text) = element.get(name) {
            *part = scalars::float(text).map_err(|why| format!("has the part '{name}', which {why}"))?;
        }
    }
    Ok(parts)
}
