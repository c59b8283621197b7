//! The rules of the asset tree, checked around single keys so that a commit costs what it touched.

use rusqlite::Connection;
use rustc_hash::FxHashSet;

use crate::error::Fault;
use crate::sql::{Columns, Statements, sql_key};
use crate::{Key, Result, TreeViolation, fold_name};

pub(crate) struct TreeChecker<'a> {
    database: &'a Connection,
    /// Assets whose ancestors have been followed already.
    followed: FxHashSet<Key>,
}

impl<'a> TreeChecker<'a> {
    pub(crate) fn new(database: &'a Connection) -> Self {
        Self { database, followed: FxHashSet::default() }
    }

    /// What is wrong with the place of this asset or, if it does not exist, with its absence.
    pub(crate) fn check_stored(&mut self, key: Key) -> Result<Option<TreeViolation>, Fault> {
        let sql = "SELECT parent, name FROM assets WHERE key = ?1";
        let place = |row: &rusqlite::Row| Ok((row.optional_key(0)?, row.get::<_, String>(1)?));
        if let Some((parent, name)) = self.database.first(sql, [sql_key(key)], place)? {
            return self.check_place(key, parent, &name);
        }
        let sql = "SELECT key FROM assets WHERE parent = ?1";
        match self.database.first(sql, [sql_key(key)], |row| row.key(0))? {
            Some(asset) => Ok(Some(TreeViolation::MissingParent { asset, parent: key })),
            None => self.check_rows(key),
        }
    }

    /// What would be wrong with this asset having this parent and name.
    pub(crate) fn check_place(
        &mut self,
        key: Key,
        parent: Option<Key>,
        name: &str,
    ) -> Result<Option<TreeViolation>, Fault> {
        let sql = "SELECT key FROM assets WHERE parent IS ?1 AND folded_name = ?2 AND key != ?3";
        match self.database.first(sql, (parent.map(sql_key), fold_name(name), sql_key(key)), |row| row.key(0))? {
            Some(taken_by) => Ok(Some(TreeViolation::NameTaken { name: name.to_owned(), taken_by })),
            None => self.follow_ancestors(key, parent),
        }
    }

    pub(crate) fn check_rows(&self, asset: Key) -> Result<Option<TreeViolation>, Fault> {
        let are_orphaned = !self.database.any("SELECT 1 FROM assets WHERE key = ?1", [sql_key(asset)])?
            && self.database.any("SELECT 1 FROM asset_rows WHERE asset = ?1", [sql_key(asset)])?;
        Ok(are_orphaned.then_some(TreeViolation::RowsWithoutAsset { asset }))
    }

    fn follow_ancestors(&mut self, mut asset: Key, mut next: Option<Key>) -> Result<Option<TreeViolation>, Fault> {
        let mut chain = FxHashSet::from_iter([asset]);
        let violation = loop {
            let Some(parent) = next.filter(|parent| !self.followed.contains(parent)) else { break None };
            if chain.contains(&parent) {
                break Some(TreeViolation::Cycle { asset: parent });
            }
            let sql = "SELECT parent FROM assets WHERE key = ?1";
            let Some(grandparent) = self.database.first(sql, [sql_key(parent)], |row| row.optional_key(0))? else {
                break Some(TreeViolation::MissingParent { asset, parent });
            };
            chain.insert(parent);
            (asset, next) = (parent, grandparent);
        };
        self.followed.extend(chain);
        Ok(violation)
    }
}
