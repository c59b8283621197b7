//! Making what was found obey the rules of a MUD again.

use std::collections::{BTreeMap, BTreeSet};

use rusqlite::Connection;

use super::Loss;
use super::entry::Entry;
use super::survey::{Find, Survey};
use crate::blob_store::{self, Role};
use crate::error::Fault;
use crate::record::blobs_of;
use crate::sql::{Columns, Statements, sql_key};
use crate::tree::TreeChecker;
use crate::{AssetRecord, BlobStream, ContentHash, Key, Transaction, TreeViolation, check_name, checkpoint, fold_name};

/// Makes blobs of the chunks that were found, where those give their hash.
pub(super) fn assemble_blobs(database: &Connection) -> Result<(), Fault> {
    database
        .run("INSERT INTO blobs SELECT hash, sum(length), sum(length(stored)) FROM blob_chunks GROUP BY hash", [])?;
    database.run("INSERT OR IGNORE INTO blobs VALUES (?1, 0, 0)", [ContentHash::of(&[]).0])?;
    for hash in database.all("SELECT hash FROM blobs", [], |row| row.hash(0))? {
        match BlobStream::new(hash).verify(database) {
            Err(Fault::Damaged(_)) => drop(database.run("DELETE FROM blobs WHERE hash = ?1", [hash.0])?),
            verified => verified?,
        }
    }
    Ok(())
}

pub(super) fn drop_unowned_blobs(database: &Connection) -> Result<(), Fault> {
    database.run("DELETE FROM blobs WHERE hash NOT IN (SELECT hash FROM blob_owners)", [])?;
    database.run("DELETE FROM blob_chunks WHERE hash NOT IN (SELECT hash FROM blobs)", []).map(drop)
}

/// Gives a record to each lost asset that has left a trace: children, rows, or its entries in the indexes, which take
/// another survey to find. It is an empty one, unless that survey also finds the asset's own, altered.
pub(super) fn stand_in_for_records(
    transaction: &mut Transaction<'_>,
    survey: Option<&Survey>,
) -> Result<Vec<Loss>, Fault> {
    let database = &transaction.connection;
    let is_lost = |key: Key| database.any("SELECT 1 FROM assets WHERE key = ?1", [sql_key(key)]).map(|found| !found);
    let (mut places, mut kinds, mut altered) = (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
    let mut note = |find: Find<'_>| {
        match find.entry {
            Entry::Place(key, parent, name) if check_name(name).is_ok() && is_lost(key)? => {
                places.entry(key).or_insert((parent, name.to_owned()));
            }
            Entry::Kind(key, kind) if is_lost(key)? => _ = kinds.entry(key).or_insert(kind.to_owned()),
            Entry::Altered(key, record) if !find.is_stray && is_lost(key)? => _ = altered.insert(key, record),
            _ => {}
        }
        Ok(())
    };
    survey.map(|survey| survey.run(&mut note)).transpose()?;
    let sql = "SELECT parent FROM assets WHERE parent NOT NULL UNION SELECT asset FROM asset_rows EXCEPT SELECT key FROM assets";
    let mut lost = BTreeSet::from_iter(database.all(sql, [], |row| row.key(0))?);
    // An index has no checksum, so one entry alone proves nothing.
    lost.extend(places.keys().filter(|key| kinds.contains_key(key)));
    let mut losses = Vec::new();
    for key in lost {
        losses.push(if altered.contains_key(&key) { Loss::Integrity(key) } else { Loss::Record(key) });
        let mut record = altered.remove(&key).unwrap_or_else(|| AssetRecord::folder(None, format!("Recovered {key}")));
        // The damage is in the record, so the indexes know better.
        if let Some((parent, name)) = places.remove(&key) {
            record.parent = parent;
            if fold_name(&record.name) != name {
                record.name = name;
            }
        }
        record.kind = kinds.remove(&key).unwrap_or(record.kind);
        transaction.put_asset(key, Some(&record))?;
    }
    Ok(losses)
}

/// Moves the assets that break a rule of the tree to the top level.
pub(super) fn untangle(transaction: &mut Transaction<'_>) -> Result<Vec<Loss>, Fault> {
    let (database, mut suspects) = (&transaction.connection, Vec::new());
    let mut checker = TreeChecker::new(database);
    database.each("SELECT key FROM assets", [], |row| {
        let key = row.key(0)?;
        suspects.extend(checker.check_stored(key)?.map(|violation| match violation {
            TreeViolation::Cycle { asset } | TreeViolation::MissingParent { asset, .. } => asset,
            _ => key,
        }));
        Ok(())
    })?;
    let mut losses = Vec::new();
    for key in suspects {
        // Moving another may have been enough.
        if TreeChecker::new(&transaction.connection).check_stored(key)?.is_some()
            && let Some(record) = transaction.asset(key)?
        {
            let name = format!("{} {key}", String::from_iter(record.name.chars().take(200)));
            transaction.put_asset(key, Some(&AssetRecord { parent: None, name, ..record }))?;
            losses.push(Loss::Place(key));
        }
    }
    Ok(losses)
}

/// Takes the blobs that were lost out of the records.
pub(super) fn forget_lost_blobs(transaction: &mut Transaction<'_>) -> Result<Vec<Loss>, Fault> {
    let sql = "SELECT owner, hash FROM blob_owners WHERE role = ?1 AND hash NOT IN (SELECT hash FROM blobs)";
    let lost = transaction.connection.all(sql, [Role::Asset as i64], |row| Ok((row.key(0)?, row.hash(1)?)))?;
    let mut losses = Vec::new();
    for (key, hash) in lost {
        let Some(mut record) = transaction.asset(key)? else { continue };
        record.blobs.retain(|blob| *blob != hash);
        transaction.put_asset(key, Some(&record))?;
        losses.push(Loss::Blob(key));
    }
    losses.dedup();
    Ok(losses)
}

/// Makes the checkpoint the owner of its blobs, if it can be read and they are all there.
pub(super) fn adopt_checkpoint(database: &Connection) -> Result<bool, Fault> {
    let adopted = checkpoint::for_each_kept_asset(database, |key, record| {
        blobs_of(record.as_ref()).iter().try_for_each(|hash| match blob_store::is_stored(database, *hash)? {
            true => blob_store::own(database, Role::CheckpointAsset, sql_key(key), *hash),
            false => Err(Fault::Damaged(format!("blob {hash} is lost"))),
        })
    });
    match adopted.and_then(|()| checkpoint::for_each_kept_row(database, |_, _, _| Ok(()))) {
        Err(Fault::Damaged(_)) => Ok(false),
        adopted => adopted.map(|()| true),
    }
}

/// Tells whether it held anything.
pub(super) fn drop_checkpoint(database: &Connection) -> Result<bool, Fault> {
    database.run("DELETE FROM blob_owners WHERE role = ?1", [Role::CheckpointAsset as i64])?;
    Ok(database.run("DELETE FROM checkpoint_assets", [])? + database.run("DELETE FROM checkpoint_rows", [])? > 0)
}
