// What the passes of the effects read. Their numbers reach a fragment from the vertex stage, where a software adapter
// reads them far more cheaply.

@group(0) @binding(0) var<uniform> numbers: array<vec4f, 6>;
@group(0) @binding(1) var smoothly: sampler;
@group(0) @binding(2) var colors: texture_2d<f32>;
@group(0) @binding(3) var light: texture_2d<f32>;
@group(0) @binding(4) var glow: texture_2d<f32>;
// How open each place is (before denoising, how dimmed), its `level_of`, and how that changes with each texel across and down.
@group(0) @binding(5) var openness: texture_2d<f32>;
@group(0) @binding(6) var look_up: texture_3d<f32>;

fn covering(corner: u32) -> vec4f {
    return vec4f(cover(corner), 0.0, 1.0);
}

fn covering_uv(corner: u32) -> vec2f {
    return cover(corner) * vec2f(0.5, -0.5) + 0.5;
}

fn nearest_texel(map: texture_2d<f32>, texel: vec2i) -> vec4f {
    return textureLoad(map, clamp(texel, vec2i(0), vec2i(textureDimensions(map)) - 1), 0);
}

// A depth as a number that is linear on the screen over any plane: one over the distance in perspective, and otherwise
// the distance. `lens` has its offset and scale, 1 in perspective, and the pixels to a texel of `openness`.
fn level_of(depth: f32, lens: vec4f) -> f32 {
    return lens.x + lens.y * depth;
}

fn distance_of(level: f32, lens: vec4f) -> f32 {
    return select(level, 1.0 / level, lens.z > 0.0);
}

// Hides a loop's length from the compiler, which would unroll it. On a software adapter, that takes long to compile.
fn rolled(count: i32, position: vec4f) -> i32 {
    return count + i32(position.z);
}
