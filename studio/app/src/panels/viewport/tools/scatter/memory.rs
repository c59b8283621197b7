//! The project keeps the brush as it was last set up.

use std::collections::BTreeMap;

use loam_scene::Key;
use loam_scene::scatter::{SETTINGS, Setting};
use serde::{Deserialize, Serialize};

use super::ScatterTool;
use crate::session::{Context, Edit};

const LOCAL_NAME: &str = "scatter brush";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Memory {
    numbers: BTreeMap<String, f32>,
    group: String,
    things: Vec<u64>,
}

impl ScatterTool {
    /// The first call reads the set-up, and later ones store what has changed.
    pub(super) fn remember(&mut self, cx: &Context<'_>) {
        let stored = || serde_json::from_slice(&cx.session.project.local(LOCAL_NAME)?).ok();
        if let Some(Memory { numbers, group, things }) = self.memory.is_none().then(stored).flatten() {
            for Setting { name, range, of } in &SETTINGS {
                let value = of(&mut self.settings);
                *value = numbers.get(*name).copied().filter(|number| range.contains(number)).unwrap_or(*value);
            }
            (self.settings.group, self.things) = (group, things.into_iter().filter_map(Key::from_bits).collect());
        }
        let now = Memory {
            numbers: SETTINGS.iter().map(|it| (it.name.to_owned(), *(it.of)(&mut self.settings))).collect(),
            group: self.settings.group.clone(),
            things: self.things.iter().map(|thing| thing.bits()).collect(),
        };
        if self.memory.replace(now.clone()).is_some_and(|before| before != now) {
            cx.request(Edit::Remember(LOCAL_NAME, serde_json::to_vec(&now).unwrap_or_default()));
        }
    }
}
