/// How much work a frame may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quality {
    /// For a GPU: multisampling, anisotropic filtering and soft shadows.
    Full,
    /// For a software adapter: edges smoothed afterwards, plainer filtering, and fewer lights and triangles.
    Software,
}

impl Quality {
    /// The most lights that shine in one frame, besides the sun.
    pub const fn max_lights(self) -> usize {
        match self {
            Self::Full => 32,
            Self::Software => 8,
        }
    }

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

    pub(super) fn shadow_map_side(self) -> u32 {
        match self {
            Self::Full => 4096,
            Self::Software => 1536,
        }
    }

    /// A very large picture would need gigabytes for its samples.
    pub(super) fn multisamples(self, [width, height]: [u32; 2]) -> bool {
        self == Self::Full && width * height <= 4096 * 4096
    }
}
