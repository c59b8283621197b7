// What every shader starts with. An "offset" is a position in the world less that of the eye.

// A software adapter runs both sides of every branch, so `variant.rs` settles these when a pipeline is compiled.
override COLOR_MAP = false;
override METALLIC_ROUGHNESS_MAP = false;
override NORMAL_MAP = false;
override OCCLUSION_MAP = false;
override EMISSIVE_MAP = false;
override LAYERED = false;
override LAYER_MAP_1 = false;
override LAYER_MAP_2 = false;
override LAYER_MAP_3 = false;
override LAYER_MAP_4 = false;
override CUTOUT = false;
override DOUBLE_SIDED = false;
override UNLIT = false;
override DEFORMED = false;
override TANGENTS = false;
override SECOND_UVS = false;
override WIRE_VIEW = false;
override NORMAL_VIEW = false;
override UV_VIEW = false;
override NEUTRAL_TONES = false;
override FILMIC_TONES = false;
override SKY_IMAGE = false;
override SUN_SHADOWS = false;
override FEW_LIGHTS = false;
override BINNED_LIGHTS = false;
override LIGHT_SHADOWS = false;
override FOG = false;
override OPAQUE = false;
override OCCLUSION = false;
override BLOOM = false;
override GRADING = false;
override LOOK_UP = false;
override FULL_QUALITY = false;

struct Fog {
    // Its light straight up. w is one over the slope at which it has left the sky.
    top: vec4f,
    horizon: vec4f,
    density: f32,
    start: f32,
    // Over the eye.
    height: f32,
    // Halvings of the density for each metre upwards.
    falloff: f32,
}

struct Frame {
    clip_from_offset: mat4x4f,
    // Gives metres across the sun's view, and the depth in its maps.
    sun_from_offset: mat4x4f,
    // For each of the sun's maps, the finest first: its centre in those metres, one over its radius, and its layer.
    cascades: array<vec4f, 4>,
    eye: vec4f,
    // From any offset, xyz - offset * w points at the eye.
    towards_eye: vec4f,
    // Its dot product with (an offset, 1) runs from 0 to 1 through the depths that lights reach.
    light_depths: vec4f,
    towards_sun: vec4f,
    sun: vec4f,
    // w scales the sky's light.
    ambient: vec4f,
    sky_top: vec4f,
    sky_horizon: vec4f,
    sky_ground: vec4f,
    // The cosine and sine of its turn, its intensity, and the mipmap that suits the view.
    sky_image: vec4f,
    // The terms of `Irradiance`, for the sky's light.
    irradiance: array<vec4f, 9>,
    // The direction of view at each corner of the covering triangle.
    sky_corners: array<vec4f, 3>,
    // At each corner: the offset along the grid's two axes times z, then z, then the depth.
    grid_corners: array<vec4f, 3>,
    // The eye along the grid's two axes, the finest spacing, and one over the distance at which it has faded.
    grid_origin: vec4f,
    grid_axis_colors: array<vec4f, 2>,
    outline_color: vec4f,
    fog: Fog,
    // A pixel's size as a share of the picture.
    pixel: vec2f,
    // A texel's size as a share of one of the sun's maps, and of one of the lights'.
    shadow_texels: vec2f,
    outline_width: f32,
    exposure: f32,
    light_count: u32,
    // A bit for each light that has shadows. They come first.
    shadowed_lights: u32,
    // If FEW_LIGHTS, the four rows of each.
    few_lights: array<mat4x4f, 4>,
}

@group(0) @binding(0) var<uniform> frame: Frame;

const PI = 3.14159265;

// A corner of the triangle that covers the picture.
fn cover(corner: u32) -> vec2f {
    return vec2f(f32(corner & 1u), f32(corner >> 1u)) * 4.0 - 1.0;
}

// Never discards a fragment of that triangle. A software adapter compiles a shader twice unless it might.
fn compile_once(position: vec4f) {
    if position.z > 0.5 {
        discard;
    }
}

fn unit(vector: vec3f) -> vec3f {
    return vector * inverseSqrt(max(dot(vector, vector), 1e-30));
}

fn luminance(color: vec3f) -> f32 {
    return dot(color, vec3f(0.2126, 0.7152, 0.0722));
}

// A row of a `Table`.
fn row_of(table: texture_2d<u32>, index: u32) -> vec4u {
    return textureLoad(table, vec2u(index % 2048u, index / 2048u), 0);
}

fn numbers_of(table: texture_2d<u32>, index: u32) -> vec4f {
    return bitcast<vec4f>(row_of(table, index));
}

// From light of any strength to what the screen shows of it, still linear.
fn tone_mapped(light: vec3f) -> vec3f {
    let color = min(light * frame.exposure, vec3f(1e6));
    if NEUTRAL_TONES {
        // Leaves colours alone up to a shoulder, then eases the brightest part towards 1 and the others towards white.
        let peak = max(max(color.r, color.g), max(color.b, 0.7));
        let eased = 1.0 - 0.09 / (peak - 0.4);
        return mix(vec3f(eased), color * (eased / peak), 1.0 / (1.0 + 0.15 * (peak - eased)));
    } else if FILMIC_TONES {
        // Krzysztof Narkowicz's fit to the ACES curve, scaled so that middle grey stays near itself.
        let scaled = color * 0.72;
        return scaled * (2.51 * scaled + 0.03) / (scaled * (2.43 * scaled + 0.59) + 0.14);
    }
    return color;
}

// Square roots are far cheaper than a power in software, and this fit is within one 8-bit step.
fn to_srgb(color: vec3f) -> vec3f {
    let linear = saturate(color);
    let second = sqrt(linear);
    let fourth = sqrt(second);
    let curve = 0.662002687 * second + 0.684122060 * fourth - 0.323583601 * sqrt(fourth) - 0.022541147 * linear;
    return select(curve, linear * 12.92, linear < vec3f(0.0031308));
}

fn from_srgb(color: vec3f) -> vec3f {
    return color * (color * (color * 0.305306011 + 0.682171111) + 0.012522878);
}
