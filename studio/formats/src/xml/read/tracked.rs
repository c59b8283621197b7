//! The files that Git tracks.

use std::path::Path;
use std::sync::Arc;

use loam_scene::bulk::Data;
use loam_scene::{AssetKind, ContentHash, Key, Record};

use super::Reader;
use super::fields::Owner;
use crate::xml::tags::{PART_TAGS, ROOT_ATTRIBUTES};
use crate::xml::tracked::{SHARD_TAG, Tracked, has_settings_element};
use crate::xml::tree::Element;
use crate::xml::{Problem, Problems, Spot, scalars};

/// The inverse of [`crate::xml::write_tracked`]. `file` is only for messages.
pub fn read_tracked(file: &Path, text: &[u8]) -> Result<Tracked, Problems> {
    let root = Spot::parse(file, text)?;
    let stand_in = |hash: ContentHash| Ok(Data(Arc::new(hash.0.to_vec())));
    let mut reader = Reader::with(None, &stand_in);
    let tracked = reader.tracked(root.element())?;
    reader.problems.or(tracked)
}

/// The number in `<loam format="1"/>`. A later format may have more in that file.
pub fn read_format(file: &Path, text: &[u8]) -> Result<i64, Problem> {
    let root = Spot::parse(file, text)?;
    let format = root.element().parsed("format", scalars::integer)?.filter(|_| root.element().is(&["loam"]));
    format.filter(|format| *format > 0).ok_or_else(|| root.problem("this must be like <loam format=\"1\"/>"))
}

impl<'a> Reader<'a> {
    fn tracked(&mut self, root: Element<'a>) -> Result<Tracked, Problem> {
        let kind = AssetKind::from_name(root.tag());
        check_root(root, kind)?;
        let mut file = Tracked {
            kind,
            key: root.key()?,
            always_include: root.flag("alwaysInclude")?.unwrap_or(false),
            data: root.parsed("data", scalars::hash)?,
            is_verbatim: root.flag("verbatim")?.unwrap_or(false),
            imported: self.fields_in(root, "imported")?,
            ..Tracked::default()
        };
        if kind.is_none_or(AssetKind::has_entities) {
            file.rows = self.entities(root, file.key.unwrap_or(Key::reserved(0)), None);
            file.rows.sort_unstable_by_key(|(key, _)| *key);
        } else if kind == Some(AssetKind::Script) {
            root.allow_children(&["settings", "lastGood", "alias", "imported"])?;
            let notes = self.script_notes(root.children().filter(|child| child.is(&["lastGood", "alias"])))?;
            (file.last_good, file.aliases) = (notes.last_good, notes.aliases);
        }
        file.values = match kind.is_none_or(has_settings_element) {
            true => self.fields_in(root, "settings")?,
            false if kind == Some(AssetKind::Graph) => self.graph(root),
            false => self.fields(root.children().filter(|it| !it.is(&["imported"])), owner(), Record::EMPTY),
        };
        Ok(file)
    }

    fn fields_in(&mut self, root: Element<'a>, tag: &str) -> Result<Record, Problem> {
        let holders = || root.children().filter(|child| child.is(&[tag]));
        holders().try_for_each(|holder| holder.allow_only(&[]))?;
        Ok(self.fields(holders().flat_map(Element::children), owner(), Record::EMPTY))
    }
}

fn owner() -> Owner<'static> {
    Owner { name: "The asset's", class: None, inherited: None }
}

/// Refuses what an import would act on, but would be passed over here.
fn check_root(root: Element<'_>, kind: Option<AssetKind>) -> Result<(), Problem> {
    const ATTRIBUTES: &[&str] = &["key", "alwaysInclude", "data"];
    if root.get("name").or(root.get("folder")).is_some() {
        return Err(root.problem("an asset takes its name and folder from its file; remove those attributes"));
    }
    match kind {
        None if root.is(&[SHARD_TAG]) => root.allow_only(&[])?,
        None => return Err(root.problem(format_args!("<{}> is no kind of asset", root.tag()))),
        Some(AssetKind::Script) => root.allow_only(&[ATTRIBUTES, &["verbatim"]])?,
        Some(AssetKind::Type) if root.get("root").is_some() => root.allow_only(&[ATTRIBUTES, ROOT_ATTRIBUTES])?,
        Some(AssetKind::Graph) => root.allow_only(&[ATTRIBUTES, &["entry"]])?,
        Some(_) => root.allow_only(&[ATTRIBUTES])?,
    }
    let is_stray = |child: &Element<'_>| child.is(&["include", "uses"]) || child.is(PART_TAGS);
    match root.children().find(is_stray).filter(|_| kind.is_some_and(AssetKind::has_entities)) {
        Some(child) => Err(child.problem(format_args!("<{}> has no place here: each asset has a file", child.tag()))),
        None => Ok(()),
    }
}
