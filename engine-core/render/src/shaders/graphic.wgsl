// Rectangles and glyphs. Colours are sRGB and premultiplied, and a piece's own units count from its centre.

override ON_SCREEN = false;
// Four samples within a pixel keep text legible when it is scaled down, or seen at a slant.
override FOUR_SAMPLES = false;

@group(1) @binding(0) var source: texture_2d<f32>;
@group(1) @binding(1) var source_sampler: sampler;

const PICTURE = 1u;
const PIXELATED = 2u;
const STENCIL = 3u;

// `shapes.rs` explains these.
struct Corner {
    @location(0) at_growth_coverage: vec4f,
    @location(1) outwards_spread: vec4f,
}

struct Piece {
    // Its centre and axes, in pixels on the screen and as offsets in the world. The origin's w is its kind.
    @location(2) origin: vec4f,
    // The w of each axis is what the middle adds to the rate of texels.
    @location(3) across: vec4f,
    @location(4) down: vec4f,
    // Half its size, the radius of its corners and the width of its border.
    @location(5) form: vec4f,
    // A texel to start from, and the texels in a unit.
    @location(6) mapping: vec4f,
    // The corners of the middle of nine slices.
    @location(7) middle: vec4f,
    // The first and last texels that may be read.
    @location(8) limits: vec4f,
    @location(9) color: vec4f,
    @location(10) border_color: vec4f,
    // How far its centre lies within each edge of the clip, and how that changes along each axis.
    @location(11) clip: vec4f,
    @location(12) clip_across: vec4f,
    @location(13) clip_down: vec4f,
}

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) at: vec2f,
    @location(1) offset_coverage: vec4f,
    @location(2) clip: vec4f,
    @location(3) @interpolate(flat) change_kind: vec3f,
    @location(4) @interpolate(flat) form: vec4f,
    @location(5) @interpolate(flat) mapping: vec4f,
    @location(6) @interpolate(flat) middle: vec4f,
    @location(7) @interpolate(flat) limits: vec4f,
    @location(8) @interpolate(flat) color: vec4f,
    @location(9) @interpolate(flat) border_color: vec4f,
}

fn projected(place: vec4f) -> vec4f {
    if ON_SCREEN {
        return vec4f((place.xy * frame.pixel * 2.0 - place.w) * vec2f(1.0, -1.0), 0.0, place.w);
    }
    return frame.clip_from_offset * place;
}

// The pixels that a step along an axis spans at a point, both in clip space.
fn pixels_along(axis: vec4f, point: vec4f) -> vec2f {
    return (axis.xy * point.w - point.xy * axis.w) / (max(point.w * point.w, 1e-12) * 2.0 * frame.pixel);
}

// The move in its own units that takes both edges of a corner one pixel outwards.
fn step_out(corner: Corner, piece: Piece, at: vec2f) -> vec2f {
    let across = projected(vec4f(piece.across.xyz, 0.0));
    let down = projected(vec4f(piece.down.xyz, 0.0));
    let point = projected(vec4f(piece.origin.xyz, 1.0)) + across * at.x + down * at.y;
    let steps = mat2x2f(pixels_along(across, point), pixels_along(down, point));
    let outwards = corner.outwards_spread.xy;
    let aside = vec2f(-outwards.y, outwards.x);
    let spread = corner.outwards_spread.zw;
    let along = steps * aside * spread.x;
    let back = steps * outwards * spread.y;
    let edges = vec2f(length(along - back), length(along + back)) / max(abs(determinant(steps)), 1e-20);
    let widths = min(edges, vec2f(4.0 * max(piece.form.x, piece.form.y)));
    // Sharp corners, and those that are hardly corners, would be thrown far.
    return outwards * (widths.x + widths.y) / (2.0 * max(spread.x, 0.4))
        + aside * (widths.x - widths.y) * spread.y / (2.0 * max(spread.y * spread.y, 0.04));
}

