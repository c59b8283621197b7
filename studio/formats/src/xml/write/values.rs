use std::fmt::{self, Debug, Display};

use glam::Quat;
use loam_scene::{Class, ContentHash, Record, Value, euler_degrees, rotation_from_degrees};

use super::Writer;
use crate::xml::Reference;
use crate::xml::text::inferred;

/// Tags that mean something else among fields.
const RESERVED: [&str; 5] = ["field", "item", "imported", "include", "uses"];
/// Those that do so within a graph.
const GRAPH_TAGS: [&str; 4] = ["node", "parameter", "bind", "wire"];

/// A number with the fewest digits that give the same bits.
struct Shortest<T>(T);

impl Writer<'_> {
    /// Marks the fields that `class` would not accept as they are; with no class, all.
    pub(super) fn checked_fields(&mut self, values: &Record, class: Option<&Class>) {
        for (name, value) in values.iter() {
            let is_kept = self.library.is_some_and(|library| {
                let mut dangles = false;
                value.for_each_leaf(&mut |leaf| dangles |= leaf.as_entity().is_some_and(|key| self.lacks_entity(key)));
                let accepted =
                    class.and_then(|it| it.assign(&Record::EMPTY, &[name], Some(value.clone()), library).ok());
                dangles || accepted.is_none_or(|accepted| accepted.get(name) != Some(value))
            });
            self.field(name, value, is_kept);
        }
    }

    pub(super) fn fields(&mut self, values: &Record) {
        values.iter().for_each(|(name, value)| self.field(name, value, false));
    }

    fn field(&mut self, name: &str, value: &Value, is_kept: bool) {
        let is_tag = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
            && !name.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("xml"))
            && !RESERVED.iter().any(|reserved| reserved.eq_ignore_ascii_case(name));
        let is_tag = is_tag && !(self.is_in_graph && GRAPH_TAGS.iter().any(|tag| tag.eq_ignore_ascii_case(name)));
        let tag = if is_tag { name } else { "field" };
        self.open(tag);
        self.optional("name", (!is_tag).then_some(name));
        self.flag("kept", is_kept);
        self.value(value);
        self.close(tag);
    }

    fn value(&mut self, value: &Value) {
        match value {
            Value::Nil => self.attribute("empty", "reference"),
            Value::Bool(flag) => self.attribute("value", flag),
            Value::Integer(integer) => self.attribute("integer", integer),
            Value::Number(number) => self.attribute("value", Shortest(number)),
            Value::String(text) if self.is_tracked() || inferred(text) != *value => self.attribute("text", text),
            Value::String(text) => self.attribute("value", text),
            Value::Vector(vector) => self.parts(["x", "y", "z"], vector.to_array()),
            Value::Color(color) => self.parts(["r", "g", "b", "a"], color.0),
            Value::Rotation(rotation) => self.rotation(*rotation),
            Value::Asset(key) => self.asset("asset", *key),
            Value::Entity(key) => {
                let target = self.world.as_ref().and_then(|world| world.entity(*key)).cloned();
                self.attribute("entity", Reference::to(*key, target.as_ref().map_or("", |target| target.name())));
            }
            Value::List(items) => self.list(items),
            Value::Record(record) if record.is_empty() => self.attribute("empty", "record"),
            Value::Record(record) => self.fields(record),
            Value::Data(data) if self.is_tracked() => {
                self.optional("data", data.0.as_slice().try_into().ok().map(ContentHash));
            }
            Value::Data(data) => {
                let hash = ContentHash::of(&data.0);
                self.written.pieces.insert(hash, data.clone());
                self.attribute("data", hash);
            }
        }
    }

    pub(super) fn parts<const N: usize>(&mut self, names: [&str; N], parts: [f32; N]) {
        names.into_iter().zip(parts).for_each(|(name, part)| self.attribute(name, Shortest(part)));
    }

    fn rotation(&mut self, rotation: Quat) {
        let (degrees, bits) = (euler_degrees(rotation), |rotation: Quat| rotation.to_array().map(f32::to_bits));
        if bits(rotation_from_degrees(degrees)) == bits(rotation) {
            self.attribute("degrees", degrees.to_array().map(|angle| Shortest(angle).to_string()).join(" "));
        } else {
            self.parts(["x", "y", "z", "w"], rotation.to_array());
        }
    }

    fn list(&mut self, items: &[Value]) {
        let joined =
            |word: fn(&Value) -> Option<String>| Some(items.iter().map(word).collect::<Option<Vec<_>>>()?.join(" "));
        if items.is_empty() {
            self.attribute("empty", "list");
        } else if let Some(integers) = joined(|item| Some(item.as_integer()?.to_string())) {
            self.attribute("integers", integers);
        } else if let Some(numbers) =
            joined(|item| if let Value::Number(n) = item { Some(Shortest(n).to_string()) } else { None })
        {
            self.attribute("numbers", numbers);
        } else {
            for item in items {
                self.open("item");
                self.value(item);
                self.close("item");
            }
        }
    }
}

impl<T: Debug> Display for Shortest<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Unlike its display, a float's debug form has an exponent where that is shorter.
        let text = format!("{:?}", self.0);
        f.write_str(text.strip_suffix(".0").unwrap_or(&text))
    }
}
