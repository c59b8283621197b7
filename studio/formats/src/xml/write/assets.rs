use std::sync::Arc;

use loam_scene::{AssetKind, ContentHash, Key, Library, Name, Record, Value, World, builtin};

use super::{Writer, Written};
use crate::xml::{Rows, ScriptForm};

/// All that is written of an asset.
#[derive(Clone, Debug)]
pub struct AssetForm {
    pub kind: AssetKind,
    pub key: Key,
    pub name: Name,
    /// `None` for a part of a model.
    pub folder: Option<String>,
    pub always_include: bool,
    pub values: Record,
    pub data: Option<ContentHash>,
    /// What a reimport goes by.
    pub imported: Record,
    pub script: Option<ScriptForm>,
    pub rows: Rows,
    /// What the rows resolve to, for the names of entities.
    pub world: Option<Arc<World>>,
    pub parts: Vec<AssetForm>,
}

/// Writes a world, type, material or graph, with the assets and the project's settings that it needs.
pub fn write_asset(main: &AssetForm, uses: &[AssetForm], settings: &Record, library: &dyn Library) -> Written {
    let mut writer = Writer::new(Some(library), Some(main.key));
    let tag = writer.open_asset(main);
    if !uses.is_empty() || !settings.is_empty() {
        writer.open("uses");
        writer.settings(settings, AssetKind::Settings);
        uses.iter().for_each(|asset| writer.whole_asset(asset));
        writer.close("uses");
    }
    writer.close(&tag);
    writer.written
}

pub fn write_game(assets: &[AssetForm], settings: &Record, library: &dyn Library) -> Written {
    let mut writer = Writer::new(Some(library), None);
    let mut rest = settings.clone();
    writer.open("game");
    if let Some(title) = settings.get("title").and_then(Value::as_str) {
        writer.attribute("name", title);
        rest = rest.without("title");
    }
    if let Some(world) = settings.get("startWorld").and_then(Value::as_asset).filter(|key| !writer.lacks_asset(*key)) {
        writer.asset("init", world);
        rest = rest.without("startWorld");
    }
    writer.open("settings");
    writer.flag("replace", true);
    writer.checked_fields(&rest, Some(&builtin::PROJECT_SETTINGS));
    writer.close("settings");
    assets.iter().for_each(|asset| writer.whole_asset(asset));
    writer.close("game");
    writer.written
}

impl Writer<'_> {
    fn whole_asset(&mut self, asset: &AssetForm) {
        let tag = self.open_asset(asset);
        self.close(&tag);
    }

    /// Writes all but the end tag, and gives the tag.
    fn open_asset(&mut self, asset: &AssetForm) -> String {
        let tag = asset.kind.name().to_lowercase();
        self.open(&tag);
        if self.nameless != Some(asset.key) {
            self.attribute("name", &asset.name);
            self.optional("folder", asset.folder.as_ref());
        }
        self.optional("key", (asset.kind != AssetKind::Folder).then_some(asset.key));
        self.flag("alwaysInclude", asset.always_include);
        self.optional("data", asset.data);
        self.world.clone_from(&asset.world);
        let top = asset.world.as_ref().filter(|_| asset.kind != AssetKind::World).and_then(|world| world.root());
        if let Some((key, root)) = asset.rows.iter().find(|(key, _)| Some(*key) == top) {
            self.root(*key, root);
        }
        if asset.kind.has_entities() {
            self.settings(&asset.values, asset.kind);
            self.rows(&asset.rows, top);
        } else if asset.kind == AssetKind::Graph {
            self.graph(&asset.values);
        } else {
            self.checked_fields(&asset.values, builtin::asset_class(asset.kind).map(|class| &**class));
        }
        self.world = None;
        asset.script.iter().for_each(|script| self.script(script));
        asset.parts.iter().for_each(|part| self.whole_asset(part));
        self.imported(&asset.imported);
        tag
    }

    pub(super) fn imported(&mut self, imported: &Record) {
        if !imported.is_empty() {
            self.open("imported");
            self.fields(imported);
            self.close("imported");
        }
    }

    pub(super) fn settings(&mut self, values: &Record, kind: AssetKind) {
        if !values.is_empty() {
            self.open("settings");
            self.checked_fields(values, builtin::asset_class(kind).map(|class| &**class));
            self.close("settings");
        }
    }

    fn script(&mut self, script: &ScriptForm) {
        self.block("text", &script.text);
        self.script_notes(script.last_good.as_deref(), &script.aliases);
    }

    pub(super) fn script_notes(&mut self, last_good: Option<&str>, aliases: &[(Name, Key)]) {
        last_good.into_iter().for_each(|text| self.block("lastGood", text));
        for (name, key) in aliases {
            self.open("alias");
            self.attribute("name", name);
            self.asset("script", *key);
            self.close("alias");
        }
    }
}
