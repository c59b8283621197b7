//! Storing what an operation has prepared, in a project that may have been edited meanwhile.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use loam_scene::codec::Codec;
use loam_scene::{AssetKind, ContentHash, Key};
use loam_team::git::Lock;
use loam_team::{Choices, Delta, Pieces, Progress, Tree, merge};

use super::applying::Cargo;
use super::items::{is_same, item_of};
use super::meeting::waiting_summary;
use super::operation::Report;
use super::receipt::Receipt;
use super::state::{Position, SHARING, Sharing, State, WaitingMerge, position_name};
use super::working::uncommitted;
use crate::error::refuse;
use crate::writer::Job;
use crate::{Asset, Command, Project, Result, StepOrigin, Transaction};

/// An operation that only needs storing. No other can begin while it exists.
pub struct Prepared {
    /// As the operation found it.
    found: State,
    /// Of the repository.
    directory: PathBuf,
    _lock: Lock,
    pub(super) sharing: Sharing,
    /// Where the project is before the arrival, and so after an undo of it.
    pub(super) position: Position,
    pub(super) arrival: Option<Arrival>,
    pub(super) report: Report,
}

/// The undo step of an operation.
pub(super) struct Arrival {
    pub(super) label: String,
    pub(super) delta: Delta,
    pub(super) cargo: Cargo,
    /// Where it leads. With none, it is an edit like any other.
    pub(super) position: Option<Position>,
    /// With none, an edit made meanwhile refuses it.
    pub(super) merging: Option<Merging>,
}

/// What it takes to merge an arrival with edits made meanwhile.
pub(super) struct Merging {
    /// The tree that the delta starts at.
    pub(super) from: Arc<Tree>,
    /// `None` for the remote's side of the present branch.
    pub(super) branch: Option<String>,
}

impl Prepared {
    /// Whether concluding changes assets, and so must wait for a running game to stop.
    pub fn changes_project(&self) -> bool {
        self.arrival.is_some()
    }

    pub(super) fn new(found: State, directory: PathBuf, lock: Lock) -> Self {
        let (sharing, position) = (found.sharing.clone(), found.position.clone());
        Self { found, directory, _lock: lock, sharing, position, arrival: None, report: Report::default() }
    }

    /// Fits the arrival to what the project has become, or gives it up.
    fn catch_up(&mut self, project: &Project, now: &State) -> Result<()> {
        let Some(mut arrival) = self.arrival.take() else { return Ok(()) };
        let (Some(Merging { from, branch }), Some(position)) = (&arrival.merging, &arrival.position) else {
            refuse!("the project was edited meanwhile, so nothing was changed; try again");
        };
        if now.epoch != self.found.epoch {
            let warning = "A sync, merge or switch was undone or redone meanwhile; merge or sync again".to_owned();
            self.report.warnings.push(warning);
            (self.report.summary, self.report.received) = ("Nothing came in".to_owned(), Vec::new());
            return Ok(());
        }
        let edits = uncommitted(&project.assets, &**from, Some(self.found.revision), &Progress::default())?;
        let read = |hashes: &BTreeSet<ContentHash>| -> loam_team::Result<Pieces> {
            let mut pieces = Pieces::from_iter(edits.pieces.clone().into_iter().chain(arrival.cargo.pieces.clone()));
            // The network is not to be used now. Without the tiles the merge waits, and reads them later.
            from.read_pieces(hashes, None, &Progress::default(), &mut pieces).ok();
            Ok(pieces)
        };
        let merged = merge(&**from, &edits.delta, &arrival.delta, &Choices::new(), &read)?;
        if let Some(head) = position.head().filter(|_| !merged.conflicts.is_empty()) {
            let waiting = WaitingMerge::new(head, branch.as_deref(), None);
            self.report.summary = waiting_summary(merged.conflicts.len(), &waiting, &self.position);
            (self.report.received, self.report.conflicts) = (Vec::new(), merged.conflicts);
            self.position.waiting = Some(waiting);
        } else {
            arrival.delta = merged.incoming;
            arrival.cargo.pieces.extend(merged.made);
            self.arrival = Some(arrival);
        }
        Ok(())
    }
}

