//! Going through many assets a page at a time, so that neither memory nor one call's time grows with their number.

use crate::error::Fault;
use crate::sql::{Columns, SqlRow, Statements, sql_key, sql_number};
use crate::{AssetRecord, Key, Reader, Result};

/// An asset's place and kind, without its content.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Listed {
    pub key: Key,
    pub parent: Option<Key>,
    pub name: String,
    pub folded_name: String,
    pub kind: String,
}

impl Reader {
    /// The next assets under `parent`, in order of folded name.
    pub fn list_children(&self, parent: Option<Key>, after_folded_name: &str, most: usize) -> Result<Vec<Listed>> {
        let sql = "SELECT key, parent, name, folded_name, kind FROM assets
                   WHERE parent IS ?1 AND folded_name > ?2 ORDER BY folded_name LIMIT ?3";
        self.read(|database| {
            let page = database.all(sql, (parent.map(sql_key), after_folded_name, sql_number(most)), listed_from)?;
            advancing(page, |last| last.folded_name.as_str() > after_folded_name)
        })
    }

    /// The next assets, in order of key.
    pub fn list_all(&self, after: Option<Key>, most: usize) -> Result<Vec<Listed>> {
        let sql = "SELECT key, parent, name, folded_name, kind FROM assets WHERE key > ?1 ORDER BY key LIMIT ?2";
        self.read(|database| {
            let page = database.all(sql, (after.map_or(0, sql_key), sql_number(most)), listed_from)?;
            advancing(page, |last| Some(last.key) > after)
        })
    }

    /// The next assets of this kind, in order of key.
    pub fn list_kind(&self, kind: &str, after: Option<Key>, most: usize) -> Result<Vec<(Key, AssetRecord)>> {
        let sql = "SELECT parent, name, kind, blobs, uses, data, key, checksum FROM assets
                   WHERE kind = ?1 AND key > ?2 ORDER BY key LIMIT ?3";
        self.read(|database| {
            let parameters = (kind, after.map_or(0, sql_key), sql_number(most));
            let page = database.all(sql, parameters, |row| self.verified_record(row))?;
            advancing(page, |(last, _)| Some(*last) > after)
        })
    }

    /// The assets of this kind that have no blob, at the cost of that list.
    pub fn without_blobs(&self, kind: &str) -> Result<Vec<Key>> {
        let sql = "SELECT key FROM assets WHERE kind = ?1 AND blobs = x''";
        self.read(|database| database.all(sql, [kind], |row| row.key(0)))
    }
}

/// A damaged index could otherwise give the same page for ever.
fn advancing<T>(page: Vec<T>, is_further: impl FnOnce(&T) -> bool) -> Result<Vec<T>, Fault> {
    let is_sound = page.last().is_none_or(is_further);
    is_sound.then_some(page).ok_or_else(|| Fault::Damaged("its assets are out of order".to_owned()))
}

fn listed_from(row: &SqlRow) -> Result<Listed, Fault> {
    let (key, parent) = (row.key(0)?, row.optional_key(1)?);
    Ok(Listed { key, parent, name: row.get(2)?, folded_name: row.get(3)?, kind: row.get(4)? })
}
