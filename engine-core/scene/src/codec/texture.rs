use super::{Codec, DecodeError, Decoder, Encoder};
use crate::draw::{BlockFormat, BlockImage, Image};

impl Codec for Image {
    fn encode(&self, out: &mut Encoder) {
        (self.width, self.height).encode(out);
        out.bytes(&self.pixels);
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        let image = Self { width: input.read()?, height: input.read()?, pixels: input.bytes()?.to_vec() };
        Some(image).filter(Self::is_consistent).ok_or(DecodeError("a texture's pixels do not fit its size"))
    }
}

impl Codec for BlockImage {
    fn encode(&self, out: &mut Encoder) {
        out.byte(self.format() as u8);
        self.size().iter().for_each(|side| side.encode(out));
        self.is_color().encode(out);
        self.levels().len().encode(out);
        self.levels().iter().for_each(|level| out.bytes(level));
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        let number = input.byte()?;
        let format = BlockFormat::ALL.into_iter().find(|format| *format as u8 == number);
        let format = format.ok_or(DecodeError("a texture is of no known format"))?;
        let (size, is_color) = ([input.read()?, input.read()?], input.read()?);
        let levels = (0..input.byte()?).map(|_| input.bytes().map(<[u8]>::to_vec));
        Self::new(format, size, is_color, levels.collect::<Result<_, _>>()?)
    }
}
