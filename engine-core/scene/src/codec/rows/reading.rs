use std::sync::Arc;

use super::Row;
use crate::codec::{DecodeError, Decoder};
use crate::{Component, Entity, Key, Name, Record, Value};

type Result<T> = std::result::Result<T, DecodeError>;

struct Reader<'a> {
    input: Decoder<'a>,
    shapes: Vec<Vec<Name>>,
    /// Components without a key or values of their own.
    headings: Vec<Component>,
    shared: Vec<Record>,
    /// Kept between records, so that each takes one allocation.
    values: Vec<Value>,
}

const NOT_LISTED: DecodeError = DecodeError("a row names something that its batch lacks");

pub(super) fn decode_batch(bytes: &[u8]) -> Result<Vec<Row>> {
    let mut input = Decoder::new(bytes);
    let shapes: Vec<Vec<Name>> = input.read()?;
    if !shapes.iter().all(|names| names.is_sorted_by(|a, b| a < b)) {
        return Err(DecodeError("a record's fields are out of order"));
    }
    let headings = (0..input.count()?).map(|_| read_heading(&mut input)).collect::<Result<_>>()?;
    let (shared, count) = (input.read()?, input.count()?);
    let mut reader = Reader { input, shapes, headings, shared, values: Vec::new() };
    let mut rows = Vec::with_capacity(count.min(super::ROWS_A_BATCH));
    let (mut last_key, mut parent) = (0, None);
    for _ in 0..count {
        let key = reader.key(last_key)?;
        last_key = key.bits();
        parent = reader.input.read::<Option<Option<Key>>>()?.unwrap_or(parent);
        rows.push((key, Arc::new(reader.entity(key, parent)?)));
    }
    reader.input.finish().map(|()| rows)
}

fn read_heading(input: &mut Decoder<'_>) -> Result<Component> {
    let (class, role) = input.read()?;
    let (label, enabled) = input.read()?;
    Ok(Component { key: Entity::PROPERTIES, class, role, label, enabled, values: Record::EMPTY })
}

impl Reader<'_> {
    fn key(&mut self, from: u64) -> Result<Key> {
        Key::from_bits(from.wrapping_add_signed(self.input.read()?)).ok_or(DecodeError("a key is out of range"))
    }

    fn entity(&mut self, key: Key, parent: Option<Key>) -> Result<Entity> {
        let (order, origin) = self.input.read()?;
        let (properties, transform) = (self.record()?, self.record()?);
        let count = self.input.count()?;
        let mut components = Vec::with_capacity(count.min(64));
        for _ in 0..count {
            let (key, heading, values) = (self.key(key.bits())?, self.input.read::<usize>()?, self.record()?);
            let Component { class, role, label, enabled, .. } = self.headings.get(heading).ok_or(NOT_LISTED)?;
            let (class, label) = (class.clone(), label.clone());
            components.push(Component { key, class, role: *role, label, enabled: *enabled, values });
        }
        Ok(Entity { parent, order, origin, properties, transform, components: components.into() })
    }

    fn record(&mut self) -> Result<Record> {
        let code: usize = self.input.read()?;
        if code.is_multiple_of(2) {
            return self.shared.get(code / 2).cloned().ok_or(NOT_LISTED);
        }
        let names = self.shapes.get(code / 2).ok_or(NOT_LISTED)?;
        for _ in names {
            self.values.push(self.input.read()?);
        }
        Ok(Record::from_sorted(names.iter().cloned().zip(self.values.drain(..))))
    }
}
