//! Short forms for cached statements, and checked conversions of columns.

use rusqlite::{Connection, Params};

use crate::encoding::{decode_hashes, decode_keys};
use crate::error::Fault;
use crate::{ContentHash, Key, Result};

pub(crate) type SqlRow<'a> = rusqlite::Row<'a>;

pub(crate) trait Statements {
    /// Runs a statement and gives the number of rows that it changed.
    fn run(&self, sql: &str, parameters: impl Params) -> Result<usize, Fault>;

    fn each(
        &self,
        sql: &str,
        parameters: impl Params,
        visit: impl FnMut(&SqlRow) -> Result<(), Fault>,
    ) -> Result<(), Fault>;

    fn first<T>(
        &self,
        sql: &str,
        parameters: impl Params,
        convert: impl FnOnce(&SqlRow) -> Result<T, Fault>,
    ) -> Result<Option<T>, Fault>;

    fn all<T>(
        &self,
        sql: &str,
        parameters: impl Params,
        mut convert: impl FnMut(&SqlRow) -> Result<T, Fault>,
    ) -> Result<Vec<T>, Fault> {
        let mut values = Vec::new();
        self.each(sql, parameters, |row| convert(row).map(|value| values.push(value)))?;
        Ok(values)
    }

    fn any(&self, sql: &str, parameters: impl Params) -> Result<bool, Fault> {
        Ok(self.first(sql, parameters, |_| Ok(()))?.is_some())
    }

    /// The first column of the first row, or 0 if there is no row.
    fn number(&self, sql: &str, parameters: impl Params) -> Result<u64, Fault> {
        Ok(self.first(sql, parameters, |row| row.unsigned(0))?.unwrap_or(0))
    }
}

impl Statements for Connection {
    fn run(&self, sql: &str, parameters: impl Params) -> Result<usize, Fault> {
        Ok(self.prepare_cached(sql)?.execute(parameters)?)
    }

    fn each(
        &self,
        sql: &str,
        parameters: impl Params,
        mut visit: impl FnMut(&SqlRow) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let mut statement = self.prepare_cached(sql)?;
        let mut rows = statement.query(parameters)?;
        while let Some(row) = rows.next()? {
            visit(row)?;
        }
        Ok(())
    }

    fn first<T>(
        &self,
        sql: &str,
        parameters: impl Params,
        convert: impl FnOnce(&SqlRow) -> Result<T, Fault>,
    ) -> Result<Option<T>, Fault> {
        self.prepare_cached(sql)?.query(parameters)?.next()?.map(convert).transpose()
    }
}

pub(crate) trait Columns {
    fn unsigned(&self, column: usize) -> Result<u64, Fault>;
    fn bytes(&self, column: usize) -> Result<&[u8], Fault>;
    fn optional_key(&self, column: usize) -> Result<Option<Key>, Fault>;

    fn key(&self, column: usize) -> Result<Key, Fault> {
        self.optional_key(column)?.ok_or_else(|| unreadable("key"))
    }

    fn length(&self, column: usize) -> Result<usize, Fault> {
        self.unsigned(column)?.try_into().map_err(|_| unreadable("length"))
    }

    fn hash(&self, column: usize) -> Result<ContentHash, Fault> {
        self.bytes(column)?.try_into().map(ContentHash).map_err(|_| unreadable("hash"))
    }

    fn keys(&self, column: usize) -> Result<Vec<Key>, Fault> {
        decode_keys(self.bytes(column)?).ok_or_else(|| unreadable("list of uses"))
    }

    fn hashes(&self, column: usize) -> Result<Vec<ContentHash>, Fault> {
        decode_hashes(self.bytes(column)?).ok_or_else(|| unreadable("list of blobs"))
    }
}

impl Columns for SqlRow<'_> {
    fn unsigned(&self, column: usize) -> Result<u64, Fault> {
        self.get::<_, i64>(column)?.try_into().map_err(|_| unreadable("number"))
    }

    fn bytes(&self, column: usize) -> Result<&[u8], Fault> {
        self.get_ref(column)?.as_blob().map_err(|_| unreadable("value"))
    }

    fn optional_key(&self, column: usize) -> Result<Option<Key>, Fault> {
        let bits = self.get_ref(column)?.as_i64_or_null().map_err(|_| unreadable("key"))?;
        bits.map(|bits| Key::from_bits(bits.cast_unsigned()).ok_or_else(|| unreadable("key"))).transpose()
    }
}

pub(crate) fn sql_key(key: Key) -> i64 {
    key.bits().cast_signed()
}

/// A count, length or step id as a SQLite integer. One that is too large matches nothing that is stored.
pub(crate) fn sql_number(number: impl TryInto<i64>) -> i64 {
    number.try_into().unwrap_or(i64::MAX)
}

pub(crate) fn unreadable(what: &str) -> Fault {
    Fault::Damaged(format!("a stored {what} is unreadable"))
}
