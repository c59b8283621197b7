use loam_scene::{AssetKind, Entity};

use super::Writer;
use crate::xml::tracked::{SHARD_TAG, Tracked, has_settings_element};

const LONGEST_REMARK: usize = 40;

pub fn write_tracked(file: &Tracked) -> String {
    let mut writer = Writer::new(None, None);
    let tag = file.kind.map_or_else(|| SHARD_TAG.to_owned(), |kind| kind.name().to_lowercase());
    writer.open(&tag);
    writer.optional("key", file.key);
    writer.flag("alwaysInclude", file.always_include);
    writer.optional("data", file.data);
    writer.flag("verbatim", file.is_verbatim);
    let is_root = |row: &Entity| row.parent.is_none() && row.owning_instance().is_none();
    let mut roots = file.rows.iter().filter(|(_, row)| file.kind == Some(AssetKind::Type) && is_root(row));
    let root = roots.next().filter(|_| roots.next().is_none());
    root.into_iter().for_each(|(key, row)| writer.root(*key, row));
    match file.kind.filter(|kind| has_settings_element(*kind)) {
        Some(kind) => writer.settings(&file.values, kind),
        None if file.kind == Some(AssetKind::Graph) => writer.graph(&file.values),
        None => writer.fields(&file.values),
    }
    writer.rows(&file.rows, root.map(|(key, _)| *key));
    writer.script_notes(file.last_good.as_deref(), &file.aliases);
    writer.imported(&file.imported);
    writer.close(&tag);
    writer.written.text
}

impl Writer<'_> {
    /// Repeats the entity's name after the open tag, since a diff shows only a few lines around a change.
    pub(super) fn remark(&mut self, name: Option<&str>) {
        let Some(name) = name.filter(|_| self.is_tracked()) else { return };
        let is_unfit = |character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}');
        let start = String::from_iter(name.chars().take(LONGEST_REMARK));
        self.remark = format!(" <!-- {} -->", start.replace(is_unfit, " ").replace("--", "- "));
    }
}
