// Metallic-roughness lighting. Light is scaled so that an intensity of 1 shows a matt surface facing it as its colour.

override SHADOWED: bool;
override SOFT_SHADOWS: bool;

@group(2) @binding(0) var shadow_map: texture_depth_2d;
@group(2) @binding(1) var shadow_sampler: sampler_comparison;

struct Spot {
    offset: vec3f,
    normal: vec3f,
    towards_eye: vec3f,
    diffuse: vec3f,
    specular: vec3f,
    roughness: f32,
}

// Lambert and GGX, with Kelemen's approximation standing for both visibility and Fresnel.
fn reflected(spot: Spot, towards_light: vec3f) -> vec3f {
    let half_way = towards_light + spot.towards_eye;
    let length_squared = max(dot(half_way, half_way), 1e-4);
    let alignment = dot(spot.normal, half_way);
    let width = spot.roughness * spot.roughness * spot.roughness * spot.roughness;
    let spread = min(alignment * alignment / length_squared, 1.0) * (width - 1.0) + 1.00001;
    let highlight = width / (spread * spread * max(length_squared, 0.4) * (spot.roughness + 0.5));
    return (spot.diffuse + spot.specular * highlight) * max(dot(spot.normal, towards_light), 0.0);
}

fn from_lights(spot: Spot) -> vec3f {
    var sum = vec3f(0.0);
    for (var index = 0u; index < frame.light_count; index++) {
        let light = frame.lights[index];
        let towards = light.place.xyz - spot.offset * light.place.w;
        let distance_squared = max(dot(towards, towards), 1e-6);
        let direction = towards * inverseSqrt(distance_squared);
        let reach = distance_squared * light.color.w;
        let fade = saturate(1.0 - reach * reach) * saturate(dot(light.cone, vec4f(direction, 1.0)));
        // The inverse square, softened up close, and 1 at two metres.
        let falloff = mix(1.0, 6.0 / (2.0 + distance_squared), light.place.w);
        sum += light.color.rgb * reflected(spot, direction) * (fade * fade * falloff);
    }
    return sum;
}

// Ambient light, and the sky as a smooth surface mirrors it.
fn from_surroundings(spot: Spot) -> vec3f {
    let facing = saturate(dot(spot.normal, spot.towards_eye));
    let ambient = ambient_light(spot.normal);
    let sky = sky_color(2.0 * facing * spot.normal.y - spot.towards_eye.y) * min(frame.ambient.g * 3.0, 1.0);
    let smoothness = 1.0 - spot.roughness;
    let grazing = (1.0 - facing) * (1.0 - facing);
    let fresnel = mix(spot.specular, vec3f(1.0), grazing * grazing * smoothness * smoothness);
    return spot.diffuse * ambient + fresnel * mix(ambient, sky, smoothness);
}

// Where to look in the shadow map: a little off the surface, so that it does not shadow itself.
fn shadow_place(offset: vec3f, normal: vec3f) -> vec3f {
    let lift = (normal * select(1.0, 2.0, SOFT_SHADOWS) + frame.towards_sun.xyz * 0.5) * frame.towards_sun.w;
    return (frame.shadow_from_offset * vec4f(offset + lift, 1.0)).xyz;
}

fn sunlit_share(place: vec3f) -> f32 {
    if !SHADOWED {
        return 1.0;
    }
    let uv = place.xy * vec2f(0.5, -0.5) + 0.5;
    var lit = 0.0;
    if SOFT_SHADOWS {
        for (var tap = 0; tap < 9; tap++) {
            let aside = vec2f(f32(tap % 3 - 1), f32(tap / 3 - 1)) * frame.sun.w;
            lit += textureSampleCompareLevel(shadow_map, shadow_sampler, uv + aside, place.z) / 9.0;
        }
    } else {
        lit = textureSampleCompareLevel(shadow_map, shadow_sampler, uv, place.z);
    }
    return mix(lit, 1.0, saturate(max(abs(place.x), abs(place.y)) * 8.0 - 7.0));
}
