use std::sync::Arc;

use loam_formats::shrink_image;
use loam_mud::Blob;
use loam_scene::animation::ClipData;
use loam_scene::codec::Codec;
use loam_scene::{AssetKind, ContentHash, MeshData, Record, builtin};

use super::placement::{Placement, scale_mesh};
use crate::Assets;
use crate::assets::FittedBlob;
use crate::import::blobs::pack_file;

/// What import settings do to one blob.
#[derive(Clone, Copy)]
pub(super) enum Fitting {
    Mesh { scale: f32, has_levels: bool },
    Clip(Placement),
    Image { side: u32 },
}

/// What a [`FittedBlob`] holds.
type Outcome = Result<Option<Arc<Blob>>, String>;

impl Fitting {
    /// `values` are a texture's own, and otherwise those of the model that has this placement.
    pub(super) fn of(kind: AssetKind, values: &Record, placement: Placement) -> Option<Self> {
        match kind {
            AssetKind::Mesh => {
                let has_levels = builtin::MODEL_IMPORT.value(values, "levelsOfDetail") != false.into();
                (placement.scale != 1.0 || !has_levels).then_some(Self::Mesh { scale: placement.scale, has_levels })
            }
            AssetKind::Clip => (placement != Placement::IDENTITY).then_some(Self::Clip(placement)),
            AssetKind::Texture => {
                let side = builtin::TEXTURE_IMPORT.value(values, "textureSize").as_integer()?;
                Some(Self::Image { side: side.try_into().ok().filter(|side| *side > 0)? })
            }
            _ => None,
        }
    }

    pub(super) fn job(self, original: ContentHash) -> ContentHash {
        let numbers = match self {
            Self::Mesh { scale, has_levels } => vec![scale, f32::from(has_levels)],
            Self::Clip(placement) => placement.numbers(),
            Self::Image { side } => vec![side as f32],
        };
        ContentHash::of(&(original, Vec::from_iter(numbers.into_iter().map(f32::to_bits))).to_bytes())
    }

    /// Does the job, unless `result` holds its outcome already.
    pub(super) fn perform<'a>(self, assets: &Assets, original: ContentHash, result: &'a FittedBlob) -> &'a Outcome {
        result.get_or_init(|| self.apply(&assets.blob(original).map_err(|error| error.to_string())?))
    }

    fn apply(self, original: &[u8]) -> Outcome {
        let (is_finite, bytes) = match self {
            Self::Mesh { scale, has_levels } => {
                let mut mesh = MeshData::from_bytes(original).map_err(|error| error.to_string())?;
                mesh.levels.retain(|_| has_levels);
                (scale_mesh(&mut mesh, scale), mesh.to_bytes())
            }
            Self::Clip(placement) => {
                let mut clip = ClipData::from_bytes(original).map_err(|error| error.to_string())?;
                placement.apply_to_clip(&mut clip);
                (clip.is_consistent() && clip.nodes.iter().all(|node| node.rest.position.is_finite()), clip.to_bytes())
            }
            // An image with damage among its pixels says so when it is shown, and must not hold up its model.
            Self::Image { side } => {
                return Ok(shrink_image(original, side).ok().flatten().map(|file| pack_file(&file)));
            }
        };
        if is_finite { Ok(Some(Arc::new(Blob::new(&bytes)))) } else { Err("it would be too large".to_owned()) }
    }
}
