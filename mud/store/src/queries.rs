//! Reads of assets, rows and local values.

use rusqlite::{Connection, Params};
use rustc_hash::FxHashSet;

use crate::checksum::checksum;
use crate::error::Fault;
use crate::sql::{Columns, SqlRow, Statements, sql_key};
use crate::{AssetRecord, Error, Key, Problem, Reader, Result, Row, TreeViolation, fold_name};

impl Reader {
    pub fn asset(&self, key: Key) -> Result<Option<AssetRecord>> {
        Ok(self.assets_where("key = ?1", [sql_key(key)])?.pop().map(|(_, record)| record))
    }

    /// The assets directly under `parent`, or at the top level, in order of folded name.
    pub fn children(&self, parent: Option<Key>) -> Result<Vec<(Key, AssetRecord)>> {
        self.assets_where("parent IS ?1 ORDER BY folded_name", [parent.map(sql_key)])
    }

    /// In order of key.
    pub fn assets_of_kind(&self, kind: &str) -> Result<Vec<(Key, AssetRecord)>> {
        self.assets_where("kind = ?1 ORDER BY key", [kind])
    }

    /// The asset under `parent` with this name, compared by [`fold_name`].
    pub fn child(&self, parent: Option<Key>, name: &str) -> Result<Option<Key>> {
        self.read(|database| child(database, parent, name))
    }

    /// The asset at a path such as `Models/Door`. Names are compared by [`fold_name`]; spare slashes are ignored.
    pub fn find(&self, path: &str) -> Result<Option<Key>> {
        self.read(|database| {
            let mut found = None;
            for name in names_in(path) {
                found = child(database, found, name)?;
                if found.is_none() {
                    break;
                }
            }
            Ok(found)
        })
    }

    /// The names from the top level down to this asset, joined by `/`. `None` if there is no such asset.
    pub fn path(&self, key: Key) -> Result<Option<String>> {
        self.read(|database| {
            let mut names: Vec<String> = Vec::new();
            let mut visited = FxHashSet::default();
            let mut next = Some(key);
            while let Some(asset) = next {
                if !visited.insert(asset) {
                    return Err(Error::from(TreeViolation::Cycle { asset }).into());
                }
                let sql = "SELECT parent, name FROM assets WHERE key = ?1";
                let found = database.first(sql, [sql_key(asset)], |row| Ok((row.optional_key(0)?, row.get(1)?)))?;
                let Some((parent, name)) = found else { return Ok(None) };
                names.push(name);
                next = parent;
            }
            names.reverse();
            Ok(Some(names.join("/")))
        })
    }

    /// The bytes of an asset's data, its rows' data and its distinct blobs, uncompressed. 0 if there is no such asset.
    pub fn size(&self, key: Key) -> Result<u64> {
        self.read(|database| {
            let sql = "SELECT length(data), blobs FROM assets WHERE key = ?1";
            let found = database.first(sql, [sql_key(key)], |row| Ok((row.unsigned(0)?, row.hashes(1)?)))?;
            let (mut size, hashes) = found.unwrap_or_default();
            let sql = "SELECT coalesce(sum(length(data)), 0) FROM asset_rows WHERE asset = ?1";
            size += database.number(sql, [sql_key(key)])?;
            for hash in FxHashSet::from_iter(hashes) {
                size = size.saturating_add(database.number("SELECT length FROM blobs WHERE hash = ?1", [hash.0])?);
            }
            Ok(size)
        })
    }

    pub fn row(&self, asset: Key, key: Key) -> Result<Option<Row>> {
        self.read(|database| row(database, asset, key))
    }

    pub fn row_count(&self, asset: Key) -> Result<u64> {
        self.read(|database| database.number("SELECT count(*) FROM asset_rows WHERE asset = ?1", [sql_key(asset)]))
    }

