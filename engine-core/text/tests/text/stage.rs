use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use glam::Vec2;
use loam_scene::draw::{Glyph, Mark, Rect};
use loam_scene::{AssetInfo, AssetKind, ContentHash, Key, Library, Name, Record, Script, Value, World};
use loam_text::{Layout, Paint, Style, Typesetter};

#[derive(Default)]
pub(crate) struct Shelf {
    fonts: HashMap<Key, (Vec<u8>, Record)>,
    pub(crate) reads: AtomicUsize,
}

#[derive(Default)]
pub(crate) struct Stage {
    pub(crate) shelf: Shelf,
    pub(crate) typesetter: Typesetter,
    pub(crate) style: Style,
}

impl Stage {
    pub(crate) fn sized(size: f32) -> Self {
        Self { style: Style { size, ..Style::default() }, ..Self::default() }
    }

    pub(crate) fn add(&mut self, file: Vec<u8>) -> Key {
        let key = Key::generate();
        self.replace(key, file);
        key
    }

    pub(crate) fn replace(&mut self, font: Key, file: Vec<u8>) {
        self.shelf.fonts.insert(font, (file, Record::default()));
    }

    pub(crate) fn set(&mut self, font: Key, field: &str, value: Value) {
        let (_, values) = self.shelf.fonts.get_mut(&font).unwrap();
        *values = values.with(field, value);
    }

    pub(crate) fn lay_out(&mut self, text: &str, width: Option<f32>) -> Arc<Layout> {
        self.typesetter.lay_out(&self.shelf, text, &self.style, width)
    }

    pub(crate) fn width(&mut self, text: &str) -> f32 {
        self.lay_out(text, None).size().x
    }

    pub(crate) fn lines<'a>(&mut self, text: &'a str, width: f32) -> Vec<&'a str> {
        self.lay_out(text, Some(width)).line_ranges().map(|bytes| text[bytes].trim()).collect()
    }

    /// In a box of 400 by 200.
    pub(crate) fn marks(&mut self, text: &str, paint: Paint) -> Vec<Vec<Glyph>> {
        let layout = self.lay_out(text, None);
        let marks = self.typesetter.marks(&layout, Rect::from_size(Vec2::ZERO, Vec2::new(400.0, 200.0)), &paint);
        marks.into_iter().map(|mark| if let Mark::Glyphs(_, glyphs) = mark { glyphs } else { panic!() }).collect()
    }

    /// From left to right.
    pub(crate) fn glyphs(&mut self, text: &str, paint: Paint) -> Vec<Glyph> {
        let mut glyphs = self.marks(text, paint).pop().unwrap_or_default();
        glyphs.sort_by(|a, b| a.corner.x.total_cmp(&b.corner.x));
        glyphs
    }
}

pub(crate) fn bounds(glyphs: &[Glyph]) -> Rect {
    let rect =
        |it: &Glyph| Rect::from_size(it.corner, Vec2::from(it.stencil.size().map(|side| side as f32)) * it.scale);
    glyphs.iter().map(rect).reduce(Rect::union).unwrap()
}

/// The area that a glyph covers, in the layout's unit.
pub(crate) fn ink(glyph: &Glyph) -> f32 {
    glyph.stencil.coverage().iter().map(|&part| f32::from(part) / 255.0).sum::<f32>() * glyph.scale.powi(2)
}

/// The file of an installed font whose PostScript name starts so.
pub(crate) fn installed(name: &str) -> Vec<u8> {
    let mut database = fontdb::Database::new();
    database.load_system_fonts();
    let face = database.faces().find(|face| face.post_script_name.starts_with(name));
    let face = face.unwrap_or_else(|| panic!("{name} is not installed; run ./dev setup"));
    database.with_face_data(face.id, |bytes, _| bytes.to_vec()).unwrap()
}

/// A TrueType font of 1000 units to an em, in which each of these characters is a square that is `side` wide.
pub(crate) fn squares(characters: &str, side: i16) -> Vec<u8> {
    let words = |numbers: &[i16]| Vec::from_iter(numbers.iter().flat_map(|number| number.to_be_bytes()));
    let long = |number: usize| (number as u32).to_be_bytes();
    let mut characters = Vec::from_iter(characters.chars());
    characters.sort_unstable();
    let groups = characters.iter().flat_map(|&it| [it as usize, it as usize, 1]);
    let subtable = [12 << 16, 16 + 12 * characters.len(), 0, characters.len()].into_iter().chain(groups);
    let cmap = [words(&[0, 1, 3, 10, 0, 12]), subtable.flat_map(long).collect()].concat();
    let glyf = words(&[1, 0, 0, side, side, 3, 0, 0x0101, 0x0101, 0, 0, side, 0, 0, side, 0, -side]);
    let head =
        words(&[1, 0, 0, 0, 0, 0, 0x5F0F, 0x3CF5, 0, 1000, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, side, side, 0, 8, 2, 0, 0]);
    let hhea = words(&[1, 0, 800, -200, 0, side, 0, 0, side, 1, 0, 0, 0, 0, 0, 0, 0, 2]);
    let (hmtx, loca) = (words(&[500, 0, side, 0]), words(&[0, 0, glyf.len() as i16 / 2]));
    let maxp = words(&[1, 0, 2, 4, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0]);
    let tables = [cmap, glyf, head, hhea, hmtx, loca, maxp];
    let (mut file, mut body) = (words(&[1, 0, 7, 0, 0, 0]), Vec::new());
    for (tag, table) in [b"cmap", b"glyf", b"head", b"hhea", b"hmtx", b"loca", b"maxp"].into_iter().zip(tables) {
        file.extend([*tag, [0; 4], long(12 + 16 * 7 + body.len()), long(table.len())].concat());
        body.extend(table);
        body.resize(body.len().next_multiple_of(4), 0);
    }
    [file, body].concat()
}

impl Library for Shelf {
    fn info(&self, asset: Key) -> Option<AssetInfo> {
        self.fonts.get(&asset).map(|_| AssetInfo { name: "Title".into(), kind: AssetKind::Font })
    }

    fn path(&self, _: Key) -> String {
        "Fonts/Title".into()
    }

    fn values(&self, asset: Key) -> Record {
        self.fonts.get(&asset).map(|(_, values)| values.clone()).unwrap_or_default()
    }

    fn content(&self, asset: Key) -> Option<ContentHash> {
        self.fonts.get(&asset).map(|(file, _)| ContentHash::of(file))
    }

    fn font(&self, asset: Key) -> Result<Vec<u8>, String> {
        self.reads.fetch_add(1, Ordering::Relaxed);
        self.fonts.get(&asset).map(|(file, _)| file.clone()).ok_or_else(|| "It was deleted".into())
    }

    fn type_world(&self, _: Key) -> Option<Arc<World>> {
        None
    }

    fn script(&self, _: Key) -> Option<Arc<Script>> {
        None
    }

    fn script_names(&self) -> Arc<[(Name, Key)]> {
        Arc::default()
    }
}
