use glam::Vec3;

use super::{Codec, DecodeError, Decoder, Encoder};
use crate::draw::{Irradiance, Panorama};

impl Codec for Panorama {
    fn encode(&self, out: &mut Encoder) {
        (self.size()[0], self.size()[1]).encode(out);
        self.irradiance().0.iter().chain([&self.horizon()]).for_each(|light| out.floats(&light.to_array()));
        out.plain_items(self.pixels());
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        let (size, floats) = (input.read::<(u32, u32)>()?, input.floats::<30>()?);
        let light = |index: usize| Vec3::from_slice(&floats[3 * index..]);
        Self::from_parts(size.into(), input.plain_items()?, Irradiance(std::array::from_fn(light)), light(9))
            .ok_or(DecodeError("a sky is not of its size"))
    }
}
