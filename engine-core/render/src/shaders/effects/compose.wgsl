// Puts the picture together: ambient occlusion, bloom and grading, then dither.

struct Fragment {
    @builtin(position) clip: vec4f,
    // The place in the picture, the bloom's intensity and the vignette.
    @location(0) uv: vec4f,
    @location(1) @interpolate(flat) lens: vec4f,
    // w is the saturation.
    @location(2) @interpolate(flat) balance: vec4f,
    // w is the contrast.
    @location(3) @interpolate(flat) lift: vec4f,
    // w is one over the gamma.
    @location(4) @interpolate(flat) gain: vec4f,
    @location(5) @interpolate(flat) look_up_strength: f32,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> Fragment {
    let uv = vec4f(covering_uv(corner), numbers[1].xy);
    return Fragment(covering(corner), uv, numbers[0], numbers[2], numbers[3], numbers[4], numbers[1].z);
}

// Each sample of the pixel takes from those of the four nearest texels whose planes it lies in, so edges stay smooth.
fn openness_at(pixel: vec2i, lens: vec4f) -> f32 {
    let place = vec2f(pixel) / lens.w;
    var values: vec4f;
    var levels: vec4f;
    var shares: vec4f;
    var leeway = 1e30;
    for (var tap = 0; tap < 4; tap++) {
        let at = floor(place) + vec2f(vec2i(tap & 1, tap >> 1u));
        let texel = nearest_texel(openness, vec2i(at));
        let nearness = 1.01 - abs(place - at);
        values[tap] = texel.x;
        levels[tap] = texel.y + dot(texel.zw, place - at);
        shares[tap] = nearness.x * nearness.y;
        leeway = min(leeway, abs(texel.z) + abs(texel.w));
    }
    var sum = 0.0;
    for (var sample = 0; sample < DEPTH_SAMPLES; sample++) {
        let level = level_of(depth_at(pixel, sample), lens);
        let apart = 1.0 + abs(levels - level) / (leeway + 1e-3 * mix(1.0, level, lens.z));
        let weights = shares / (apart * apart) + 1e-30;
        sum += dot(values, weights) / dot(weights, vec4f(1.0));
    }
    return sum / f32(DEPTH_SAMPLES);
}

fn graded(in: Fragment, ungraded: vec3f) -> vec3f {
    var color = ungraded * in.balance.rgb;
    color = mix(vec3f(luminance(color)), color, in.balance.w);
    // About middle grey.
    color = saturate((color - 0.46) * in.lift.w + 0.46);
    if LOOK_UP {
        let side = f32(textureDimensions(look_up).x);
        let found = textureSampleLevel(look_up, smoothly, (color * (side - 1.0) + 0.5) / side, 0.0).rgb;
        color = mix(color, found, in.look_up_strength);
    }
    color = pow(max(color, vec3f(1e-20)), vec3f(in.gain.w));
    // The gain comes after the lift, so that black fades out everything.
    color = mix(in.lift.rgb, vec3f(1.0), color) * in.gain.rgb;
    let aside = in.uv.xy - 0.5;
    return color * (1.0 - in.uv.w * smoothstep(0.03, 0.55, dot(aside, aside)));
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    compile_once(in.clip);
    let pixel = vec2i(in.clip.xy);
    var color = saturate(textureLoad(colors, pixel, 0).rgb);
    // The square stands for linear light. It is undone exactly, so a pixel that no effect reaches keeps its colour.
    color *= color;
    if OCCLUSION {
        let whole = textureLoad(light, pixel, 0);
        color *= mix(1.0, openness_at(pixel, in.lens), saturate(whole.a / max(luminance(whole.rgb), 1e-5)));
    }
    if BLOOM {
        let added = textureSampleLevel(glow, smoothly, in.uv.xy, 0.0).rgb * in.uv.z;
        color = (color + added) / (1.0 + added);
    }
    color = sqrt(color);
    if GRADING {
        color = graded(in, color);
    }
    // Jorge Jimenez's interleaved gradient noise.
    let noise = fract(52.9829189 * fract(dot(in.clip.xy, vec2f(0.06711056, 0.00583715))));
    return vec4f(color + (noise - 0.5) * (0.95 / 255.0), 1.0);
}
