//! Meshes, images and clips, which are read only when something shows them.

use std::io::{self, Write};
use std::sync::{Arc, OnceLock, Weak};

use loam_mud::{Blob, BlobStream};
use loam_scene::animation::{ClipData, clip_sources};
use loam_scene::codec::Codec;
use loam_scene::draw::{Material, Resource, ResourceId};
use loam_scene::terrain::{Heightmap, Terrain};
use loam_scene::{AssetKind, ContentHash, Key, Library, MeshData, Record, Value};

use super::{Assets, PLACEHOLDER, read_from};
use crate::{Error, Result, lock};

/// What import settings make of a blob: a new one, or `None` if the original serves; or why there is none.
pub(crate) type FittedBlob = OnceLock<Result<Option<Arc<Blob>>, String>>;

impl Assets {
    /// Reads and decodes what a renderer asked for. This can take long, and may be called from any thread.
    pub fn resource(&self, id: ResourceId) -> Result<Resource> {
        let of_kind = |key, kind| self.get(key).filter(|asset| asset.kind == kind);
        let found = match id {
            ResourceId::Mesh(key) => match of_kind(key, AssetKind::Mesh).and_then(|asset| Some((asset.blob?, asset))) {
                Some((hash, asset)) => {
                    let mesh = MeshData::from_bytes(&self.blob(hash)?)
                        .map_err(|cause| Error::Damaged { place: self.path(key), cause })?;
                    let materials = asset.values.get("materials").and_then(Value::as_list).unwrap_or_default();
                    Some(Resource::Mesh(key, Arc::new(mesh), materials.iter().map(Value::as_asset).collect()))
                }
                None => None,
            },
            ResourceId::Material(key) => of_kind(key, AssetKind::Material).map(|asset| {
                let texture_of = |key| self.get(key).and_then(|texture| Some((texture.blob?, texture.values.clone())));
                let material = Material::from_values(&asset.values, texture_of);
                Resource::Material(key, Box::new(self.with_placeholders(material, &asset.values)))
            }),
            ResourceId::Texture(hash) => {
                let image = loam_formats::decode_image(&self.blob(hash)?)
                    .map_err(|cause| Error::Refused(format!("A texture cannot be decoded: {cause}")))?;
                Some(Resource::Texture(hash, Arc::new(image)))
            }
            ResourceId::Sky(key) => match of_kind(key, AssetKind::Texture).and_then(|asset| asset.blob) {
                Some(hash) => {
                    let panorama = loam_formats::decode_panorama(&self.blob(hash)?)
                        .map_err(|cause| Error::Refused(format!("'{}' cannot be decoded: {cause}", self.path(key))))?;
                    Some(Resource::Sky(key, Arc::new(panorama)))
                }
                None => None,
            },
        };
        Ok(found.unwrap_or(Resource::Missing(id)))
    }

    /// A texture's image as it was imported, before any setting shrank it.
    pub fn heightmap(&self, key: Key) -> Result<Heightmap> {
        let refused = |why: String| Error::Refused(format!("'{}' cannot be a heightmap: {why}", self.path(key)));
        let hash = self.original_image(key).ok_or_else(|| refused("it holds no image".to_owned()))?;
        loam_formats::decode_heightmap(&self.blob(hash)?).map_err(|cause| refused(cause.to_string()))
    }

    /// The `heightmap` of a `Terrain` component, if its heights did not come from that texture's present image.
    pub fn unapplied_heightmap(&self, terrain: &Record) -> Option<Key> {
        let texture = terrain.get("heightmap")?.as_asset()?;
        (Terrain::applied_image(terrain) != Some(self.original_image(texture)?)).then_some(texture)
    }

