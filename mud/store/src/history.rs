//! Stored undo. Steps have consecutive ids, and the cursor is the id of the last one that is applied.

use std::ops::RangeInclusive;

use rusqlite::Connection;

use crate::blob_store::Role;
use crate::error::Fault;
use crate::record::check_size;
use crate::recording::read_chunk;
use crate::sql::{Columns, SqlRow, Statements, sql_number, unreadable};
use crate::{Change, Mud, Reader, Result, Transaction};

/// What the caller says about a step. The MUD stores it and gives it no meaning.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct StepInfo {
    pub label: String,
    /// Seconds since the Unix epoch.
    pub time: i64,
    pub origin: u8,
    pub note: Vec<u8>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct StepSummary {
    pub id: u64,
    pub label: String,
    pub time: i64,
    pub origin: u8,
    /// What the step takes up in the file, compressed, with the blobs that it lets go of.
    pub bytes: u64,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct History {
    /// Oldest first. Those with an id past the cursor can be redone.
    pub steps: Vec<StepSummary>,
    /// The id of the last applied step, which may have been forgotten. 0 at first.
    pub cursor: u64,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Step {
    pub note: Vec<u8>,
    /// In order of application.
    pub changes: Vec<Change>,
}

impl Reader {
    /// Lists the steps without reading their changes.
    pub fn history(&self) -> Result<History> {
        self.read(|database| {
            let sql = "SELECT id, label, time, origin, bytes FROM steps ORDER BY id";
            Ok(History { steps: database.all(sql, [], summary_from)?, cursor: cursor(database)? })
        })
    }

    pub fn step(&self, id: u64) -> Result<Option<Step>> {
        self.read(|database| {
            database.first("SELECT note, chunk_count FROM steps WHERE id = ?1", [sql_number(id)], |row| {
                let mut changes = Vec::new();
                for position in 0..row.unsigned(1)? {
                    changes.append(&mut read_chunk(database, id, position)?);
                }
                Ok(Step { note: row.get(0)?, changes })
            })
        })
    }
}

impl Mud {
    /// Takes back the step at the cursor and gives it, or `None` if there is nothing to undo.
    pub fn undo(&mut self) -> Result<Option<StepSummary>> {
        self.transaction()?.travel(Direction::Back)
    }

    /// Applies the step after the cursor again and gives it, or `None` if there is nothing to redo.
    pub fn redo(&mut self) -> Result<Option<StepSummary>> {
        self.transaction()?.travel(Direction::Forward)
    }

    /// Undoes or redoes until this step is the last applied, or there are no more, all in one transaction.
    pub fn travel_to(&mut self, id: u64) -> Result<()> {
        let mut transaction = self.transaction()?;
        let from = transaction.read(cursor)?;
        let direction = if id < from { Direction::Back } else { Direction::Forward };
        for _ in 0..from.abs_diff(id) {
            if transaction.take_step(direction)?.is_none() {
                break;
            }
        }
        transaction.commit()
    }
}

impl Transaction<'_> {
    /// Commits as the step after the cursor, even if nothing changed. Steps that could be redone are dropped.
    pub fn commit_step(mut self, info: StepInfo) -> Result<StepSummary> {
        let StepInfo { label, time, origin, note } = info;
        check_size("a step's label and note", label.len() + note.len())?;
        let summary = self.attempt(|transaction| {
            let id = cursor(&transaction.connection)? + 1;
            let step = sql_number(id);
            transaction.delete_steps(step..=i64::MAX)?;
            let recording = transaction.recording.take().unwrap_or_default();
            let database = &transaction.connection;
            let body = recording.store(database, step)?;
            let bytes = body.bytes.saturating_add((label.len() + note.len()) as u64);
            database.run(
                "INSERT INTO steps VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)",
                (step, time, origin, sql_number(bytes), sql_number(body.chunk_count), &label, &note),
            )?;
            set_cursor(database, id)?;
            Ok(StepSummary { id, label, time, origin, bytes })
        })?;
        self.commit()?;
        Ok(summary)
    }

    /// Forgets the applied steps with a lower id than `id`. Steps that can be redone are never forgotten.
    pub fn forget_steps_before(&mut self, id: u64) -> Result<()> {
        self.attempt(|transaction| {
            let last = id.saturating_sub(1).min(cursor(&transaction.connection)?);
            transaction.delete_steps(0..=sql_number(last))
        })
    }

    fn delete_steps(&mut self, ids: RangeInclusive<i64>) -> Result<(), Fault> {
        let (database, blobs) = self.database_and_blobs();
        database.run("DELETE FROM steps WHERE id BETWEEN ?1 AND ?2", [ids.start(), ids.end()])?;
        database.run("DELETE FROM step_chunks WHERE step BETWEEN ?1 AND ?2", [ids.start(), ids.end()])?;
        blobs.release(database, Role::Step, ids)
    }

    fn travel(mut self, direction: Direction) -> Result<Option<StepSummary>> {
        let summary = self.take_step(direction)?;
        self.commit().map(|()| summary)
    }

    fn take_step(&mut self, direction: Direction) -> Result<Option<StepSummary>> {
        self.recording = None;
        self.attempt(|transaction| {
            let cursor = cursor(&transaction.connection)?;
            let (id, new_cursor) = match direction {
                Direction::Back => (cursor, cursor.saturating_sub(1)),
                Direction::Forward => (cursor + 1, cursor + 1),
            };
            let sql = "SELECT id, label, time, origin, bytes, chunk_count FROM steps WHERE id = ?1";
            let found = transaction
                .connection
                .first(sql, [sql_number(id)], |row| Ok((summary_from(row)?, row.unsigned(5)?)))?;
            let Some((summary, chunk_count)) = found else { return Ok(None) };
            transaction.apply_step(id, chunk_count, direction)?;
            set_cursor(&transaction.connection, new_cursor)?;
            Ok(Some(summary))
        })
    }

    fn apply_step(&mut self, id: u64, chunk_count: u64, direction: Direction) -> Result<(), Fault> {
        for index in 0..chunk_count {
            match direction {
                Direction::Forward => {
                    read_chunk(&self.connection, id, index)?.iter().try_for_each(|change| self.apply(change))?;
                }
                Direction::Back => {
                    let changes = read_chunk(&self.connection, id, chunk_count - 1 - index)?;
                    changes.into_iter().rev().try_for_each(|change| self.apply(&change.reversed()))?;
                }
            }
        }
        Ok(())
    }
}

#[derive(Clone, Copy)]
enum Direction {
    Back,
    Forward,
}

pub(crate) fn cursor(database: &Connection) -> Result<u64, Fault> {
    database.first("SELECT cursor FROM state", [], |row| row.unsigned(0))?.ok_or_else(|| unreadable("undo cursor"))
}

fn set_cursor(database: &Connection, cursor: u64) -> Result<(), Fault> {
    database.run("UPDATE state SET cursor = ?1", [sql_number(cursor)]).map(drop)
}

fn summary_from(row: &SqlRow) -> Result<StepSummary, Fault> {
    Ok(StepSummary {
        id: row.unsigned(0)?,
        label: row.get(1)?,
        time: row.get(2)?,
        origin: row.get(3)?,
        bytes: row.unsigned(4)?,
    })
}
