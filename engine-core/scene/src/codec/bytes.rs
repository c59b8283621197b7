use std::sync::Arc;

use bytemuck::Pod;

use super::{Codec, DecodeError};
use crate::{ContentHash, Key, Name, Value};

#[derive(Debug)]
pub struct Encoder(Vec<u8>);

#[derive(Debug)]
pub struct Decoder<'a> {
    rest: &'a [u8],
    depth: usize,
}

type Result<T> = std::result::Result<T, DecodeError>;

const CUT_SHORT: DecodeError = DecodeError("it ends too soon");

impl Default for Encoder {
    fn default() -> Self {
        Self(Vec::with_capacity(128))
    }
}

impl Encoder {
    pub fn into_bytes(self) -> Vec<u8> {
        self.0
    }

    pub(super) fn byte(&mut self, byte: u8) {
        self.0.push(byte);
    }

    /// Seven bits a byte, lowest first.
    pub(super) fn varint(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.byte(number as u8 | 0x80);
            number >>= 7;
        }
        self.byte(number as u8);
    }

    pub(super) fn bytes(&mut self, bytes: &[u8]) {
        self.varint(bytes.len() as u64);
        self.0.extend_from_slice(bytes);
    }

    pub(super) fn plain_items<T: Pod>(&mut self, items: &[T]) {
        self.bytes(bytemuck::cast_slice(items));
    }

    pub(super) fn floats(&mut self, floats: &[f32]) {
        floats.iter().for_each(|float| self.0.extend_from_slice(&float.to_le_bytes()));
    }

    pub(super) fn items<T: Codec>(&mut self, items: &[T]) {
        self.varint(items.len() as u64);
        items.iter().for_each(|item| item.encode(self));
    }
}

impl<'a> Decoder<'a> {
    pub fn read<T: Codec>(&mut self) -> Result<T> {
        T::decode(self)
    }

    pub fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, depth: 0 }
    }

    pub(super) fn finish(self) -> Result<()> {
        if self.rest.is_empty() { Ok(()) } else { Err(DecodeError("it goes on past its end")) }
    }

    pub(super) fn byte(&mut self) -> Result<u8> {
        self.array::<1>().map(|[byte]| byte)
    }

    pub(super) fn varint(&mut self) -> Result<u64> {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let byte = self.byte()?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(DecodeError("a number is too long"))
    }

    /// A count of things that each take at least a byte.
    pub(super) fn count(&mut self) -> Result<usize> {
        usize::try_from(self.varint()?).ok().filter(|count| *count <= self.rest.len()).ok_or(CUT_SHORT)
    }

    pub(super) fn bytes(&mut self) -> Result<&'a [u8]> {
        let length = self.count()?;
        let (bytes, rest) = self.rest.split_at(length);
        self.rest = rest;
        Ok(bytes)
    }

    pub(super) fn plain_items<T: Pod>(&mut self) -> Result<Vec<T>> {
        let bytes = self.bytes()?;
        let is_whole = bytes.len().is_multiple_of(size_of::<T>());
        is_whole.then(|| bytemuck::pod_collect_to_vec(bytes)).ok_or(DecodeError("an array ends inside an item"))
    }

    pub(super) fn text(&mut self) -> Result<&'a str> {
        std::str::from_utf8(self.bytes()?).map_err(|_| DecodeError("text is not UTF-8"))
    }

    pub(super) fn floats<const N: usize>(&mut self) -> Result<[f32; N]> {
        let mut floats = [0.0; N];
        for float in &mut floats {
            *float = f32::from_le_bytes(self.array()?);
        }
        floats.iter().all(|float| float.is_finite()).then_some(floats).ok_or(DecodeError("a number is not finite"))
    }

    pub(super) fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        // A field's default nests inside the field, so a schema goes twice as deep as a value.
        if self.depth > 2 * Value::MAX_DEPTH + 8 {
            return Err(DecodeError("it nests too deeply"));
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (array, rest) = self.rest.split_first_chunk().ok_or(CUT_SHORT)?;
        self.rest = rest;
        Ok(*array)
    }
}

macro_rules! simple_codecs {
    ($($type:ty: |$value:ident, $out:ident| $encode:expr, |$input:ident| $decode:expr;)*) => {$(
        impl Codec for $type {
            fn encode(&self, $out: &mut Encoder) {
                let $value = self;
                $encode
            }

            #[inline]
            fn decode($input: &mut Decoder<'_>) -> Result<Self> {
                $decode
            }
        }
    )*};
}

const OUT_OF_RANGE: DecodeError = DecodeError("a number is out of range");

simple_codecs! {
    bool: |flag, out| out.byte(u8::from(*flag)), |input| Ok(input.byte()? != 0);
    u64: |number, out| out.varint(*number), |input| input.varint();
    u32: |number, out| out.varint((*number).into()), |input| input.varint()?.try_into().map_err(|_| OUT_OF_RANGE);
    usize: |number, out| out.varint(*number as u64), |input| input.varint()?.try_into().map_err(|_| OUT_OF_RANGE);
    i64: |number, out| out.varint(((number << 1) ^ (number >> 63)) as u64),
        |input| input.varint().map(|zigzag| (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64));
    f64: |number, out| out.0.extend_from_slice(&number.to_le_bytes()),
        |input| Some(f64::from_le_bytes(input.array()?)).filter(|number| number.is_finite()).ok_or(OUT_OF_RANGE);
    Key: |key, out| out.0.extend_from_slice(&key.bits().to_le_bytes()),
        |input| Key::from_bits(u64::from_le_bytes(input.array()?)).ok_or(OUT_OF_RANGE);
    ContentHash: |hash, out| out.0.extend_from_slice(&hash.0), |input| input.array().map(ContentHash);
    Name: |text, out| out.bytes(text.as_bytes()), |input| input.text().map(Name::new);
    String: |text, out| out.bytes(text.as_bytes()), |input| input.text().map(String::from);
    Arc<str>: |text, out| out.bytes(text.as_bytes()), |input| input.text().map(Arc::from);
}

impl<T: Codec> Codec for Option<T> {
    fn encode(&self, out: &mut Encoder) {
        self.is_some().encode(out);
        self.iter().for_each(|value| value.encode(out));
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self> {
        input.read::<bool>()?.then(|| input.read()).transpose()
    }
}

impl<T: Codec> Codec for Vec<T> {
    fn encode(&self, out: &mut Encoder) {
        out.items(self);
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self> {
        (0..input.count()?).map(|_| input.read()).collect()
    }
}

impl<T: Codec> Codec for Arc<T> {
    fn encode(&self, out: &mut Encoder) {
        T::encode(self, out);
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self> {
        input.read().map(Arc::new)
    }
}

impl<A: Codec, B: Codec> Codec for (A, B) {
    fn encode(&self, out: &mut Encoder) {
        self.0.encode(out);
        self.1.encode(out);
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self> {
        Ok((input.read()?, input.read()?))
    }
}