    /// The `alphaMode` that a texture's image calls for. It is kept, since a drag asks in every frame.
    pub(crate) fn alpha_mode(&self, texture: Key) -> &'static str {
        let Some(hash) = self.get(texture).and_then(|texture| texture.blob) else { return "Opaque" };
        if let Some(&known) = lock(&self.cache).alpha_modes.get(&hash) {
            return known;
        }
        let bytes = self.blob(hash).unwrap_or_default();
        let may_be_clear = loam_formats::probe_image(&bytes).is_ok_and(|image| image.has_alpha_channel);
        let image = may_be_clear.then(|| loam_formats::decode_image(&bytes).ok()).flatten();
        let mode = image.as_ref().map_or("Opaque", loam_formats::alpha_mode);
        lock(&self.cache).alpha_modes.insert(hash, mode);
        mode
    }

    fn original_image(&self, texture: Key) -> Option<ContentHash> {
        let texture = self.get(texture).filter(|asset| asset.kind == AssetKind::Texture)?;
        texture.original().filter(|hash| *hash != PLACEHOLDER.hash())
    }

    /// The keys that a clip plays: its own, or those of the clip that it was cut from.
    pub(super) fn clip_data(&self, key: Key) -> Result<Option<Arc<ClipData>>> {
        let Some(hash) = clip_sources(self, key).find_map(|clip| self.get(clip)?.blob) else { return Ok(None) };
        if let Some(known) = lock(&self.cache).clips.get(&hash) {
            return Ok(Some(known.clone()));
        }
        let data =
            ClipData::from_bytes(&self.blob(hash)?).map_err(|cause| Error::Damaged { place: self.path(key), cause })?;
        Ok(Some(lock(&self.cache).clips.entry(hash).or_insert(Arc::new(data)).clone()))
    }

    /// The resources that are out of date once this asset has changed, come or gone.
    pub fn resources_made_from(&self, key: Key) -> Vec<ResourceId> {
        match self.kind(key) {
            Some(AssetKind::Texture) => {
                self.used_by(key).into_iter().map(ResourceId::Material).chain([ResourceId::Sky(key)]).collect()
            }
            Some(AssetKind::Mesh) => vec![ResourceId::Mesh(key)],
            Some(AssetKind::Material) => vec![ResourceId::Material(key)],
            Some(_) => Vec::new(),
            None => vec![ResourceId::Mesh(key), ResourceId::Material(key), ResourceId::Sky(key)],
        }
    }

    pub(crate) fn note_unwritten(&self, blob: &Arc<Blob>) {
        let mut cache = lock(&self.cache);
        let copies = cache.unwritten_blobs.entry(blob.hash()).or_default();
        copies.retain(|copy| copy.strong_count() > 0);
        copies.push(Arc::downgrade(blob));
    }

    /// The place for a job's result, which is shared with whoever else holds it.
    pub(crate) fn fitting(&self, job: ContentHash) -> Arc<FittedBlob> {
        let fittings = &mut lock(&self.cache).fittings;
        fittings.get(&job).and_then(Weak::upgrade).unwrap_or_else(|| {
            if fittings.len() == fittings.capacity() {
                fittings.retain(|_, result| result.strong_count() > 0);
            }
            let result = Arc::default();
            fittings.insert(job, Arc::downgrade(&result));
            result
        })
    }

    pub(crate) fn blob(&self, hash: ContentHash) -> Result<Vec<u8>> {
        match self.blob_in_memory(hash) {
            Some(blob) => Ok(blob.bytes()?),
            None => read_from(&self.bulk_reader, |reader| Ok(reader.blob(hash)?)),
        }
    }

    /// As [`Assets::blob`], in bounded memory, for as long as `visit` asks for more. Damage may show only at the end.
    pub(crate) fn for_each_piece(&self, hash: ContentHash, mut visit: impl FnMut(&[u8]) -> Result<bool>) -> Result<()> {
        let (in_memory, mut stream) = (self.blob_in_memory(hash), BlobStream::new(hash));
        let mut pieces = in_memory.as_ref().map(|blob| blob.pieces());
        loop {
            let piece = match &mut pieces {
                Some(pieces) => pieces.next().transpose()?,
                None => read_from(&self.bulk_reader, |reader| Ok(stream.next_piece(reader)?))?,
            };
            if !piece.map_or(Ok(false), |piece| visit(&piece))? {
                return Ok(());
            }
        }
    }

    pub(crate) fn write_blob(&self, hash: ContentHash, out: &mut dyn Write) -> io::Result<()> {
        let write = |piece: &[u8]| out.write_all(piece).map(|()| true).map_err(|it| Error::Refused(it.to_string()));
        self.for_each_piece(hash, write).map_err(|error| io::Error::other(error.to_string()))
    }

    fn blob_in_memory(&self, hash: ContentHash) -> Option<Arc<Blob>> {
        if hash == PLACEHOLDER.hash() {
            return Some(Arc::new(PLACEHOLDER.clone()));
        }
        lock(&self.cache).unwritten_blobs.get(&hash)?.iter().find_map(Weak::upgrade)
    }
}
