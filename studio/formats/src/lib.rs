//! Readers for the files that people bring: models, images, sounds, fonts and text. And writers of models.
//!
//! They give `loam-scene` data and know nothing of the project. What cannot be read is a [`ReadError`] that names the
//! file, the place and the cause; what can be mended or left out is a warning beside the result.

pub mod export;
pub mod xml;

mod assembly;
mod error;
mod file;
mod font;
mod images;
mod importers;
mod kind;
mod lighting;
mod markup;
mod model;
mod numbers;
mod references;
mod simplify;
mod sound;
mod text;
mod waveform;

pub use error::{DecodeError, ReadError};
pub use file::{extension_of, read_file, stream_file};
pub use font::{Font, font_extension, read_font};
pub use images::{
    ImageInfo, MAX_IMAGE_BYTES, alpha_mode, decode_heightmap, decode_image, decode_panorama, encode_png, probe_image,
    shrink_image,
};
pub use importers::read_model;
pub use kind::FileKind;
pub use model::{Clip, MAX_MODEL_BYTES, Material, Mesh, Model, Node, Texture};
pub use simplify::levels_of_detail;
pub use sound::{Sound, read_sound};
pub use text::{MAX_TEXT_BYTES, decode_text, read_text};
pub use waveform::Waveform;
