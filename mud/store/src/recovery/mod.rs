//! Saving what can be read of a damaged file.
//!
//! The file is read page by page, without SQLite. Whatever proves itself by its checksum or hash is written to a new
//! MUD, the history fills in what it can, and all that is derived is made anew.

mod entry;
mod mending;
mod pages;
mod steps;
mod survey;
mod trees;

use std::collections::BTreeSet;
use std::path::Path;
use std::time::UNIX_EPOCH;

use entry::{Entry, State};
use pages::Pages;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, params_from_iter};
use steps::Settled;
use survey::{Find, Gaps, Survey};
use trees::Field;

use crate::connection::MudFile;
use crate::error::{Fault, in_file};
use crate::lock::WriterLock;
use crate::sql::{Columns, Statements, sql_key, sql_number};
use crate::{Error, Key, Mud, Result, Transaction};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Salvage {
    /// How many assets and rows were unreadable, but were found in the history.
    pub restored: u64,
    pub losses: Vec<Loss>,
}

/// A count is `None` if the file's totals were lost too.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Loss {
    /// An empty record stands in for it. It has the folded name and the kind if an index had them, and is else a folder.
    Record(Key),
    /// Its record failed its checksum and is kept all the same, so any part of that may be wrong.
    Integrity(Key),
    /// The asset is now at the top level, with its key in its name.
    Place(Key),
    /// The asset's record no longer lists it.
    Blob(Key),
    /// Those that have left no trace.
    Assets {
        count: Option<u64>,
    },
    /// With the assets that they may have belonged to.
    Rows {
        count: Option<u64>,
        among: Vec<Key>,
    },
    /// Some assets or rows came from pages that may have been free, and so may be out of date or deleted.
    Certainty,
    /// History is kept only if every asset and row is, since a step must find what it left.
    Steps {
        kept: u64,
    },
    Checkpoint,
    Locals,
}

const NOTHING_MISSING: [Option<u64>; 2] = [Some(0); 2];

impl Mud {
    /// Fills this MUD, which must be new, with what can be read of another file. That one is not changed, and this
    /// process must not have it open.
    pub fn salvage(&mut self, damaged: impl AsRef<Path>) -> Result<Salvage> {
        let damaged = damaged.as_ref();
        if let Err(error) = MudFile::identify(damaged)
            && !error.may_be_damage()
        {
            return Err(error);
        }
        let canonical = damaged.canonicalize().map_err(|cause| Error::io(damaged, cause))?;
        if !canonical.is_file() {
            return Err(Error::NothingToRecover { path: damaged.into() });
        }
        let _no_writer = match WriterLock::acquire(&canonical, damaged) {
            Err(error @ Error::AlreadyOpen { .. }) => return Err(error),
            lock => lock.ok(),
        };
        let survey = Survey::new(Pages::open(&canonical).map_err(|cause| Error::io(damaged, cause))?);
        let path = self.file_path().to_owned();
        let mut transaction = self.transaction()?;
        transaction.recording = None;
        let salvage = in_file(&path, || fill(&mut transaction, &survey))?;
        let salvage = salvage.ok_or_else(|| Error::NothingToRecover { path: damaged.into() })?;
        transaction.commit().map(|()| salvage)
    }
}

fn fill(transaction: &mut Transaction<'_>, survey: &Survey) -> Result<Option<Salvage>, Fault> {
    let (mut state, mut has_stray_steps) = (None, false);
    let gaps = survey.run(|find| {
        has_stray_steps |= find.is_stray && matches!(find.entry, Entry::Verbatim("step_chunks"));
        store(transaction, find, &mut state)
    })?;
    mending::assemble_blobs(&transaction.connection)?;
    let cursor = state.map_or_else(|| steps::find_cursor(&transaction.connection), |state| Ok(state.cursor))?;
    let (mut restored, mut strays, mut settled) = (0, 0, Settled::default());
    if missing(&transaction.connection, state, &gaps)? != NOTHING_MISSING {
        restored = steps::restore(transaction, cursor, &mut settled)?;
    }
    if missing(&transaction.connection, state, &gaps)? != NOTHING_MISSING {
        strays = adopt_strays(transaction, survey, &settled)?;
    }

    let [assets, rows] = missing(&transaction.connection, state, &gaps)?;
    let mut losses = mending::stand_in_for_records(transaction, (assets != Some(0)).then_some(survey))?;
    let traceless = assets.map(|count| count.saturating_sub(losses.len() as u64));
    losses.extend((traceless != Some(0)).then_some(Loss::Assets { count: traceless }));
    if rows != Some(0) {
        losses.push(Loss::Rows { count: rows, among: assets_around(&transaction.connection, &gaps)? });
    }
    let has_too_many = state.map_or(Ok(false), |state| has_more_than(&transaction.connection, state))?;
    // A stray step may be one that was undone and discarded.
    let rests_on_strays = strays > 0 || (restored > 0 && has_stray_steps);
    losses.extend((has_too_many || (rests_on_strays && gaps.has_doubts)).then_some(Loss::Certainty));
    losses.append(&mut mending::untangle(transaction)?);
    let is_whole = losses.is_empty();
    losses.append(&mut mending::forget_lost_blobs(transaction)?);

    let database = &transaction.connection;
    if !database.any("SELECT 1 FROM assets", [])? && (state.is_none() || !is_whole) {
        return Ok(None);
    }
    let (dropped, kept) = steps::keep(database, cursor, is_whole)?;
    losses.extend((dropped > 0 || gaps.may_be_in(&["steps"])).then_some(Loss::Steps { kept }));
    let mut checkpoint_time = state.and_then(|state| state.checkpoint_time);
    let may_keep = is_whole && checkpoint_time.is_some() && !gaps.may_be_in(&["checkpoint_assets", "checkpoint_rows"]);
    if !(may_keep && mending::adopt_checkpoint(database)?) {
        let was_set = checkpoint_time.take().is_some() | mending::drop_checkpoint(database)?;
        losses.extend(was_set.then_some(Loss::Checkpoint));
    }
    losses.extend(gaps.may_be_in(&["locals"]).then_some(Loss::Locals));
    mending::drop_unowned_blobs(database)?;
    // No revision that someone remembers may come round again.
    let past_any = || UNIX_EPOCH.elapsed().map_or(0, |elapsed| elapsed.as_millis() as u64);
    let revision = state.map_or_else(past_any, |state| state.revision + 1);
    let sql = "UPDATE state SET cursor = ?1, checkpoint_time = ?2, revision = ?3";
    database.run(sql, (sql_number(cursor), checkpoint_time, sql_number(revision)))?;
    Ok(Some(Salvage { restored, losses }))
}

