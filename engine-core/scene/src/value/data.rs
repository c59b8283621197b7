//! Bulk data among the values of a component. See [`crate::bulk`].

use std::fmt;
use std::sync::Arc;

use crate::{ContentHash, Name, Record, Value};

/// The name that it has among a component's values.
pub const BULK: &str = "#bulk";

/// Bytes that never change. Clones share them. The count lies apart from the bytes, so that cloning thousands at each
/// frame does not miss the cache for every one.
#[derive(Clone, Default)]
pub struct Data(pub Arc<Vec<u8>>);

/// Those among a component's values.
pub fn pieces_in(values: &Record) -> impl Iterator<Item = (&Name, &Data)> {
    let entries = values.get(BULK).and_then(Value::as_record).into_iter().flat_map(Record::iter);
    entries.filter_map(|(name, value)| if let Value::Data(data) = value { Some((name, data)) } else { None })
}

pub(crate) fn with_bulk(values: &Record, bulk: Record) -> Record {
    if bulk.is_empty() { values.without(BULK) } else { values.with(BULK, bulk) }
}

impl PartialEq for Data {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

impl fmt::Debug for Data {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Data({}, {} bytes)", ContentHash::of(&self.0), self.0.len())
    }
}
