// Instances with no shading, for the shadow map and the outline's mask.

struct Cutout {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) opacity: f32,
}

@vertex
fn vertex(vertex: Vertex) -> @builtin(position) vec4f {
    return clip_position(vertex);
}

@fragment
fn fragment() -> @location(0) vec4f {
    return vec4f(1.0);
}

@vertex
fn cutout_vertex(vertex: Vertex) -> Cutout {
    return Cutout(clip_position(vertex), vertex.uv, vertex.color.a * material.color.a);
}

@fragment
fn cutout_fragment(in: Cutout) {
    if in.opacity * textureSample(color_map, map_sampler, in.uv).a < material.cutoff {
        discard;
    }
}