    /// Visits the key and data of each row in order of key, allocating nothing per row. Stops at `visit`'s first error.
    pub fn for_each_row<E: From<Error>>(
        &self,
        asset: Key,
        mut visit: impl FnMut(Key, &[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        self.read(|database| {
            let mut statement = database
                .prepare_cached("SELECT key, checksum, uses, data FROM asset_rows WHERE asset = ?1 ORDER BY key")?;
            let mut rows = statement.query([sql_key(asset)])?;
            while let Some(row) = rows.next()? {
                let (key, data) = (row.key(0)?, row.bytes(3)?);
                if checksum(&[Some(asset), Some(key)], &[row.bytes(2)?, data]) != row.get::<_, i64>(1)? {
                    self.damage.get_or_init(|| Problem::ChangedRow { asset, row: key });
                }
                if let Err(error) = visit(key, data) {
                    return Ok(Err(error));
                }
            }
            Ok(Ok(()))
        })?
    }

    /// A value that is kept outside history and the checkpoint.
    pub fn local(&self, name: &str) -> Result<Option<Vec<u8>>> {
        self.read(|database| database.first("SELECT value FROM locals WHERE name = ?1", [name], |row| Ok(row.get(0)?)))
    }

    /// The names of the local values, in order.
    pub fn local_names(&self) -> Result<Vec<String>> {
        self.read(|database| database.all("SELECT name FROM locals ORDER BY name", [], |row| Ok(row.get(0)?)))
    }

    fn assets_where(&self, condition: &'static str, parameters: impl Params) -> Result<Vec<(Key, AssetRecord)>> {
        let sql = format!("SELECT parent, name, kind, blobs, uses, data, key, checksum FROM assets WHERE {condition}");
        self.read(|database| database.all(&sql, parameters, |row| self.verified_record(row)))
    }

    /// The row has the columns of [`record_from`], then the key and the checksum.
    pub(crate) fn verified_record(&self, row: &SqlRow) -> Result<(Key, AssetRecord), Fault> {
        let (asset, record) = (row.key(6)?, record_from(row)?);
        let parts = [record.name.as_bytes(), record.kind.as_bytes(), row.bytes(3)?, row.bytes(4)?, &record.data];
        if checksum(&[Some(asset), record.parent], &parts) != row.get::<_, i64>(7)? {
            self.damage.get_or_init(|| Problem::ChangedAsset { asset });
        }
        Ok((asset, record))
    }
}

pub(crate) fn asset(database: &Connection, key: Key) -> Result<Option<AssetRecord>, Fault> {
    let sql = "SELECT parent, name, kind, blobs, uses, data FROM assets WHERE key = ?1";
    database.first(sql, [sql_key(key)], record_from)
}

pub(crate) fn row(database: &Connection, asset: Key, key: Key) -> Result<Option<Row>, Fault> {
    let sql = "SELECT uses, data FROM asset_rows WHERE asset = ?1 AND key = ?2";
    database.first(sql, [sql_key(asset), sql_key(key)], |row| Ok(Row { uses: row.keys(0)?, data: row.get(1)? }))
}

pub(crate) fn child_keys(database: &Connection, parent: Key) -> Result<Vec<Key>, Fault> {
    database.all("SELECT key FROM assets WHERE parent = ?1", [sql_key(parent)], |row| row.key(0))
}

pub(crate) fn names_in(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|name| !name.is_empty())
}

fn child(database: &Connection, parent: Option<Key>, name: &str) -> Result<Option<Key>, Fault> {
    let sql = "SELECT key FROM assets WHERE parent IS ?1 AND folded_name = ?2";
    database.first(sql, (parent.map(sql_key), fold_name(name)), |row| row.key(0))
}

fn record_from(row: &SqlRow) -> Result<AssetRecord, Fault> {
    Ok(AssetRecord {
        parent: row.optional_key(0)?,
        name: row.get(1)?,
        kind: row.get(2)?,
        blobs: row.hashes(3)?,
        uses: row.keys(4)?,
        data: row.get(5)?,
    })
}
