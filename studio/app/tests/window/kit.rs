//! Small art for the tests of the asset browser.

use egui::DroppedFile;
use loam_scene::draw::Image;
use loam_scene::{Key, Library, Value};

use crate::support::Window;

/// A triangle, 2 m wide and 1 m high, of the material `Cloth`. Its clip `Slide` moves it 4 m along X in 2 s.
const SAIL: &str = r#"{ "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "name": "Sail", "mesh": 0 }],
    "meshes": [{ "name": "Sheet", "extras": { "targetNames": ["Billow"] },
        "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0, "targets": [{ "POSITION": 0 }] }] }],
    "materials": [{ "name": "Cloth", "doubleSided": true }],
    "animations": [{ "name": "Slide", "samplers": [{ "input": 1, "output": 2 }],
        "channels": [{ "sampler": 0, "target": { "node": 0, "path": "translation" } }] }],
    "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" },
        { "bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 2, "type": "SCALAR" },
        { "bufferView": 0, "byteOffset": 44, "componentType": 5126, "count": 2, "type": "VEC3" }],
    "bufferViews": [{ "buffer": 0, "byteLength": 68 }], "buffers": [{ "byteLength": 68, "uri": "sail.bin" }] }"#;

impl Window {
    /// Imports that model under each of these names, and shows `Models`.
    pub(crate) fn import_sails(&mut self, names: &[&str]) {
        let floats = [-1_f32, 0., 0., 1., 0., 0., 0., 1., 0., 0., 2., 0., 0., 0., 4., 0., 0.];
        std::fs::write(self.path("sail.bin"), floats.map(f32::to_le_bytes).concat()).unwrap();
        names.iter().for_each(|name| self.drop_file(&format!("{name}.gltf"), SAIL.as_bytes()));
        self.settle();
    }

    /// Imports a half-clear red texture, 4 by 2, as `Textures/stain`, and shows that folder.
    pub(crate) fn import_stain(&mut self) {
        let image = Image { width: 4, height: 2, pixels: [255, 0, 0, 128].repeat(8) };
        self.drop_file("stain.png", &loam_formats::encode_png(&image));
        self.settle();
    }

    #[track_caller]
    pub(crate) fn asset(&self, path: &str) -> Key {
        self.project().assets().require(path).unwrap()
    }

    #[track_caller]
    pub(crate) fn asset_field(&self, path: &str, field: &str) -> Value {
        self.project().assets().values(self.asset(path)).get(field).cloned().unwrap_or(Value::Nil)
    }

    /// Those of these labels that are on screen, in reading order.
    pub(crate) fn in_order<'a>(&self, labels: &[&'a str]) -> Vec<&'a str> {
        use egui_kittest::kittest::Queryable;
        let mut shown = labels.to_vec();
        shown.retain(|label| self.harness.query_all_by_label(label).next().is_some());
        shown.sort_by_key(|label| (self.find(label).y as i32, self.find(label).x as i32));
        shown
    }

    pub(crate) fn drop_file(&mut self, name: &str, content: &[u8]) {
        std::fs::write(self.path(name), content).unwrap();
        let file = DroppedFile { path: Some(self.path(name)), ..DroppedFile::default() };
        self.harness.input_mut().dropped_files.push(file);
    }
}
