// Meshes, as they appear in the picture.

override COLOR_MAP: bool;
override EMISSIVE_MAP: bool;
override METALLIC_ROUGHNESS_MAP: bool;
override NORMAL_MAP: bool;
override OCCLUSION_MAP: bool;
override CUTOUT: bool;
override DOUBLE_SIDED: bool;
override UNLIT: bool;

@group(1) @binding(3) var emissive_map: texture_2d<f32>;
@group(1) @binding(4) var metallic_roughness_map: texture_2d<f32>;
@group(1) @binding(5) var normal_map: texture_2d<f32>;
@group(1) @binding(6) var occlusion_map: texture_2d<f32>;

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) offset: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    @location(4) @interpolate(flat) tint_opacity: f32,
}

fn unit(vector: vec3f) -> vec3f {
    return vector * inverseSqrt(max(dot(vector, vector), 1e-30));
}

@vertex
fn vertex(vertex: Vertex) -> Fragment {
    let placement = placement_of(vertex.id);
    let axes = placement.axes;
    let offset = axes * vertex.position + placement.offset;
    // The inverse transpose but for its scale, which unlike the inverse exists for an instance that is scaled flat.
    let cofactors = mat3x3f(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    let normal = unit(cofactors * vertex.normal) * select(1.0, -1.0, dot(axes[0], cofactors[0]) < 0.0);
    let tint = tint_of(vertex.id);
    let color = material.color * vec4f(from_srgb(vertex.color.rgb) * tint.rgb, vertex.color.a);
    return Fragment(frame.clip_from_offset * vec4f(offset, 1.0), offset, normal, vertex.uv, color, saturate(tint.a));
}

// Tangents come from how the texture coordinates change across the screen.
fn mapped_normal(in: Fragment, normal: vec3f) -> vec3f {
    let bump = textureSample(normal_map, map_sampler, in.uv).xyz * 2.0 - 1.0;
    let across_x = cross(normal, dpdx(in.offset));
    let across_y = cross(dpdy(in.offset), normal);
    let handedness = sign(dot(dpdx(in.offset), across_y));
    let along_u = unit(across_y * dpdx(in.uv.x) + across_x * dpdy(in.uv.x));
    let along_v = unit(across_y * dpdx(in.uv.y) + across_x * dpdy(in.uv.y));
    // Green points up the image, and v runs down it.
    return unit((along_u * bump.x - along_v * bump.y) * handedness + normal * bump.z);
}

fn shade(in: Fragment, color: vec3f, is_front: bool) -> vec3f {
    let smooth_normal = unit(in.normal) * select(1.0, -1.0, DOUBLE_SIDED && !is_front);
    var normal = smooth_normal;
    if NORMAL_MAP {
        normal = mapped_normal(in, normal);
    }
    var finish = vec2f(material.roughness, material.metallic);
    if METALLIC_ROUGHNESS_MAP {
        finish *= textureSample(metallic_roughness_map, map_sampler, in.uv).gb;
    }
    var occlusion = 1.0;
    if OCCLUSION_MAP {
        occlusion = textureSample(occlusion_map, map_sampler, in.uv).r;
    }
    var emissive = material.emissive.rgb;
    if EMISSIVE_MAP {
        emissive *= textureSample(emissive_map, map_sampler, in.uv).rgb;
    }
    let metallic = saturate(finish.y);
    let towards_eye = unit(frame.towards_eye.xyz - in.offset * frame.towards_eye.w);
    let specular = mix(vec3f(0.04), color, metallic);
    let spot = Spot(in.offset, normal, towards_eye, color * (1.0 - metallic), specular, clamp(finish.x, 0.08, 1.0));
    let sunlit = sunlit_share(shadow_place(in.offset, smooth_normal));
    let sun = frame.sun.rgb * reflected(spot, frame.towards_sun.xyz) * sunlit;
    return tone_curve(sun + from_lights(spot) + from_surroundings(spot) * occlusion + emissive);
}

@fragment
fn fragment(in: Fragment, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    var color = in.color;
    if COLOR_MAP {
        color *= textureSample(color_map, map_sampler, in.uv);
    }
    var shown = color.rgb;
    if !UNLIT {
        shown = shade(in, color.rgb, is_front);
    }
    if CUTOUT && color.a < material.cutoff {
        discard;
    }
    return vec4f(to_srgb(shown), mix(1.0, color.a, material.blends) * in.tint_opacity);
}
