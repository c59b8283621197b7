// Blurs a panorama as surfaces of each roughness mirror it, into one slice of an octahedral map for each.
// GGX is importance sampled, and each sample reads a mipmap as wide as the gaps between samples.

@group(0) @binding(0) var panorama: texture_2d<f32>;
@group(0) @binding(1) var panorama_sampler: sampler;

// As in `sky.rs`.
const SLICES = 6.0;

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) place: vec2f,
    @location(1) @interpolate(flat) roughness: f32,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32, @builtin(instance_index) slice: u32) -> Fragment {
    return Fragment(vec4f(cover(corner), 0.0, 1.0), cover(corner) * vec2f(1.0, -1.0), f32(slice) / (SLICES - 1.0));
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    // The outermost texels lie right on the folds, so that filtering shows no seam there.
    let texel = dpdx(in.place.x);
    let place = in.place / (1.0 - texel * 0.5);
    let height = 1.0 - abs(place.x) - abs(place.y);
    let level = select(place, folded(place), height < 0.0);
    let normal = normalize(vec3f(level.x, height, level.y));
    let across = normalize(cross(normal, select(vec3f(0.0, 1.0, 0.0), vec3f(1.0, 0.0, 0.0), abs(normal.y) > 0.9999)));
    let axes = mat3x3f(across, cross(normal, across), normal);

    let size = vec2f(textureDimensions(panorama));
    let width = max(pow(in.roughness + 1e-6, 4.0), 1e-7);
    let count = select(select(48u, 128u, FULL_QUALITY), 1u, in.roughness == 0.0);
    var sum = vec4f(0.0);
    for (var index = 0u; index < count; index++) {
        let share = (f32(index) + 0.5) / f32(count);
        let aligned = (1.0 - share) / (1.0 + (width - 1.0) * share);
        let angle = f32(index) * 2.39996323;
        let half_way = vec3f(vec2f(cos(angle), sin(angle)) * sqrt(max(1.0 - aligned, 0.0)), sqrt(aligned));
        let towards_light = 2.0 * half_way.z * half_way - vec3f(0.0, 0.0, 1.0);
        let spread = aligned * (width - 1.0) + 1.0;
        let solid_angle = max(16.0 * PI * spread * spread / (width * f32(count)), PI * texel * texel);
        let mipmap = 0.5 * log2(solid_angle * size.x * size.y / (2.0 * PI * PI));
        let light = textureSampleLevel(panorama, panorama_sampler, panorama_place(axes * towards_light), mipmap).rgb;
        sum += vec4f(light, 1.0) * max(towards_light.z, 0.0);
    }
    return min(sum / sum.w, vec4f(65000.0));
}
