use std::path::{Path, PathBuf};
use std::sync::Arc;

use loam_formats::{
    FileKind, MAX_IMAGE_BYTES, MAX_MODEL_BYTES, decode_image, read_file, read_font, read_model, read_sound, read_text,
};
use loam_mud::Blob;
use loam_scene::{AssetKind, ContentHash, Key, Script};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::blobs::{ImagePool, pack_file, pack_source};
use super::model::PackedModel;
use super::{Converter, Converters, Fingerprint, Groundwork, ImportProgress};
use crate::error::refuse;
use crate::{Assets, Error, Result, contain};

/// A source file, read, checked and compressed.
#[derive(Clone)]
pub(crate) struct ReadFile {
    /// As the user named it.
    pub(crate) path: PathBuf,
    /// Where it really is, then its companions.
    pub(crate) files: Vec<PathBuf>,
    /// `None` if the file changed while it was being read.
    pub(crate) fingerprint: Option<Fingerprint>,
    pub(super) content: Content,
    pub(super) warnings: Vec<String>,
}

#[derive(Clone)]
pub(super) enum Content {
    Script(String),
    Texture(Arc<Blob>),
    Sound { file: Arc<Blob>, seconds: f64 },
    Font(Arc<Blob>),
    Model(Arc<PackedModel>),
    Source(Arc<Blob>),
}

pub(crate) type Read = Result<ReadFile, Arc<Error>>;

/// Reads each file, as a source if its flag is set, on all cores. One that is named twice is read once.
pub(crate) fn read_all(files: &[(PathBuf, bool)], converters: &Converters, progress: &ImportProgress) -> Vec<Read> {
    let (mut distinct, mut places) = (Vec::new(), FxHashMap::default());
    for file in files {
        places.entry(file).or_insert_with(|| {
            distinct.push(file);
            distinct.len() - 1
        });
    }
    progress.expect(distinct.len());
    let reader = Reader { converters, progress, images: ImagePool::default() };
    let read = |(path, is_source): &(PathBuf, bool)| {
        let file = contain(|| reader.read(path, *is_source)).unwrap_or_else(|bug| Err(bug.into())).map_err(Arc::new);
        progress.advance();
        file
    };
    // A converter mostly waits, and must not keep one of the shared threads from other work.
    let is_converted = |(path, is_source): &&(PathBuf, bool)| !is_source && converters.for_file(path).is_some();
    let mut reads: Vec<Option<Read>> = match distinct.len() {
        1 => vec![None],
        _ => distinct.par_iter().with_max_len(1).map(|file| (!is_converted(file)).then(|| read(file))).collect(),
    };
    reads.iter_mut().zip(distinct).for_each(|(done, file)| _ = done.get_or_insert_with(|| read(file)));
    files.iter().filter_map(|file| reads[places[file]].clone()).collect()
}

struct Reader<'a> {
    converters: &'a Converters,
    progress: &'a ImportProgress,
    images: ImagePool,
}

