//! Finds installed fonts that can draw given characters.

use std::sync::{LazyLock, Mutex, PoisonError};

use skrifa::MetadataProvider;

/// A font stays loaded until the program ends: egui would copy owned bytes each time it rebuilds its atlas.
#[derive(Clone)]
pub(super) struct SystemFont {
    pub name: String,
    pub bytes: &'static [u8],
    pub index: u32,
}

/// As few fonts as it takes to draw `characters`, leaving out those that no font has.
pub(super) fn fonts_covering(mut characters: Vec<char>) -> Vec<SystemFont> {
    static INSTALLED: LazyLock<fontdb::Database> = LazyLock::new(|| {
        let mut database = fontdb::Database::new();
        database.load_system_fonts();
        database
    });
    static LOADED: Mutex<Vec<SystemFont>> = Mutex::new(Vec::new());

    let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
    let mut fonts: Vec<_> =
        loaded.iter().filter(|font| remove_covered(&mut characters, font.bytes, font.index)).cloned().collect();

    let mut faces: Vec<_> = INSTALLED.faces().collect();
    faces.sort_by_key(|face| unsuitability(face));
    for face in faces {
        if characters.is_empty() {
            break;
        }
        let font = INSTALLED.with_face_data(face.id, |bytes, index| {
            remove_covered(&mut characters, bytes, index).then(|| SystemFont {
                name: format!("system {}", face.post_script_name),
                bytes: bytes.to_vec().leak(),
                index,
            })
        });
        if let Some(font) = font.flatten() {
            loaded.push(font.clone());
            fonts.push(font);
        }
    }
    fonts
}

/// Sorts upright, regular, sans-serif faces first, as they sit best beside Inter.
fn unsuitability(face: &fontdb::FaceInfo) -> impl Ord + use<> {
    let name = face.post_script_name.to_lowercase();
    let is_sans = ["sans", "gothic", "hei", "pingfang", "segoe"].iter().any(|word| name.contains(word));
    let weight_error = face.weight.0.abs_diff(fontdb::Weight::NORMAL.0);
    (face.style != fontdb::Style::Normal, weight_error, !is_sans, name.contains("mono"), name)
}

/// Removes the characters that a face can draw, and says whether there were any. egui draws outlines only.
fn remove_covered(characters: &mut Vec<char>, bytes: &[u8], index: u32) -> bool {
    let Ok(font) = skrifa::FontRef::from_index(bytes, index) else { return false };
    let (map, outlines) = (font.charmap(), font.outline_glyphs());
    let before = characters.len();
    characters.retain(|&character| {
        map.map(character)
            .filter(|&glyph| glyph != skrifa::GlyphId::NOTDEF)
            .and_then(|glyph| outlines.get(glyph))
            .is_none()
    });
    characters.len() < before
}
