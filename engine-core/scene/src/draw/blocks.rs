//! Textures as a GPU keeps them: compressed in blocks of 4 × 4 texels, with their mipmaps.

use block_compression::decode::{decode_block_bc1, decode_block_bc4, decode_block_bc5, decode_block_bc7};

use super::Image;
use crate::error::DecodeError;

#[derive(Clone, Debug, PartialEq)]
pub struct BlockImage {
    format: BlockFormat,
    size: [u32; 2],
    is_color: bool,
    levels: Vec<Vec<u8>>,
}

/// Each is stored as its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BlockFormat {
    /// Opaque colour.
    Bc1 = 1,
    /// Opaque grey.
    Bc4 = 4,
    /// The X and Y of a normal map, from which Z follows.
    Bc5 = 5,
    /// Colour and opacity.
    Bc7 = 7,
}

impl BlockFormat {
    pub const ALL: [Self; 4] = [Self::Bc1, Self::Bc4, Self::Bc5, Self::Bc7];

    pub fn block_bytes(self) -> usize {
        match self {
            Self::Bc1 | Self::Bc4 => 8,
            Self::Bc5 | Self::Bc7 => 16,
        }
    }

    /// Four rows of four texels.
    fn decode(self, block: &[u8]) -> [u8; 64] {
        let mut texels = [0; 64];
        match self {
            Self::Bc1 => decode_block_bc1(block, &mut texels, 16),
            Self::Bc7 => decode_block_bc7(block, &mut texels, 16),
            Self::Bc4 => {
                let mut greys = [0; 16];
                decode_block_bc4(block, &mut greys, 4);
                texels = bytemuck::cast(greys.map(|grey| [grey, grey, grey, u8::MAX]));
            }
            Self::Bc5 => {
                let mut pairs = [[0; 2]; 16];
                decode_block_bc5(block, pairs.as_flattened_mut(), 8);
                texels = bytemuck::cast(pairs.map(whole_normal));
            }
        }
        texels
    }
}

impl BlockImage {
    const MAX_SIDE: u32 = 16_384;

    /// `levels` holds the image alone, or every mipmap too, down to one texel. Each is rows of blocks from the top, padded
    /// to whole blocks. `is_color` tells that the mipmaps were averaged as sRGB.
    pub fn new(format: BlockFormat, size: [u32; 2], is_color: bool, levels: Vec<Vec<u8>>) -> Result<Self, DecodeError> {
        if size.iter().any(|side| !(1..=Self::MAX_SIDE).contains(side)) {
            return Err(DecodeError("a texture's size is out of range"));
        }
        if levels.len() != 1 && levels.len() != size[0].max(size[1]).ilog2() as usize + 1 {
            return Err(DecodeError("a texture has the wrong number of mipmaps"));
        }
        let fits = |(level, bytes): (usize, &Vec<u8>)| {
            let [across, down] = Self::level_size(size, level).map(|side| side.div_ceil(4) as usize);
            bytes.len() == across * down * format.block_bytes()
        };
        if !levels.iter().enumerate().all(fits) {
            return Err(DecodeError("a texture's blocks do not fit its size"));
        }
        Ok(Self { format, size, is_color, levels })
    }

    /// The width and height of a mipmap, before padding. Level 0 is the image itself.
    pub fn level_size(size: [u32; 2], level: usize) -> [u32; 2] {
        size.map(|side| (side >> level.min(31)).max(1))
    }

    pub fn format(&self) -> BlockFormat {
        self.format
    }

    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    pub fn is_color(&self) -> bool {
        self.is_color
    }

    pub fn levels(&self) -> &[Vec<u8>] {
        &self.levels
    }

    /// The texels of a level, or of the last if there are not that many.
    pub fn decode(&self, level: usize) -> Image {
        let level = level.min(self.levels.len() - 1);
        let [width, height] = Self::level_size(self.size, level);
        let (row_bytes, block_bytes) = (width as usize * 4, self.format.block_bytes());
        let mut pixels = vec![0; row_bytes * height as usize];
        let rows_of_blocks = self.levels[level].chunks(width.div_ceil(4) as usize * block_bytes);
        for (blocks, band) in rows_of_blocks.zip(pixels.chunks_mut(row_bytes * 4)) {
            for (block, start) in blocks.chunks(block_bytes).zip((0..).step_by(16)) {
                let (texels, kept) = (self.format.decode(block), (row_bytes - start).min(16));
                for (row, texels) in band.chunks_mut(row_bytes).zip(texels.chunks(16)) {
                    row[start..start + kept].copy_from_slice(&texels[..kept]);
                }
            }
        }
        Image { width, height, pixels }
    }
}

fn whole_normal([red, green]: [u8; 2]) -> [u8; 4] {
    let [x, y] = [red, green].map(|part| f32::from(part) / 127.5 - 1.0);
    let z = (1.0 - x * x - y * y).max(0.0).sqrt();
    [red, green, (z * 127.5 + 128.0) as u8, u8::MAX]
}
