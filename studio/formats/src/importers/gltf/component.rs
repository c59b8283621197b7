use super::Result;
use super::document::Whole;
use crate::DecodeError;

/// How each number in an accessor is stored.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    pub(super) fn of(Whole(code): Whole) -> Result<Self> {
        match code {
            5120 => Ok(Self::I8),
            5121 => Ok(Self::U8),
            5122 => Ok(Self::I16),
            5123 => Ok(Self::U16),
            // 5124, a signed integer, is not allowed but is written for indices.
            5124 | 5125 => Ok(Self::U32),
            5126 => Ok(Self::F32),
            _ => Err(DecodeError::new(format!("{code} is not a componentType"))),
        }
    }

    pub(super) fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    pub(super) fn whole(self, bytes: &[u8]) -> u32 {
        match self {
            Self::I8 | Self::U8 => bytes[0].into(),
            Self::I16 | Self::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U32 => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]),
            Self::F32 => Some(self.float(bytes, false)).filter(|n| *n >= 0.0).map_or(u32::MAX, |n| n as u32),
        }
    }

    pub(super) fn float(self, bytes: &[u8], normalized: bool) -> f32 {
        let (number, largest) = match self {
            Self::F32 => return f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]),
            Self::I8 => (f32::from(self.whole(bytes) as i8), f32::from(i8::MAX)),
            Self::I16 => (f32::from(self.whole(bytes) as i16), f32::from(i16::MAX)),
            Self::U8 => (self.whole(bytes) as f32, f32::from(u8::MAX)),
            Self::U16 => (self.whole(bytes) as f32, f32::from(u16::MAX)),
            Self::U32 => (self.whole(bytes) as f32, u32::MAX as f32),
        };
        if normalized { (number / largest).max(-1.0) } else { number }
    }
}
