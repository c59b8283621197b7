//! A brush as the values of its component. Coordinates are plain numbers, since a vector has only 32 bits.

use std::sync::LazyLock;

use glam::DVec3;

use super::solid::MOST_VERTICES;
use super::{Brush, Detail, Face, Form, Result, SOLIDS, Solid, check_counts, refuse};
use crate::{Class, EditError, Key, Record, Value, World, builtin};

/// What is wrong with a field, if it holds a brush's geometry.
pub(crate) fn damage(class: &Class, field: &str, values: &Record) -> Option<String> {
    (field == SOLIDS && class.id == builtin::BRUSH.id).then(|| read(values).err())?
}

impl Brush {
    /// From a `Brush` component.
    pub fn from_values(values: &Record) -> Result<Self> {
        read(values).or_else(|why| refuse(format!("Brush field '{SOLIDS}' {why}")))
    }

    /// What [`SOLIDS`] holds for it.
    pub fn to_value(&self) -> Value {
        self.solids.iter().map(write_solid).collect()
    }
}

fn read(values: &Record) -> std::result::Result<Brush, String> {
    static CUBE: LazyLock<Result<Brush>> = LazyLock::new(|| Form::Box.brush(DVec3::ONE, Detail::default()));
    let stored = values.get(SOLIDS).map_or(Some(&[][..]), Value::as_list).ok_or("must be a list")?;
    if stored.is_empty() {
        return CUBE.clone().map_err(|EditError(why)| why);
    }
    let faces = stored.iter().filter_map(|solid| list(solid, "faces")).map(<[Value]>::len).sum();
    check_counts(stored.len(), faces).map_err(|EditError(why)| format!("is too long. {why}"))?;
    let sound = |(stored, number): (&Value, usize)| {
        let solid = read_solid(stored).ok_or_else(|| {
            format!("item {number} must have 3 'points' for each of up to {MOST_VERTICES} vertices, and 'faces' whose 'corners' count those from 1")
        })?;
        solid.fault().map_or(Ok(solid), |fault| Err(format!("item {number} {fault}")))
    };
    Ok(Brush { solids: stored.iter().zip(1..).map(sound).collect::<std::result::Result<_, _>>()? })
}

fn read_solid(stored: &Value) -> Option<Solid> {
    let (points, []) = list(stored, "points")?.as_chunks::<3>() else { return None };
    let corner = |number: &Value| {
        let number = number.as_number().filter(|number| number.fract() == 0.0)?;
        let [x, y, z] = points.get((number as usize).checked_sub(1)?)?;
        Some(DVec3::new(x.as_number()?, y.as_number()?, z.as_number()?))
    };
    let face = |stored: &Value| {
        let corners = list(stored, "corners").filter(|corners| (3..=MOST_VERTICES).contains(&corners.len()))?;
        let material = stored.as_record()?.get("material").and_then(Value::as_asset);
        Some(Face::new(corners.iter().map(corner).collect::<Option<_>>()?, material))
    };
    list(stored, "faces")?.iter().map(face).collect()
}

fn write_solid(solid: &Solid) -> Value {
    let points = solid.vertices();
    let number =
        |corner: &DVec3| Value::Integer(points.iter().position(|point| point == corner).unwrap_or_default() as i64 + 1);
    let face = |face: &Face| {
        let corners = ("corners", face.corners().iter().map(number).collect());
        Value::Record([corners].into_iter().chain(face.material().map(|key| ("material", Value::Asset(key)))).collect())
    };
    let numbers = points.iter().flat_map(|point| (point + 0.0).to_array()).map(Value::Number);
    Value::Record(Record::from_iter([
        ("points", numbers.collect()),
        ("faces", solid.faces().iter().map(face).collect()),
    ]))
}

fn list<'a>(record: &'a Value, name: &str) -> Option<&'a [Value]> {
    record.as_record()?.get(name)?.as_list()
}

impl World {
    /// The key of the entity's first enabled `Brush`, and its geometry in the world's space, if that is sound.
    pub fn placed_brush(&self, entity: Key) -> Option<(Key, Brush)> {
        let mut components = self.entity(entity)?.components.iter();
        let component = components.find(|it| it.class == builtin::BRUSH.id && it.is_enabled())?;
        let brush = Brush::from_values(&component.values).ok()?.transformed(self.world_matrix(Some(entity))).ok()?;
        Some((component.key, brush))
    }
}
