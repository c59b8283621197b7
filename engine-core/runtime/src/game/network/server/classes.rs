//! Giving clients the server's version of each message class that they send or hear.

use std::collections::{BTreeMap, BTreeSet};

use loam_scene::codec::Codec;
use loam_scene::{AssetKind, Key, Library, LoadedScript, MessageKind, Script};

use super::super::protocol::{Event, Events, Shared};
use crate::game::Play;

#[derive(Default)]
pub(super) struct Classes {
    /// Each as an encoded event, after the version at which it last changed.
    shared: BTreeMap<Key, (u64, Vec<u8>)>,
    version: u64,
    /// Those of them that are, or have been, marked for clients.
    messages: BTreeSet<Key>,
    /// The assets that have changed since the server started, which a client's own copy cannot be trusted to have.
    reloaded: BTreeSet<Key>,
}

impl Classes {
    /// Adds those that changed after `version`, and moves that on.
    pub(super) fn write_newer(&self, version: &mut u64, events: &mut Events) {
        let known = std::mem::replace(version, self.version);
        if known < self.version {
            self.shared.values().filter(|(since, _)| *since > known).for_each(|(_, event)| events.push_parts(&[event]));
        }
    }

    /// Without `has_code`, a script goes as its schema alone.
    fn share(&mut self, key: Key, has_code: bool, library: &dyn Library) {
        let Some(info) = library.info(key).filter(|it| matches!(it.kind, AssetKind::Script | AssetKind::Graph)) else {
            return;
        };
        let script = library.script(key).and_then(|script| {
            let LoadedScript { text, class, .. } = script.loaded.clone()?;
            let loaded = LoadedScript { text: if has_code { text } else { "".into() }, class, bytecode: None };
            Some(Script {
                text: loaded.text.clone(),
                loaded: Some(loaded),
                bindings: script.bindings.clone(),
                ..Script::default()
            })
        });
        let event =
            Event::Shared(Shared { key, name: info.name, kind: info.kind, values: library.values(key), script })
                .to_bytes();
        if self.shared.get(&key).is_none_or(|(_, old)| *old != event) {
            self.version += 1;
            self.shared.insert(key, (self.version, event));
        }
    }
}

impl Play {
    pub(in super::super) fn share_classes(&self, reloaded: &[Key]) {
        let (library, server) = (&*self.assets, &mut *self.network.server.borrow_mut());
        server.catalogue.censor.forget_classes();
        let classes = &mut server.classes;
        classes.reloaded.extend(reloaded);
        // Each with whether clients need its code.
        let mut unread = Vec::new();
        for &(_, key) in library.script_names().iter().chain(&*library.graph_names()) {
            let Some(class) = library.message_class(&MessageKind::Asset(key)) else { continue };
            let network = &class.traits.network;
            let is_for_clients = network.from_clients || network.to_clients;
            // One that is no longer for clients is sent too, so that they know.
            if is_for_clients || classes.messages.contains(&key) {
                classes.messages.insert(key);
                classes.share(key, is_for_clients, library);
                unread.push((key, network.predicted || (network.to_clients && library.script(key).is_some())));
            }
        }
        // A client runs what a predicted message or a heard script names, and checks other graphs against their nodes' schemas.
        let mut needed = BTreeMap::new();
        while let Some((key, runs)) = unread.pop() {
            let mut named = Vec::new();
            match library.script(key) {
                Some(script) => named.extend(script.bindings.iter().filter(|_| runs).map(|(_, key)| (*key, true))),
                None => {
                    library.values(key).for_each_leaf(&mut |leaf| named.extend(leaf.as_asset().map(|it| (it, runs))))
                }
            }
            for (key, runs) in named.into_iter().filter(|(key, _)| !classes.messages.contains(key)) {
                if needed.get(&key).is_none_or(|ran| runs && !ran) {
                    needed.insert(key, runs);
                    unread.push((key, runs));
                }
            }
        }
        needed.retain(|key, _| classes.reloaded.contains(key));
        needed.into_iter().for_each(|(key, runs)| classes.share(key, runs, library));
    }
}
