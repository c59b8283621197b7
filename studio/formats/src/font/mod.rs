//! Fonts are kept as the files they came in, except that a WOFF file is unpacked to the font within it. Every glyph is
//! traced once on the way in, so that damage shows at the import.

mod charstrings;
mod woff;

use std::collections::HashSet;
use std::path::Path;

use rayon::prelude::*;
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::pen::NullPen;
use skrifa::raw::tables::glyf::Glyph;
use skrifa::raw::{FileRef, TableProvider};
use skrifa::{FontRef, GlyphId, MetadataProvider, Tag};

use crate::file::refuse_git_placeholder;
use crate::{DecodeError, ReadError, read_file};

pub struct Font {
    pub file: Vec<u8>,
    pub warnings: Vec<String>,
}

const MOST_BYTES: u64 = 128 << 20;
const MOST_FACES: u32 = 256;
/// Of one glyph, at any depth.
const MOST_PARTS: usize = 1000;

/// Reads a TrueType, OpenType or WOFF file, or a collection. The format is told from the content.
pub fn read_font(path: &Path) -> Result<Font, ReadError> {
    let file = read_file(path, MOST_BYTES)?;
    let checked = std::panic::catch_unwind(|| {
        let file = if file.starts_with(b"wOFF") { woff::unpack(&file)? } else { file };
        Ok(Font { warnings: check(&file)?, file })
    });
    checked.unwrap_or_else(|_| Err(DecodeError::new("the font is damaged"))).map_err(|error| error.in_file(path))
}

/// The extension that suits a font's file.
pub fn font_extension(file: &[u8]) -> &'static str {
    match file.first_chunk() {
        Some(b"ttcf") => "ttc",
        Some(b"OTTO") => "otf",
        _ => "ttf",
    }
}

fn check(file: &[u8]) -> Result<Vec<String>, DecodeError> {
    refuse_git_placeholder(file)?;
    let refuse = |cause: &str| Err(DecodeError::new(cause));
    let collection = match FileRef::new(file) {
        Ok(FileRef::Font(face)) => return check_face(&face, true),
        Ok(FileRef::Collection(collection)) => collection,
        Err(_) if file.is_empty() => return refuse("the file is empty"),
        Err(_) if file.starts_with(b"wOF2") => return refuse("it is a WOFF2 font; convert it to .ttf or .otf"),
        Err(_) => return refuse("it is not a TrueType or OpenType font, or its start is damaged"),
    };
    if !(1..=MOST_FACES).contains(&collection.len()) {
        return refuse(&format!("the collection has {} faces, but must have from 1 to {MOST_FACES}", collection.len()));
    }
    let (mut warnings, mut traced) = (Vec::new(), HashSet::new());
    for (index, face) in collection.iter().enumerate() {
        let face = face.map_err(|_| DecodeError::new("it is cut short or damaged"));
        // Faces mostly share their glyphs.
        let checked = face.and_then(|face| check_face(&face, traced.insert(places_of_outlines(&face))));
        warnings.extend(checked.map_err(|error| error.within(format_args!("face {}", index + 1)))?);
    }
    warnings.dedup();
    Ok(warnings)
}

fn places_of_outlines(face: &FontRef<'_>) -> [Option<*const [u8]>; 4] {
    let place = |tag: &[u8; 4]| face.table_data(Tag::new(tag)).map(|table| std::ptr::from_ref(table.as_bytes()));
    [b"glyf", b"loca", b"CFF ", b"CFF2"].map(place)
}

fn check_face(face: &FontRef<'_>, traces_glyphs: bool) -> Result<Vec<String>, DecodeError> {
    let table = |tag: Tag| format!("table '{}'", tag.to_string().trim_end());
    let mut tags = face.table_directory.table_records().iter().filter(|it| it.length() > 0).map(|it| it.tag());
    if let Some(tag) = tags.find(|tag| face.table_data(*tag).is_none()) {
        return Err(DecodeError::at(table(tag), "the file is cut short"));
    }
    let has = |tag: &[u8; 4]| face.table_data(Tag::new(tag)).is_some();
    let (has_outlines, has_colors) =
        (face.outline_glyphs().format().is_some(), [b"COLR", b"CBDT", b"sbix", b"SVG "].into_iter().any(has));
    let needed = [
        (b"head", face.head().is_ok_and(|head| head.units_per_em() > 0)),
        (b"maxp", face.maxp().is_ok()),
        (b"hhea", face.hhea().is_ok()),
        (b"hmtx", face.hmtx().is_ok()),
        (b"cmap", face.charmap().has_map()),
    ];
    if let Some((tag, _)) = needed.into_iter().find(|(_, is_sound)| !is_sound) {
        return Err(DecodeError::at(table(Tag::new(tag)), "it is missing or damaged"));
    } else if !has_outlines {
        return Err(DecodeError::new("the font has no outlines that can be read; fonts of bitmaps are not supported"));
    }
    let count = face.maxp().map_or(0, |maxp| maxp.num_glyphs());
    let glyphs = || (0..count).into_par_iter().map(GlyphId::from);
    if let Some(glyph) = glyphs().find_first(|glyph| has_too_many_parts(face, *glyph)) {
        let cause = format!("it is made of itself, or of more than {MOST_PARTS} others");
        return Err(DecodeError::at(format_args!("glyph {}", glyph.to_u32()), cause));
    }
    if traces_glyphs {
        charstrings::refuse_runaways(face)?;
    }
    let outlines = face.outline_glyphs();
    let is_damaged = |glyph: &GlyphId| {
        let unscaled = (Size::unscaled(), LocationRef::default());
        outlines.get(*glyph).is_none_or(|outline| outline.draw(unscaled, &mut NullPen).is_err())
    };
    let damaged = if traces_glyphs { glyphs().filter(is_damaged).count() } else { 0 };
    if damaged * 2 > usize::from(count) {
        return Err(DecodeError::new(format!("{damaged} of its {count} glyphs are damaged")));
    }
    let damage = (damaged > 0).then(|| format!("damaged glyphs will be left blank: {damaged} of {count}"));
    Ok(damage.into_iter().chain(has_colors.then(|| "its coloured glyphs will be drawn in one colour".into())).collect())
}

/// Parts that are made of parts can multiply until tracing one glyph takes hours.
fn has_too_many_parts(face: &FontRef<'_>, glyph: GlyphId) -> bool {
    let (Ok(places), Ok(glyphs)) = (face.loca(None), face.glyf()) else { return false };
    let (mut waiting, mut parts) = (vec![glyph], 0);
    while let Some(part) = waiting.pop().filter(|_| parts <= MOST_PARTS) {
        if let Ok(Some(Glyph::Composite(composite))) = places.get_glyf(part, &glyphs) {
            waiting.extend(composite.components().map(|part| GlyphId::from(part.glyph)).inspect(|_| parts += 1));
        }
    }
    parts > MOST_PARTS
}
