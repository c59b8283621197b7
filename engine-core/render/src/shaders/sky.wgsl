// The sky, at the far plane, so that it is shaded only where nothing else was drawn.

@group(1) @binding(0) var panorama: texture_2d<f32>;
@group(1) @binding(1) var panorama_sampler: sampler;

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(linear) direction: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> Fragment {
    return Fragment(vec4f(cover(corner), 0.0, 1.0), frame.sky_corners[corner].xyz);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    let direction = normalize(in.direction);
    var light = gradient(direction.y, 0.0);
    if SKY_IMAGE {
        let place = panorama_place(unturned(direction));
        light = textureSampleLevel(panorama, panorama_sampler, place, frame.sky_image.w).rgb * frame.sky_image.z;
    }
    if NEUTRAL_TONES && !SKY_IMAGE {
        // The gradient's colours were picked for the screen.
        return vec4f(to_srgb(light * frame.exposure), 1.0);
    }
    return vec4f(to_srgb(tone_mapped(light)), 1.0);
}
