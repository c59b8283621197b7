//! Whether the records, rows and local values are all there, and as they were written.

use rusqlite::Connection;

use crate::checksum::checksum;
use crate::error::Fault;
use crate::sql::{Columns, Statements, unreadable};
use crate::{Problem, Result};

pub(super) fn records(database: &Connection, pending: i64, problems: &mut Vec<Problem>) -> Result<(), Fault> {
    let mut count = 0;
    let sql = "SELECT key, parent, checksum, CAST(name AS BLOB), CAST(kind AS BLOB), blobs, uses, data FROM assets";
    database.each(sql, [], |row| {
        let (asset, parts) = (row.key(0)?, [row.bytes(3)?, row.bytes(4)?, row.bytes(5)?, row.bytes(6)?, row.bytes(7)?]);
        if checksum(&[Some(asset), row.optional_key(1)?], &parts) != row.get::<_, i64>(2)? {
            problems.push(Problem::ChangedAsset { asset });
        }
        count += 1;
        Ok(())
    })?;
    problems.extend(wrong_total(database, "assets", "SELECT asset_count FROM state", pending, count)?);
    Ok(())
}

pub(super) fn rows(database: &Connection, pending: i64, problems: &mut Vec<Problem>) -> Result<(), Fault> {
    let mut count = 0;
    database.each("SELECT asset, key, checksum, uses, data FROM asset_rows", [], |row| {
        let (asset, key) = (row.key(0)?, row.key(1)?);
        if checksum(&[Some(asset), Some(key)], &[row.bytes(3)?, row.bytes(4)?]) != row.get::<_, i64>(2)? {
            problems.push(Problem::ChangedRow { asset, row: key });
        }
        count += 1;
        Ok(())
    })?;
    problems.extend(wrong_total(database, "rows", "SELECT row_count FROM state", pending, count)?);
    Ok(())
}

pub(super) fn locals(database: &Connection, problems: &mut Vec<Problem>) -> Result<(), Fault> {
    database.each("SELECT CAST(name AS BLOB), checksum, value FROM locals", [], |row| {
        if checksum(&[], &[row.bytes(0)?, row.bytes(2)?]) != row.get::<_, i64>(1)? {
            problems.push(Problem::ChangedLocal(String::from_utf8_lossy(row.bytes(0)?).into_owned()));
        }
        Ok(())
    })
}

fn wrong_total(
    database: &Connection,
    what: &'static str,
    sql: &str,
    pending: i64,
    actual: i64,
) -> Result<Option<Problem>, Fault> {
    let stored = database.first(sql, [], |row| Ok(row.get::<_, i64>(0)?))?.ok_or_else(|| unreadable("count"))?;
    let stored = stored.saturating_add(pending);
    Ok((stored != actual).then_some(Problem::WrongTotal { what, stored, actual }))
}
