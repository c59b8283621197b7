use loam_mud::{AssetRecord, Loss, Mud};
use loam_scene::AssetKind;

use crate::import::Fingerprint;
use crate::{Asset, Result};

/// Gives the records that the store had to change a form that a project can hold. An altered one that
/// makes no sense becomes a lost one.
pub(super) fn make_readable(mud: &mut Mud, losses: &mut [Loss]) -> Result<()> {
    let mut transaction = mud.transaction()?;
    for loss in losses {
        let (Loss::Record(key) | Loss::Integrity(key) | Loss::Blob(key)) = *loss else { continue };
        let Some(mut record) = transaction.asset(key)? else { continue };
        if let Loss::Integrity(_) = loss {
            record = made_consistent(&record).unwrap_or_else(|| {
                *loss = Loss::Record(key);
                AssetRecord { data: Vec::new(), uses: Vec::new(), ..record.clone() }
            });
        }
        let record = match Asset::from_record(&record) {
            Ok(asset) if matches!(loss, Loss::Blob(_)) => Asset { fitted: None, ..asset }.to_record(),
            _ if key == Asset::SETTINGS => AssetRecord {
                data: record.data,
                uses: record.uses,
                ..AssetRecord::new(None, "Project settings", AssetKind::Settings.name())
            },
            Ok(asset) if asset.kind != AssetKind::Folder => record,
            _ => {
                let kind = match (transaction.row_count(key)?, transaction.children(Some(key))?.len()) {
                    (0, _) => AssetKind::Folder,
                    (_, 0) => AssetKind::World,
                    _ => AssetKind::Model,
                };
                AssetRecord::new(record.parent, record.name, kind.name())
            }
        };
        transaction.put_asset(key, Some(&record))?;
        // So that its source file, or its model's, counts as changed and is read again.
        for linked in record.parent.into_iter().chain([key]) {
            transaction.put_local(&Fingerprint::local_name(linked), None)?;
        }
    }
    Ok(transaction.commit()?)
}

/// Any one part may be the damaged one, so the lists of what it uses are made anew.
fn made_consistent(altered: &AssetRecord) -> Option<AssetRecord> {
    let asset = Asset::from_record(altered).ok().or_else(|| Asset::from_script_text_in(altered))?;
    let record = asset.to_record();
    Some(if record.blobs == altered.blobs { record } else { Asset { fitted: None, ..asset }.to_record() })
}
