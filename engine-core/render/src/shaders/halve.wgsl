// Makes a mipmap from the one above it. One filtered sample between four texels is their average.

@group(0) @binding(0) var larger: texture_2d<f32>;
@group(0) @binding(1) var larger_sampler: sampler;

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> Fragment {
    return Fragment(vec4f(cover(corner), 0.0, 1.0), cover(corner) * vec2f(0.5, -0.5) + 0.5);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    return textureSampleLevel(larger, larger_sampler, in.uv, 0.0);
}
