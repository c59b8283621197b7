// Colours the pixels that lie outside the mask but near it.

fn four_around(pixel: vec2f, aside: vec2f) -> f32 {
    let turned = vec2f(-aside.y, aside.x);
    return picture_at(pixel + aside).r + picture_at(pixel - aside).r
        + picture_at(pixel + turned).r + picture_at(pixel - turned).r;
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let radius = frame.outline_width;
    let near = four_around(position.xy, vec2f(0.85, 0.25) * radius)
        + four_around(position.xy, vec2f(0.35, 0.55) * radius);
    let coverage = saturate(near * 0.9) * (1.0 - picture_at(position.xy).r);
    return vec4f(frame.outline_color.rgb, frame.outline_color.a * coverage);
}