fn store(transaction: &mut Transaction<'_>, find: Find<'_>, state: &mut Option<State>) -> Result<(), Fault> {
    match find.entry {
        Entry::State(found) => _ = state.get_or_insert(found),
        Entry::Asset(key, record) if !find.is_stray => transaction.put_asset(key, Some(&record))?,
        Entry::Row(asset, key, row) if !find.is_stray => transaction.put_row(asset, key, Some(&row))?,
        Entry::Verbatim(table) => {
            let values = find.fields.iter().map(|field| {
                match *field {
                    // A column that is the row's id is stored as null.
                    Field::Null => find.rowid.map_or(ValueRef::Null, ValueRef::Integer),
                    Field::Integer(number) => ValueRef::Integer(number),
                    Field::Text(text) => ValueRef::Text(text.as_bytes()),
                    Field::Bytes(bytes) => ValueRef::Blob(bytes),
                }
            });
            let sql = format!("INSERT OR IGNORE INTO {table} VALUES ({})", vec!["?"; find.fields.len()].join(", "));
            transaction.connection.run(&sql, params_from_iter(values))?;
        }
        _ => {}
    }
    Ok(())
}

/// The last resort for what is missing. Counts what it takes.
fn adopt_strays(transaction: &mut Transaction<'_>, survey: &Survey, settled: &Settled) -> Result<u64, Fault> {
    let mut count = 0;
    survey.run(|find| {
        match find.entry {
            _ if !find.is_stray => return Ok(()),
            Entry::Asset(key, record) if !settled.contains(&(key, None)) && transaction.asset(key)?.is_none() => {
                transaction.put_asset(key, Some(&record))?;
            }
            Entry::Row(asset, key, row)
                if !settled.contains(&(asset, Some(key))) && transaction.row(asset, key)?.is_none() =>
            {
                transaction.put_row(asset, key, Some(&row))?;
            }
            _ => return Ok(()),
        }
        count += 1;
        Ok(())
    })?;
    Ok(count)
}

/// How many assets and how many rows have not been found, as far as that can be told.
fn missing(database: &Connection, state: Option<State>, gaps: &Gaps) -> Result<[Option<u64>; 2], Fault> {
    let of = |table: &str, total: Option<u64>| -> Result<_, Fault> {
        let found = database.number(&format!("SELECT count(*) FROM {table}"), [])?;
        Ok(total.and_then(|total| total.checked_sub(found)).or((!gaps.may_be_in(&[table])).then_some(0)))
    };
    Ok([of("assets", state.map(|state| state.asset_count))?, of("asset_rows", state.map(|state| state.row_count))?])
}

fn has_more_than(database: &Connection, state: State) -> Result<bool, Fault> {
    let sql = "SELECT 1 WHERE (SELECT count(*) FROM assets) > ?1 OR (SELECT count(*) FROM asset_rows) > ?2";
    database.any(sql, [state.asset_count, state.row_count].map(sql_number))
}

fn assets_around(database: &Connection, gaps: &Gaps) -> Result<Vec<Key>, Fault> {
    let mut assets = BTreeSet::new();
    for (first, last) in &gaps.among_rows {
        let range = [first.map_or(0, sql_key), last.map_or(i64::MAX, sql_key)];
        assets.extend(database.all("SELECT key FROM assets WHERE key BETWEEN ?1 AND ?2", range, |row| row.key(0))?);
    }
    Ok(assets.into_iter().collect())
}
