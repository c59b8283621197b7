// The endless grid: lines at three spacings, each ten times the last, which fade out before they crowd.

// One less its alpha is how much of the grid shows.
@group(1) @binding(0) var scene: texture_2d<f32>;

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(linear) plane: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> Fragment {
    let plane = frame.grid_corners[corner];
    return Fragment(vec4f(cover(corner), plane.w, 1.0), plane.xyz);
}

fn lines(place: vec2f, pixels_per_metre: vec2f, spacing: f32, opacity: f32) -> f32 {
    let cells = place / spacing;
    let pixels_per_cell = pixels_per_metre * spacing;
    let coverage = saturate(1.0 - abs(cells - round(cells)) * pixels_per_cell);
    let room = saturate((pixels_per_cell - 4.0) / 24.0);
    let shown = coverage * sqrt(room * min(room.x, room.y));
    return max(shown.x, shown.y) * opacity;
}

fn grid_color(in: Fragment) -> vec4f {
    let offset = in.plane.xy / in.plane.z;
    // The quotient rule, since differences between pixels are far off near the horizon.
    let along_x = dpdx(in.plane.xy) - offset * dpdx(in.plane.z);
    let along_y = dpdy(in.plane.xy) - offset * dpdy(in.plane.z);
    let pixels_per_metre = in.plane.z * inverseSqrt(along_x * along_x + along_y * along_y);
    let place = offset + frame.grid_origin.xy;
    let spacing = frame.grid_origin.z;
    let fine = lines(place, pixels_per_metre, spacing, 0.27);
    let middle = lines(place, pixels_per_metre, spacing * 10.0, 0.45);
    let coarse = lines(place, pixels_per_metre, spacing * 100.0, 0.45);
    // The first axis is where the second coordinate is 0.
    let axes = saturate(1.3 - abs(place) * pixels_per_metre).yx;
    let axis = max(axes.x, axes.y);
    let axis_color = select(frame.grid_axis_colors[1].rgb, frame.grid_axis_colors[0].rgb, axes.x > axes.y);
    let line_color = vec3f(select(0.72, 0.1, frame.sky_ground.g > 0.3));
    let fade = saturate(1.0 - length(offset) * frame.grid_origin.w);
    let opacity = mix(max(fine, max(middle, coarse)), 0.9, axis);
    return vec4f(mix(line_color, axis_color, saturate(axis / max(opacity, 1e-3))), opacity * fade);
}

@fragment
fn fragment(in: Fragment) -> Shown {
    let color = grid_color(in);
    return show_exactly(color.rgb, color.a);
}

@fragment
fn over_fragment(in: Fragment) -> @location(0) vec4f {
    return vec4f(grid_color(in).rgb, saturate(1.0 - textureLoad(scene, vec2i(in.clip.xy), 0).a));
}
