// Instances with no shading, for shadow maps, the outline's mask and the wire view's edges.

struct Cutout {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) opacity: f32,
}

@vertex
fn vertex(vertex: Vertex, @builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return clip_of(place(vertex, index));
}

@vertex
fn dot_vertex(vertex: Vertex) -> @builtin(position) vec4f {
    return clip_of(place(vertex, 0u));
}

@fragment
fn fragment() -> @location(0) vec4f {
    return vec4f(1.0);
}

@fragment
fn edge_fragment() -> Shown {
    return show_exactly(vec3f(0.86, 0.9, 0.95), 1.0);
}

@vertex
fn cutout_vertex(vertex: Vertex, @builtin(vertex_index) index: u32) -> Cutout {
    let uv = mapped(vec4f(vertex.uv, vertex.second_uv), material.mappings[0]);
    return Cutout(clip_of(place(vertex, index)), uv, vertex.color.a * material.color.a);
}

@fragment
fn cutout_fragment(in: Cutout) {
    if in.opacity * textureSample(color_map, map_sampler, in.uv).a < material.cutoff {
        discard;
    }
}
