// The four painted layers of a terrain. Their textures take the places of a material's first four maps.

fn lattice_noise(corner: vec2f) -> f32 {
    var mixed = fract(corner.xyx * 0.1031);
    mixed += dot(mixed, mixed.yzx + 33.33);
    return fract((mixed.x + mixed.y) * mixed.z);
}

// From -0.5 to 0.5. It fades to 0 where it would be finer than the pixels.
fn mottle(place: vec2f) -> f32 {
    let corner = floor(place);
    let part = smoothstep(vec2f(0.0), vec2f(1.0), place - corner);
    let near = mix(lattice_noise(corner), lattice_noise(corner + vec2f(1.0, 0.0)), part.x);
    let far = mix(lattice_noise(corner + vec2f(0.0, 1.0)), lattice_noise(corner + 1.0), part.x);
    return (mix(near, far, part.y) - 0.5) * saturate(1.3 - length(fwidth(place)));
}

fn layer_texel(map: texture_2d<f32>, uvs: vec4f, mapping: Mapping) -> vec3f {
    return textureSample(map, map_sampler, mapped(uvs, mapping)).rgb;
}

fn layered_color(painted: vec4f, uvs: vec4f) -> vec3f {
    // Each size is turned from the last, which hides the lattice.
    let turn = mat2x2f(0.8, 0.6, -0.6, 0.8);
    let broad = mottle(turn * uvs.xy * 0.13);
    let middle = mottle(turn * turn * uvs.xy * 0.9);
    let fine = mottle(uvs.xy * turn * 5.0);
    let plain = vec3f(1.0 + 0.3 * broad + 0.2 * middle + 0.22 * fine);
    var texels = mat4x3f(plain, plain, plain, plain);
    if LAYER_MAP_1 {
        texels[0] = layer_texel(color_map, uvs, material.mappings[0]);
    }
    if LAYER_MAP_2 {
        texels[1] = layer_texel(metallic_roughness_map, uvs, material.mappings[1]);
    }
    if LAYER_MAP_3 {
        texels[2] = layer_texel(normal_map, uvs, material.mappings[2]);
    }
    if LAYER_MAP_4 {
        texels[3] = layer_texel(occlusion_map, uvs, material.mappings[3]);
    }
    // Where layers meet, the mottling favours one and then the other, which frays the edge.
    let fray = middle + 0.6 * fine;
    var shares = painted * (1.0 + vec4f(-fray, fray, 0.6 * fray + 0.5 * broad, 0.8 * fray));
    shares *= shares;
    shares /= max(dot(shares, vec4f(1.0)), 1e-6);
    let layers = material.layers;
    let colors = mat4x3f(texels[0] * layers[0].rgb, texels[1] * layers[1].rgb, texels[2] * layers[2].rgb, texels[3] * layers[3].rgb);
    return colors * shares;
}
