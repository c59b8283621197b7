// The sky, as it is seen and as it lights.

// The gradient, averaged over a cone about `blur` radians wide. `sky.rs` has the same curve with no blur.
fn gradient(height: f32, blur: f32) -> vec3f {
    let up = 1.0 - saturate(max(height, 0.0) + 0.3 * blur);
    let down = 1.0 / (1.0 + 60.0 * max(-height, 0.0));
    let across_horizon = 0.5 + 0.5 * height * inverseSqrt(height * height + blur * blur + 1e-8);
    let above = mix(frame.sky_top.rgb, frame.sky_horizon.rgb, up * up * up * up * up);
    return mix(frame.sky_ground.rgb, above, mix(down * down, across_horizon, saturate(blur * 20.0)));
}

// A direction of the world as one of the sky's image.
fn unturned(direction: vec3f) -> vec3f {
    let turn = frame.sky_image.xy;
    return vec3f(turn.x * direction.x - turn.y * direction.z, direction.y, turn.y * direction.x + turn.x * direction.z);
}

fn panorama_place(direction: vec3f) -> vec2f {
    return vec2f(atan2(direction.x, 1e-9 - direction.z) / (2.0 * PI) + 0.5, acos(clamp(direction.y, -1.0, 1.0)) / PI);
}

// The sphere folded out onto a square from -1 to 1, with the zenith in the middle.
fn octahedral_place(direction: vec3f) -> vec2f {
    let place = direction.xz / max(dot(abs(direction), vec3f(1.0)), 1e-9);
    return select(place, folded(place), direction.y < 0.0);
}

fn folded(place: vec2f) -> vec2f {
    return (1.0 - abs(place.yx)) * select(vec2f(1.0), vec2f(-1.0), place < vec2f(0.0));
}

// How a white matt surface looks in the sky's light alone.
fn sky_light(normal: vec3f) -> vec3f {
    var sum = frame.irradiance[0].rgb + frame.irradiance[1].rgb * normal.y
        + frame.irradiance[2].rgb * (3.0 * normal.y * normal.y - 1.0);
    if SKY_IMAGE {
        let n = unturned(normal);
        sum += frame.irradiance[3].rgb * n.x + frame.irradiance[4].rgb * n.z + frame.irradiance[5].rgb * (n.x * n.y)
            + frame.irradiance[6].rgb * (n.y * n.z) + frame.irradiance[7].rgb * (n.x * n.z)
            + frame.irradiance[8].rgb * (n.x * n.x - n.z * n.z);
    }
    return max(sum, vec3f(0.0));
}

// Ambient light is strongest from above, so that shapes still read in the shade.
fn ambient_light(normal: vec3f) -> vec3f {
    return frame.ambient.rgb * (0.8 + 0.2 * normal.y + 0.15 * normal.x);
}
