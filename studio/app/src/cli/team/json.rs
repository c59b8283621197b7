//! What `status` and `log` give to programs.

use loam_edit::team::{LogEntry, Status};
use loam_team::{AssetDiff, Conflict, ConflictKind, ConflictSide, Mark, Side};
use serde_json::{Value, json};

pub(super) fn status(status: &Status) -> Value {
    json!({
        "remote": status.remote,
        "branch": status.branch,
        "commit": status.head.as_ref().map(ToString::to_string),
        "ahead": status.ahead,
        "behind": status.behind,
        "lfs": status.uses_lfs,
        "changes": Vec::from_iter(status.changes.assets.iter().map(change)),
        "merging": status.merging,
        "conflicts": Vec::from_iter(status.conflicts.iter().map(conflict)),
    })
}

pub(super) fn log_entry(LogEntry { commit, is_shared }: &LogEntry) -> Value {
    json!({
        "id": commit.id.to_string(),
        "author": commit.author,
        "time": commit.time,
        "message": commit.message,
        "sent": is_shared,
    })
}

fn change(asset: &AssetDiff) -> Value {
    let [added, changed, deleted] = asset.entity_counts;
    let change = match asset.mark {
        Mark::Added => "added",
        Mark::Changed => "changed",
        Mark::Deleted => "deleted",
    };
    json!({
        "path": asset.path,
        "kind": asset.kind.name(),
        "key": asset.key.to_string(),
        "change": change,
        "movedFrom": asset.moved_from,
        "entities": { "added": added, "changed": changed, "deleted": deleted },
    })
}

fn conflict(conflict: &Conflict) -> Value {
    let kind = match conflict.kind {
        ConflictKind::Field => "field",
        ConflictKind::Lines => "lines",
        ConflictKind::DeleteAgainstEdit => "deleteAgainstEdit",
        ConflictKind::Cycle => "cycle",
        ConflictKind::ReferenceToDeleted => "referenceToDeleted",
        ConflictKind::SamePath => "samePath",
        ConflictKind::Data => "data",
    };
    let side = |side: &ConflictSide| side.lines.as_ref().map_or(side.summary.clone(), |(_, text)| text.to_string());
    json!({
        "id": conflict.id,
        "kind": kind,
        "asset": conflict.path,
        "entity": conflict.entity.as_ref().map(|(_, path)| path),
        "message": conflict.what,
        "mine": side(&conflict.mine),
        "theirs": side(&conflict.theirs),
        "choice": conflict.choice.map(|side| if side == Side::Mine { "mine" } else { "theirs" }),
    })
}
