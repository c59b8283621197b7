// What a fragment of the scene gives, with fog applied. Colours blend as they are displayed, so effects leave edges and
// see-through surfaces as they were, and the light before tone mapping goes into a buffer of its own.

struct Shown {
    // sRGB and opacity.
    @location(0) color: vec4f,
    // The exposed light and opacity. An OPAQUE fragment has the brightness of its ambient part in place of opacity.
    @location(1) light: vec4f,
}

// More would let one glint of a pixel flash as a ball of bloom.
const MOST_LIGHT = 32.0;

// A colour that skips exposure and tone mapping.
fn show_unlit(color: vec3f, offset: vec3f, opacity: f32) -> Shown {
    return show(color, color, 0.0, haze_at(offset), opacity);
}

fn show_lit(light: vec3f, offset: vec3f, opacity: f32) -> Shown {
    return show_partly_ambient(light, vec3f(0.0), offset, opacity);
}

// `ambient` is the part of `light` that ambient occlusion may take away.
fn show_partly_ambient(light: vec3f, ambient: vec3f, offset: vec3f, opacity: f32) -> Shown {
    return show(tone_mapped(light), light * frame.exposure, luminance(ambient) * frame.exposure, haze_at(offset), opacity);
}

// Light that adds to what is behind it, under premultiplied blending.
fn show_added(displayed: vec3f, light: vec3f, haze: vec4f, strength: f32) -> Shown {
    let left = strength * (1.0 - haze.w);
    return Shown(vec4f(to_srgb(displayed) * left, 0.0), vec4f(light * (capping(light) * left), 0.0));
}

// An sRGB colour that no effect touches.
fn show_exactly(color: vec3f, opacity: f32) -> Shown {
    return Shown(vec4f(color, opacity), vec4f(0.0));
}

fn premultiplied(shown: Shown) -> Shown {
    let opacity = shown.color.a;
    return Shown(vec4f(shown.color.rgb * opacity, opacity), vec4f(shown.light.rgb * opacity, opacity));
}

fn show(displayed: vec3f, light: vec3f, ambient: f32, haze: vec4f, opacity: f32) -> Shown {
    var color = displayed;
    var kept = vec4f(light, ambient) * capping(light);
    if FOG {
        color = mix(saturate(color), sky_displayed(haze.rgb), haze.w);
        kept = mix(kept, vec4f(min(haze.rgb * frame.exposure, vec3f(MOST_LIGHT)), 0.0), haze.w);
    }
    return Shown(vec4f(to_srgb(color), opacity), vec4f(kept.rgb, select(opacity, kept.a, OPAQUE)));
}

fn capping(light: vec3f) -> f32 {
    return MOST_LIGHT / max(max(light.r, light.g), max(light.b, MOST_LIGHT));
}

fn sky_displayed(light: vec3f) -> vec3f {
    if NEUTRAL_TONES && !SKY_IMAGE {
        // The gradient's colours were picked for the screen.
        return light * frame.exposure;
    }
    return tone_mapped(light);
}

// The fog's light in front of a place, and the share of the place that it hides.
fn haze_at(offset: vec3f) -> vec4f {
    if !FOG {
        return vec4f(0.0);
    }
    // An orthographic view's rays start on the plane of the eye.
    let ray = offset * frame.towards_eye.w + frame.towards_eye.xyz * min(dot(offset, frame.towards_eye.xyz), 0.0);
    let distance = max(length(ray), 1e-6);
    return haze_along(offset.y, ray.y / distance, distance);
}

// For a ray that ends at a height over the eye, having risen by `slope` with each metre of its length.
fn haze_along(end_height: f32, slope: f32, distance: f32) -> vec4f {
    let fog = frame.fog;
    let within = max(distance - fog.start, 0.0);
    let rise = slope * within;
    // The density falls exponentially from the ray's lowest point, so its mean has a closed form.
    let densest = fog.density * exp2(clamp((fog.height - end_height + max(rise, 0.0)) * fog.falloff, -60.0, 40.0));
    let halvings = abs(rise) * fog.falloff + 1e-3;
    let mean = densest * (1.0 - exp2(-halvings)) / (halvings * 0.693147);
    let up = 1.0 - saturate(slope);
    return vec4f(mix(fog.top.rgb, fog.horizon.rgb, up * up * up * up * up), 1.0 - exp2(-1.442695 * mean * within));
}
