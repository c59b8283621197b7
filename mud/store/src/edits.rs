//! Everyday edits, made of the primitive writes. Each checks the rules of the tree at once and, if it is refused, has
//! changed nothing.

use rustc_hash::FxHashSet;

use crate::queries::{child_keys, names_in};
use crate::sql::{Columns, Statements, sql_key};
use crate::tree::TreeChecker;
use crate::{AssetRecord, ContentHash, Error, FOLDER_KIND, Key, Result, Transaction, check_name};

impl Transaction<'_> {
    /// Adds an asset under a new key.
    pub fn create(&mut self, record: &AssetRecord) -> Result<Key> {
        let key = Key::generate();
        self.place(key, record)?;
        Ok(key)
    }

    /// Makes the folders of `path` that are missing, and gives the last. `None` for the top level.
    pub fn create_folders(&mut self, path: &str) -> Result<Option<Key>> {
        names_in(path).try_for_each(check_name)?;
        let mut folder = None;
        for name in names_in(path) {
            folder = Some(match self.child(folder, name)? {
                Some(key) => match self.existing(key)? {
                    AssetRecord { name, kind, .. } if kind != FOLDER_KIND => {
                        return Err(Error::NotAFolder { name, kind });
                    }
                    _ => key,
                },
                None => self.create(&AssetRecord::folder(folder, name))?,
            });
        }
        Ok(folder)
    }

    /// Replaces an asset's content. Its place, kind and rows stay.
    pub fn write(&mut self, key: Key, data: &[u8], blobs: &[ContentHash], uses: &[Key]) -> Result<()> {
        let record = AssetRecord { data: data.into(), blobs: blobs.into(), uses: uses.into(), ..self.existing(key)? };
        self.put_asset(key, Some(&record))
    }

    pub fn rename(&mut self, key: Key, name: &str) -> Result<()> {
        self.place(key, &AssetRecord { name: name.to_owned(), ..self.existing(key)? })
    }

    pub fn move_to(&mut self, key: Key, parent: Option<Key>) -> Result<()> {
        self.place(key, &AssetRecord { parent, ..self.existing(key)? })
    }

    /// Deletes an asset, everything under it, and their rows. Uses of them by other assets are left dangling.
    pub fn delete(&mut self, key: Key) -> Result<()> {
        self.existing(key)?;
        let mut parents_first = vec![key];
        let mut visited = FxHashSet::from_iter([key]);
        let mut next = 0;
        while let Some(&parent) = parents_first.get(next) {
            let children = self.read(|database| child_keys(database, parent))?;
            parents_first.extend(children.into_iter().filter(|&child| visited.insert(child)));
            next += 1;
        }
        self.attempt(|transaction| {
            for &asset in parents_first.iter().rev() {
                let sql = "SELECT key FROM asset_rows WHERE asset = ?1 ORDER BY key DESC";
                for row in transaction.connection.all(sql, [sql_key(asset)], |row| row.key(0))? {
                    transaction.put_row(asset, row, None)?;
                }
                transaction.put_asset(asset, None)?;
            }
            Ok(())
        })
    }

    fn existing(&self, key: Key) -> Result<AssetRecord> {
        self.asset(key)?.ok_or(Error::NoSuchAsset(key))
    }

    fn place(&mut self, key: Key, record: &AssetRecord) -> Result<()> {
        check_name(&record.name)?;
        match self.read(|database| TreeChecker::new(database).check_place(key, record.parent, &record.name))? {
            Some(violation) => Err(violation.into()),
            None => self.put_asset(key, Some(record)),
        }
    }
}
