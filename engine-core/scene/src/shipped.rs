//! What a game's pack holds, as the build writes it and the player reads it. `docs/pack-format.md` specifies it.
//!
//! An asset's own bulk lies under its key: a world's rows, a mesh, a clip, a script's bytecode, a sound or a font.

use std::sync::Arc;

use crate::codec::{Codec, DecodeError, Decoder, Encoder};
use crate::draw::{BlockImage, Image, Resource};
use crate::{AssetKind, Class, ContentHash, Key, Name, Record, struct_codec};

/// Where a build makes its files before they replace those of the last one, in the same folder.
pub const STAGING_FOLDER: &str = ".loam-build";

/// All that is small, and wanted from the start.
#[derive(Clone, Debug, PartialEq)]
pub struct Catalogue {
    pub start_world: Key,
    pub settings: Record,
    pub assets: Vec<(Key, Entry)>,
    /// Each world by the [`path_key`] of its path.
    pub world_paths: Vec<(Key, Key)>,
    /// What stands in for a colour texture whose image is missing, if any is.
    pub placeholder: Option<ContentHash>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub name: Name,
    pub kind: AssetKind,
    pub values: Record,
    /// What a renderer knows a texture by.
    pub content: Option<ContentHash>,
    pub class: Option<Arc<Class>>,
    pub bindings: Vec<(Name, Key)>,
}

/// A texture, ready for the GPU.
#[derive(Clone, Debug, PartialEq)]
pub enum Picture {
    Exact(Image),
    Blocks(BlockImage),
}

struct_codec!(Catalogue { start_world, settings, assets, world_paths, placeholder });
struct_codec!(Entry { name, kind, values, content, class, bindings });

impl Catalogue {
    pub const KEY: Key = Key::reserved(0);
}

impl Picture {
    /// Where the picture of this image lies.
    pub fn key(content: ContentHash) -> Key {
        key_of(content).derive(Key::reserved(1))
    }

    /// Where the same image lies as a [`crate::draw::Panorama`].
    pub fn panorama_key(content: ContentHash) -> Key {
        key_of(content).derive(Key::reserved(2))
    }

    pub fn into_resource(self, content: ContentHash) -> Resource {
        match self {
            Self::Exact(image) => Resource::Texture(content, Arc::new(image)),
            Self::Blocks(blocks) => Resource::Blocks(content, Arc::new(blocks)),
        }
    }
}

/// Recognises a path, in any letter case, without holding it.
pub fn path_key(path: &str) -> Key {
    let names = Vec::from_iter(path.split('/').filter(|name| !name.is_empty()).map(str::to_lowercase));
    key_of(ContentHash::of(names.join("/").as_bytes()))
}

fn key_of(hash: ContentHash) -> Key {
    let bits = u64::from_le_bytes(std::array::from_fn(|index| hash.0[index]));
    Key::from_bits(bits >> 1).unwrap_or(Catalogue::KEY)
}

impl Codec for Picture {
    fn encode(&self, out: &mut Encoder) {
        matches!(self, Self::Blocks(_)).encode(out);
        match self {
            Self::Exact(image) => image.encode(out),
            Self::Blocks(blocks) => blocks.encode(out),
        }
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        if input.read()? { input.read().map(Self::Blocks) } else { input.read().map(Self::Exact) }
    }
}
