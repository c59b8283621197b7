// What the passes that read an earlier pass share.

@group(1) @binding(0) var picture: texture_2d<f32>;
@group(1) @binding(1) var picture_sampler: sampler;

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(cover(corner), 0.0, 1.0);
}

fn picture_at(pixel: vec2f) -> vec4f {
    return textureSampleLevel(picture, picture_sampler, pixel * frame.pixel, 0.0);
}
