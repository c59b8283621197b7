/// How much work a frame may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quality {
    /// For a GPU: multisampling, anisotropic filtering and soft shadows.
    Full,
    /// For a software adapter: edges smoothed afterwards, plainer filtering, and fewer shadows and triangles.
    Software,
}

impl Quality {
    /// Past this many triangles in view, instances that look tiny become dots.
    pub(super) fn triangle_budget(self) -> u64 {
        match self {
            Self::Full => 8_000_000,
            Self::Software => 100_000,
        }
    }

    pub(super) fn dot_budget(self) -> usize {
        match self {
            Self::Full => 250_000,
            Self::Software => 25_000,
        }
    }

    /// As `sunlit_share` in `shadows.wgsl` has it.
    pub(super) fn sun_shadow_maps(self) -> usize {
        match self {
            Self::Full => 4,
            Self::Software => 3,
        }
    }

    pub(super) fn sun_shadow_side(self) -> u32 {
        match self {
            Self::Full => 2048,
            Self::Software => 1536,
        }
    }

    /// For all other lights together. No more than 32, since a word has a bit for each light that has some.
    pub(super) fn light_shadow_maps(self) -> usize {
        match self {
            Self::Full => 24,
            Self::Software => 12,
        }
    }

    pub(super) fn light_shadow_side(self) -> u32 {
        match self {
            Self::Full => 1024,
            Self::Software => 512,
        }
    }

    /// Of the maps in which surfaces mirror a panorama.
    pub(super) fn reflection_side(self) -> u32 {
        match self {
            Self::Full => 256,
            Self::Software => 160,
        }
    }

    /// How many pixels apart ambient occlusion is worked out.
    pub(super) fn occlusion_step(self, [_, height]: [u32; 2]) -> u32 {
        height.div_ceil(match self {
            Self::Full => 720,
            Self::Software => 240,
        })
    }

    /// A very large picture would need gigabytes for its samples.
    pub(super) fn multisamples(self, [width, height]: [u32; 2]) -> bool {
        self == Self::Full && width * height <= 4096 * 4096
    }
}
