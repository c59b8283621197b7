// What the shaders that draw instances share: where a vertex is, and where it reads its maps.

struct Vertex {
    // The instance's id, or if DEFORMED where its pose starts in `poses`.
    @location(0) id: u32,
    @location(1) position: vec3f,
    @location(2) normal: vec3f,
    @location(3) uv: vec2f,
    @location(4) color: vec4f,
    @location(5) tangent: vec4f,
    @location(6) second_uv: vec2f,
}

struct Placed {
    id: u32,
    offset: vec3f,
    // Morphed, but not yet turned by `axes`.
    normal: vec3f,
    axes: mat3x3f,
}

struct Mapping {
    // Each gives one coordinate from (u, v, 1). `across.w` is 1 to read the second set.
    across: vec4f,
    down: vec4f,
}

struct Material {
    color: vec4f,
    emissive: vec4f,
    metallic: f32,
    roughness: f32,
    cutoff: f32,
    // 1 if the opacity of its colour and texture shows, else 0.
    blends: f32,
    // If LAYERED, the colour of each.
    layers: array<vec4f, 4>,
    // Of the normal map and of the occlusion map.
    strengths: vec4f,
    mappings: array<Mapping, 5>,
}

@group(0) @binding(1) var placements: texture_2d<f32>;
// `deformation.rs` describes these two tables.
@group(0) @binding(2) var poses: texture_2d<u32>;
@group(2) @binding(0) var deformation: texture_2d<u32>;
@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var map_sampler: sampler;
@group(1) @binding(2) var color_map: texture_2d<f32>;

const ROW_LENGTH = 512u;

fn placement_texel(id: u32, texel: u32) -> vec4f {
    return textureLoad(placements, vec2u(id % ROW_LENGTH * 4u + texel, id / ROW_LENGTH), 0);
}

fn tint_of(id: u32) -> vec4f {
    return placement_texel(id, 3u);
}

// The twelve numbers of a matrix, column by column, as three axes and an offset.
fn matrix_from(a: vec4f, b: vec4f, c: vec4f) -> mat4x3f {
    return mat4x3f(a.xyz, vec3f(a.w, b.xy), vec3f(b.zw, c.x), c.yzw - frame.eye.xyz);
}

fn joint_at(row: u32) -> mat4x3f {
    return matrix_from(numbers_of(poses, row), numbers_of(poses, row + 1u), numbers_of(poses, row + 2u));
}

fn placed_by(matrix: mat4x3f, id: u32, position: vec3f, normal: vec3f) -> Placed {
    return Placed(id, matrix * vec4f(position, 1.0), normal, mat3x3f(matrix[0], matrix[1], matrix[2]));
}

// The sums of `MeshData::posed`.
fn deformed(vertex: Vertex, index: u32) -> Placed {
    let pose = row_of(poses, vertex.id);
    let first = index * pose.y;
    let morphs = row_of(deformation, first);
    var position = vertex.position;
    var normal = vertex.normal;
    for (var row = morphs.x; row < morphs.y; row += 2u) {
        let offset = row_of(deformation, row);
        let weight = numbers_of(poses, vertex.id + pose.z + offset.w).x;
        position += bitcast<vec3f>(offset.xyz) * weight;
        normal += numbers_of(deformation, row + 1u).xyz * weight;
    }
    var matrix = joint_at(vertex.id + 1u + morphs.z) * bitcast<f32>(morphs.w);
    for (var row = first + 1u; row < first + pose.y; row++) {
        let pair = row_of(deformation, row);
        matrix += joint_at(vertex.id + 1u + pair.x) * bitcast<f32>(pair.y);
        matrix += joint_at(vertex.id + 1u + pair.z) * bitcast<f32>(pair.w);
    }
    return placed_by(matrix, pose.x, position, normal);
}

fn place(vertex: Vertex, index: u32) -> Placed {
    if DEFORMED {
        return deformed(vertex, index);
    }
    let id = vertex.id;
    let matrix = matrix_from(placement_texel(id, 0u), placement_texel(id, 1u), placement_texel(id, 2u));
    return placed_by(matrix, id, vertex.position, vertex.normal);
}

fn clip_of(placed: Placed) -> vec4f {
    return frame.clip_from_offset * vec4f(placed.offset, 1.0);
}

// `uvs` holds both sets.
fn mapped(uvs: vec4f, mapping: Mapping) -> vec2f {
    let uv = vec3f(select(uvs.xy, uvs.zw, SECOND_UVS && mapping.across.w > 0.0), 1.0);
    return vec2f(dot(mapping.across.xyz, uv), dot(mapping.down.xyz, uv));
}
