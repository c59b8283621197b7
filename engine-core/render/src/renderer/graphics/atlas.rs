//! The texture that holds the stencils in view.
//!
//! Cells are only ever added. When one finds no room, the atlas is emptied or enlarged and everything in view is placed
//! anew, so no piece can point at a cell that now holds another glyph.

use loam_scene::draw::Stencil;
use rustc_hash::FxHashMap;

use crate::renderer::Renderer;
use crate::target::describe;

#[derive(Default)]
pub(super) struct Atlas {
    side: u32,
    /// The mipmaps, the largest first.
    levels: [Vec<u8>; LEVELS],
    cells: FxHashMap<u64, Pair>,
    /// By height, where the next cell goes.
    shelves: FxHashMap<u32, Pair>,
    bottom: u32,
    /// The corners of what the GPU has yet to be given.
    unsent: Option<[Pair; 2]>,
    texture: Option<wgpu::Texture>,
    pub(super) group: Option<wgpu::BindGroup>,
    pub(super) has_overflowed: bool,
}

/// Across, and down.
type Pair = [u32; 2];

const LEVELS: usize = 4;
/// Cells start on multiples of this and lie this far apart, so that they keep apart in the smallest mipmap too.
pub(super) const GAP: u32 = 1 << (LEVELS - 1);
const FIRST_SIDE: u32 = 512;
const MAX_SIDE: u32 = 4096;

impl Atlas {
    /// The top left texel of its cell, or `None` if there is no room.
    pub(super) fn place(&mut self, stencil: &Stencil) -> Option<Pair> {
        if let Some(cell) = self.cells.get(&stencil.id()) {
            return Some(*cell);
        }
        if stencil.coverage().is_empty() || stencil.size().iter().any(|&side| side > MAX_SIDE / 2) {
            return None;
        }
        if self.side == 0 {
            self.restart(FIRST_SIDE);
        }
        let size = stencil.size().map(|side| side.next_multiple_of(GAP));
        let cell = self.allocate(size.map(|side| side + GAP));
        self.has_overflowed |= cell.is_none();
        cell.inspect(|&cell| {
            self.fill(cell, size, stencil);
            self.cells.insert(stencil.id(), cell);
        })
    }

    pub(super) fn is_over_half_full(&self) -> bool {
        self.bottom > self.side / 2
    }

    pub(super) fn empty(&mut self) {
        self.restart(self.side.max(FIRST_SIDE));
    }

    /// Empties it too. `false` if it is as large as it gets.
    pub(super) fn enlarge(&mut self, limits: &wgpu::Limits) -> bool {
        let may_grow = self.side * 2 <= MAX_SIDE.min(limits.max_texture_dimension_2d);
        if may_grow {
            self.restart(self.side * 2);
        }
        may_grow
    }

    /// Gives the count of texels that it sent.
    pub(super) fn upload(&mut self, renderer: &Renderer, bind: impl Fn(&wgpu::TextureView) -> wgpu::BindGroup) -> u32 {
        let Some([min, max]) = self.unsent.take() else { return 0 };
        let size = [max[0] - min[0], max[1] - min[1]];
        let extent = |[width, height]: Pair| wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        let texture = self.texture.get_or_insert_with(|| {
            let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
            let flat = describe(extent([self.side; 2]), wgpu::TextureFormat::R8Unorm, usage);
            let texture =
                renderer.device.create_texture(&wgpu::TextureDescriptor { mip_level_count: LEVELS as u32, ..flat });
            self.group = Some(bind(&texture.create_view(&Default::default())));
            texture
        });
        for (mip_level, texels) in (0u32..).zip(&self.levels) {
            let ([x, y], side) = (min.map(|part| part >> mip_level), self.side >> mip_level);
            let origin = wgpu::Origin3d { x, y, z: 0 };
            renderer.queue.write_texture(
                wgpu::TexelCopyTextureInfo { mip_level, origin, ..texture.as_image_copy() },
                &texels[(y * side + x) as usize..],
                wgpu::TexelCopyBufferLayout { bytes_per_row: Some(side), ..Default::default() },
                extent(size.map(|part| part >> mip_level)),
            );
        }
        size[0] * size[1]
    }

    fn restart(&mut self, side: u32) {
        let levels = std::array::from_fn(|level| vec![0; (side as usize >> level).pow(2)]);
        *self = Self { side, levels, bottom: GAP, ..Self::default() };
    }

    fn allocate(&mut self, [width, height]: Pair) -> Option<Pair> {
        let shelf = self.shelves.get(&height).copied().filter(|[x, _]| x + width <= self.side);
        let [x, y] = shelf.unwrap_or([GAP, self.bottom]);
        ((x + width).max(y + height) <= self.side).then(|| {
            self.bottom = self.bottom.max(y + height);
            self.shelves.insert(height, [x + width, y]);
            [x, y]
        })
    }

    fn fill(&mut self, cell: Pair, size: Pair, stencil: &Stencil) {
        let [min, max] = self.unsent.unwrap_or([cell; 2]);
        let (min, max) = ([0, 1].map(|it| min[it].min(cell[it])), [0, 1].map(|it| max[it].max(cell[it] + size[it])));
        self.unsent = Some([min, max]);
        let [[left, top], [width, height]] = [cell, size].map(|pair| pair.map(|number| number as usize));
        let side = self.side as usize;
        for (y, row) in (top..).zip(stencil.coverage().chunks(stencil.size()[0] as usize)) {
            self.levels[0][y * side + left..][..row.len()].copy_from_slice(row);
        }
        for level in 1..LEVELS {
            let (larger, smaller) = self.levels.split_at_mut(level);
            let (larger, side) = (&larger[level - 1], side >> level);
            for y in top >> level..(top + height) >> level {
                for x in left >> level..(left + width) >> level {
                    let first = 4 * y * side + 2 * x;
                    let four = [0, 1, 2 * side, 2 * side + 1].map(|step| u16::from(larger[first + step]));
                    smaller[0][y * side + x] = ((four.iter().sum::<u16>() + 2) / 4) as u8;
                }
            }
        }
    }
}
