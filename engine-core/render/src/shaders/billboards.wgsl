// Sprites and particles.

@group(1) @binding(2) var color_map: texture_2d<f32>;

struct Quad {
    @location(0) offset: vec3f,
    // From the middle to the edges.
    @location(1) right: vec3f,
    @location(2) up: vec3f,
    @location(3) color: vec4f,
    // The frame's column and row, then the sheet's columns and rows.
    @location(4) cell: vec4u,
    // The form, and whether it adds and is pixelated.
    @location(5) style: vec4u,
}

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) offset: vec3f,
    // From -1 at the bottom left to 1.
    @location(1) place: vec2f,
    @location(2) @interpolate(flat) color: vec4f,
    // The frame's corner and size, as shares of the texture.
    @location(3) @interpolate(flat) cell: vec4f,
    @location(4) @interpolate(flat) style: vec3u,
}

@vertex
fn vertex(quad: Quad, @builtin(vertex_index) corner: u32) -> Fragment {
    let place = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 2.0 - 1.0;
    let offset = quad.offset + quad.right * place.x + quad.up * place.y;
    let cell = vec4f(vec2f(quad.cell.xy), 1.0, 1.0) / vec4f(quad.cell.zwzw);
    var clip = frame.clip_from_offset * vec4f(offset, 1.0);
    // A little nearer, so that one which lies on a surface shows.
    clip.z += 2e-4 * frame.towards_eye.w * clip.z + 2e-7 * (1.0 - frame.towards_eye.w);
    return Fragment(clip, offset, place, quad.color, cell, quad.style.xyz);
}

fn weighted(texel: vec2f, level: i32) -> vec4f {
    let color = textureLoad(color_map, vec2i(texel), level);
    return vec4f(color.rgb * color.a, color.a);
}

// Filtered by hand, since a sampler would let in both the neighbouring frames and the colours of clear pixels.
fn filtered(in: Fragment, uv: vec2f, level: f32, sharpness: vec2f) -> vec4f {
    let size = max(floor(vec2f(textureDimensions(color_map)) / exp2(level) + 0.001), vec2f(1.0));
    let first = min(ceil(in.cell.xy * size - 0.01), size - 1.0);
    let last = max(floor((in.cell.xy + in.cell.zw) * size + 0.01) - 1.0, first);
    let at = clamp(uv * size - 0.5, first, last);
    let low = floor(at);
    let high = min(low + 1.0, last);
    let share = saturate((at - low - 0.5) * sharpness + 0.5);
    let mip = i32(level);
    let top = mix(weighted(low, mip), weighted(vec2f(high.x, low.y), mip), share.x);
    return mix(top, mix(weighted(vec2f(low.x, high.y), mip), weighted(high, mip), share.x), share.y);
}

fn textured(in: Fragment) -> vec4f {
    let uv = in.cell.xy + in.cell.zw * (in.place * vec2f(0.5, -0.5) + 0.5);
    let size = vec2f(textureDimensions(color_map));
    let texels_a_pixel = vec2f(length(vec2f(dpdx(uv.x), dpdy(uv.x))), length(vec2f(dpdx(uv.y), dpdy(uv.y)))) * size;
    // In smaller copies than this a frame has no texel to itself.
    let frame_size = in.cell.zw * size;
    let smallest = clamp(floor(log2(min(frame_size.x, frame_size.y))) - 1.0, 0.0, f32(textureNumLevels(color_map) - 1u));
    let level = clamp(log2(max(max(texels_a_pixel.x, texels_a_pixel.y), 1.0)) - 0.25, 0.0, smallest);
    // A pixelated texture blends over one pixel only, which keeps its squares even at any size.
    let sharpness = select(vec2f(1.0), 1.0 / clamp(texels_a_pixel, vec2f(1e-4), vec2f(1.0)), in.style.z == 1u);
    var color: vec4f;
    if FULL_QUALITY {
        color = mix(filtered(in, uv, floor(level), sharpness), filtered(in, uv, ceil(level), sharpness), fract(level));
    } else {
        color = filtered(in, uv, round(level), sharpness);
    }
    return vec4f(color.rgb / max(color.a, 1e-6), color.a);
}

// The opacity of the forms that need no texture, in the order of `Quads::quad`.
fn formed(place: vec2f, form: u32) -> f32 {
    let radius = length(place);
    let inside = saturate(1.0 - radius * radius);
    // Lumps that turn with the particle.
    let lumps = 1.0 + 1.3 * place.x * (place.x * place.x - 3.0 * place.y * place.y) + 0.6 * place.x * place.y;
    let rays = saturate(1.0 - sqrt(abs(place.x)) * 0.9 - sqrt(abs(place.y)) * 0.9 + 0.25) * inside;
    let band = saturate(1.0 - abs(radius - 0.84) * 6.5);
    var opacity = 1.0;
    opacity = select(opacity, smoothstep(0.0, 0.75, 1.0 - radius), form == 1u);
    opacity = select(opacity, saturate(inside * inside * lumps * 0.8), form == 2u);
    opacity = select(opacity, saturate(rays * 1.6), form == 3u);
    return select(opacity, saturate(band * 1.5), form == 4u);
}

fn picture(in: Fragment) -> vec4f {
    if COLOR_MAP {
        return textured(in);
    }
    return vec4f(1.0, 1.0, 1.0, formed(in.place, in.style.x));
}

@fragment
fn fragment(in: Fragment) -> Shown {
    let color = picture(in) * in.color;
    // Clipping each part by itself would turn a bright orange to lemon.
    let displayed = color.rgb / max(max(color.r, color.g), max(color.b, 1.0));
    let haze = haze_at(in.offset);
    if CUTOUT {
        if color.a < 0.5 {
            discard;
        }
        return show(displayed, color.rgb, 0.0, haze, 1.0);
    }
    if in.style.y == 1u {
        return show_added(displayed, color.rgb, haze, color.a);
    }
    return premultiplied(show(displayed, color.rgb, 0.0, haze, color.a));
}

@fragment
fn mask_fragment(in: Fragment) -> @location(0) vec4f {
    if picture(in).a < 0.1 {
        discard;
    }
    return vec4f(1.0);
}
