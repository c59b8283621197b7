//! Small source files.

use std::path::PathBuf;

use crate::studio::Studio;

/// A BMP image, one pixel high, of these pixels. Each is blue, green, red and a spare byte.
pub(crate) fn image(pixels: &[u8]) -> Vec<u8> {
    let length = pixels.len() as u32;
    let header = [54 + length, 0, 54, 40, length / 4, 1, 1 | 32 << 16, 0, length, 0, 0, 0, 0];
    [b"BM".as_slice(), &header.map(u32::to_le_bytes).concat(), pixels].concat()
}

pub(crate) fn grey(shade: u8) -> Vec<u8> {
    image(&[shade; 4])
}

/// Two triangles, one twice the size of the other, then texture coordinates.
pub(crate) fn triangles(size: f32) -> Vec<u8> {
    let corners = |size: f32| [0.0, 0.0, 0.0, size, 0.0, 0.0, 0.0, size, 0.0];
    let floats = [corners(size).as_slice(), &corners(2.0 * size), &[0.0, 0.0, 1.0, 0.0, 0.0, 1.0]].concat();
    floats.into_iter().flat_map(f32::to_le_bytes).collect()
}

/// A glTF file with these nodes, which may use the meshes `Small` and `Large`, of the material `Wood`.
pub(crate) fn gltf(nodes: &str, texture: Option<&str>) -> String {
    let (map, images) = texture.map_or_else(Default::default, |file| {
        (
            r#""baseColorTexture": {"index": 0}"#,
            format!(r#""textures": [{{"source": 0}}], "images": [{{"uri": "{file}"}}],"#),
        )
    });
    let mesh = |name, positions| {
        format!(
            r#"{{"name": "{name}", "primitives": [{{"attributes": {{"POSITION": {positions}, "TEXCOORD_0": 2}}, "material": 0}}]}}"#
        )
    };
    let accessor = |offset, kind| {
        format!(r#"{{"bufferView": 0, "byteOffset": {offset}, "componentType": 5126, "count": 3, "type": "{kind}"}}"#)
    };
    let meshes = [mesh("Small", 0), mesh("Large", 1)].join(", ");
    let accessors = [accessor(0, "VEC3"), accessor(36, "VEC3"), accessor(72, "VEC2")].join(", ");
    format!(
        r#"{{"asset": {{"version": "2.0"}}, "nodes": [{nodes}], "meshes": [{meshes}], "accessors": [{accessors}], {images}
        "materials": [{{"name": "Wood", "pbrMetallicRoughness": {{{map}}}}}],
        "bufferViews": [{{"buffer": 0, "byteLength": 96}}], "buffers": [{{"uri": "triangles.bin", "byteLength": 96}}]}}"#
    )
}

/// A WAV file of 8,000 one-byte samples a second.
pub(crate) fn silence(samples: u32) -> Vec<u8> {
    let format = [16, 0x1_0001, 8000, 8000, 0x8_0001].map(u32::to_le_bytes).concat();
    let (whole, data) = ((36 + samples).to_le_bytes(), samples.to_le_bytes());
    [&b"RIFF"[..], &whole, b"WAVEfmt ", &format, b"data", &data, &vec![128; samples as usize]].concat()
}

pub(crate) const BOX_AND_LID: &str = r#"{"name": "Box", "mesh": 1, "children": [1]}, {"name": "Lid", "mesh": 0}"#;

impl Studio {
    /// Writes a textured model, with `triangles.bin` and `wood.bmp` beside it.
    pub(crate) fn write_model(&self, name: &str, nodes: &str) -> PathBuf {
        let path = self.write(name, gltf(nodes, Some("wood.bmp")));
        std::fs::write(path.with_file_name("triangles.bin"), triangles(1.0)).unwrap();
        std::fs::write(path.with_file_name("wood.bmp"), grey(100)).unwrap();
        path
    }
}
