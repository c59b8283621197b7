//! Reads the whole file and works out afresh everything that writes keep up bit by bit.

mod contents;

use std::collections::{BTreeMap, BTreeSet};

use rusqlite::Connection;

use crate::blob_store::Role;
use crate::error::Fault;
use crate::record::blobs_of;
use crate::recording::read_chunk;
use crate::sql::{Columns, Statements, sql_key, sql_number};
use crate::tree::TreeChecker;
use crate::{
    BlobStream, Change, ContentHash, Key, Problem, Reader, Result, check_name, checkpoint, fold_name, format, history,
};

impl Reader {
    /// A problem that [`Reader::check`] found, with the asset that it hurts named by its path.
    pub(crate) fn in_words(&self, problem: &Problem) -> String {
        let (asset, part) = match *problem {
            Problem::ChangedAsset { asset } => (Some(asset), ""),
            Problem::ChangedRow { asset, .. } => (Some(asset), "a part of "),
            Problem::CorruptBlob(hash) | Problem::MissingBlob(hash) => {
                (self.assets_with_blob(hash).ok().and_then(|assets| assets.first().copied()), "the content of ")
            }
            _ => (None, ""),
        };
        let path = asset.and_then(|asset| self.path(asset).ok()?);
        path.map_or_else(|| problem.to_string(), |path| format!("{part}'{path}' is not as it was saved"))
    }

    /// Everything that is wrong with the file. A part that cannot be read is a problem too, and the rest is checked.
    pub fn check(&self) -> Result<Vec<Problem>> {
        self.read(|database| {
            let mut check = Check { database, problems: Vec::new(), blob_references: BTreeSet::new() };
            check.part("the database", Check::integrity);
            check.part("the tables", Check::tables);
            let [new_assets, new_rows] = self.pending_counts.totals;
            check.part("the records", |check| contents::records(database, new_assets, &mut check.problems));
            check.part("the rows", |check| contents::rows(database, new_rows, &mut check.problems));
            check.part("the local values", |check| contents::locals(database, &mut check.problems));
            check.part("the asset tree", Check::tree);
            check.part("the dependencies", |check| check.dependencies(self.pending_counts.iter()));
            let references_are_known = check.part("the assets", Check::assets)
                & check.part("the history", Check::history)
                & check.part("the checkpoint", Check::checkpoint);
            check.part("the blobs", Check::blobs);
            if references_are_known {
                check.part("the owners of blobs", Check::blob_owners);
            }
            Ok(check.problems)
        })
    }
}

struct Check<'a> {
    database: &'a Connection,
    problems: Vec<Problem>,
    /// Role, owner and hash, as `blob_owners` should have them.
    blob_references: BTreeSet<(i64, i64, ContentHash)>,
}

