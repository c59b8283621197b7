use loam_scene::Key;

use crate::{Asset, Assets, Result, StepOrigin, Transaction};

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

impl<T> Command<T> {
    /// `label` names the step in the history, as in "Move Crate".
    pub fn new(
        label: impl Into<String>,
        action: impl FnOnce(&mut Transaction<'_>) -> Result<T> + Send + 'static,
    ) -> Self {
        Self { label: label.into(), origin: StepOrigin::User, action: Box::new(action), forecast: None }
    }
}
