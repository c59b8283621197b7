use std::path::{Path, PathBuf};
use std::sync::Arc;

use loam_formats::{FileKind, MAX_IMAGE_BYTES, decode_image, read_file, read_model, read_sound, read_text};
use loam_mud::Blob;
use loam_scene::{AssetKind, Script};

use super::Fingerprint;
use super::model::PackedModel;
use crate::Result;

/// A source file, read, checked and compressed.
pub(crate) struct ReadFile {
    /// As the user named it.
    pub(crate) path: PathBuf,
    /// Where it really is, then its companions.
    pub(super) files: Vec<PathBuf>,
    /// `None` if the file changed while it was being read.
    pub(crate) fingerprint: Option<Fingerprint>,
    pub(super) content: Content,
    pub(super) warnings: Vec<String>,
}

pub(super) enum Content {
    Script(String),
    Texture(Arc<Blob>),
    Sound { file: Arc<Blob>, seconds: f64 },
    Model(PackedModel),
}

impl ReadFile {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let real = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or(path.to_owned());
        let mut files = vec![real(path)];
        let stamp = Fingerprint::stamp(&files);
        let mut warnings = Vec::new();
        let content = match FileKind::of(path)? {
            FileKind::Script => Content::Script(read_text(path)?),
            FileKind::Texture => {
                let bytes = read_file(path, MAX_IMAGE_BYTES)?;
                decode_image(&bytes).map_err(|error| error.in_file(path))?;
                Content::Texture(Arc::new(Blob::new(&bytes)))
            }
            FileKind::Sound => {
                let sound = read_sound(path)?;
                Content::Sound { file: Arc::new(Blob::new(&sound.file)), seconds: sound.seconds }
            }
            FileKind::Model => {
                let mut model = read_model(path)?;
                files.extend(model.files.iter().map(|file| real(file)));
                warnings.append(&mut model.warnings);
                Content::Model(PackedModel::new(model))
            }
        };
        let fingerprint = Some(Fingerprint::of(&files)).filter(|_| Fingerprint::stamp(&files[..1]) == stamp);
        Ok(Self { path: path.to_owned(), files, fingerprint, content, warnings })
    }

    pub(super) fn kind(&self) -> AssetKind {
        match self.content {
            Content::Script(_) => AssetKind::Script,
            Content::Texture(_) => AssetKind::Texture,
            Content::Sound { .. } => AssetKind::Sound,
            Content::Model(_) => AssetKind::Model,
        }
    }

    /// Whether another program seems not to have finished writing it. `old` is the script that it would replace.
    pub(crate) fn looks_unfinished(&self, old: Option<&Script>) -> bool {
        let returns = |text: &str| text.lines().any(|line| line.starts_with("return"));
        let is_cut_short = |text: &str| {
            text.trim().is_empty()
                || old.is_some_and(|old| returns(&old.text) && !returns(text))
                || loam_runtime::check_syntax("", text).is_some()
        };
        self.fingerprint.is_none() || matches!(&self.content, Content::Script(text) if is_cut_short(text))
    }
}
