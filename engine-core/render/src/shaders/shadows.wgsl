// How much of a light reaches a place. Maps are read a little off the surface, so that it does not shadow itself.

@group(3) @binding(0) var sun_maps: texture_depth_2d_array;
@group(3) @binding(1) var light_maps: texture_depth_2d_array;
@group(3) @binding(2) var shadow_sampler: sampler_comparison;

// In texels.
fn lift(normal: vec3f, towards_light: vec3f) -> vec3f {
    return normal * select(1.0, 2.0, FULL_QUALITY) + towards_light * 0.5;
}

// `place` runs from -1 to 1 across the map.
fn unshadowed(maps: texture_depth_2d_array, layer: u32, place: vec3f, texel: f32) -> f32 {
    let uv = place.xy * vec2f(0.5, -0.5) + 0.5;
    if !FULL_QUALITY {
        return textureSampleCompareLevel(maps, shadow_sampler, uv, layer, place.z);
    }
    var lit = 0.0;
    for (var tap = 0; tap < 9; tap++) {
        let aside = vec2f(f32(tap % 3 - 1), f32(tap / 3 - 1)) * texel;
        lit += textureSampleCompareLevel(maps, shadow_sampler, uv + aside, layer, place.z) / 9.0;
    }
    return lit;
}

fn from_middle(place: vec2f) -> f32 {
    return max(abs(place.x), abs(place.y));
}

fn faded_at_edge(lit: f32, place: vec2f) -> f32 {
    return mix(lit, 1.0, saturate(from_middle(place) * 8.0 - 7.0));
}

fn finer_if_within(finer: vec4f, coarser: vec4f, place: vec2f) -> vec4f {
    return select(coarser, finer, from_middle(place - finer.xy) * finer.z < 0.98);
}

fn sunlit_share(offset: vec3f, normal: vec3f) -> f32 {
    let place = (frame.sun_from_offset * vec4f(offset, 1.0)).xyz;
    let widest = frame.cascades[select(2u, 3u, FULL_QUALITY)];
    var cascade = finer_if_within(frame.cascades[2], widest, place.xy);
    cascade = finer_if_within(frame.cascades[1], cascade, place.xy);
    cascade = finer_if_within(frame.cascades[0], cascade, place.xy);
    let metres = 2.0 * frame.shadow_texels.x / cascade.z;
    let lifted = place + (frame.sun_from_offset * vec4f(lift(normal, frame.towards_sun.xyz) * metres, 0.0)).xyz;
    let lit = unshadowed(sun_maps, u32(cascade.w), vec3f((lifted.xy - cascade.xy) * cascade.z, lifted.z), frame.shadow_texels.x);
    return faded_at_edge(lit, (place.xy - widest.xy) * widest.z);
}

// `maps` holds the light's first layer, the row of that layer's matrix, how many layers it has, and a texel's width at 1 m.
fn lit_share(maps: vec4u, offset: vec3f, normal: vec3f, towards_light: vec3f) -> f32 {
    let reach = abs(towards_light);
    let axis = select(select(2u, 1u, reach.y >= reach.z), 0u, reach.x >= max(reach.y, reach.z));
    let along = select(select(towards_light.z, towards_light.y, axis == 1u), towards_light.x, axis == 0u);
    let face = select(0u, axis + select(0u, 3u, along > 0.0), maps.z > 1u);
    let row = maps.y + face * 4u;
    let matrix = mat4x4f(
        numbers_of(lights, row),
        numbers_of(lights, row + 1u),
        numbers_of(lights, row + 2u),
        numbers_of(lights, row + 3u),
    );
    let metres = bitcast<f32>(maps.w) * length(towards_light);
    let clip = matrix * vec4f(offset + lift(normal, unit(towards_light)) * metres, 1.0);
    let place = clip.xyz / max(clip.w, 1e-6);
    return faded_at_edge(unshadowed(light_maps, maps.x + face, place, frame.shadow_texels.y), place.xy);
}