impl Project {
    /// Stores an operation's result, merged with whatever was edited meanwhile. It uses no network, but costs what came in.
    pub fn conclude(&mut self, mut prepared: Prepared) -> Result<Report> {
        self.require_writer()?;
        self.commit_gesture();
        self.flush()?;
        // An older failure to read has nothing to do with this.
        self.assets.take_failure().ok();
        let (now, found) = (State::read(&self.assets)?, prepared.found.clone());
        if now.sharing != found.sharing || now.epoch == found.epoch && now.position != found.position {
            refuse!("another sync or commit ended meanwhile, so nothing was changed; try again");
        }
        let is_edited = now.revision != found.revision;
        if is_edited {
            prepared.catch_up(self, &now)?;
        }

        prepared.sharing.note_move(&found.position, &prepared.position);
        self.set_local(SHARING, Some(&prepared.sharing.to_bytes()));
        self.set_local(&position_name(found.epoch), Some(&prepared.position.to_bytes()));
        if let Some(arrival) = prepared.arrival.take() {
            // The step is the next revision. Edits made meanwhile lie before it, and are yet to be committed.
            let since = if is_edited { found.revision } else { now.revision + 1 };
            self.run(arrival.into_command(prepared.sharing.clone(), since, found.revision))?;
        }
        self.send(Job::StartStamping);
        self.flush()?;
        if prepared.position.head() != found.position.head() {
            Receipt::discard(&prepared.directory);
        }
        Ok(prepared.report)
    }
}

impl Arrival {
    /// The project differs from where it leads only in what was written after `since`. If it takes the delta in some
    /// way of its own, the step itself counts, and `before` is the revision to go by.
    pub(super) fn into_command(self, mut sharing: Sharing, since: u64, before: u64) -> Command {
        let Self { label, delta, cargo, position, .. } = self;
        let origin = if position.is_some() { StepOrigin::Team } else { StepOrigin::User };
        let command = Command::new(label, move |transaction| {
            let is_exact = transaction.apply_exactly(&delta, &cargo)?;
            let Some(mut position) = position else { return Ok(()) };
            position.since = Some(if is_exact { since } else { before });
            sharing.note(&position);
            let (epoch, settings) = (Some(Key::generate()), transaction.asset(Asset::SETTINGS)?);
            transaction.put_local(SHARING.to_owned(), sharing.to_bytes());
            transaction.put_local(position_name(epoch), position.to_bytes());
            transaction.put_asset(Asset::SETTINGS, Some(Asset { epoch, ..Asset::clone(&settings) }))
        });
        Command { origin, ..command }
    }
}

impl Transaction<'_> {
    /// Tells whether the project is now just as the delta says. Scripts that meet for the first time bind each
    /// other's names, which neither side has committed.
    fn apply_exactly(&mut self, delta: &Delta, cargo: &Cargo) -> Result<bool> {
        let assets = self.assets().clone();
        let mut sides = delta.items.values().flat_map(|change| change.before.iter().chain(&change.after));
        let has_scripts = sides.any(|item| matches!(item.kind, AssetKind::Script | AssetKind::Graph));
        let scripts = if has_scripts { assets.of_kind(AssetKind::Script) } else { Vec::new() };
        let item = |key: Key| assets.get(key).map(|asset| Arc::new(item_of(&asset)));
        let bystanders = scripts.into_iter().filter(|key| !delta.items.contains_key(key)).map(|key| (key, item(key)));
        let expected = Vec::from_iter(bystanders.chain(delta.items.iter().map(|(key, it)| (*key, it.after.clone()))));
        self.apply_delta(delta, cargo)?;
        let is_as_expected = |(key, expected): &(Key, Option<Arc<_>>)| {
            expected.as_ref().is_none_or(|expected| item(*key).is_some_and(|found| is_same(expected, &found)))
        };
        Ok(expected.iter().all(is_as_expected))
    }
}
