//! The project's secret, from which the key of an encrypted pack is made.

use loam_pack::PackKey;
use loam_scene::{AssetKind, AssetSource, ContentHash, Record, Value, builtin};

use super::{Result, refused};
use crate::{Asset, Assets, Error};

const SHORTEST_SECRET: usize = 24;

/// Gives settings that ask for encryption a secret, if they have none.
pub(crate) fn with_secret(mut asset: Asset) -> Result<Asset, Error> {
    if asset.kind == AssetKind::Settings && secret_in(&asset.values).is_some_and(|secret| secret.is_empty()) {
        let mut random = [0; 32];
        getrandom::fill(&mut random).map_err(|error| Error::Refused(format!("No secret can be made: {error}")))?;
        asset.values = asset.values.with("secret", ContentHash(random).to_string().as_str());
    }
    Ok(asset)
}

pub(super) fn pack_key(assets: &Assets) -> Result<Option<PackKey>> {
    match secret_in(&assets.settings()) {
        Some(secret) if secret.chars().count() < SHORTEST_SECRET => Err(refused(format!(
            "the project's secret has fewer than {SHORTEST_SECRET} characters, so it could be guessed; \
             clear it in the project settings, and Loam makes a new one"
        ))),
        secret => Ok(secret.as_deref().map(PackKey::from_secret)),
    }
}

/// `None` if the pack is not to be encrypted.
fn secret_in(settings: &Record) -> Option<String> {
    let setting = |name| builtin::PROJECT_SETTINGS.value(settings, name);
    (setting("encrypt") == Value::Bool(true)).then(|| setting("secret").as_str().unwrap_or_default().trim().to_owned())
}
