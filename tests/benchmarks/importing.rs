//! Importing a kit and a dense model.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::Vec3;
use loam_formats::export::{Scene, SceneMesh, SceneNode, write_glb};
use loam_scene::draw::{Image, Material};
use loam_scene::{ContentHash, MeshData, Transform, Vertex};

use crate::process::loam;
use crate::{frames, median, report, timed};

/// Squares along a side, for a million triangles.
const DENSE: u32 = 708;

/// `kit` is a folder of models. Without one, a kit is made up.
pub(crate) fn measure(directory: &Path, kit: Option<PathBuf>) {
    let kit = kit.unwrap_or_else(|| write_kit(directory));
    report(&format!("Import the {} files of a kit", kit.read_dir().unwrap().count()), import(directory, &kit));
    let hills = hills(DENSE, 0.0);
    for (name, content) in [("hills.dae", collada(&hills).into_bytes()), ("hills.glb", glb(hills, None))] {
        let file = directory.join(name);
        std::fs::write(&file, &content).unwrap();
        report(
            &format!("Import a million triangles, {name} of {} MB", content.len() / 1_000_000),
            import(directory, &file),
        );
        report(
            "The longest frame of the window meanwhile",
            frames::longest_while_importing(&new_project(directory), &file),
        );
    }
}

fn new_project(directory: &Path) -> PathBuf {
    let path = directory.join(format!("{}.mud", loam_scene::Key::generate()));
    loam(&["new", path.to_str().unwrap()]);
    path
}

/// The whole command, into a new project each time.
fn import(directory: &Path, source: &Path) -> std::time::Duration {
    median(5, || {
        let project = new_project(directory);
        timed(|| loam(&["import", project.to_str().unwrap(), source.to_str().unwrap()]))
    })
}

/// 200 models of 1,000 triangles that each embed the same image.
fn write_kit(directory: &Path) -> PathBuf {
    let pixels = (0..1024 * 1024u32).flat_map(|pixel| [(pixel / 128 % 8 * 32) as u8, (pixel / 4096) as u8, 99, 255]);
    let image = loam_formats::encode_png(&Image { width: 1024, height: 1024, pixels: pixels.collect() });
    let kit = directory.join("kit");
    std::fs::create_dir(&kit).unwrap();
    for piece in 0..200 {
        std::fs::write(kit.join(format!("piece {piece}.glb")), glb(hills(22, piece as f32), Some(&image))).unwrap();
    }
    kit
}

fn hills(squares: u32, phase: f32) -> MeshData {
    let side = squares + 1;
    let vertex = |index: u32| {
        let [x, z] = [index % side, index / side].map(|step| step as f32 * 0.1);
        let (along, across) = ((x + phase).sin_cos(), (z * 0.7).sin_cos());
        let normal = Vec3::new(-along.1 * across.0, 1.0, -0.7 * along.0 * across.1).normalize().into();
        Vertex { position: [x, along.0 * across.0, z], normal, uv: [x / 8.0, z / 8.0], color: [u8::MAX; 4] }
    };
    let corners = (0..squares * squares).map(|square| square / squares * side + square % squares);
    let indices = Vec::from_iter(corners.flat_map(|at| [at, at + side, at + 1, at + 1, at + side, at + side + 1]));
    let parts = std::iter::once(0..indices.len() as u32).collect();
    MeshData { vertices: (0..side * side).map(vertex).collect(), indices, parts, ..MeshData::default() }
}

fn glb(mesh: MeshData, image: Option<&[u8]>) -> Vec<u8> {
    let scene = Scene {
        nodes: vec![SceneNode { mesh: Some(0), ..SceneNode::new("Hills", None, Transform::IDENTITY) }],
        meshes: vec![SceneMesh { name: "Hills".into(), data: Arc::new(mesh), materials: vec![0] }],
        materials: vec![("Grass".into(), Material { texture: image.map(ContentHash::of), ..Material::plain_grey() })],
        images: image.map(|image| (ContentHash::of(image), image.to_vec())).into_iter().collect(),
        ..Scene::default()
    };
    write_glb(&scene).unwrap()
}

/// As exporters write it, with an index of its own for each attribute of each corner.
fn collada(mesh: &MeshData) -> String {
    let source = |id: &str, names: &[&str], part: fn(&Vertex) -> &[f32]| {
        let (count, stride) = (mesh.vertices.len(), names.len());
        let mut text = format!(r#"<source id="{id}"><float_array id="{id}s" count="{}">"#, count * stride);
        mesh.vertices.iter().flat_map(part).for_each(|number| write!(text, "{number} ").unwrap());
        let params = String::from_iter(names.iter().map(|name| format!(r#"<param name="{name}" type="float"/>"#)));
        let accessor = format!(r##"<accessor source="#{id}s" count="{count}" stride="{stride}">{params}</accessor>"##);
        text + &format!("</float_array><technique_common>{accessor}</technique_common></source>")
    };
    let sources = source("position", &["X", "Y", "Z"], |vertex| &vertex.position)
        + &source("normal", &["X", "Y", "Z"], |vertex| &vertex.normal)
        + &source("uv", &["S", "T"], |vertex| &vertex.uv);
    include_str!("hills.dae")
        .replace("{count}", &(mesh.indices.len() / 3).to_string())
        .replace("{sources}", &sources)
        .replace("{corners}", &String::from_iter(mesh.indices.iter().map(|index| format!("{index} {index} {index} "))))
}
