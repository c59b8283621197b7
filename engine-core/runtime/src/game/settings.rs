//! The settings of live worlds, which scripts may change for as long as the world lives.

use loam_scene::builtin::WORLD_SETTINGS;
use loam_scene::{EditError, Key, Library, Name, Record, Value};

use super::simulation::gravity_of;
use super::worlds::Worlds;

/// The path of a field, and what a script set it to. `None` is its default.
pub(super) type SettingChange = (Vec<Name>, Option<Value>);

impl Worlds {
    pub(super) fn change_setting(&mut self, asset: Key, path: &[&str], value: Option<Value>) -> Result<(), EditError> {
        let Some(live) = self.live.iter_mut().rfind(|live| live.asset == asset) else {
            return Err(EditError(format!(
                "'{}' is not alive, so its settings cannot be changed",
                self.assets.path(asset)
            )));
        };
        let values = WORLD_SETTINGS.assign(&self.assets.values(asset), path, value.clone(), &*self.assets);
        self.assets.override_values(asset, Some(values.map_err(|why| EditError(format!("World {why}")))?));
        let path = Vec::from_iter(path.iter().map(Name::new));
        live.setting_changes.retain(|(earlier, _)| !earlier.starts_with(&path));
        live.setting_changes.push((path, value));
        self.follow_settings(asset);
        Ok(())
    }

    /// Takes the asset's settings anew, under what scripts have changed in the world that was last opened from it.
    pub(super) fn renew_settings(&mut self, asset: Key) {
        let live = self.live.iter().rfind(|live| live.asset == asset);
        self.assets.override_values(asset, live.and_then(|live| live.served_settings.clone()));
        for (path, value) in live.into_iter().flat_map(|live| &live.setting_changes) {
            let path = Vec::from_iter(path.iter().map(Name::as_str));
            if let Ok(values) = WORLD_SETTINGS.assign(&self.assets.values(asset), &path, value.clone(), &*self.assets) {
                self.assets.override_values(asset, Some(values));
            }
        }
        self.follow_settings(asset);
    }

    /// Gives a client's world the settings that the server's has, under what the client's scripts have changed.
    pub(super) fn adopt_settings(&mut self, world: Key, settings: Record) {
        let Ok(live) = self.get_mut(world) else { return };
        let asset = live.asset;
        live.served_settings = Some(settings);
        self.renew_settings(asset);
    }

    fn follow_settings(&mut self, asset: Key) {
        let gravity = gravity_of(&self.assets.values(asset));
        for live in self.live.iter_mut().filter(|live| live.asset == asset) {
            live.physics.set_gravity(gravity);
            live.rules.forget_order();
            self.presentation.environment_of.take_if(|shown| *shown == live.key);
        }
    }
}
