// Anti-aliasing without multisampling: a short blur along each edge, after Timothy Lottes's FXAA.

fn brightness(pixel: vec2f) -> f32 {
    return dot(picture_at(pixel).rgb, vec3f(0.3, 0.55, 0.15));
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    compile_once(position);
    let pixel = position.xy;
    let falling = brightness(pixel + vec2f(0.5, 0.5)) - brightness(pixel + vec2f(-0.5, -0.5));
    let rising = brightness(pixel + vec2f(0.5, -0.5)) - brightness(pixel + vec2f(-0.5, 0.5));
    let along = vec2f(rising - falling, rising + falling);
    let contrast = max(abs(along.x), abs(along.y));
    let step = along * (saturate(contrast * 20.0 - 0.6) * 0.7 / max(contrast, 1e-4));
    return vec4f((picture_at(pixel + step).rgb + picture_at(pixel - step).rgb) * 0.5, 1.0);
}
