//! From the statements of an OBJ file to what it lists.

use glam::{Vec2, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::Result;
use super::contents::{Contents, Indices, Kind, Piece, Shape};
use super::lines::{statements, words};
use crate::DecodeError;
use crate::assembly::allowance::{Allowance, Cost};
use crate::assembly::values::tidy_name;
use crate::assembly::warnings::Warnings;
use crate::numbers::{COMMA_WARNING, decimal, whole};

struct Reader<'a> {
    contents: Contents,
    allowance: &'a Allowance,
    warnings: &'a mut Warnings,
    /// The object and the group, and their piece once it has a shape.
    names: (Option<String>, Option<String>),
    piece: Option<usize>,
    material: Option<usize>,
    smoothing_group: i32,
    known_pieces: FxHashMap<(Option<String>, Option<String>), usize>,
    known_materials: FxHashMap<String, usize>,
    has_commas: bool,
    /// Whether a colour has gone beyond 1 by far, so that all of them count up to 255.
    has_byte_colors: bool,
    /// The positions that gave a colour, and whether each gave an alpha too.
    colored: Vec<(usize, bool)>,
}

impl Contents {
    pub(super) fn read(text: &str, allowance: &Allowance, warnings: &mut Warnings) -> Result<Self> {
        let (contents, names, piece, material, smoothing_group, known_pieces, known_materials) = Default::default();
        let (has_commas, has_byte_colors, colored) = Default::default();
        let mut reader = Reader {
            contents,
            allowance,
            warnings,
            names,
            piece,
            material,
            smoothing_group,
            known_pieces,
            known_materials,
            has_commas,
            has_byte_colors,
            colored,
        };
        for statement in statements(text) {
            let ((keyword, rest), line) = (statement.parts(), statement.line);
            reader.read(&keyword, rest, line).map_err(|error| error.within(format_args!("line {line}")))?;
        }
        if reader.has_commas {
            reader.warnings.add(COMMA_WARNING);
        }
        for (position, has_alpha) in reader.colored.into_iter().filter(|_| reader.has_byte_colors) {
            reader.contents.colors[position] /= Vec3::splat(255.0).extend(if has_alpha { 255.0 } else { 1.0 });
        }
        Ok(reader.contents)
    }
}

