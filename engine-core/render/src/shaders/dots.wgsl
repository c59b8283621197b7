// Instances too small to make out, each as one pixel of about its average colour.

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) color: vec4f,
    @location(1) @interpolate(flat) light: vec4f,
}

@vertex
fn vertex(vertex: Vertex) -> Fragment {
    let placed = place(vertex, 0u);
    let towards_eye = normalize(frame.towards_eye.xyz - placed.offset * frame.towards_eye.w);
    // How much of the side of a ball that faces the eye is sunlit, near enough.
    let sunlit = 0.35 + 0.3 * dot(towards_eye, frame.towards_sun.xyz);
    let average = textureSampleLevel(color_map, map_sampler, vec2f(0.5), 16.0).rgb;
    let color = material.color.rgb * average * from_srgb(vertex.color.rgb) * tint_of(placed.id).rgb;
    let light = color * (frame.sun.rgb * sunlit + sky_light(towards_eye) + ambient_light(towards_eye));
    let shown = show_lit(light, placed.offset, 1.0);
    return Fragment(clip_of(placed), shown.color, shown.light);
}

@fragment
fn fragment(in: Fragment) -> Shown {
    return Shown(in.color, in.light);
}
