//! The binary form of values, entities, scripts, meshes and clips. `docs/project-format.md` specifies it.
//!
//! Decoding trusts nothing: lengths are checked against the input before memory is taken, and nesting is bounded.

mod bytes;
mod clip;
mod entity;
mod mesh;
mod script;
mod value;

pub use bytes::{DecodeError, Decoder, Encoder};
pub use entity::EntityDecoder;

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

/// Gives a struct the binary form of its fields, one after another.
#[macro_export]
macro_rules! struct_codec {
    ($type:ty { $($field:ident),* $(,)? }) => {
        impl $crate::codec::Codec for $type {
            fn encode(&self, out: &mut $crate::codec::Encoder) {
                $($crate::codec::Codec::encode(&self.$field, out);)*
            }

            fn decode(input: &mut $crate::codec::Decoder<'_>) -> ::std::result::Result<Self, $crate::codec::DecodeError> {
                Ok(Self { $($field: input.read()?),* })
            }
        }
    };
}
