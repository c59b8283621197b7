//! Who set off whom with no delay, so that a loop can be told from a long chain and named.
//!
//! Whether a chain that keeps coming back will end cannot be known, so it is given room: only one that has grown very
//! long, and has brought the same message to the same entity again and again, counts as a loop.

use std::cell::Cell;
use std::hash::Hash;
use std::rc::Rc;

use loam_scene::{MessageKind, Record};
use rustc_hash::FxHashMap;

use super::Message;
use crate::api::EntityHandle;

/// The deliveries that led to the code that is running.
#[derive(Default)]
pub(in crate::game) struct Trail {
    latest: Option<Rc<Link>>,
    /// A delivery that has yet to set anything off. Most never do, and so need no link.
    unlinked: Option<Hop>,
}

pub(in crate::game) struct Link {
    hop: Hop,
    before: Option<Rc<Link>>,
    chain: Rc<Chain>,
}

#[derive(Clone, PartialEq)]
pub(super) struct Hop {
    pub kind: MessageKind,
    pub to: EntityHandle,
    values: Record,
}

/// All that one delivery has set off, at any remove.
#[derive(Default)]
struct Chain {
    sent: Cell<usize>,
    is_stopped: Cell<bool>,
}

/// Remembers the loops that were stopped, so that one which is set off at every step does not take a frame each time.
#[derive(Default)]
pub(super) struct LoopWatch {
    known: Vec<Hop>,
}

/// How often a chain must have been somewhere to be going round.
const VISITS: usize = 3;
const CHAIN_OF_KNOWN_LOOP: usize = 100;
/// Graphs and triggers alone do not count far, and each of their rounds may leave much behind.
const CHAIN_WITHOUT_SCRIPTS: usize = 1000;
/// A chain may be this many times longer while it keeps reaching new entities, which it may itself be spawning.
const WANDERING: usize = 5;
const MOST_KNOWN: usize = 64;

impl Trail {
    pub(in crate::game) fn after(cause: Option<Rc<Link>>) -> Self {
        Self { latest: cause, unlinked: None }
    }

    pub(in crate::game) fn pass(&mut self, message: &Message) {
        self.link();
        self.unlinked = Some(Hop { kind: message.kind.clone(), to: message.to, values: message.values.clone() });
    }

    /// The cause of whatever is set off now.
    pub(in crate::game) fn link(&mut self) -> Option<&Rc<Link>> {
        if let Some(hop) = self.unlinked.take() {
            let before = self.latest.take();
            let chain = before.as_ref().map(|before| before.chain.clone()).unwrap_or_default();
            self.latest = Some(Rc::new(Link { hop, before, chain }));
        }
        self.latest.as_ref()
    }
}

impl Link {
    pub(in crate::game) fn is_stopped(&self) -> bool {
        self.chain.is_stopped.get()
    }

    /// The latest first.
    fn hops(&self) -> impl Iterator<Item = &Hop> {
        std::iter::successors(Some(self), |link| link.before.as_deref()).map(|link| &link.hop)
    }

    /// One round through the latest place that was visited often enough, in order, with that place at both ends.
    fn round<P: Eq + Hash>(&self, place: impl Fn(&Hop) -> P) -> Option<Vec<Hop>> {
        let mut visits = FxHashMap::<P, usize>::default();
        let goal = place(self.hops().find(|hop| {
            let count = visits.entry(place(hop)).or_default();
            *count += 1;
            *count == VISITS
        })?);
        let mut hops = self.hops().skip_while(|hop| place(hop) != goal);
        let end = hops.next()?;
        let mut round = Vec::from_iter([end].into_iter().chain(hops.take_while(|hop| place(hop) != goal)).cloned());
        round.push(end.clone());
        round.reverse();
        Some(round)
    }
}

/// A long chain would overflow the stack if each link dropped the one before.
impl Drop for Link {
    fn drop(&mut self) {
        let mut before = self.before.take();
        while let Some(mut link) = before.and_then(Rc::into_inner) {
            before = link.before.take();
        }
    }
}

impl LoopWatch {
    /// Counts a message that `cause` sends with no delay. If that shows a loop, it stops the chain and gives one round.
    pub(super) fn count(
        &mut self,
        cause: &Link,
        longest: usize,
        is_script: impl Fn(&MessageKind) -> bool,
    ) -> Option<Vec<Hop>> {
        cause.chain.sent.update(|sent| sent + 1);
        // Looking walks the whole chain, so it is done only now and then.
        let sent = Some(cause.chain.sent.get() - 1).filter(|sent| *sent > 0 && !cause.is_stopped())?;
        let at_entities = || cause.round(|hop| (hop.kind.clone(), hop.to));
        let round = if sent.is_multiple_of(longest.saturating_mul(WANDERING)) {
            cause.round(|hop| hop.kind.clone())
        } else if sent.is_multiple_of(longest) {
            at_entities()
        } else if sent == CHAIN_WITHOUT_SCRIPTS {
            at_entities().filter(|round| !round.iter().any(|hop| is_script(&hop.kind)))
        } else if sent == CHAIN_OF_KNOWN_LOOP && !self.known.is_empty() {
            let recurs = |known: &Hop| cause.hops().filter(|hop| *hop == known).count() >= VISITS;
            at_entities().filter(|_| self.known.iter().any(recurs))
        } else {
            None
        }?;
        cause.chain.is_stopped.set(true);
        self.known
            .extend(round.first().filter(|hop| self.known.len() < MOST_KNOWN && !self.known.contains(hop)).cloned());
        Some(round)
    }
}
