use rustc_hash::FxHashMap;

use super::Row;
use crate::codec::{Codec, Encoder};
use crate::{Component, Key, Name, Record};

/// Things that are written once, in the order in which they are first met, and then named by their place.
#[derive(Default)]
struct Table {
    places: FxHashMap<Vec<u8>, usize>,
    items: Vec<u8>,
}

#[derive(Default)]
struct Writer {
    /// Lists of field names.
    shapes: Table,
    /// All of a component but its key and values.
    headings: Table,
    shared: Table,
    /// How often each record occurs.
    counts: FxHashMap<Vec<u8>, usize>,
    rows: Encoder,
}

pub(super) fn encode_batch(rows: &[&Row]) -> Vec<u8> {
    let mut writer = Writer::default();
    for (_, row) in rows {
        for record in [&row.properties, &row.transform].into_iter().chain(row.components.iter().map(|it| &it.values)) {
            *writer.counts.entry(record.to_bytes()).or_default() += 1;
        }
    }
    rows.len().encode(&mut writer.rows);
    let (mut last_key, mut last_parent) = (0, None);
    for (key, row) in rows {
        writer.key(*key, std::mem::replace(&mut last_key, key.bits()));
        (std::mem::replace(&mut last_parent, row.parent) != row.parent).then_some(row.parent).encode(&mut writer.rows);
        row.order.encode(&mut writer.rows);
        row.origin.encode(&mut writer.rows);
        writer.record(&row.properties);
        writer.record(&row.transform);
        row.components.len().encode(&mut writer.rows);
        row.components.iter().for_each(|component| writer.component(*key, component));
    }
    let mut bytes = Vec::new();
    for table in [writer.shapes, writer.headings, writer.shared] {
        bytes.extend(table.places.len().to_bytes());
        bytes.extend(table.items);
    }
    bytes.extend(writer.rows.into_bytes());
    bytes
}

impl Writer {
    /// Keys are made by counting, so most are close to the one before.
    fn key(&mut self, key: Key, from: u64) {
        (key.bits().wrapping_sub(from) as i64).encode(&mut self.rows);
    }

    fn component(&mut self, entity: Key, component: &Component) {
        let mut heading = Encoder::default();
        component.class.encode(&mut heading);
        component.role.encode(&mut heading);
        component.label.encode(&mut heading);
        component.enabled.encode(&mut heading);
        self.key(component.key, entity.bits());
        self.headings.place_of(heading.into_bytes()).encode(&mut self.rows);
        self.record(&component.values);
    }

    fn record(&mut self, record: &Record) {
        let bytes = record.to_bytes();
        if self.counts.get(&bytes).is_some_and(|count| *count > 1) {
            return (self.shared.place_of(bytes) * 2).encode(&mut self.rows);
        }
        let names: Vec<Name> = record.iter().map(|(name, _)| name.clone()).collect();
        (self.shapes.place_of(names.to_bytes()) * 2 + 1).encode(&mut self.rows);
        record.iter().for_each(|(_, value)| value.encode(&mut self.rows));
    }
}

impl Table {
    fn place_of(&mut self, item: Vec<u8>) -> usize {
        let next = self.places.len();
        *self.places.entry(item).or_insert_with_key(|item| {
            self.items.extend_from_slice(item);
            next
        })
    }
}
