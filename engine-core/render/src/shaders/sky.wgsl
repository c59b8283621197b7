// The sky, at the far plane, so that it is shaded only where nothing else was drawn.

@group(1) @binding(0) var panorama: texture_2d<f32>;
@group(1) @binding(1) var panorama_sampler: sampler;

// Metres of fog that lie before it.
const SKY_DISTANCE = 5000.0;

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(linear) direction: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> Fragment {
    return Fragment(vec4f(cover(corner), 0.0, 1.0), frame.sky_corners[corner].xyz);
}

@fragment
fn fragment(in: Fragment) -> Shown {
    let direction = normalize(in.direction);
    var light = gradient(direction.y, 0.0);
    if SKY_IMAGE {
        let place = panorama_place(unturned(direction));
        light = textureSampleLevel(panorama, panorama_sampler, place, frame.sky_image.w).rgb * frame.sky_image.z;
    }
    var haze = vec4f(0.0);
    if FOG {
        haze = haze_along(direction.y * SKY_DISTANCE, direction.y, SKY_DISTANCE);
        haze.w *= 1.0 - smoothstep(0.0, 1.0, direction.y * frame.fog.top.w);
    }
    return show(sky_displayed(light), light * frame.exposure, 0.0, haze, 1.0);
}
