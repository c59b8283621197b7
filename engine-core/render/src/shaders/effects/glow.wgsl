// The light over the bloom's threshold, at half size. Each pixel is judged before any averaging, and all that follows is
// linear, so a thin bright thing glows the same wherever it falls.

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) threshold: f32,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> Fragment {
    return Fragment(covering(corner), numbers[0].x);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    compile_once(in.clip);
    var sum = vec3f(0.0);
    for (var tap = 0; tap < 4; tap++) {
        let stored = nearest_texel(light, vec2i(in.clip.xy) * 2 + vec2i(tap & 1, tap >> 1u)).rgb;
        // One pixel that is not a number would otherwise blacken the whole picture.
        let color = select(vec3f(0.0), min(stored, vec3f(64.0)), stored > vec3f(0.0));
        let peak = max(max(color.r, color.g), max(color.b, 1e-4));
        let excess = max(peak - in.threshold, 0.0);
        sum += color * (excess * excess / (peak * (excess + 0.5 * in.threshold) + 1e-8));
    }
    return vec4f(sum * 0.25, 1.0);
}