@vertex
fn vertex(corner: Corner, piece: Piece) -> Fragment {
    let exact = corner.at_growth_coverage.xy * piece.form.xy;
    let at = exact + step_out(corner, piece, exact) * corner.at_growth_coverage.z;
    let place = piece.origin.xyz + piece.across.xyz * at.x + piece.down.xyz * at.y;
    return Fragment(
        projected(vec4f(place, 1.0)),
        at,
        vec4f(place, corner.at_growth_coverage.w),
        piece.clip + piece.clip_across * at.x + piece.clip_down * at.y,
        vec3f(piece.across.w, piece.down.w, piece.origin.w),
        piece.form,
        piece.mapping,
        piece.middle,
        piece.limits,
        piece.color,
        piece.border_color,
    );
}

// The share of a pixel of this size that a rectangle with round corners covers.
fn covered(at: vec2f, half: vec2f, radius: f32, pixel: vec2f) -> f32 {
    let sides = saturate(0.5 + (half - abs(at)) / pixel) - saturate(0.5 - (half + abs(at)) / pixel);
    let corner = max(abs(at) - half + radius, vec2f(0.0));
    let reach = length(corner);
    let rounded = saturate(0.5 - (reach - radius) * reach / max(length(corner * pixel), 1e-30));
    return min(sides.x * sides.y, select(1.0, rounded, min(min(corner.x, corner.y), radius) > 0.0));
}

fn read(texel: vec2f, limits: vec4f, level: f32) -> vec4f {
    let uv = clamp(texel, limits.xy, limits.zw) / vec2f(textureDimensions(source));
    return textureSampleLevel(source, source_sampler, uv, level);
}

// `right` and `below` lead to the next pixels, in the piece's units.
fn sampled(in: Fragment, kind: u32, right: vec2f, below: vec2f) -> vec4f {
    let middle = clamp(in.at, in.middle.xy, in.middle.zw);
    let rate = in.mapping.zw + select(vec2f(0.0), in.change_kind.xy, middle == in.at);
    let across = right * rate;
    let down = below * rate;
    var texel = in.mapping.xy + in.at * in.mapping.zw + middle * in.change_kind.xy;
    // Texels of pixel art blend only within the pixel where they meet.
    let seam = round(texel);
    let sharp = seam + clamp((texel - seam) / clamp(abs(across) + abs(down), vec2f(1e-6), vec2f(1.0)), vec2f(-0.5), vec2f(0.5));
    texel = select(texel, sharp, kind == PIXELATED);
    let span = max(max(length(across), length(down)), 1e-6);
    if !FOUR_SAMPLES {
        return read(texel, in.limits, max(log2(span) - 0.4, 0.0));
    }
    // Texels that are no smaller than pixels are best read once.
    let scatter = saturate(span * 2.0 - 2.0);
    let first = (across * 0.125 + down * 0.375) * scatter;
    let second = (across * 0.375 - down * 0.125) * scatter;
    let level = max(log2(span) - 1.5, 0.0);
    return (read(texel + first, in.limits, level) + read(texel - first, in.limits, level)
        + read(texel + second, in.limits, level) + read(texel - second, in.limits, level)) * 0.25;
}

fn painted(in: Fragment) -> vec4f {
    let kind = u32(in.change_kind.z);
    let right = dpdx(in.at);
    let below = dpdy(in.at);
    let pixel = max(sqrt(right * right + below * below), vec2f(1e-20));
    let within = saturate(0.5 + in.clip / max(fwidth(in.clip), vec4f(1e-20)));
    let texel = sampled(in, kind, right, below);
    let picture = select(vec4f(1.0), texel, kind == PICTURE || kind == PIXELATED);
    let fill = in.color * select(picture, texel.rrrr, kind == STENCIL);
    let outer = covered(in.at, in.form.xy, in.form.z, pixel);
    let inner = covered(in.at, in.form.xy - in.form.w, max(in.form.z - in.form.w, 0.0), pixel);
    let framed = fill * outer + (in.border_color - fill * in.border_color.a) * max(outer - inner, 0.0);
    let color = select(framed, fill * saturate(in.offset_coverage.w), kind >= STENCIL);
    return color * (within.x * within.y * within.z * within.w);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    return painted(in);
}

@fragment
fn world_fragment(in: Fragment) -> Shown {
    let color = painted(in);
    return premultiplied(show_unlit(from_srgb(color.rgb / max(color.a, 1e-6)), in.offset_coverage.xyz, color.a));
}
