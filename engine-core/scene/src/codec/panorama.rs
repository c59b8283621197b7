use super::{Codec, DecodeError, Decoder, Encoder};
use crate::draw::{Irradiance, Panorama};

impl Codec for Panorama {
    fn encode(&self, out: &mut Encoder) {
        (self.size()[0], self.size()[1]).encode(out);
        self.irradiance().0.iter().for_each(|term| out.floats(&term.to_array()));
        out.plain_items(self.pixels());
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        let (size, terms) = (input.read::<(u32, u32)>()?, input.floats::<27>()?);
        let irradiance = Irradiance(std::array::from_fn(|term| glam::Vec3::from_slice(&terms[3 * term..])));
        Self::from_parts(size.into(), input.plain_items()?, irradiance).ok_or(DecodeError("a sky is not of its size"))
    }
}
