use skrifa::MetadataProvider;
use skrifa::string::StringId;

use crate::face::{Face, is_visible};

/// What a font's file holds, and about the face of it that regular text uses.
#[derive(Clone, Debug, PartialEq)]
pub struct FontFacts {
    /// The name of every face.
    pub faces: Vec<String>,
    pub name: String,
    /// The lightest and the heaviest, which differ in a variable font.
    pub weights: [u16; 2],
    /// Those that leave a mark, in order.
    pub characters: Vec<char>,
}

impl FontFacts {
    pub(crate) fn of(faces: &[std::sync::Arc<Face>], chosen: &Face) -> Option<Self> {
        let mappings = chosen.font()?.charmap().mappings().take(char::MAX as usize);
        let characters = mappings.filter(|(_, glyph)| glyph.to_u32() != 0).filter_map(|(code, _)| char::from_u32(code));
        let mut characters = Vec::from_iter(characters.filter(|character| is_visible(*character)));
        characters.sort_unstable();
        characters.dedup();
        let weights = chosen.weights.map(|weight| weight as u16);
        Some(Self { faces: faces.iter().map(|face| name(face)).collect(), name: name(chosen), weights, characters })
    }
}

fn name(face: &Face) -> String {
    let full = face.font().and_then(|font| font.localized_strings(StringId::FULL_NAME).english_or_first());
    full.map_or_else(|| face.family.clone(), |name| name.to_string())
}
