mod part;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use loam_mud::AssetRecord;
use loam_scene::bulk::Data;
use loam_scene::codec::{Codec, DecodeError, Decoder, Parts};
use loam_scene::{AssetKind, ContentHash, Key, Name, Record, Script, struct_codec};

pub(crate) use part::{Part, SLOTS};

/// Everything about an asset but its entities.
#[derive(Clone, Debug, PartialEq)]
pub struct Asset {
    /// A folder, or the model that this is a part of.
    pub parent: Option<Key>,
    pub name: Name,
    pub kind: AssetKind,
    /// It is no orphan even if nothing uses it, nor is anything beneath it.
    pub always_include: bool,
    /// The fields that were set, for the kinds that have a schema. For a model's part, by the file or over it.
    pub values: Record,
    /// A mesh's triangles or a texture's image file.
    pub blob: Option<ContentHash>,
    pub script: Option<Arc<Script>>,
    pub source: Option<SourceLink>,
    /// For a model, which of the source's nodes became which entity.
    pub(crate) nodes: Vec<ImportedNode>,
    /// For a model, the `min` and `max` corners of its box before any import setting.
    pub(crate) extent: Record,
    pub(crate) part: Option<Part>,
    pub(crate) fitted: Option<Fitted>,
    /// For the settings: it names the project's position in Git, and so takes that through undo and redo.
    pub(crate) epoch: Option<Key>,
}

/// What an asset was before import settings changed it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Fitted {
    /// Its blob, or a model's rows.
    pub(crate) original: ContentHash,
    /// Of the original and what was done to it.
    pub(crate) job: ContentHash,
}

/// The file that an asset was imported from.
#[derive(Clone, Debug, PartialEq)]
pub struct SourceLink {
    absolute: String,
    /// Set if the file lies beneath the project's directory, so that the link survives moving the two together.
    relative: Option<String>,
    /// A model's buffers and images, from the file's directory if they lie beneath it.
    companions: Vec<String>,
}

/// The ways to recognise a source node again, from the surest to the least sure.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ImportedNode {
    pub(crate) key: Key,
    pub(crate) id: Option<ContentHash>,
    pub(crate) name_path: ContentHash,
    pub(crate) content: Option<ContentHash>,
    pub(crate) name: Name,
    pub(crate) mesh_name: Option<Name>,
    pub(crate) parent: Option<Key>,
    pub(crate) transform: Record,
}

/// What a record's `data` holds.
struct Body {
    always_include: bool,
    values: Record,
    script: Option<Arc<Script>>,
    source: Option<SourceLink>,
    nodes: Vec<ImportedNode>,
    extent: Record,
    part: Option<Part>,
    fitted: Option<Fitted>,
    epoch: Option<Key>,
}

struct_codec!(Body { always_include, values, script, source, nodes, extent, part, fitted, epoch });
struct_codec!(Fitted { original, job });
struct_codec!(SourceLink { absolute, relative, companions });
struct_codec!(ImportedNode { key, id, name_path, content, name, mesh_name, parent, transform });

impl Asset {
    /// The key of the asset that holds the project's settings.
    pub const SETTINGS: Key = Key::reserved(3);

    pub(crate) fn new(parent: Option<Key>, name: &str, kind: AssetKind) -> Self {
        let name = name.into();
        let (always_include, values, blob, script, source, nodes, extent, part, fitted, epoch) = Default::default();
        Self { parent, name, kind, always_include, values, blob, script, source, nodes, extent, part, fitted, epoch }
    }

    /// The blob as it was imported, before any import setting.
    pub(crate) fn original(&self) -> Option<ContentHash> {
        self.fitted.map(|fitted| fitted.original).or(self.blob)
    }

    /// This asset with a blob that was just imported. What the settings made of the same one holds.
    pub(crate) fn with_original(self, blob: Option<ContentHash>) -> Self {
        if self.original() == blob { self } else { Self { blob, fitted: None, ..self } }
    }

