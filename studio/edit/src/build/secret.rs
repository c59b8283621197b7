//! The key of an encrypted pack, which is made from the project's secret.

use loam_pack::PackKey;
use loam_scene::AssetSource;

use super::{Result, refused};
use crate::Assets;
use crate::secret::secret_in;

const SHORTEST_SECRET: usize = 24;

pub(super) fn pack_key(assets: &Assets) -> Result<Option<PackKey>> {
    match secret_in(&assets.settings()) {
        Some(secret) if secret.chars().count() < SHORTEST_SECRET => Err(refused(format!(
            "the project's secret has fewer than {SHORTEST_SECRET} characters, so it could be guessed; \
             clear it in the project settings, and Loam makes a new one"
        ))),
        secret => Ok(secret.as_deref().map(PackKey::from_secret)),
    }
}
