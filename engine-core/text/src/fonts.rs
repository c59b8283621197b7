//! The project's fonts and the built-in one, and the order in which a text tries them.

use std::sync::{Arc, LazyLock};

use damascene_fonts_inter::{INTER_VARIABLE, INTER_VARIABLE_ITALIC};
use loam_scene::builtin::FONT;
use loam_scene::{ContentHash, Key, Library, Record, Value};
use rustc_hash::FxHashMap;

use crate::face::{Face, FontFile};
use crate::{FontFacts, Style};

#[derive(Default)]
pub(crate) struct Fonts {
    loaded: FxHashMap<Key, Loaded>,
    problems: Vec<String>,
}

struct Loaded {
    content: Option<ContentHash>,
    /// Empty if the font cannot be used.
    faces: Vec<Arc<Face>>,
    is_reported: bool,
}

/// A text's font and its fallbacks, at any depth, are cut to this many.
const MAX_CHAIN: usize = 16;
const MAX_FACES: u32 = 256;

impl Fonts {
    /// The style's font, then its fallbacks, each followed by its own, and last the built-in font.
    pub(crate) fn chain(&mut self, library: &dyn Library, style: &Style) -> Vec<Arc<Face>> {
        let (mut faces, mut seen, mut waiting) = (Vec::new(), Vec::new(), Vec::from_iter(style.font));
        while let Some(key) = waiting.pop().filter(|_| seen.len() < MAX_CHAIN) {
            if seen.contains(&key) {
                continue;
            }
            seen.push(key);
            let values = library.values(key);
            faces.extend(choose(&self.load(library, key).faces, &values, style));
            let fallbacks = FONT.value(&values, "fallbacks");
            waiting.extend(fallbacks.as_list().unwrap_or_default().iter().rev().filter_map(Value::as_asset));
        }
        faces.extend(built_in(style.italic));
        faces
    }

    pub(crate) fn facts(&mut self, library: &dyn Library, font: Key) -> Option<FontFacts> {
        let faces = &self.load(library, font).faces;
        FontFacts::of(faces, &*choose(faces, &library.values(font), &Style::default())?)
    }

    pub(crate) fn note_damage(&mut self, library: &dyn Library, font: Option<Key>) {
        if let Some(key) = font
            && self.loaded.get_mut(&key).is_some_and(|loaded| !std::mem::replace(&mut loaded.is_reported, true))
        {
            self.problems.push(unusable(library, key, "It or one of its fallbacks is damaged"));
        }
    }

    pub(crate) fn take_problems(&mut self) -> Vec<String> {
        std::mem::take(&mut self.problems)
    }

    fn load(&mut self, library: &dyn Library, key: Key) -> &Loaded {
        let content = library.content(key);
        if self.loaded.get(&key).is_some_and(|loaded| loaded.content != content) {
            self.loaded.remove(&key);
        }
        self.loaded.entry(key).or_insert_with(|| {
            let faces = library.font(key).and_then(faces_of);
            let faces = faces.inspect_err(|cause| self.problems.push(unusable(library, key, cause)));
            Loaded { content, is_reported: faces.is_err(), faces: faces.unwrap_or_default() }
        })
    }
}

fn faces_of(file: Vec<u8>) -> Result<Vec<Arc<Face>>, String> {
    let file: FontFile = Arc::new(file);
    let faces = Vec::from_iter((0..MAX_FACES).filter_map(|index| Face::new(&file, index)));
    if faces.is_empty() { Err("Its file is damaged".into()) } else { Ok(faces) }
}

/// The face that the font's values name, or else the one of the first family that suits the style best.
fn choose(faces: &[Arc<Face>], values: &Record, style: &Style) -> Option<Arc<Face>> {
    let number = FONT.value(values, "face").as_integer().unwrap_or(0);
    let family = faces.iter().filter(|face| face.family == faces[0].family);
    let numbered = faces.iter().find(|face| i64::from(face.index) + 1 == number);
    numbered.or_else(|| family.min_by_key(|face| face.misfit(style))).cloned()
}

fn built_in(italic: bool) -> Option<Arc<Face>> {
    fn face(bytes: &'static [u8]) -> Option<Arc<Face>> {
        Face::new(&(Arc::new(bytes) as FontFile), 0)
    }
    static UPRIGHT: LazyLock<Option<Arc<Face>>> = LazyLock::new(|| face(INTER_VARIABLE));
    static ITALIC: LazyLock<Option<Arc<Face>>> = LazyLock::new(|| face(INTER_VARIABLE_ITALIC));
    if italic { ITALIC.clone() } else { UPRIGHT.clone() }
}

fn unusable(library: &dyn Library, key: Key, cause: &str) -> String {
    format!("The font {} cannot be used, so another stands in. {cause}", library.path(key))
}
