// One level of the bloom, softened, at half or twice its size.

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> Fragment {
    return Fragment(covering(corner), covering_uv(corner));
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    let reach = 0.75 / vec2f(textureDimensions(glow));
    var sum = vec3f(0.0);
    for (var tap = 0; tap < 4; tap++) {
        let aside = vec2f(vec2i(tap & 1, tap >> 1u) * 2 - 1) * reach;
        sum += textureSampleLevel(glow, smoothly, in.uv + aside, 0.0).rgb;
    }
    return vec4f(sum * 0.25, 1.0);
}
