// What every shader starts with. An "offset" is a position in the world less that of the eye.

struct Light {
    // With w = 1, an offset. With w = 0, the direction towards a directional light.
    place: vec4f,
    // w is one over the square of the range.
    color: vec4f,
    // Its dot product with (the direction towards the light, 1) runs from 0 at a spot's edge to 1 inside.
    cone: vec4f,
}

struct Frame {
    clip_from_offset: mat4x4f,
    shadow_from_offset: mat4x4f,
    eye: vec4f,
    // From any offset, xyz - offset * w points at the eye.
    towards_eye: vec4f,
    // w is the width of a shadow texel in metres.
    towards_sun: vec4f,
    // w is the width of a shadow texel as a share of the map.
    sun: vec4f,
    ambient: vec4f,
    sky_top: vec4f,
    sky_horizon: vec4f,
    sky_ground: vec4f,
    // The direction of view at each corner of the covering triangle.
    sky_corners: array<vec4f, 3>,
    // At each corner: the offset along the grid's two axes times z, then z, then the depth.
    grid_corners: array<vec4f, 3>,
    // The eye along the grid's two axes, the finest spacing, and one over the distance at which it has faded.
    grid_origin: vec4f,
    grid_axis_colors: array<vec4f, 2>,
    outline_color: vec4f,
    // A pixel's size as a share of the picture.
    pixel: vec2f,
    outline_width: f32,
    light_count: u32,
    lights: array<Light, 32>,
}

@group(0) @binding(0) var<uniform> frame: Frame;

// A corner of the triangle that covers the picture.
fn cover(corner: u32) -> vec2f {
    return vec2f(f32(corner & 1u), f32(corner >> 1u)) * 4.0 - 1.0;
}

fn sky_color(height: f32) -> vec3f {
    let up = 1.0 - saturate(height);
    let down = 1.0 / (1.0 + 60.0 * max(-height, 0.0));
    let above = mix(frame.sky_top.rgb, frame.sky_horizon.rgb, up * up * up * up * up);
    return mix(frame.sky_ground.rgb, above, down * down);
}

// Ambient light is strongest from above, so that shapes still read in the shade.
fn ambient_light(normal: vec3f) -> vec3f {
    return frame.ambient.rgb * (0.75 + 0.25 * normal.y + 0.08 * normal.x);
}

// Leaves colours alone up to a shoulder, then eases the brightest part towards 1 and the others towards white.
fn tone_curve(color: vec3f) -> vec3f {
    let peak = max(max(color.r, color.g), max(color.b, 0.7));
    let eased = 1.0 - 0.09 / (peak - 0.4);
    return mix(vec3f(eased), color * (eased / peak), 1.0 / (1.0 + 0.15 * (peak - eased)));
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
