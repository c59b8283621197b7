// The sky, at the far plane, so that it is shaded only where nothing else was drawn.

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(linear) direction: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> Fragment {
    return Fragment(vec4f(cover(corner), 0.0, 1.0), frame.sky_corners[corner].xyz);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    return vec4f(to_srgb(sky_color(normalize(in.direction).y)), 1.0);
}
