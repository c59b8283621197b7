// Meshes, as they appear in the picture.

@group(1) @binding(3) var metallic_roughness_map: texture_2d<f32>;
@group(1) @binding(4) var normal_map: texture_2d<f32>;
@group(1) @binding(5) var occlusion_map: texture_2d<f32>;
@group(1) @binding(6) var emissive_map: texture_2d<f32>;

// A software adapter pays for each location, in compiling and at each vertex, so these are packed.
struct Mapped {
    @builtin(position) clip: vec4f,
    // w is -1 where the matrix mirrors.
    @location(0) offset: vec4f,
    // w is the opacity of the tint.
    @location(1) normal: vec4f,
    @location(2) color: vec4f,
    @location(3) uvs: vec4f,
    // The tint instead, if LAYERED.
    @location(4) tangent: vec4f,
}

// The same, for a material with no maps.
struct Bare {
    @builtin(position) clip: vec4f,
    @location(0) offset: vec4f,
    @location(1) normal: vec4f,
    @location(2) color: vec4f,
}

struct Fragment {
    clip: vec4f,
    offset: vec3f,
    normal: vec3f,
    uvs: vec4f,
    color: vec4f,
    tangent: vec4f,
    tint: vec4f,
    handedness: f32,
}

@vertex
fn vertex(vertex: Vertex, @builtin(vertex_index) index: u32) -> Mapped {
    return at_vertex(vertex, index);
}

@vertex
fn bare_vertex(vertex: Vertex, @builtin(vertex_index) index: u32) -> Bare {
    let out = at_vertex(vertex, index);
    return Bare(out.clip, out.offset, out.normal, out.color);
}

@fragment
fn fragment(in: Mapped, @builtin(front_facing) is_wound_to_front: bool) -> Shown {
    let tint = vec4f(in.tangent.rgb, in.normal.w);
    return at_fragment(Fragment(in.clip, in.offset.xyz, in.normal.xyz, in.uvs, in.color, in.tangent, tint, in.offset.w), is_wound_to_front);
}

@fragment
fn bare_fragment(in: Bare, @builtin(front_facing) is_wound_to_front: bool) -> Shown {
    let none = vec4f(0.0);
    return at_fragment(Fragment(in.clip, in.offset.xyz, in.normal.xyz, none, in.color, none, in.normal.wwww, in.offset.w), is_wound_to_front);
}

