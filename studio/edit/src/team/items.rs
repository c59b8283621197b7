//! An asset as it is tracked, and back.

use loam_formats::xml::ScriptForm;
use loam_scene::{AssetKind, Key};
use loam_team::Item;

use crate::error::refuse;
use crate::xml_form::{imported_record, last_good_text, nodes_from, part_from};
use crate::{Asset, Result};

pub(super) fn item_of(asset: &Asset) -> Item {
    let script = asset.script.as_ref().map(|script| {
        let mut aliases = script.bindings.clone();
        aliases.sort();
        ScriptForm { text: script.text.clone(), last_good: last_good_text(script), aliases }
    });
    Item {
        always_include: asset.always_include,
        values: asset.overrides().clone(),
        data: asset.original().filter(|_| asset.kind != AssetKind::Model),
        imported: imported_record(asset),
        script,
        ..Item::new(asset.parent, &asset.name, asset.kind)
    }
}

/// Which text of a broken script last loaded can differ between clones, which must not undo each other for ever.
pub(super) fn is_same(one: &Item, other: &Item) -> bool {
    let bare = |item: &Item| Item {
        script: item.script.clone().map(|form| ScriptForm { last_good: None, ..form }),
        ..item.clone()
    };
    bare(one) == bare(other)
}

/// What is not tracked, such as the link to a source file, stays as `present` has it. A script that differs is unread,
/// and import settings are yet to be applied.
pub(super) fn asset_of(key: Key, item: &Item, present: Option<&Asset>) -> Result<Asset> {
    let mut asset = present.cloned().unwrap_or_else(|| Asset::new(None, &item.name, item.kind));
    (asset.parent, asset.name, asset.always_include) = (item.parent, item.name.clone(), item.always_include);
    if let Some(form) = &item.script.as_ref().filter(|_| has_new_script(item, present)) {
        asset = asset.with_unread_script(key, form);
    }
    let made = if item.kind == AssetKind::Model {
        nodes_from(&item.imported).map(|(nodes, extent)| Asset { values: item.values.clone(), nodes, extent, ..asset })
    } else if item.imported.is_empty() {
        Some(Asset { values: item.values.clone(), part: None, ..asset.with_original(item.data) })
    } else {
        part_from(&item.imported, item.values.clone()).map(|part| asset.with_original(item.data).with_part(part))
    };
    let Some(asset) = made else { refuse!("the <imported> of '{}' is not as Loam writes it", item.name) };
    Ok(asset)
}

pub(super) fn has_new_script(item: &Item, present: Option<&Asset>) -> bool {
    item.script.is_some() && present.is_none_or(|present| item_of(present).script != item.script)
}
