// Metallic-roughness lighting. Light is scaled so that an intensity of 1 shows a matt surface facing it as its colour.

// `lights.rs` describes this table, and these rows of it.
@group(3) @binding(3) var lights: texture_2d<u32>;
const SCREEN_BINS = 64.0;
const DEPTH_BINS = 128.0;
const MAX_GROUPS = 8u;
const FIRST_LIGHT = 2048u;

@group(3) @binding(4) var reflections: texture_3d<f32>;
@group(3) @binding(5) var reflection_sampler: sampler;

struct Spot {
    offset: vec3f,
    normal: vec3f,
    // Before the normal map.
    smooth_normal: vec3f,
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

fn from_light(spot: Spot, place: vec4f, color: vec4f, cone: vec4f) -> vec3f {
    let towards = place.xyz - spot.offset * place.w;
    let distance_squared = max(dot(towards, towards), 1e-6);
    let direction = towards * inverseSqrt(distance_squared);
    let reach = distance_squared * color.w;
    let fade = saturate(1.0 - reach * reach) * saturate(dot(cone, vec4f(direction, 1.0)));
    // The inverse square, softened up close, and 1 at two metres.
    return color.rgb * reflected(spot, direction) * (fade * fade * mix(1.0, 6.0 / (2.0 + distance_squared), place.w));
}

fn from_few_lights(spot: Spot) -> vec3f {
    var sum = vec3f(0.0);
    var index = 0u;
    loop {
        sum += from_light(spot, frame.few_lights[index][0], frame.few_lights[index][1], frame.few_lights[index][2]);
        continuing {
            index++;
            break if index >= frame.light_count;
        }
    }
    return sum;
}

fn from_listed_light(spot: Spot, index: u32, shadowed: bool) -> vec3f {
    let row = FIRST_LIGHT + index * 4u;
    let place = numbers_of(lights, row);
    var light = from_light(spot, place, numbers_of(lights, row + 1u), numbers_of(lights, row + 2u));
    if shadowed {
        light *= lit_share(row_of(lights, row + 3u), spot.offset, spot.smooth_normal, place.xyz - spot.offset * place.w);
    }
    return light;
}

// Sums the lights of one group that have a bit in `chosen`. The test comes last, since a software adapter goes through
// the body of a loop once more after the last lane has left it.
fn from_group(spot: Spot, group: u32, chosen: vec4u, shadowed: bool) -> vec3f {
    var left = chosen;
    var sum = vec3f(0.0);
    if any(left != vec4u(0u)) {
        loop {
            let firsts = select(firstTrailingBit(left) + vec4u(0u, 32u, 64u, 96u), vec4u(127u), left == vec4u(0u));
            let first = min(min(firsts.x, firsts.y), min(firsts.z, firsts.w));
            sum += from_listed_light(spot, group * 128u + first, shadowed);
            left = select(left, left & (left - 1u), vec4u(first / 32u) == vec4u(0u, 1u, 2u, 3u));
            continuing {
                break if all(left == vec4u(0u));
            }
        }
    }
    return sum;
}

// The lights that reach into a pixel's column, its row and its slice of depth.
fn lights_at(bins: vec3u, group: u32) -> vec4u {
    let rows = bins * MAX_GROUPS + group;
    return row_of(lights, rows.x) & row_of(lights, rows.y) & row_of(lights, rows.z);
}

fn from_binned_lights(spot: Spot, pixel: vec2f) -> vec3f {
    let depth = sqrt(saturate(dot(frame.light_depths, vec4f(spot.offset, 1.0))));
    let counts = vec3f(SCREEN_BINS, SCREEN_BINS, DEPTH_BINS);
    let bins = vec3u(min(vec3f(pixel * frame.pixel, depth) * counts, counts - 1.0) + vec3f(0.0, 1.0, 2.0) * SCREEN_BINS);
    var shadowed = vec4u(frame.shadowed_lights, 0u, 0u, 0u);
    var sum = vec3f(0.0);
    if LIGHT_SHADOWS {
        sum = from_group(spot, 0u, lights_at(bins, 0u) & shadowed, true);
    }
    var group = 0u;
    loop {
        sum += from_group(spot, group, lights_at(bins, group) & ~shadowed, false);
        continuing {
            shadowed.x = 0u;
            group++;
            break if group * 128u >= frame.light_count;
        }
    }
    return sum;
}

// The sky as a surface of this roughness mirrors it.
fn mirrored_sky(direction: vec3f, roughness: f32) -> vec3f {
    if SKY_IMAGE {
        let size = vec3f(textureDimensions(reflections));
        let place = vec3f(octahedral_place(unturned(direction)) * 0.5 + 0.5, roughness);
        let light = textureSampleLevel(reflections, reflection_sampler, (place * (size - 1.0) + 0.5) / size, 0.0);
        return light.rgb * (frame.sky_image.z * frame.ambient.w);
    }
    let blur = roughness * roughness;
    return mix(gradient(direction.y, blur * 1.5) * frame.ambient.w, sky_light(direction), blur);
}

// The sky's light and the ambient light, with Brian Karis's fit to the split sum for how much is mirrored.
fn from_surroundings(spot: Spot) -> vec3f {
    let facing = saturate(dot(spot.normal, spot.towards_eye));
    let fit = spot.roughness * vec4f(-1.0, -0.0275, -0.572, 0.022) + vec4f(1.0, 0.0425, 1.04, -0.04);
    let grazing = min(fit.x * fit.x, exp2(-9.28 * facing)) * fit.x + fit.y;
    let split = vec2f(-1.04, 1.04) * grazing + fit.zw;
    // A rough metal would go dark without the light that bounces between its facets.
    let mirrored = (spot.specular * split.x + split.y) * (1.0 + spot.specular * (1.0 / (split.x + split.y) - 1.0));
    let direction = unit(mix(2.0 * facing * spot.normal - spot.towards_eye, spot.normal, spot.roughness * spot.roughness));
    let ambient = ambient_light(spot.normal);
    return spot.diffuse * (1.0 - mirrored) * (sky_light(spot.normal) + ambient)
        + mirrored * (mirrored_sky(direction, spot.roughness) + ambient);
}