fn at_vertex(vertex: Vertex, index: u32) -> Mapped {
    let placed = place(vertex, index);
    let axes = placed.axes;
    // The inverse transpose but for its scale, which unlike the inverse exists for an instance that is scaled flat.
    let cofactors = mat3x3f(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    let handedness = select(1.0, -1.0, dot(axes[0], cofactors[0]) < 0.0);
    let normal = unit(cofactors * placed.normal) * handedness;
    var tangent = vec4f(0.0);
    if TANGENTS {
        tangent = vec4f(unit(axes * vertex.tangent.xyz), vertex.tangent.w * handedness);
    }
    let tint = tint_of(placed.id);
    var color = material.color * vec4f(from_srgb(vertex.color.rgb) * tint.rgb, vertex.color.a);
    if LAYERED {
        color = vertex.color;
        tangent = tint;
    }
    let uvs = vec4f(vertex.uv, vertex.second_uv);
    return Mapped(clip_of(placed), vec4f(placed.offset, handedness), vec4f(normal, tint.a), color, uvs, tangent);
}

fn mapped_normal(in: Fragment, normal: vec3f) -> vec3f {
    let uv = mapped(in.uvs, material.mappings[2]);
    let texel = textureSample(normal_map, map_sampler, uv).xyz * 2.0 - 1.0;
    // A map of two channels has no blue.
    let outward = select(texel.z, sqrt(saturate(1.0 - dot(texel.xy, texel.xy))), texel.z == -1.0);
    let bump = vec3f(texel.xy * material.strengths.x, outward);
    if TANGENTS {
        let right = unit(in.tangent.xyz - normal * dot(normal, in.tangent.xyz));
        let up = cross(normal, right) * select(1.0, -1.0, in.tangent.w < 0.0);
        return unit(right * bump.x + up * bump.y + normal * bump.z);
    }
    // Without stored tangents, they come from how the texture coordinates change across the screen.
    let across_x = cross(normal, dpdx(in.offset));
    let across_y = cross(dpdy(in.offset), normal);
    let handedness = sign(dot(dpdx(in.offset), across_y));
    let along_u = unit(across_y * dpdx(uv.x) + across_x * dpdy(uv.x));
    let along_v = unit(across_y * dpdx(uv.y) + across_x * dpdy(uv.y));
    // Green points up the image, and v runs down it.
    return unit((along_u * bump.x - along_v * bump.y) * handedness + normal * bump.z);
}

fn shade(in: Fragment, color: vec3f, normal: vec3f, smooth_normal: vec3f, towards_eye: vec3f, opacity: f32) -> Shown {
    var finish = vec2f(material.roughness, material.metallic);
    if METALLIC_ROUGHNESS_MAP {
        finish *= textureSample(metallic_roughness_map, map_sampler, mapped(in.uvs, material.mappings[1])).gb;
    }
    let metallic = saturate(finish.y);
    let specular = mix(vec3f(0.04), color, metallic);
    var spot = Spot(in.offset, normal, smooth_normal, towards_eye, color * (1.0 - metallic), specular, saturate(finish.x));
    var light = from_surroundings(spot);
    if OCCLUSION_MAP {
        let open = textureSample(occlusion_map, map_sampler, mapped(in.uvs, material.mappings[3])).r;
        light *= mix(1.0, open, material.strengths.y);
    }
    let ambient = light;
    // Lights have no size, so a perfect mirror would not show them.
    spot.roughness = max(spot.roughness, 0.08);
    var sun = frame.sun.rgb * reflected(spot, frame.towards_sun.xyz);
    if SUN_SHADOWS {
        sun *= sunlit_share(in.offset, smooth_normal);
    }
    if FEW_LIGHTS {
        light += from_few_lights(spot);
    } else if BINNED_LIGHTS {
        light += from_binned_lights(spot, in.clip.xy);
    }
    var emissive = material.emissive.rgb;
    if EMISSIVE_MAP {
        emissive *= textureSample(emissive_map, map_sampler, mapped(in.uvs, material.mappings[4])).rgb;
    }
    return show_partly_ambient(sun + light + emissive, ambient, in.offset, opacity);
}

// Red grows with u and green with v, under eight squares each way.
fn uv_pattern(uv: vec2f) -> vec3f {
    let is_dark = fract((floor(uv.x * 8.0) + floor(uv.y * 8.0)) * 0.5) > 0.25;
    return vec3f(0.15 + 0.85 * fract(uv), 0.4) * select(1.0, 0.7, is_dark);
}

fn at_fragment(in: Fragment, is_wound_to_front: bool) -> Shown {
    var color = in.color;
    if LAYERED {
        color = vec4f(layered_color(in.color, in.uvs) * in.tint.rgb, 1.0);
    }
    if COLOR_MAP {
        color *= textureSample(color_map, map_sampler, mapped(in.uvs, material.mappings[0]));
    }
    // Joints may mirror one part of a mesh and not the next, so a deformed one has its backs told here.
    let is_front = is_wound_to_front != (DEFORMED && in.handedness < 0.0);
    let side = select(1.0, -1.0, DOUBLE_SIDED && !is_front);
    let smooth_normal = unit(in.normal);
    var normal = smooth_normal;
    if NORMAL_MAP {
        normal = mapped_normal(in, normal);
    }
    normal *= side;
    let towards_eye = unit(frame.towards_eye.xyz - in.offset * frame.towards_eye.w);
    let opacity = mix(1.0, color.a, material.blends) * saturate(in.tint.a);
    var shown: Shown;
    if UNLIT {
        shown = show_unlit(color.rgb, in.offset, opacity);
    } else if WIRE_VIEW {
        shown = show_exactly(vec3f(0.1, 0.11, 0.13) * (1.0 + 0.8 * abs(dot(normal, towards_eye))), opacity);
    } else if NORMAL_VIEW {
        shown = show_exactly(normal * 0.5 + 0.5, opacity);
    } else if UV_VIEW {
        shown = show_exactly(uv_pattern(in.uvs.xy), opacity);
    } else {
        shown = shade(in, color.rgb, normal, smooth_normal * side, towards_eye, opacity);
    }
    if CUTOUT {
        if color.a < material.cutoff {
            discard;
        }
    }
    if DEFORMED && !DOUBLE_SIDED {
        if !is_front {
            discard;
        }
    }
    return shown;
}