    /// The assets that the fields and the script refer to.
    pub(crate) fn uses(&self) -> Vec<Key> {
        let mut uses = Vec::from_iter(self.script.iter().flat_map(|script| &script.bindings).map(|(_, key)| *key));
        self.values.for_each_leaf(&mut |leaf| uses.extend(leaf.as_asset()));
        uses
    }

    pub(crate) fn to_record(&self) -> AssetRecord {
        let Self { always_include, values, script, source, nodes, extent, part, fitted, epoch, .. } = self.clone();
        AssetRecord {
            data: Body { always_include, values, script, source, nodes, extent, part, fitted, epoch }.to_bytes(),
            blobs: self
                .blob
                .into_iter()
                .chain(self.original().filter(|original| Some(*original) != self.blob))
                .collect(),
            uses: self.uses(),
            ..AssetRecord::new(self.parent, self.name.as_str(), self.kind.name())
        }
    }

    pub(crate) fn from_record(record: &AssetRecord) -> Result<Self, DecodeError> {
        // Files are named after assets, so a name such as `../x` must not get this far.
        loam_mud::check_name(&record.name).map_err(|_| DecodeError("its name is not one that an asset can have"))?;
        let kind = AssetKind::from_name(&record.kind).ok_or(DecodeError("the asset is of no known kind"))?;
        let blob = record.blobs.first().copied().filter(|_| kind != AssetKind::Model);
        let bare = Self { blob, ..Self::new(record.parent, &record.name, kind) };
        if record.data.is_empty() {
            return Ok(bare);
        }
        let Body { always_include, values, script, source, nodes, extent, part, fitted, epoch } =
            Body::from_bytes(&record.data)?;
        Ok(Self { always_include, values, script, source, nodes, extent, part, fitted, epoch, ..bare })
    }

    /// For a script's record that cannot be read as a whole. The text comes first in it, and need not be UTF-8 here.
    pub(crate) fn from_script_text_in(record: &AssetRecord) -> Option<Self> {
        let kind = AssetKind::from_name(&record.kind).filter(|kind| *kind == AssetKind::Script)?;
        let mut input = Decoder::new(&record.data);
        let mut body = Parts::begin(&mut input).ok()?;
        let (always_include, _values) = (body.required().ok()?, body.required::<Record>().ok()?);
        let Data(text) = body.required::<Option<Data>>().ok()??;
        let script = Some(Arc::new(Script { text: String::from_utf8_lossy(&text).into(), ..Script::default() }));
        Some(Self { always_include, script, ..Self::new(record.parent, &record.name, kind) })
    }
}

impl SourceLink {
    /// `None` if the path is not Unicode, and so cannot be stored.
    pub(crate) fn new(file: &Path, companions: &[PathBuf], project_directory: &Path) -> Option<Self> {
        let text = |path: &Path| path.to_str().map(str::to_owned);
        let directory = file.parent()?;
        Some(Self {
            absolute: text(file)?,
            relative: file.strip_prefix(project_directory).ok().and_then(text),
            companions: companions
                .iter()
                .filter_map(|path| text(path.strip_prefix(directory).unwrap_or(path)))
                .collect(),
        })
    }

    /// Where the file is now, or else where it was.
    pub fn file(&self, project_directory: &Path) -> PathBuf {
        let beside = self.relative.as_ref().map(|relative| project_directory.join(relative));
        beside.filter(|file| file.exists()).unwrap_or_else(|| PathBuf::from(&self.absolute))
    }

    /// Every place that [`SourceLink::file`] may give.
    pub(crate) fn places(&self, project_directory: &Path) -> Vec<PathBuf> {
        let beside = self.relative.as_ref().map(|relative| project_directory.join(relative));
        beside.into_iter().chain([PathBuf::from(&self.absolute)]).collect()
    }

    /// The file, then its companions.
    pub(crate) fn files(&self, project_directory: &Path) -> Vec<PathBuf> {
        let file = self.file(project_directory);
        let companions = Vec::from_iter(self.companions.iter().filter_map(|name| Some(file.parent()?.join(name))));
        std::iter::once(file).chain(companions).collect()
    }
}
