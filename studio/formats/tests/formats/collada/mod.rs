//! COLLADA, on small documents that are put together here.

mod animation;
mod archives;
mod controllers;
mod documents;
mod geometry;
mod materials;
mod nodes;

use std::path::Path;

use loam_formats::{Model, ReadError, read_model};

use crate::inspect::write;

const FACE: &str = r##"<triangles material="slot"><input semantic="VERTEX" source="#VERTICES" offset="0"/>
    <p>0 1 2</p></triangles>"##;
const POINTS: &str = "0 0 0 1 0 0 0 1 0";
const INSTANCE: &str = r##"<instance_geometry url="#shape"/>"##;

/// The parts of a document. At first, it shows one triangle.
#[derive(Clone)]
struct Dae {
    asset: String,
    geometry: String,
    libraries: String,
    nodes: String,
}

impl Dae {
    fn triangle() -> Self {
        let (asset, libraries) = Default::default();
        Self { asset, libraries, geometry: geometry("shape", POINTS, FACE), nodes: String::new() }.placed("")
    }

    fn mesh(points: &str, content: &str) -> Self {
        Self { geometry: geometry("shape", points, content), ..Self::triangle() }
    }

    fn asset(self, asset: &str) -> Self {
        Self { asset: asset.to_owned(), ..self }
    }

    fn library(mut self, kind: &str, entries: &str) -> Self {
        self.libraries += &format!("<library_{kind}>{entries}</library_{kind}>\n");
        self
    }

    fn nodes(self, nodes: &str) -> Self {
        Self { nodes: nodes.to_owned(), ..self }
    }

    /// With one node, `thing`, that has these transform elements.
    fn placed(self, transforms: &str) -> Self {
        self.nodes(&format!(r#"<node id="thing">{transforms}{INSTANCE}</node>"#))
    }

    fn text(&self) -> String {
        let Self { asset, geometry, libraries, nodes } = self;
        format!(
            r##"<?xml version="1.0" encoding="utf-8"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1"><asset>{asset}</asset>
<library_geometries>{geometry}</library_geometries>
{libraries}<library_visual_scenes><visual_scene id="stage">{nodes}</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#stage"/></scene></COLLADA>
"##
        )
    }

    fn read(&self) -> Model {
        read_bytes(self.text()).unwrap()
    }

    fn read_in(&self, folder: &Path) -> Model {
        read_model(&write(folder, "model.dae", self.text().as_bytes())).unwrap()
    }

    fn refusal(&self) -> String {
        refusal(self.text())
    }
}

fn read_bytes(bytes: impl AsRef<[u8]>) -> Result<Model, ReadError> {
    read_model(&write(tempfile::tempdir().unwrap().path(), "model.DAE", bytes.as_ref()))
}

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    read_bytes(bytes).unwrap_err().reason.to_string()
}

/// In `content`, `#VERTICES` names its `<vertices>`.
fn geometry(id: &str, points: &str, content: &str) -> String {
    let (points, position) =
        (floats(&format!("{id}-points"), 3, points), input("POSITION", &format!("{id}-points"), 0));
    let content = content.replace("#VERTICES", &format!("#{id}-vertices"));
    format!(
        r#"<geometry id="{id}"><mesh>{points}<vertices id="{id}-vertices">{position}</vertices>
{content}</mesh></geometry>"#
    )
}

fn floats(id: &str, stride: usize, values: &str) -> String {
    source("float_array", id, stride, values)
}

fn source(array: &str, id: &str, stride: usize, values: &str) -> String {
    let count = values.split_whitespace().count() / stride;
    let params = r#"<param name="P"/>"#.repeat(stride);
    format!(
        r##"<source id="{id}"><{array} id="{id}-array">{values}</{array}><technique_common>
<accessor source="#{id}-array" count="{count}" stride="{stride}">{params}</accessor></technique_common></source>"##
    )
}

fn input(semantic: &str, source: &str, offset: usize) -> String {
    format!(r##"<input semantic="{semantic}" source="#{source}" offset="{offset}"/>"##)
}

/// The numbers of a `<matrix>` that moves.
fn shift([x, y, z]: [f32; 3]) -> String {
    format!("1 0 0 {x} 0 1 0 {y} 0 0 1 {z} 0 0 0 1")
}

/// An `<animation>` of one channel. Each of `tangents` is a semantic and its values.
fn animation(id: &str, target: &str, blend: &str, [times, values]: [&str; 2], tangents: &[(&str, &str)]) -> String {
    let count = times.split_whitespace().count();
    let mut sources = source("Name_array", &format!("{id}-blends"), 1, &format!("{blend} ").repeat(count));
    let mut inputs = input("INTERPOLATION", &format!("{id}-blends"), 0);
    for (semantic, numbers) in [("INPUT", times), ("OUTPUT", values)].iter().chain(tangents) {
        sources += &floats(&format!("{id}-{semantic}"), numbers.split_whitespace().count() / count, numbers);
        inputs += &input(semantic, &format!("{id}-{semantic}"), 0);
    }
    format!(
        r##"<animation id="{id}">{sources}<sampler id="{id}-sampler">{inputs}</sampler>
<channel source="#{id}-sampler" target="{target}"/></animation>"##
    )
}