impl Reader<'_> {
    fn read(&self, path: &Path, is_source: bool) -> Result<ReadFile> {
        if self.progress.is_cancelled() {
            refuse!("it was cancelled");
        }
        let mut files = vec![real(path)];
        let stamp = Fingerprint::stamp(&files);
        let mut warnings = Vec::new();
        let mut input = None;
        let content = match self.converters.for_file(path) {
            _ if is_source => Content::Source(pack_source(path, self.progress)?),
            Some(converter) => {
                // So that a change can be told without running the converter.
                input = read_file(path, MAX_MODEL_BYTES).ok().map(|bytes| ContentHash::of(&bytes));
                self.convert(converter, &files[0], &mut warnings)?
            }
            None => self.content(path, &mut files, &mut warnings)?,
        };
        let fingerprint = (Fingerprint::stamp(&files[..1]) == stamp).then(|| Fingerprint {
            stamp: Fingerprint::stamp(&files),
            content: input.unwrap_or_else(|| content.hash()),
        });
        Ok(ReadFile { path: path.to_owned(), files, fingerprint, content, warnings })
    }

    fn convert(&self, converter: &Converter, file: &Path, warnings: &mut Vec<String>) -> Result<Content> {
        let scratch = tempfile::Builder::new().prefix("loam-").tempdir();
        let scratch = scratch.map_err(|cause| Error::Refused(format!("no scratch folder can be made: {cause}")))?;
        let made = converter.run(file, &real(scratch.path()), self.progress)?;
        self.content(&made, &mut Vec::new(), warnings).map_err(|error| match error {
            Error::Read(error) => Error::Refused(format!("what its converter wrote cannot be read: {}", error.reason)),
            other => other,
        })
    }

    fn content(&self, path: &Path, companions: &mut Vec<PathBuf>, warnings: &mut Vec<String>) -> Result<Content> {
        Ok(match FileKind::of(path)? {
            FileKind::Script => Content::Script(read_text(path)?),
            FileKind::Xml => refuse!("XML cannot be the source file of an asset; import it instead"),
            FileKind::Texture => {
                let bytes = read_file(path, MAX_IMAGE_BYTES)?;
                decode_image(&bytes).map_err(|error| error.in_file(path))?;
                Content::Texture(self.images.share(&bytes))
            }
            FileKind::Sound => {
                let sound = read_sound(path)?;
                Content::Sound { file: pack_file(&sound.file), seconds: sound.seconds }
            }
            FileKind::Font => {
                let mut font = read_font(path)?;
                warnings.append(&mut font.warnings);
                Content::Font(pack_file(&font.file))
            }
            FileKind::Model => {
                let mut model = read_model(path)?;
                companions.extend(model.files.iter().map(|file| real(file)));
                warnings.append(&mut model.warnings);
                Content::Model(Arc::new(PackedModel::new(model, &self.images)))
            }
        })
    }
}

impl Content {
    fn hash(&self) -> ContentHash {
        match self {
            Self::Script(text) => ContentHash::of(text.as_bytes()),
            Self::Texture(file) | Self::Sound { file, .. } | Self::Font(file) | Self::Source(file) => file.hash(),
            Self::Model(model) => model.hash(),
        }
    }
}

impl ReadFile {
    pub(super) fn kind(&self) -> AssetKind {
        match self.content {
            Content::Script(_) => AssetKind::Script,
            Content::Texture(_) => AssetKind::Texture,
            Content::Sound { .. } => AssetKind::Sound,
            Content::Font(_) => AssetKind::Font,
            Content::Model(_) => AssetKind::Model,
            Content::Source(_) => AssetKind::Source,
        }
    }

    /// Adds what the import settings of this asset will do to the file.
    pub(crate) fn add_groundwork(&self, assets: &Assets, key: Key, groundwork: &mut Groundwork) {
        match &self.content {
            Content::Texture(image) => groundwork.add_image(assets, key, image),
            Content::Model(model) => groundwork.add_model(assets, key, model),
            _ => {}
        }
    }

    /// Whether another program seems not to have finished writing it. `old` is the script that it would replace.
    pub(crate) fn looks_unfinished(&self, old: Option<&Script>) -> bool {
        self.fingerprint.is_none()
            || matches!(&self.content, Content::Script(text) if is_cut_short(text, old.map(|old| &*old.text)))
            || matches!(&self.content, Content::Source(file) if file.is_empty())
    }
}

/// Whether a script seems to be only the start of a new version of `old`.
pub(crate) fn is_cut_short(text: &str, old: Option<&str>) -> bool {
    let returns = |text: &str| text.lines().any(|line| line.starts_with("return"));
    text.trim().is_empty()
        || (old.is_some_and(returns) && !returns(text))
        || loam_runtime::check_syntax("", text).is_some()
}

/// For a file that does not exist, the real place of its folder counts, since that is what will be watched.
fn real(path: &Path) -> PathBuf {
    let in_real_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    let found = path.canonicalize().ok().or_else(in_real_folder);
    found.or_else(|| std::path::absolute(path).ok()).unwrap_or_else(|| path.to_owned())
}
