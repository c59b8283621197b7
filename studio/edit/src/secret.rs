//! The project's secret, from which the key of an encrypted pack is made.

use loam_scene::{AssetKind, ContentHash, Record, Value, builtin};

use crate::{Asset, Error, Result};

/// Gives settings that ask for encryption a secret, if they have none.
pub(crate) fn with_secret(mut asset: Asset) -> Result<Asset> {
    if asset.kind == AssetKind::Settings && secret_in(&asset.values).is_some_and(|secret| secret.is_empty()) {
        let mut random = [0; 32];
        getrandom::fill(&mut random).map_err(|error| Error::Refused(format!("No secret can be made: {error}")))?;
        asset.values = asset.values.with("secret", ContentHash(random).to_string().as_str());
    }
    Ok(asset)
}

/// `None` if the pack is not to be encrypted.
pub(crate) fn secret_in(settings: &Record) -> Option<String> {
    let setting = |name| builtin::PROJECT_SETTINGS.value(settings, name);
    (setting("encrypt") == Value::Bool(true)).then(|| setting("secret").as_str().unwrap_or_default().trim().to_owned())
}
