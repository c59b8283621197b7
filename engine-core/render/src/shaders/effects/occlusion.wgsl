// How open each place is, from the depths on a spiral around it. The 16 texels of a square share one spiral between
// them, so the average of any such square has no noise.

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) lens: vec4f,
    // The metres to a pixel at a distance of 1, the radius and the strength.
    @location(1) @interpolate(flat) sizes: vec4f,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> Fragment {
    return Fragment(covering(corner), numbers[0], numbers[1]);
}

fn level_at(in: Fragment, pixel: vec2i) -> f32 {
    return level_of(depth_at(clamp(pixel, vec2i(0), vec2i(textureDimensions(depths)) - 1), 0), in.lens);
}

// To the right of the eye, below it and ahead of it.
fn place_of(in: Fragment, pixel: vec2i, level: f32) -> vec3f {
    let distance = distance_of(level, in.lens);
    let aside = vec2f(pixel) + 0.5 - vec2f(textureDimensions(depths)) * 0.5;
    return vec3f(aside * (in.sizes.x * mix(1.0, distance, in.lens.z)), distance);
}

// The gentler side is the one on the same surface. A side that is off the picture does not count.
fn slope_along(in: Fragment, pixel: vec2i, level: f32, step: vec2i) -> f32 {
    let ahead = level_at(in, pixel + step) - level;
    let behind = level - level_at(in, pixel - step);
    let is_first = any(pixel < step);
    let is_last = any(pixel + step >= vec2i(textureDimensions(depths)));
    return select(behind, ahead, is_first || (!is_last && abs(ahead) < abs(behind)));
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    compile_once(in.clip);
    let size = vec2i(textureDimensions(depths));
    let texel = vec2i(in.clip.xy);
    let step = i32(in.lens.w);
    let pixel = texel * step;
    let level = level_at(in, pixel);
    let slopes = vec2f(slope_along(in, pixel, level, vec2i(step, 0)), slope_along(in, pixel, level, vec2i(0, step)));
    let place = place_of(in, pixel, level);
    let across = place_of(in, pixel + vec2i(step, 0), level + slopes.x) - place;
    let down = place_of(in, pixel + vec2i(0, step), level + slopes.y) - place;
    let normal = unit(cross(unit(down), unit(across)));

    // Close to the eye the radius shrinks, so that the spiral stays dense.
    let metres_per_pixel = in.sizes.x * mix(1.0, place.z, in.lens.z);
    let reach = min(in.sizes.y / metres_per_pixel, 0.25 * f32(size.y));
    let radius = reach * metres_per_pixel;
    let turn = f32((texel.x & 3) * 4 + (texel.y & 3));
    let taps = select(8, 16, FULL_QUALITY);
    var direction = vec2f(cos(turn * PI / 8.0), sin(turn * PI / 8.0));
    var share = (fract(turn * 0.4375) + 0.03) / f32(taps);
    var hidden = 0.0;
    var counted = 0.5;
    for (var tap = 0; tap < rolled(taps, in.clip); tap++) {
        let other = pixel + vec2i(round(direction * (1.0 + reach * share)));
        let towards = place_of(in, other, level_at(in, other)) - place;
        let apart = length(towards) + 1e-6;
        let rise = saturate(dot(normal, towards) / apart - 0.12);
        // What is off the picture, or hidden by something far in front, is unknown. Taking it for open would leave halos.
        let is_known = all(other >= vec2i(0)) && all(other < size) && (apart < 2.0 * radius || rise == 0.0);
        let weight = f32(is_known);
        hidden += weight * rise * saturate(2.0 - 1.5 * apart / radius);
        counted += weight;
        // The golden angle.
        direction = mat2x2f(-0.737369, 0.67549, -0.67549, -0.737369) * direction;
        share += 1.0 / f32(taps);
    }
    // It fades out where the radius is too few pixels to tell.
    let dimming = in.sizes.z * 4.0 * hidden / counted * saturate(reach * 0.5 - 0.5);
    return vec4f(dimming, level, slopes);
}
