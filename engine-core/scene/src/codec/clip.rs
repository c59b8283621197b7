use glam::Quat;

use super::{Codec, DecodeError, Decoder, Encoder};
use crate::clip::{Channel, ClipData, ClipNode, Interpolation, Track};
use crate::{Transform, struct_codec};

struct_codec!(ClipNode { name, parent, namesakes_before, rest });

const INTERPOLATIONS: [Interpolation; 3] = [Interpolation::Step, Interpolation::Linear, Interpolation::Cubic];
const UNKNOWN: DecodeError = DecodeError("a track is of no known kind");

impl Codec for ClipData {
    fn encode(&self, out: &mut Encoder) {
        self.nodes.encode(out);
        self.tracks.encode(out);
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        let clip = Self { nodes: input.read()?, tracks: input.read()? };
        Some(clip).filter(Self::is_consistent).ok_or(DecodeError("a track does not fit its keys or its node"))
    }
}

impl Codec for Transform {
    fn encode(&self, out: &mut Encoder) {
        out.floats(&self.position.to_array());
        out.floats(&self.rotation.to_array());
        out.floats(&self.scale.to_array());
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        let (position, rotation) = (input.floats::<3>()?.into(), Quat::from_array(input.floats()?));
        Ok(Self { position, rotation, scale: input.floats::<3>()?.into() })
    }
}

impl Codec for Track {
    fn encode(&self, out: &mut Encoder) {
        self.node.encode(out);
        out.varint(match self.channel {
            Channel::Position => 0,
            Channel::Rotation => 1,
            Channel::Scale => 2,
            Channel::Weight(target) => 3 + u64::from(target),
        });
        out.byte(self.interpolation as u8);
        out.plain_items(&self.times);
        out.plain_items(&self.values);
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        Ok(Self {
            node: input.read()?,
            channel: match input.varint()? {
                0 => Channel::Position,
                1 => Channel::Rotation,
                2 => Channel::Scale,
                number => Channel::Weight((number - 3).try_into().map_err(|_| UNKNOWN)?),
            },
            interpolation: *INTERPOLATIONS.get(usize::from(input.byte()?)).ok_or(UNKNOWN)?,
            times: input.plain_items()?,
            values: input.plain_items()?,
        })
    }
}
