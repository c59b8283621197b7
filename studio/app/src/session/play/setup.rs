//! Who takes part when Play is pressed, and over how poor a network. The project keeps it outside its history.

use std::time::Duration;

use loam_edit::Project;
use loam_player::Conditions;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct PlaySetup {
    /// With none, the game is played alone.
    pub(crate) clients: u8,
    /// Each way.
    pub(crate) delay_ms: u16,
    pub(crate) loss_percent: u8,
}

const LOCAL_NAME: &str = "play setup";

impl PlaySetup {
    pub(crate) const MOST_CLIENTS: u8 = 4;
    pub(crate) const LONGEST_DELAY_MS: u16 = 500;
    pub(crate) const MOST_LOSS_PERCENT: u8 = 50;

    pub(in crate::session) fn restore(project: &Project) -> Self {
        let kept: Self = project.local(LOCAL_NAME).and_then(|it| serde_json::from_slice(&it).ok()).unwrap_or_default();
        Self {
            clients: kept.clients.min(Self::MOST_CLIENTS),
            delay_ms: kept.delay_ms.min(Self::LONGEST_DELAY_MS),
            loss_percent: kept.loss_percent.min(Self::MOST_LOSS_PERCENT),
        }
    }

    pub(super) fn store(self, project: &mut Project) {
        project.set_local(LOCAL_NAME, serde_json::to_vec(&self).ok().as_deref());
    }

    pub(super) fn conditions(self) -> Conditions {
        Conditions { delay: Duration::from_millis(self.delay_ms.into()), loss: f32::from(self.loss_percent) / 100.0 }
    }
}
