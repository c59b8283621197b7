// The scene's depth, with multisampling.

@group(1) @binding(0) var depths: texture_depth_multisampled_2d;

const DEPTH_SAMPLES = 4;

fn depth_at(pixel: vec2i, sample: i32) -> f32 {
    return textureLoad(depths, pixel, sample);
}
