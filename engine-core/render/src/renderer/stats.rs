#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FrameStats {
    /// Those that drew the scene's meshes into the picture: shadows, outline, sky and grid aside.
    pub draw_calls: u32,
    /// Those of meshes, over all the maps that were redrawn.
    pub shadow_draw_calls: u32,
    /// Those of meshes.
    pub outline_draw_calls: u32,
    /// Those drawn as meshes.
    pub instances: u32,
    pub triangles: u64,
    /// Instances drawn as single pixels, because they look tiny and the view holds too many triangles.
    pub dots: u32,
    /// Instances copied to the GPU for this frame.
    pub uploaded_instances: u32,
    /// Rectangles and glyphs of graphics copied to the GPU for this frame.
    pub uploaded_pieces: u32,
    /// Those of the glyph atlas, likewise.
    pub uploaded_texels: u32,
    /// Those that reach into the view, besides the sun.
    pub lights: u32,
    pub shadow_maps_drawn: u32,
}

impl FrameStats {
    /// With the draw calls and triangles of another part of the frame.
    pub(super) fn and(self, other: Self) -> Self {
        Self { draw_calls: self.draw_calls + other.draw_calls, triangles: self.triangles + other.triangles, ..self }
    }
}
