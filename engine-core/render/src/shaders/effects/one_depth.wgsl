// The scene's depth, without multisampling.

@group(1) @binding(0) var depths: texture_depth_2d;

const DEPTH_SAMPLES = 1;

fn depth_at(pixel: vec2i, sample: i32) -> f32 {
    return textureLoad(depths, pixel, 0);
}
