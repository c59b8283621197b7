//! What an asset's element says of it, before any of its content is read.

use std::path::{Path, PathBuf};

use loam_scene::{AssetKind, ContentHash, Key};
use rustc_hash::FxHashMap;

use super::tags::{ENTITY_TAGS, ROOT_ATTRIBUTES};
use super::tree::Element;
use super::{Problem, Reference, Spot, find_file, scalars};

/// An asset that the XML defines, or a script that it names by file.
#[derive(Clone)]
pub struct Definition {
    pub kind: AssetKind,
    pub name: String,
    pub folder: Option<String>,
    pub key: Option<Key>,
    pub always_include: Option<bool>,
    /// The file to import for it.
    pub file: Option<PathBuf>,
    pub data: Option<ContentHash>,
    /// It is only there because something else uses it.
    pub is_dependency: bool,
    /// The index of the model that it is a part of.
    pub model: Option<usize>,
    pub spot: Spot,
    /// The element only names its file, and holds something else.
    pub(super) is_implied: bool,
}

const ATTRIBUTES: &[&str] = &["name", "folder", "key", "alwaysInclude"];

pub(super) fn kinds() -> impl Iterator<Item = AssetKind> {
    AssetKind::ALL.iter().copied().filter(|kind| *kind != AssetKind::Settings)
}

pub(super) fn kind_of(element: Element<'_>) -> Option<AssetKind> {
    kinds().find(|kind| element.is(&[kind.name()])).or(element.is(&["gamestate"]).then_some(AssetKind::World))
}

impl Definition {
    /// A file that `spot` names.
    pub fn of_file(kind: AssetKind, file: PathBuf, spot: Spot) -> Self {
        let (folder, key, always_include, data, is_dependency, model) = Default::default();
        let (name, file) = (stem(&file), Some(file));
        Self { kind, name, folder, key, always_include, file, data, is_dependency, model, spot, is_implied: true }
    }

    /// The text of a script that has no file.
    pub fn inline_text(&self) -> &str {
        let element = self.spot.element();
        element.children().find(|child| child.is(&["text"])).unwrap_or(element).text()
    }

    /// How many entities it has of its own, and each type that it places, with the first place and how often.
    pub fn census(&self) -> (usize, Vec<(Reference<'_>, Spot, usize)>) {
        let (mut count, mut placed, mut indices) = (0, Vec::new(), FxHashMap::default());
        let root = self.spot.element();
        let entities = root.children().filter(|child| !child.is(&["uses"])).flat_map(Element::descendants);
        for element in entities.filter(|it| it.is(ENTITY_TAGS)).chain((self.kind == AssetKind::Type).then_some(root)) {
            count += 1;
            if let Some(text) = element.get("type").or(element.get("extends")) {
                let index = *indices.entry(text).or_insert_with(|| {
                    placed.push((Reference::parse(text), element.spot(), 0));
                    placed.len() - 1
                });
                placed[index].2 += 1;
            }
        }
        (count, placed)
    }

    pub(super) fn read(element: Element<'_>, kind: AssetKind) -> Result<Self, Problem> {
        use AssetKind::{Clip, Folder, Graph, Material, Mesh, Model, Script, Source, Type, World};
        match kind {
            Script => element.allow(&[ATTRIBUTES, &["file"]])?,
            Type => element.allow_only(&[ATTRIBUTES, ROOT_ATTRIBUTES])?,
            Folder | World | Material => element.allow_only(&[ATTRIBUTES])?,
            Graph => element.allow_only(&[ATTRIBUTES, &["entry"]])?,
            Model => element.allow_only(&[ATTRIBUTES, &["file"]])?,
            Mesh | Clip | Source => element.allow_only(&[ATTRIBUTES, &["data"]])?,
            _ => element.allow_only(&[ATTRIBUTES, &["file", "data"]])?,
        }
        refuse_second_content(element, kind)?;
        let file = element.get("file").map(|name| find_file(element.file(), name)).transpose();
        let file = file.map_err(|why| element.problem(why))?;
        let name = match (element.get("name"), &file) {
            (None, Some(file)) => stem(file),
            (None, None) if element.is_root() => stem(element.file()),
            _ => element.require("name")?.to_owned(),
        };
        let (key, data) = (element.key()?, element.parsed("data", scalars::hash)?);
        let is_blank = file.is_none() && data.is_none() && key.is_none() && element.children().next().is_none();
        if is_blank && !matches!(kind, Folder | World | Type | Material | Graph) && element.text().trim().is_empty() {
            element.require("file")?;
        }
        Ok(Self {
            kind,
            name,
            folder: element
                .get("folder")
                .map(|folder| if key.is_some() { folder.to_owned() } else { folder.replace('\\', "/") }),
            key,
            always_include: element.flag("alwaysInclude")?,
            file,
            data,
            is_dependency: false,
            model: None,
            spot: element.spot(),
            is_implied: false,
        })
    }
}

/// What is given in two ways would lose one of them unseen.
fn refuse_second_content(element: Element<'_>, kind: AssetKind) -> Result<(), Problem> {
    let texts = element.children().filter(|child| kind == AssetKind::Script && child.is(&["text"])).count();
    let ways = ["file", "data"].into_iter().filter_map(|name| element.get(name)).count()
        + usize::from(!element.text().trim().is_empty())
        + texts;
    if ways > 1 {
        return Err(
            element.problem(format_args!("the content of this <{}> is given in two ways at once", element.tag()))
        );
    }
    let fits = |child: &Element<'_>| match kind {
        AssetKind::Script => false,
        AssetKind::Model => child.is(&["settings"]),
        _ => !child.is(&["imported"]),
    };
    match element.get("file").and_then(|_| element.children().find(|child| !fits(child))) {
        Some(child) => {
            Err(child.problem(format_args!("a <{}> that has a 'file' cannot hold <{}>", element.tag(), child.tag())))
        }
        None => Ok(()),
    }
}

fn stem(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