impl Reader<'_> {
    fn read(&mut self, keyword: &str, rest: &str, line: usize) -> Result<()> {
        match keyword {
            "v" => self.add_position(rest)?,
            "vt" => {
                let (numbers, _) = self.numbers(rest, 1)?;
                self.contents.uvs.push(Vec2::from_slice(&numbers));
            }
            "vn" => {
                let (numbers, _) = self.numbers(rest, 3)?;
                self.contents.normals.push(Vec3::from_slice(&numbers));
            }
            "f" | "fo" => self.add_shape(Kind::Face, rest, line)?,
            "l" => self.add_shape(Kind::Line, rest, line)?,
            "p" => self.add_shape(Kind::Points, rest, line)?,
            "o" => (self.names, self.piece) = ((tidy_name(Some(rest)), None), None),
            "g" => (self.names.1, self.piece) = (tidy_name(Some(rest)).filter(|name| name != "default"), None),
            "s" => {
                let word = words(rest).next().unwrap_or_default();
                self.smoothing_group = whole(word).unwrap_or(word.eq_ignore_ascii_case("on").into());
            }
            "usemtl" if matches!(rest, "" | "(null)") => self.material = None,
            "usemtl" => {
                let materials = &mut self.contents.materials;
                self.material = Some(*self.known_materials.entry(rest.to_owned()).or_insert_with(|| {
                    materials.push(rest.to_owned());
                    materials.len() - 1
                }));
            }
            "mtllib" => self.contents.libraries.push(rest.to_owned()),
            "curv" | "curv2" | "surf" => self.warnings.add("curves and free-form surfaces were left out"),
            "vp" | "cstype" | "deg" | "bmat" | "step" | "parm" | "trim" | "hole" | "scrv" | "sp" | "end" | "con"
            | "mg" | "bevel" | "c_interp" | "d_interp" | "lod" | "maplib" | "usemap" | "shadow_obj" | "trace_obj"
            | "ctech" | "stech" => {}
            other => self.warnings.add(format_args!("lines that start with '{other}' were left out")),
        }
        Ok(())
    }

    /// A fourth number is a weight that only curves use. Three or four more are a colour, up to 1 or up to 255.
    fn add_position(&mut self, text: &str) -> Result<()> {
        let (numbers, count) = self.numbers(text, 3)?;
        let Contents { positions, colors, .. } = &mut self.contents;
        if count >= 6 {
            let rgb = Vec3::from_slice(&numbers[3..]);
            self.has_byte_colors |= rgb.is_finite() && rgb.max_element() >= 2.0;
            self.colored.push((positions.len(), count > 6));
            colors.resize(positions.len(), Vec4::ONE);
            colors.push(rgb.extend(if count > 6 { numbers[6] } else { 1.0 }));
        }
        positions.push(Vec3::from_slice(&numbers));
        Ok(())
    }

    /// The first numbers and then zeros, and how many there were.
    fn numbers(&mut self, text: &str, least: usize) -> Result<([f32; 7], usize)> {
        let (mut numbers, mut count) = ([0.0; 7], 0);
        for (place, word) in numbers.iter_mut().zip(words(text)) {
            let number = decimal(word).ok_or_else(|| DecodeError::new(format!("'{word}' is not a number")))?;
            self.has_commas |= number.has_comma;
            (*place, count) = (number.value as f32, count + 1);
        }
        self.allowance.spend(Cost::Elements, count)?;
        if count < least {
            return Err(DecodeError::new(format!("it has {count} numbers, and needs {least}")));
        }
        Ok((numbers, count))
    }

    fn add_shape(&mut self, kind: Kind, text: &str, line: usize) -> Result<()> {
        let Contents { positions, uvs, normals, pieces, .. } = &mut self.contents;
        let piece = *self.piece.get_or_insert_with(|| {
            *self.known_pieces.entry(self.names.clone()).or_insert_with_key(|(object, group)| {
                pieces.push(Piece { object: object.clone(), group: group.clone(), ..Piece::default() });
                pieces.len() - 1
            })
        });
        let Piece { shapes, corners, .. } = &mut pieces[piece];
        let start = corners.len();
        for word in words(text) {
            self.allowance.spend(Cost::Elements, 3)?;
            let mut parts = word.split('/');
            let mut next = |count| index(parts.next().unwrap_or_default(), count);
            let position =
                next(positions.len())?.ok_or_else(|| DecodeError::new(format!("'{word}' names no vertex")))?;
            corners.push(Indices { position, uv: next(uvs.len())?, normal: next(normals.len())? });
        }
        let (material, smoothing_group) = (self.material, self.smoothing_group);
        shapes.push(Shape { kind, line, corner_count: corners.len() - start, material, smoothing_group });
        if pieces.len() > self.allowance.left(Cost::Nodes) {
            self.allowance.spend(Cost::Nodes, pieces.len())
        } else {
            Ok(())
        }
    }
}

/// Counts from 1, or backwards from the last of `count`. Some exporters write 0 for none.
fn index(text: &str, count: usize) -> Result<Option<u32>> {
    if text.is_empty() {
        return Ok(None);
    }
    match whole(text).ok_or_else(|| DecodeError::new(format!("'{text}' is not an index")))? {
        0 => Ok(None),
        number @ 1.. => Ok(Some(number as u32 - 1)),
        back => (count as u32).checked_add_signed(back).map(Some).ok_or_else(|| {
            DecodeError::new(format!("the index {back} reaches back too far; there are {count} so far"))
        }),
    }
}
