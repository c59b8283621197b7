//! Which entities one client has, and what it must be told to keep them up to date.

use std::collections::BTreeSet;

use bit_set::BitSet;
use glam::Vec3;
use loam_scene::Key;

use super::super::protocol::Id;
use super::catalogue::{Catalogue, News, Slot};

#[derive(Default)]
pub(super) struct View {
    pub seen: BitSet,
    /// Those that changed while the client was too far behind to be told.
    pub outdated: BitSet,
    /// Those that it would have lost by now, were it not too far behind to be told.
    pub lapsed: BitSet,
    /// Those that it has yet to be told to let go of.
    pub leaving: BTreeSet<Id>,
    /// Where the avatar was when everything was last looked at; `None` if that is due again.
    pub surveyed_from: Option<Vec3>,
}

/// Where a client looks from.
#[derive(Clone, Copy)]
pub(super) struct Outlook {
    pub avatar: Key,
    pub point: Vec3,
    pub range: f32,
}

/// What has come within range stays until it is this many times as far, so that nothing flickers at the edge.
const HYSTERESIS: f32 = 1.2;
/// About how many entities may arrive at one beat. The nearest go first.
const MOST_ARRIVALS: usize = 1000;

impl View {
    pub(super) fn forget_gone(&mut self, news: &News) {
        for &(slot, id) in &news.gone {
            self.outdated.remove(slot);
            self.leaving.extend(self.seen.remove(slot).then_some(id));
        }
    }

    pub(super) fn may_know(&self, slot: Slot) -> bool {
        self.seen.contains(slot) && !self.lapsed.contains(slot)
    }

    /// A client must gain nothing by claiming to be behind.
    pub(super) fn note_lapses(&mut self, catalogue: &Catalogue, outlook: Outlook) {
        let mut current = Self { seen: self.seen.clone(), ..Self::default() };
        current.look(catalogue, outlook, true);
        self.lapsed = self.seen.difference(&current.seen).collect();
    }

    /// For a client that is told nothing now.
    pub(super) fn fall_behind(&mut self, news: &News) {
        let changed = news.changed.iter().map(|change| change.slot).chain(news.rested.iter().map(|(slot, _)| *slot));
        self.outdated.extend(changed.filter(|slot| self.seen.contains(*slot)));
        self.surveyed_from = None;
    }

    /// Gives the entities that come, parents first, and what is seen with them. With `is_due`, or if the avatar has gone
    /// far, everything is looked at; otherwise only what is new.
    pub(super) fn look(&mut self, catalogue: &Catalogue, outlook: Outlook, is_due: bool) -> (Vec<Slot>, BitSet) {
        let Outlook { avatar, point, range } = outlook;
        let has_strayed = |from: Vec3| from.distance(point) > range * (HYSTERESIS - 1.0) / 2.0;
        let is_whole = is_due || self.surveyed_from.is_none_or(has_strayed);
        let around = is_whole.then(|| catalogue.units.around(point, range * HYSTERESIS));
        let (mut heads, mut new) = (Vec::new(), Vec::new());
        for &head in around.as_ref().unwrap_or(&catalogue.units.fresh) {
            let Some(distance) = catalogue.units.get(head).and_then(|unit| unit.distance(avatar, point)) else {
                continue;
            };
            if self.seen.contains(head) {
                heads.extend((!is_whole || distance <= range * HYSTERESIS).then_some(head));
            } else if distance <= range {
                new.push((distance, head));
            }
        }
        let own = catalogue.entries.slots.get(&avatar).copied();
        new.sort_unstable_by(|a, b| {
            (Some(b.1) == own).cmp(&(Some(a.1) == own)).then(a.0.total_cmp(&b.0)).then(a.1.cmp(&b.1))
        });

        let mut kept = if is_whole { BitSet::new() } else { self.seen.clone() };
        let (mut visited, mut arrivals) = (BitSet::new(), Vec::new());
        self.surveyed_from = if is_whole { Some(point) } else { self.surveyed_from };
        for head in heads.into_iter().chain(new.into_iter().map(|(_, head)| head)) {
            if arrivals.len() >= MOST_ARRIVALS && !self.seen.contains(head) {
                self.surveyed_from = None;
                break;
            }
            let lineage = std::iter::successors(Some(head), |head| catalogue.units.get(*head)?.above);
            let lineage = smallvec::SmallVec::<[Slot; 8]>::from_iter(lineage.take_while(|head| visited.insert(*head)));
            for &member in lineage.iter().rev().filter_map(|head| catalogue.units.get(*head)).flat_map(|it| &it.members)
            {
                kept.insert(member);
                arrivals.extend((!self.seen.contains(member)).then_some(member));
            }
        }
        if is_whole {
            self.leaving.extend(self.seen.difference(&kept).filter_map(|slot| Some(catalogue.entries.get(slot)?.id)));
            self.seen.intersect_with(&kept);
            self.outdated.intersect_with(&kept);
        }
        (arrivals, kept)
    }
}
