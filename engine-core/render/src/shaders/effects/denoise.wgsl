// Averages the occlusion over a square of 16 texels, as far as they lie in the same plane.

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) lens: vec4f,
    @location(1) @interpolate(flat) sizes: vec4f,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> Fragment {
    return Fragment(covering(corner), numbers[0], numbers[1]);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    compile_once(in.clip);
    let texel = vec2i(in.clip.xy);
    let own = textureLoad(openness, texel, 0);
    let spread = mix(1.0, distance_of(own.y, in.lens), in.lens.z);
    // What lies a few texels' widths off the plane still counts, so that creases and curves are averaged too.
    let tolerance = 8.0 * in.lens.w * in.sizes.x / spread;
    let first = max(min(texel - 1, vec2i(textureDimensions(openness)) - 4), vec2i(0));
    var sum = vec2f(own.x, 1.0) * 1e-3;
    for (var tap = 0; tap < rolled(16, in.clip); tap++) {
        let at = first + vec2i(tap & 3, tap >> 2u);
        let other = nearest_texel(openness, at);
        let off_plane = abs(other.y - own.y - dot(own.zw, vec2f(at - texel)));
        sum += vec2f(other.x, 1.0) * saturate(2.0 - 2.0 * off_plane / tolerance);
    }
    return vec4f(exp2(-1.442695 * sum.x / sum.y), own.yzw);
}
