use super::{Codec, DecodeError, Decoder};

/// Reads the fields of a [`crate::struct_codec`].
#[derive(Debug)]
pub struct Parts<'input, 'bytes> {
    input: &'input mut Decoder<'bytes>,
    left: usize,
}

impl<'input, 'bytes> Parts<'input, 'bytes> {
    pub fn begin(input: &'input mut Decoder<'bytes>) -> Result<Self, DecodeError> {
        Ok(Self { left: input.count()?, input })
    }

    pub fn required<T: Codec>(&mut self) -> Result<T, DecodeError> {
        self.left = self.left.checked_sub(1).ok_or(DecodeError("a structure has too few parts"))?;
        self.input.read()
    }

    pub fn later<T: Codec + Default>(&mut self) -> Result<T, DecodeError> {
        if self.left == 0 { Ok(T::default()) } else { self.required() }
    }

    pub fn finish(self) -> Result<(), DecodeError> {
        if self.left == 0 { Ok(()) } else { Err(DecodeError("a structure has parts that this version does not know")) }
    }
}
