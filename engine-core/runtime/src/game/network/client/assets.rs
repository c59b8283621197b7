//! Assets that come from the server: its message classes, and the meshes and materials that its scripts made.

use std::sync::Arc;

use loam_scene::{AssetInfo, AssetKind, ClassId, Entity, Key, LoadedScript, Name, Script};

use super::super::protocol::Shared;
use crate::Made;
use crate::game::Play;
use crate::made::Borrowed;
use crate::vm::Vm;

/// What stands for a class whose server has no text to send.
const NO_CODE: &str = "return {}";
const MOST_MADE: usize = 100_000;

impl Play {
    /// Puts the server's versions in front of the client's own, and reloads them.
    pub(super) fn take_shared(&self, vm: &Vm, all: Vec<Shared>) {
        let (library, mut changed) = (self.worlds.borrow().assets.clone(), Vec::new());
        for Shared { key, name, kind, values, script } in all {
            let own = self.assets.script(key).and_then(|script| script.loaded.clone());
            let script = script.and_then(|script| {
                let LoadedScript { text, class, .. } =
                    script.loaded.filter(|it| it.class.id == ClassId::Script(key))?;
                // A built game has no text, so the client goes on with the code that it has.
                let loaded = match own.clone().filter(|_| text.is_empty()) {
                    Some(own) => LoadedScript { class, ..own },
                    None => LoadedScript {
                        text: if text.is_empty() { NO_CODE.into() } else { text },
                        class,
                        bytecode: None,
                    },
                };
                Some(Script {
                    text: loaded.text.clone(),
                    loaded: Some(loaded),
                    bindings: script.bindings,
                    ..Script::default()
                })
            });
            let (info, known) = (AssetInfo { name, kind }, self.assets.info(key));
            let is_message = if script.is_some() { kind == AssetKind::Script } else { kind == AssetKind::Graph };
            let is_same = known.as_ref() == Some(&info)
                && script.as_ref().map_or_else(|| self.assets.values(key) == values, |script| script.loaded == own);
            if is_message && !is_same && known.is_none_or(|known| known.kind == kind) {
                library.borrow_asset(key, Borrowed { info, values, script: script.map(Arc::new) });
                changed.push(key);
            }
        }
        if !changed.is_empty() {
            self.reload(vm, &changed);
        }
    }

    pub(super) fn take_made(&self, key: Key, made: Option<(Name, Made)>) -> Result<(), String> {
        let all = &mut self.network.client.borrow_mut().made;
        all.remove(&key);
        all.extend(made.map(|made| (key, made)));
        if all.len() > MOST_MADE { Err("The server sent too many meshes and materials".to_owned()) } else { Ok(()) }
    }

    /// Puts in the library those of the server's meshes and materials that an entity uses.
    pub(super) fn provide_made(&self, entity: &Entity) {
        let (client, worlds) = (self.network.client.borrow(), self.worlds.borrow());
        if !client.made.is_empty() {
            entity.for_each_asset(|key| {
                client.made.get(&key).into_iter().for_each(|(name, made)| worlds.assets.adopt(key, name, made));
            });
        }
    }
}
