//! The binary form of values, entities, scripts, meshes, textures and clips. `docs/project-format.md` specifies it.
//!
//! Decoding trusts nothing: lengths are checked against the input before memory is taken, and nesting is bounded.

mod bytes;
mod clip;
mod entity;
mod mesh;
mod panorama;
mod parts;
mod rows;
mod script;
mod texture;
mod value;

pub use bytes::{Decoder, Encoder};
pub use entity::EntityDecoder;
#[doc(hidden)]
pub use parts::Parts;
pub use rows::{decode_rows, encode_rows};

pub use crate::error::DecodeError;

/// Something with a binary form.
pub trait Codec: Sized {
    fn encode(&self, out: &mut Encoder);

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError>;

    fn to_bytes(&self) -> Vec<u8> {
        let mut out = Encoder::default();
        self.encode(&mut out);
        out.into_bytes()
    }

    fn from_bytes(bytes: &[u8]) -> Result<Self, DecodeError> {
        let mut input = Decoder::new(bytes);
        let decoded = Self::decode(&mut input)?;
        input.finish().map(|()| decoded)
    }
}

/// Gives a struct a binary form that can grow: the number of its fields, then each in turn.
///
/// Fields that are added after a release go at the end, behind a `;`, and take their defaults where older data lacks them.
/// Those after `without` are not stored, and are read as their defaults.
#[macro_export]
macro_rules! struct_codec {
    ($type:ty { $($field:ident),* $(,)? $(; $($later:ident),* $(,)?)? } $(without $($unstored:ident),+)?) => {
        impl $crate::codec::Codec for $type {
            fn encode(&self, out: &mut $crate::codec::Encoder) {
                $crate::codec::Codec::encode(&[$(stringify!($field),)* $($(stringify!($later),)*)?].len(), out);
                $($crate::codec::Codec::encode(&self.$field, out);)*
                $($($crate::codec::Codec::encode(&self.$later, out);)*)?
            }

            fn decode(input: &mut $crate::codec::Decoder<'_>) -> ::std::result::Result<Self, $crate::codec::DecodeError> {
                let mut parts = $crate::codec::Parts::begin(input)?;
                let decoded = Self {
                    $($field: parts.required()?,)*
                    $($($later: parts.later()?,)*)?
                    $($($unstored: Default::default(),)+)?
                };
                parts.finish().map(|()| decoded)
            }
        }
    };
}
