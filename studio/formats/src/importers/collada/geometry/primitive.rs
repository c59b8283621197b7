//! Triangles, polygons, strips, fans and lines. Their `count` is often wrong, so only the data is believed.

use super::inputs::Inputs;
use crate::assembly::allowance::Cost;
use crate::assembly::polygons::MeshBuilder;
use crate::importers::collada::Result;
use crate::importers::collada::xml::Element;

pub(super) fn primitives(mesh: Element<'_>) -> impl Iterator<Item = Element<'_>> {
    const TAGS: [&str; 7] = ["triangles", "polylist", "polygons", "tristrips", "trifans", "lines", "linestrips"];
    let has_indices = |primitive: &Element| primitive.all("p").any(|p| !p.text().is_empty());
    mesh.children()
        .filter(move |child| TAGS.contains(&child.tag()) && (has_indices(child) || child.child("ph").is_some()))
}

pub(super) struct PrimitiveReader<'a, 'b, 'c> {
    pub(super) inputs: Inputs<'a>,
    pub(super) material: Option<usize>,
    pub(super) builder: &'b mut MeshBuilder<'c>,
    /// Gains the vertex of each corner, in the file's order.
    pub(super) corners: &'b mut Vec<u32>,
}

impl PrimitiveReader<'_, '_, '_> {
    pub(super) fn read(mut self, primitive: Element) -> Result<()> {
        let read = match primitive.tag() {
            "triangles" | "polylist" | "lines" => self.read_joined(primitive),
            _ => primitive.children().try_for_each(|child| self.read_apart(primitive.tag(), child)),
        };
        self.inputs.warn_of_gaps();
        read.map_err(|error| primitive.place(error))
    }

    /// Those whose faces share a list.
    fn read_joined(&mut self, primitive: Element) -> Result<()> {
        let start = self.corners.len();
        let mut ends = Vec::new();
        for list in primitive.all("p") {
            self.read_corners(list)?;
            ends.push((self.corners.len() - start) as i32);
        }
        let mut rest = &self.corners[start..];
        let mut sizes = Vec::new();
        match (primitive.tag(), primitive.child("vcount")) {
            ("polylist", Some(counts)) => counts.read_integers(&mut sizes)?,
            ("polylist", None) if ends.len() > 1 => {
                sizes.extend(ends.iter().scan(0, |last, end| Some(end - std::mem::replace(last, *end))));
            }
            ("lines", _) => sizes.resize(rest.len() / 2, 2),
            _ => sizes.resize(rest.len() / 3, 3),
        }
        for (number, size) in sizes.into_iter().enumerate() {
            let face = rest.split_off(..size as usize).ok_or_else(|| {
                primitive.error(format_args!("face {number} has {size} corners, but <p> has only {} more", rest.len()))
            })?;
            match size {
                2 => self.builder.line(self.material, face)?,
                3.. => self.builder.face(self.material, face, &[])?,
                _ => {}
            }
        }
        if !rest.is_empty() {
            primitive.warn(format_args!("its last {} corners are in no face, and were left out", rest.len()));
        }
        Ok(())
    }

    /// Those that have an element for each face, strip or fan.
    fn read_apart(&mut self, kind: &str, child: Element) -> Result<()> {
        let start = self.corners.len();
        let mut holes = Vec::new();
        match child.tag() {
            "p" => self.read_corners(child)?,
            "ph" => {
                child.all("p").take(1).try_for_each(|outline| self.read_corners(outline))?;
                for hole in child.all("h").take(if self.corners.len() < start + 3 { 0 } else { usize::MAX }) {
                    let before = self.corners.len();
                    self.read_corners(hole)?;
                    match self.corners.len() - before {
                        3.. => holes.push(before - start),
                        _ => self.corners.truncate(before),
                    }
                }
            }
            _ => return Ok(()),
        }
        let (vertices, material) = (&self.corners[start..], self.material);
        match (kind, vertices.len()) {
            ("linestrips", _) | ("polygons", 2) => self.builder.line(material, vertices),
            ("polygons", 3..) => self.builder.face(material, vertices, &holes),
            _ => (2..vertices.len()).try_for_each(|last| {
                let corners = match kind {
                    "trifans" => [0, last - 1, last],
                    _ if last % 2 == 0 => [last - 2, last - 1, last],
                    _ => [last - 1, last - 2, last],
                };
                self.builder.face(material, &corners.map(|corner| vertices[corner]), &[])
            }),
        }
    }

    fn read_corners(&mut self, list: Element) -> Result<()> {
        let (mut indices, stride) = (Vec::new(), self.inputs.stride);
        list.read_integers(&mut indices)?;
        list.spend(Cost::Elements, indices.len())?;
        if !indices.len().is_multiple_of(stride) {
            return Err(list.error(format_args!("its {} indices do not make corners of {stride} each", indices.len())));
        }
        for corner in indices.chunks_exact(stride) {
            self.corners.push(self.builder.vertex(self.inputs.corner(corner)?));
        }
        Ok(())
    }
}
