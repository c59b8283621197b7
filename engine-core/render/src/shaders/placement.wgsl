// What the shaders that draw instances share.

struct Vertex {
    @location(0) id: u32,
    @location(1) position: vec3f,
    @location(2) normal: vec3f,
    @location(3) uv: vec2f,
    @location(4) color: vec4f,
}

struct Placement {
    axes: mat3x3f,
    offset: vec3f,
}

struct Material {
    color: vec4f,
    emissive: vec4f,
    metallic: f32,
    roughness: f32,
    cutoff: f32,
    // 1 if the opacity of its colour and texture shows, else 0.
    blends: f32,
}

@group(0) @binding(1) var placements: texture_2d<f32>;
@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var map_sampler: sampler;
@group(1) @binding(2) var color_map: texture_2d<f32>;

const ROW_LENGTH = 512u;

fn placement_texel(id: u32, texel: u32) -> vec4f {
    return textureLoad(placements, vec2u(id % ROW_LENGTH * 4u + texel, id / ROW_LENGTH), 0);
}

fn placement_of(id: u32) -> Placement {
    let a = placement_texel(id, 0u);
    let b = placement_texel(id, 1u);
    let c = placement_texel(id, 2u);
    return Placement(mat3x3f(a.xyz, vec3f(a.w, b.xy), vec3f(b.zw, c.x)), c.yzw - frame.eye.xyz);
}

fn tint_of(id: u32) -> vec4f {
    return placement_texel(id, 3u);
}

fn clip_position(vertex: Vertex) -> vec4f {
    let placement = placement_of(vertex.id);
    return frame.clip_from_offset * vec4f(placement.axes * vertex.position + placement.offset, 1.0);
}
