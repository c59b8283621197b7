//! The assets of a commit by key, each with its files.

use std::collections::BTreeMap;

use loam_scene::{AssetKind, ContentHash, Key, Name};
use rustc_hash::FxHashMap;

use super::facts::{FactCache, Sheet};
use super::layout::{Layout, Place};
use super::paths;
use super::shards::Shards;
use super::source::{Source, shown};
use crate::git::File;
use crate::{Progress, Result, SETTINGS};

/// Copies of one file take no room in Git, so a small repository can claim any number.
const MOST_ROWS: usize = 32_000_000;

#[derive(Default)]
pub(super) struct Contents {
    /// All of them.
    pub(super) files: Vec<File>,
    pub(super) assets: BTreeMap<Key, Entry>,
    pub(super) children: FxHashMap<Option<Key>, Vec<Key>>,
    pub(super) data: FxHashMap<ContentHash, File>,
    /// Those that are not Loam's.
    pub(super) foreign: Vec<File>,
}

pub(super) struct Entry {
    pub(super) parent: Option<Key>,
    pub(super) name: Name,
    pub(super) kind: AssetKind,
    /// A folder or script that was added by hand has none.
    pub(super) head: Option<Sheet>,
    pub(super) text: Option<File>,
    /// All files with rows, which the head may be one of.
    pub(super) shards: Shards,
}

struct Survey<'a> {
    source: &'a Source,
    cache: &'a FactCache,
    data: &'a FxHashMap<ContentHash, File>,
}

impl Contents {
    pub(super) fn survey(
        source: &Source,
        files: Vec<File>,
        cache: &mut FactCache,
        progress: &Progress,
    ) -> Result<Self> {
        let Layout { places, data, foreign } = Layout::of(source, &files)?;
        let present = || places.iter().filter(|place| !place.is_deleted());
        let sheets = Vec::from_iter(present().flat_map(|place| place.head.iter().chain(&place.shards).copied()));
        cache.learn(source, &sheets, progress)?;
        if cache.row_count(&sheets) > MOST_ROWS {
            return Err(source.failure(format_args!("it has over {MOST_ROWS} entities, the limit")));
        }
        let survey = Survey { source, cache, data: &data };
        let heads = places.iter().map(|place| survey.head(place)).collect::<Result<Vec<_>>>()?;
        let keys = survey.keys(&places, &heads)?;
        let mut entries = Vec::with_capacity(places.len());
        for ((place, head), key) in places.iter().zip(heads).zip(&keys).filter(|((place, _), _)| !place.is_deleted()) {
            let shards = place.shards.iter().map(|file| survey.sheet(file, None)).collect::<Result<_>>()?;
            let shards = Shards::of(source, head.as_ref(), shards)?;
            let (parent, name) = (place.parent.map(|index| keys[index]), place.name.clone());
            entries.push((*key, Entry { parent, name, kind: place.kind, head, text: place.text.cloned(), shards }));
        }
        let (assets, mut children) = (BTreeMap::from_iter(entries), FxHashMap::<_, Vec<_>>::default());
        assets.iter().for_each(|(key, entry)| children.entry(entry.parent).or_default().push(*key));
        Ok(Self { files, assets, children, data, foreign })
    }
}

impl Entry {
    /// Whether the two give the same item, as far as can be told with no reading.
    pub(super) fn has_item_of(&self, other: &Self) -> bool {
        (self.parent, &self.name, self.kind) == (other.parent, &other.name, other.kind)
            && self.head.as_ref().map(|it| &it.file.id) == other.head.as_ref().map(|it| &it.file.id)
            && self.text.as_ref().map(|it| &it.id) == other.text.as_ref().map(|it| &it.id)
    }

    pub(super) fn has_rows_of(&self, other: &Self) -> bool {
        self.shards.all().map(|it| &it.file.id).eq(other.shards.all().map(|it| &it.file.id))
    }
}

impl Survey<'_> {
    fn head(&self, place: &Place<'_>) -> Result<Option<Sheet>> {
        match place.head.filter(|_| !place.is_deleted()) {
            None if place.kind.has_entities() => Err(self.source.fault(
                place.witness,
                format_args!(
                    "it belongs to '{}.{}.xml', which is missing; move or delete that file and its folder together",
                    place.name,
                    place.kind.name().to_lowercase()
                ),
            )),
            head => head.map(|file| self.sheet(file, Some(place.kind))).transpose(),
        }
    }

    fn sheet(&self, file: &File, kind: Option<AssetKind>) -> Result<Sheet> {
        let sheet = self.cache.sheet(self.source, file)?;
        if sheet.facts.kind != kind {
            let tag = |kind: Option<AssetKind>| format!("<{}", kind.map_or("entities", AssetKind::name).to_lowercase());
            let (found, wanted) = (tag(sheet.facts.kind), tag(kind));
            let cause = format_args!("a file of this name must hold {wanted}>, not {found}>");
            return Err(self.source.fault_near(file, &[&found], cause));
        }
        if let Some(hash) = sheet.facts.data.iter().find(|hash| !self.data.contains_key(hash)) {
            let cause = format_args!("its bulk data, '{}', is missing", paths::data(*hash, false));
            return Err(self.source.fault_near(file, &[&hash.to_string()], cause));
        }
        Ok(sheet)
    }

    /// For each place, the key that its file states, or else one that follows from where it is.
    fn keys(&self, places: &[Place<'_>], heads: &[Option<Sheet>]) -> Result<Vec<Key>> {
        let mut owners = FxHashMap::default();
        for head in heads.iter().flatten() {
            let Some(key) = head.facts.key else { continue };
            let cause = match owners.insert(key, &head.file) {
                Some(other) => format!("'{}' has the key {key} too; remove the 'key' of a copy", shown(other)),
                None if (key == SETTINGS) != (head.facts.kind == Some(AssetKind::Settings)) => {
                    format!("the key {SETTINGS} is that of the settings, and of nothing else")
                }
                None => continue,
            };
            return Err(self.source.fault_near(&head.file, &[&key.to_string()], cause));
        }
        let mut keys = Vec::with_capacity(places.len());
        for (place, head) in places.iter().zip(heads) {
            let parent = place.parent.map(|index| keys[index]);
            let key = match head.as_ref().and_then(|head| head.facts.key) {
                Some(stated) => stated,
                None if place.kind == AssetKind::Settings => SETTINGS,
                None => implied_key(parent, place, |key| !owners.contains_key(key)),
            };
            owners.entry(key).or_insert(place.witness);
            keys.push(key);
        }
        Ok(keys)
    }
}

fn implied_key(parent: Option<Key>, place: &Place<'_>, is_free: impl Fn(&Key) -> bool) -> Key {
    let (parent, mut attempt) = (parent.map(|key| key.to_string()).unwrap_or_default(), 0_u64);
    loop {
        let hash = ContentHash::of(format!("{parent}/{}/{}/{attempt}", place.name, place.kind).as_bytes());
        let bits = hash.0[..7].iter().fold(3, |bits, byte| bits << 8 | u64::from(*byte));
        if let Some(key) = Key::from_bits(bits).filter(&is_free) {
            return key;
        }
        attempt += 1;
    }
}
