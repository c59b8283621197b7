//! The history of a damaged file: a second source for what was lost, and something to keep in its own right.

use rusqlite::Connection;
use rustc_hash::FxHashSet;

use crate::blob_store::{self, Role};
use crate::error::Fault;
use crate::record::blobs_of;
use crate::recording::read_chunk;
use crate::sql::{Columns, Statements, sql_number};
use crate::{Change, ContentHash, Key, Transaction, queries};

/// Assets, each with a row of it or none.
pub(super) type Settled = FxHashSet<(Key, Option<Key>)>;

/// For a file that has lost its cursor: the newest step whose results are all there.
pub(super) fn find_cursor(database: &Connection) -> Result<u64, Fault> {
    let ids = database.all("SELECT id FROM steps ORDER BY id DESC", [], |row| row.unsigned(0))?;
    for &id in &ids {
        let mut is_applied = true;
        let is_readable = for_each_change(database, id, false, |change| {
            is_applied &= match change {
                Change::Asset { key, after, .. } => queries::asset(database, key)? == after,
                Change::Row { asset, key, after, .. } => queries::row(database, asset, key)? == after,
            };
            Ok(())
        })?;
        if is_readable && is_applied {
            return Ok(id);
        }
    }
    Ok(ids.last().map_or(0, |oldest| oldest - 1))
}

/// Puts back the missing assets and rows whose present value a step holds, and counts them. That is the step nearest
/// the cursor that changed each, so the search ends at a step that cannot be read.
/// Those that it puts back or knows to be deleted go in `settled`.
pub(super) fn restore(transaction: &mut Transaction<'_>, cursor: u64, settled: &mut Settled) -> Result<u64, Fault> {
    let (database, mut missing) = (&transaction.connection, Vec::new());
    let mut consider = |change: Change| {
        let (target, is_there, should_be) = match &change {
            Change::Asset { key, after, .. } => {
                ((*key, None), queries::asset(database, *key)?.is_some(), after.is_some())
            }
            Change::Row { asset, key, after, .. } => {
                ((*asset, Some(*key)), queries::row(database, *asset, *key)?.is_some(), after.is_some())
            }
        };
        if !is_there && settled.insert(target) && should_be {
            missing.push(change);
        }
        Ok(())
    };
    for id in (1..=cursor).rev() {
        if !for_each_change(database, id, true, &mut consider)? {
            break;
        }
    }
    for id in cursor + 1.. {
        if !for_each_change(database, id, false, |change| consider(change.reversed()))? {
            break;
        }
    }
    missing.iter().try_for_each(|change| transaction.apply(change))?;
    Ok(missing.len() as u64)
}

/// Deletes every step that undo and redo could not reach from the cursor, or all of them. Gives how many went and stay.
pub(super) fn keep(database: &Connection, cursor: u64, keeps_any: bool) -> Result<(u64, u64), Fault> {
    let (mut first, mut last) = (cursor + 1, cursor);
    while keeps_any && adopt(database, first - 1)? {
        first -= 1;
    }
    while keeps_any && adopt(database, last + 1)? {
        last += 1;
    }
    let range = [first, last].map(sql_number);
    let dropped = database.run("DELETE FROM steps WHERE id NOT BETWEEN ?1 AND ?2", range)?;
    database.run("DELETE FROM step_chunks WHERE step NOT BETWEEN ?1 AND ?2", range)?;
    Ok((dropped as u64, last + 1 - first))
}

/// Makes a step the owner of its blobs, if it can be read and they are all there.
fn adopt(database: &Connection, id: u64) -> Result<bool, Fault> {
    let mut blobs = FxHashSet::<ContentHash>::default();
    let mut is_whole = for_each_change(database, id, false, |change| {
        if let Change::Asset { before, after, .. } = change {
            blobs.extend(blobs_of(before.as_ref()).iter().chain(blobs_of(after.as_ref())));
        }
        Ok(())
    })?;
    for hash in &blobs {
        is_whole &= blob_store::is_stored(database, *hash)?;
    }
    for hash in blobs.into_iter().filter(|_| is_whole) {
        blob_store::own(database, Role::Step, sql_number(id), hash)?;
    }
    Ok(is_whole)
}

/// Tells whether the step could be read to its end.
fn for_each_change(
    database: &Connection,
    id: u64,
    is_last_first: bool,
    mut visit: impl FnMut(Change) -> Result<(), Fault>,
) -> Result<bool, Fault> {
    let sql = "SELECT chunk_count FROM steps WHERE id = ?1 AND chunk_count = (SELECT count(*) FROM step_chunks WHERE step = ?1)";
    let Some(count) = database.first(sql, [sql_number(id)], |row| row.unsigned(0))? else { return Ok(false) };
    for index in 0..count {
        let mut changes = match read_chunk(database, id, if is_last_first { count - 1 - index } else { index }) {
            Err(Fault::Damaged(_)) => return Ok(false),
            read => read?,
        };
        if is_last_first {
            changes.reverse();
        }
        changes.into_iter().try_for_each(&mut visit)?;
    }
    Ok(true)
}
