// Ghosts: one colour, shaded just enough to read as a shape under any light, and denser towards the rim.

struct Ghost {
    @builtin(position) clip: vec4f,
    @location(0) offset: vec3f,
    @location(1) normal: vec3f,
    @location(2) tint: vec4f,
}

const HIDDEN_SHARE = 0.2;

@vertex
fn vertex(vertex: Vertex, @builtin(vertex_index) index: u32) -> Ghost {
    let placed = place(vertex, index);
    let axes = placed.axes;
    let cofactors = mat3x3f(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    return Ghost(clip_of(placed), placed.offset, unit(cofactors * placed.normal), tint_of(placed.id));
}

@fragment
fn fragment(in: Ghost) -> Shown {
    return shaded(in, 1.0);
}

@fragment
fn hidden_fragment(in: Ghost) -> Shown {
    return shaded(in, HIDDEN_SHARE);
}

@fragment
fn clear_fragment() -> Shown {
    return show_exactly(vec3f(0.0), 0.0);
}

fn shaded(in: Ghost, share: f32) -> Shown {
    let normal = unit(in.normal);
    let rim = 1.0 - abs(dot(normal, unit(frame.towards_eye.xyz - in.offset * frame.towards_eye.w)));
    let brightness = 0.6 + 0.45 * abs(dot(normal, vec3f(0.25, 0.85, 0.5)));
    return show_exactly(in.tint.rgb * brightness, saturate(in.tint.a * (1.0 + rim * rim)) * share);
}
