use glam::Quat;
use smallvec::SmallVec;

use super::{Codec, DecodeError, Decoder, Encoder};
use crate::value::Data;
use crate::{Color, Name, Record, Value};

impl Codec for Value {
    fn encode(&self, out: &mut Encoder) {
        out.byte(match self {
            Self::Nil => 0,
            Self::Bool(_) => 1,
            Self::Integer(_) => 2,
            Self::Number(_) => 3,
            Self::String(_) => 4,
            Self::Vector(_) => 5,
            Self::Color(_) => 6,
            Self::Rotation(_) => 7,
            Self::Asset(_) => 8,
            Self::Entity(_) => 9,
            Self::List(_) => 10,
            Self::Record(_) => 11,
            Self::Data(_) => 14,
        });
        match self {
            Self::Nil => {}
            Self::Bool(flag) => flag.encode(out),
            Self::Integer(integer) => integer.encode(out),
            Self::Number(number) => number.encode(out),
            Self::String(text) => text.encode(out),
            Self::Vector(vector) => out.floats(&vector.to_array()),
            Self::Color(color) => out.floats(&color.0),
            Self::Rotation(rotation) => out.floats(&rotation.to_array()),
            Self::Asset(key) | Self::Entity(key) => key.encode(out),
            Self::List(items) => out.items(items),
            Self::Record(record) => record.encode(out),
            Self::Data(data) => data.encode(out),
        }
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        Ok(match input.byte()? {
            0 => Self::Nil,
            1 => Self::Bool(input.read()?),
            2 => Self::Integer(input.read()?),
            3 => Self::Number(input.read()?),
            4 => Self::String(input.read()?),
            5 => Self::Vector(input.floats::<3>()?.into()),
            6 => Self::Color(Color(input.floats()?)),
            7 => Self::Rotation(Quat::from_array(input.floats()?)),
            8 => Self::Asset(input.read()?),
            9 => Self::Entity(input.read()?),
            10 => Self::List(input.nested(Vec::decode)?.into()),
            11 => Self::Record(input.nested(Record::decode)?),
            14 => Self::Data(input.read()?),
            _ => return Err(DecodeError("a value is of no known kind")),
        })
    }
}

impl Codec for Data {
    fn encode(&self, out: &mut Encoder) {
        out.bytes(&self.0);
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        Ok(Self(input.bytes()?.to_vec().into()))
    }
}

impl Codec for Record {
    fn encode(&self, out: &mut Encoder) {
        self.iter().len().encode(out);
        for (name, value) in self.iter() {
            name.encode(out);
            value.encode(out);
        }
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        let count = input.count()?;
        if count == 1 {
            return Ok(Self::from_sorted(std::iter::once(input.read()?)));
        }
        let entries: SmallVec<[(Name, Value); 4]> = (0..count).map(|_| input.read()).collect::<Result<_, _>>()?;
        if !entries.is_sorted_by(|a, b| a.0 < b.0) {
            return Err(DecodeError("a record's fields are out of order"));
        }
        Ok(Self::from_sorted(entries.into_iter()))
    }
}
