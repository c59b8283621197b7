//! What a recovery has left for someone to look at. The check reminds of each thing until it is changed.

use loam_mud::Loss;
use loam_scene::codec::Codec;
use loam_scene::{AssetKind, ContentHash, Key, struct_codec};

use crate::project::LOST_ENTITY;
use crate::{Assets, Problem, Project};

struct Reminder {
    asset: Key,
    entity: Option<Key>,
    /// Of the asset, or of the entity's name, as the recovery left it.
    fingerprint: ContentHash,
    message: String,
}

struct_codec!(Reminder { asset, entity, fingerprint, message });

const LOCAL_NAME: &str = "recovered";

impl Project {
    pub(crate) fn leave_reminders(&mut self, losses: &[Loss]) {
        let assets = self.assets().clone();
        let of_assets = losses.iter().filter_map(|loss| about_asset(loss, &assets)).map(|(key, it)| (key, None, it));
        let of_entities = stand_in_entities(&assets).into_iter().map(|(world, key)| {
            (world, Some(key), "stands in for an entity that recovery could not read; rename or delete it")
        });
        let mut reminders = self.stored_reminders();
        reminders.retain(|old| old.entity.is_none());
        reminders.extend(of_assets.chain(of_entities).filter_map(|(asset, entity, message)| {
            Some(Reminder { asset, entity, fingerprint: fingerprint(&assets, asset, entity)?, message: message.into() })
        }));
        self.set_local(LOCAL_NAME, (!reminders.is_empty()).then(|| reminders.to_bytes()).as_deref());
    }

    pub(super) fn reminders_of_recovery(&self) -> Vec<Problem> {
        let assets = self.assets();
        let is_unchanged = |it: &Reminder| fingerprint(assets, it.asset, it.entity) == Some(it.fingerprint);
        let warning = |Reminder { asset, entity, message, .. }| Problem {
            entity: entity.and_then(|key| Some(assets.world(asset).ok()?.path(key))),
            keys: (Some(asset), entity),
            ..Problem::warning(assets, Some(asset), None, message)
        };
        self.stored_reminders().into_iter().filter(is_unchanged).map(warning).collect()
    }

    fn stored_reminders(&self) -> Vec<Reminder> {
        self.local(LOCAL_NAME).and_then(|bytes| Codec::from_bytes(&bytes).ok()).unwrap_or_default()
    }
}

fn about_asset(loss: &Loss, assets: &Assets) -> Option<(Key, &'static str)> {
    let (Loss::Record(key) | Loss::Integrity(key) | Loss::Blob(key)) = *loss else { return None };
    let kind = assets.kind(key).filter(|kind| *kind != AssetKind::Folder)?;
    let message = match loss {
        Loss::Blob(_) => "lost its imported content in a recovery; reimport it",
        Loss::Integrity(_) => {
            "was recovered in spite of damage, and may have a wrong letter or value; look it over and edit it"
        }
        _ if kind.has_entities() => "lost its settings in a recovery; set them again",
        _ => "is an empty stand-in for an asset that recovery could not read; restore it or make it again",
    };
    Some((key, message))
}

/// Each with its world.
fn stand_in_entities(assets: &Assets) -> Vec<(Key, Key)> {
    let mut found = Vec::new();
    for asset in [AssetKind::World, AssetKind::Type].into_iter().flat_map(|kind| assets.of_kind(kind)) {
        let Ok(world) = assets.world(asset) else { continue };
        found.extend(world.rows().filter(|(_, row)| row.name() == LOST_ENTITY).map(|(key, _)| (asset, key)));
    }
    found
}

fn fingerprint(assets: &Assets, asset: Key, entity: Option<Key>) -> Option<ContentHash> {
    let record = assets.get(asset)?.to_record();
    Some(match entity {
        Some(key) => ContentHash::of(assets.world(asset).ok()?.entity(key)?.name().as_bytes()),
        None => ContentHash::of(&record.blobs.iter().flat_map(|blob| blob.0).chain(record.data).collect::<Vec<_>>()),
    })
}
