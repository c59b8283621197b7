use loam_scene::Key;

use crate::{Asset, Assets, Groundwork, Result, Transaction};

/// A named edit. It says only what to do: the transaction works out how to undo it.
pub struct Command<T = ()> {
    pub(crate) label: String,
    pub(crate) origin: StepOrigin,
    pub(crate) action: Action<T>,
    /// For a command that sets fields of assets, what those assets would become.
    pub(crate) forecast: Option<Forecast>,
}

type Forecast = Box<dyn Fn(&Assets) -> Vec<(Key, Asset)> + Send>;

type Action<T> = Box<dyn FnOnce(&mut Transaction<'_>) -> Result<T> + Send>;

/// Who made a step. The window asks before undoing one that the user did not make.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepOrigin {
    User = 0,
    /// A source file changed on disk.
    Reload = 1,
    /// It came through Git. Undoing it takes back the merge base too.
    Team = 2,
}

impl<T> Command<T> {
    /// `label` names the step in the history, as in "Move Crate".
    pub fn new(
        label: impl Into<String>,
        action: impl FnOnce(&mut Transaction<'_>) -> Result<T> + Send + 'static,
    ) -> Self {
        Self { label: label.into(), origin: StepOrigin::User, action: Box::new(action), forecast: None }
    }

    /// For a command that changes import settings, the work that it would do, such as shrinking images. Done
    /// beforehand on another thread, that leaves the command quick.
    pub fn groundwork(&self, assets: &Assets) -> Option<Groundwork> {
        Groundwork::for_settings(assets, self.forecast.as_ref()?(assets))
    }
}
