//! What one client is sent at a beat.

use loam_scene::codec::Codec;
use loam_scene::{Key, Record};

use super::super::protocol::{Conditions, Event, Events, tag};
use super::super::{MOST_DATAGRAM_BYTES, motion};
use super::catalogue::{Catalogue, Entry, News};
use super::guest::Guest;
use super::view::Outlook;
use super::{Audience, Notice};
use crate::game::worlds::LiveWorld;
use crate::made::WithMade;

/// What is the same for all clients.
pub(super) struct Beat<'a> {
    pub step: u64,
    pub live: &'a LiveWorld,
    pub catalogue: &'a Catalogue,
    pub news: &'a News,
    pub notices: &'a [Notice],
    /// Encoded events that give each client roots of its own.
    pub gifts: &'a [Vec<u8>],
    pub conditions: Conditions,
    pub assets: &'a WithMade<dyn loam_scene::AssetSource>,
}

/// How many poses one client is sent at a beat. If more things move, half are the nearest and the rest take turns.
const MOST_POSES: usize = 400;

impl Beat<'_> {
    pub(super) fn write_events(&self, guest: &mut Guest, outlook: Outlook, is_due: bool, events: &mut Events) {
        let is_entering = guest.world.replace(self.live.key) != Some(self.live.key);
        if is_entering {
            (guest.view, guest.conditions, guest.avatar) = Default::default();
            events.push(&Event::Enter(self.live.asset));
        }
        if guest.conditions.as_ref() != Some(&self.conditions) {
            events.push(&Event::Conditions(guest.conditions.insert(self.conditions.clone()).clone()));
        }
        if guest.avatar.replace(outlook.avatar) != Some(outlook.avatar) {
            guest.view.surveyed_from = None;
            events.push(&Event::Avatar(outlook.avatar));
        }
        let (arrivals, seen) = guest.view.look(self.catalogue, outlook, is_due || !self.news.regrouped.is_empty());
        let arrivals = Vec::from_iter(arrivals.iter().filter_map(|slot| self.catalogue.entries.get(*slot)));
        // A clip must be told of before its field changes, or it would start with no fade.
        self.write_notices(guest, outlook, events, |notice| notice.is_early);
        self.write_rows(guest, &arrivals, is_due, events);
        for (_, event) in self.news.rested.iter().filter(|(slot, _)| guest.view.seen.contains(*slot)) {
            events.push_parts(&[event]);
        }
        (guest.view.seen, guest.view.lapsed) = (seen, Default::default());
        let root_gifts = self.gifts.iter().filter(|_| is_entering);
        root_gifts.chain(arrivals.iter().flat_map(|entry| &entry.gifts)).for_each(|gift| events.push_parts(&[gift]));
        for entry in &arrivals {
            for (component, showing) in self.live.animators.showings(entry.key) {
                events.push(&Event::Cue(((entry.key, component), super::super::Cue::Clip(showing))));
            }
        }
        self.write_notices(guest, outlook, events, |notice| !notice.is_early);
        std::mem::take(&mut guest.view.leaving).into_iter().for_each(|id| events.push(&Event::Leave(id)));
    }

    pub(super) fn write_notices(
        &self,
        guest: &Guest,
        outlook: Outlook,
        events: &mut Events,
        is_wanted: impl Fn(&Notice) -> bool,
    ) {
        for notice in self.notices.iter().filter(|it| is_wanted(it) && it.except != Some(outlook.avatar)) {
            let sees = |key: Key| {
                let is_leaving = || self.news.gone_ids.get(&key).is_some_and(|id| guest.view.leaving.contains(id));
                self.catalogue.entries.slots.get(&key).map_or_else(is_leaving, |slot| guest.view.may_know(*slot))
            };
            let is_for_guest = match notice.audience {
                Audience::All => true,
                Audience::Seeing(key) => sees(key),
                Audience::Within(position, range) => position.distance(outlook.point) <= range + outlook.range,
                Audience::Near(position, parent) => {
                    position.distance(outlook.point) <= outlook.range && parent.is_none_or(sees)
                }
            };
            if is_for_guest {
                events.push_parts(&[&notice.event]);
            }
        }
    }

    pub(super) fn motion_packets(&self, guest: &mut Guest, outlook: Outlook) -> Vec<Vec<u8>> {
        let mut moving = Vec::from_iter(self.news.moving.iter().filter(|(slot, _)| guest.view.seen.contains(*slot)));
        if moving.len() > MOST_POSES {
            let units = &self.catalogue.units;
            let distance = |slot| units.get(units.head_of(slot)).map_or(0.0, |unit| unit.metres_from(outlook.point));
            let mut ranked = Vec::from_iter(moving.iter().enumerate().map(|(index, it)| (distance(it.0), index)));
            let (nearest, ..) = ranked.select_nth_unstable_by(MOST_POSES / 2, |a, b| a.0.total_cmp(&b.0));
            let in_turn = (0..MOST_POSES / 2).map(|offset| (guest.turn + offset) % moving.len());
            let chosen = Vec::from_iter(nearest.iter().map(|(_, index)| *index).chain(in_turn).map(|it| moving[it]));
            (guest.turn, moving) = ((guest.turn + MOST_POSES / 2) % moving.len(), chosen);
        }
        let mut packets: Vec<Vec<u8>> = Vec::new();
        for pose in moving.into_iter().map(|(_, place)| &self.news.poses[place.clone()]) {
            match packets.last_mut().filter(|packet| packet.len() + pose.len() <= MOST_DATAGRAM_BYTES) {
                Some(packet) => packet.extend(pose),
                None => packets.push_mut(motion::begin(self.step)).extend(pose),
            }
        }
        packets
    }

    pub(super) fn report(&self, guest: &Guest) -> Vec<u8> {
        let transform = |key| Some::<(Key, Record)>((key, self.live.world.entity(key)?.transform.clone()));
        let momentum = guest.avatar.and_then(|key| self.live.physics.momentum(key)).unwrap_or_default();
        let report = guest.inputs.report(guest.avatar.and_then(transform), momentum);
        [vec![tag::REPORT], (self.step, report).to_bytes()].concat()
    }

    fn write_rows(&self, guest: &mut Guest, arrivals: &[&Entry], is_due: bool, events: &mut Events) {
        let (entries, outdated) = (&self.catalogue.entries, std::mem::take(&mut guest.view.outdated));
        let whole =
            Vec::from_iter(arrivals.iter().copied().chain(outdated.iter().filter_map(|slot| entries.get(slot))));
        let changed =
            self.news.changed.iter().filter(|it| guest.view.seen.contains(it.slot) && !outdated.contains(it.slot));
        let changed = Vec::from_iter(changed.filter_map(|change| Some((change, entries.get(change.slot)?))));
        if is_due {
            let gone = guest.made.extract_if(|key| self.assets.named(*key).is_none());
            gone.for_each(|key| events.push(&Event::Made((key, None))));
        }
        if self.assets.has_made() {
            for entry in whole.iter().chain(changed.iter().map(|(_, entry)| entry)) {
                entry.shown.for_each_asset(|key| {
                    if let Some(made) = self.assets.named(key).filter(|_| guest.made.insert(key)) {
                        events.push(&Event::Made((key, Some(made))));
                    }
                });
            }
        }
        for (start, transform) in whole.into_iter().map(Entry::whole_event) {
            events.push_parts(&[start, &transform]);
        }
        changed.into_iter().for_each(|(change, entry)| events.push_parts(&[change.event(entry)]));
    }
}