impl Check<'_> {
    /// Gives whether the part is free of problems.
    fn part(&mut self, part: &'static str, check: impl FnOnce(&mut Self) -> Result<(), Fault>) -> bool {
        let known_problems = self.problems.len();
        if let Err(fault) = check(self) {
            self.problems.push(Problem::Unreadable { part, cause: fault.in_words() });
        }
        self.problems.len() == known_problems
    }

    fn integrity(&mut self) -> Result<(), Fault> {
        self.database.each("PRAGMA integrity_check", [], |row| {
            let report: String = row.get(0)?;
            self.problems.extend((report != "ok").then_some(Problem::Integrity(report)));
            Ok(())
        })
    }

    /// Opening a project reads columns that nothing else here does.
    fn tables(&mut self) -> Result<(), Fault> {
        let blank = format::blank()?;
        for table in
            blank.all("SELECT name FROM sqlite_schema WHERE type = 'table'", [], |row| Ok(row.get::<_, String>(0)?))?
        {
            let columns = |database: &Connection| {
                database.all(&format!("PRAGMA table_info({table})"), [], |row| Ok(row.get::<_, String>(1)?))
            };
            if columns(self.database)? != columns(&blank)? {
                self.problems.push(Problem::WrongTables);
                break;
            }
        }
        Ok(())
    }

    fn tree(&mut self) -> Result<(), Fault> {
        let mut checker = TreeChecker::new(self.database);
        self.database.each("SELECT key, parent, name FROM assets", [], |row| {
            let violation = checker.check_place(row.key(0)?, row.optional_key(1)?, &row.get::<_, String>(2)?)?;
            self.problems.extend(violation.map(Problem::Tree));
            Ok(())
        })?;
        // An asset that was reached from below before its own turn is reported on both occasions.
        let mut reported = BTreeSet::new();
        self.problems.retain(|problem| reported.insert(problem.to_string()));
        self.database.each("SELECT DISTINCT asset FROM asset_rows", [], |row| {
            self.problems.extend(checker.check_rows(row.key(0)?)?.map(Problem::Tree));
            Ok(())
        })
    }

    fn dependencies(&mut self, pending: impl Iterator<Item = ((Key, Key), i64)>) -> Result<(), Fault> {
        #[derive(Default)]
        struct Counts {
            stored: i64,
            actual: i64,
        }
        let mut counts: BTreeMap<_, _> = pending.map(|(pair, stored)| (pair, Counts { stored, actual: 0 })).collect();
        self.database.each("SELECT asset, used, count FROM dependencies", [], |row| {
            let counts = counts.entry((row.key(0)?, row.key(1)?)).or_default();
            counts.stored = counts.stored.saturating_add(row.get(2)?);
            Ok(())
        })?;
        self.database.each("SELECT key, uses FROM assets UNION ALL SELECT asset, uses FROM asset_rows", [], |row| {
            let asset = row.key(0)?;
            row.keys(1)?.into_iter().for_each(|used| counts.entry((asset, used)).or_default().actual += 1);
            Ok(())
        })?;
        for ((asset, used), Counts { stored, actual }) in counts {
            if stored != actual {
                self.problems.push(Problem::WrongDependencyCount { asset, used, stored, actual });
            }
            if actual > 0 && !self.database.any("SELECT 1 FROM assets WHERE key = ?1", [sql_key(used)])? {
                self.problems.push(Problem::DanglingUse { asset, used });
            }
        }
        Ok(())
    }

    fn assets(&mut self) -> Result<(), Fault> {
        self.database.each("SELECT key, name, folded_name, kind, blobs FROM assets", [], |row| {
            let (asset, name, folded_name): (_, String, String) = (row.key(0)?, row.get(1)?, row.get(2)?);
            if check_name(&name).is_err() || fold_name(&name) != folded_name {
                self.problems.push(Problem::BadName { asset });
            }
            let _readable_kind: String = row.get(3)?;
            self.note_references(Role::Asset, sql_key(asset), &row.hashes(4)?);
            Ok(())
        })
    }

    fn history(&mut self) -> Result<(), Fault> {
        let cursor = history::cursor(self.database)?;
        let sql = "SELECT id, chunk_count FROM steps ORDER BY id";
        let steps = self.database.all(sql, [], |row| Ok((row.unsigned(0)?, row.unsigned(1)?)))?;
        // The oldest steps may have been forgotten, but none past the cursor.
        let mut expected = steps.first().map_or(cursor + 1, |&(id, _)| id.min(cursor + 1));
        for (id, chunk_count) in steps {
            if id != expected {
                self.problems.push(Problem::MissingStep(expected));
            }
            expected = id + 1;
            if self.step_body(id, chunk_count).is_err() {
                self.problems.push(Problem::UndecodableStep(id));
            }
        }
        self.problems.extend((expected <= cursor).then_some(Problem::MissingStep(expected)));
        Ok(())
    }

    fn step_body(&mut self, id: u64, chunk_count: u64) -> Result<(), Fault> {
        for position in 0..chunk_count {
            for change in read_chunk(self.database, id, position)? {
                let Change::Asset { before, after, .. } = change else { continue };
                for &hash in blobs_of(before.as_ref()).iter().chain(blobs_of(after.as_ref())) {
                    // A step owns only the blobs that were stored when it was made.
                    let sql = "SELECT 1 FROM blob_owners WHERE role = ?1 AND owner = ?2 AND hash = ?3";
                    if self.database.any(sql, (Role::Step as i64, sql_number(id), hash.0))? {
                        self.note_references(Role::Step, sql_number(id), &[hash]);
                    }
                }
            }
        }
        Ok(())
    }

    fn checkpoint(&mut self) -> Result<(), Fault> {
        checkpoint::for_each_kept_asset(self.database, |key, record| {
            self.note_references(Role::CheckpointAsset, sql_key(key), blobs_of(record.as_ref()));
            Ok(())
        })?;
        checkpoint::for_each_kept_row(self.database, |_, _, _| Ok(()))
    }

    fn blobs(&mut self) -> Result<(), Fault> {
        let mut missing: BTreeSet<_> = self.blob_references.iter().map(|&(_, _, hash)| hash).collect();
        for hash in self.database.all("SELECT hash FROM blobs", [], |row| row.hash(0))? {
            missing.remove(&hash);
            if BlobStream::new(hash).verify(self.database).is_err() {
                self.problems.push(Problem::CorruptBlob(hash));
            }
        }
        self.problems.extend(missing.into_iter().map(Problem::MissingBlob));
        Ok(())
    }

    fn blob_owners(&mut self) -> Result<(), Fault> {
        let sql = "SELECT role, owner, hash FROM blob_owners";
        let stored =
            BTreeSet::from_iter(self.database.all(sql, [], |row| Ok((row.get(0)?, row.get(1)?, row.hash(2)?)))?);
        let wrong: BTreeSet<_> = stored.symmetric_difference(&self.blob_references).map(|&(_, _, hash)| hash).collect();
        self.problems.extend(wrong.into_iter().map(Problem::WrongBlobOwners));
        Ok(())
    }

    fn note_references(&mut self, role: Role, owner: i64, hashes: &[ContentHash]) {
        self.blob_references.extend(hashes.iter().map(|&hash| (role as i64, owner, hash)));
    }
}
