//! The fonts of this computer, as a last resort. They are not even listed until a character needs one.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};
use skrifa::{FontRef, MetadataProvider};

use crate::Style;
use crate::face::{Face, FontFile, remove_covered};

struct Installed {
    database: fontdb::Database,
    files: FxHashMap<PathBuf, FontFile>,
    /// Those that have served each taste, so that the next character is most likely found without a search.
    served: FxHashMap<Taste, Vec<Arc<Face>>>,
    uncovered: FxHashSet<char>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Taste {
    region: Region,
    is_bold: bool,
}

/// The same Chinese character is written differently from one country to the next.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Region {
    China,
    Japan,
    Korea,
}

/// Faces for as many of these characters of `text` as any has.
pub(crate) fn faces_for(characters: &[char], text: &str, style: &Style) -> Vec<Arc<Face>> {
    static INSTALLED: LazyLock<Mutex<Installed>> = LazyLock::new(|| {
        let mut database = fontdb::Database::new();
        database.load_system_fonts();
        let (files, served, uncovered) = Default::default();
        Mutex::new(Installed { database, files, served, uncovered })
    });
    if characters.is_empty() {
        return Vec::new();
    }
    let taste = Taste { region: Region::of(text), is_bold: style.weight >= 600 };
    INSTALLED.lock().unwrap_or_else(PoisonError::into_inner).cover(characters.to_vec(), taste)
}

impl Installed {
    fn cover(&mut self, mut characters: Vec<char>, taste: Taste) -> Vec<Arc<Face>> {
        characters.retain(|character| !self.uncovered.contains(character));
        let served = self.served.entry(taste).or_default();
        let helps = |face: &&Arc<Face>| face.font().is_some_and(|font| remove_covered(&mut characters, &font));
        let mut faces = Vec::from_iter(served.iter().filter(helps).cloned());
        if characters.is_empty() {
            return faces;
        }
        let mut candidates = Vec::from_iter(self.database.faces());
        candidates.sort_by_cached_key(|face| taste.distaste(face));
        for candidate in candidates {
            let mut left = characters.clone();
            let helps = self.database.with_face_data(candidate.id, |bytes, index| {
                let font = FontRef::from_index(bytes, index).ok();
                font.is_some_and(|font| remove_covered(&mut left, &font) && font.outline_glyphs().format().is_some())
            });
            if let Some(face) = helps.filter(|helps| *helps).and_then(|_| load(&mut self.files, candidate)) {
                served.push(face.clone());
                faces.push(face);
                characters = left;
            }
            if characters.is_empty() {
                break;
            }
        }
        self.uncovered.extend(characters);
        faces
    }
}

fn load(files: &mut FxHashMap<PathBuf, FontFile>, face: &fontdb::FaceInfo) -> Option<Arc<Face>> {
    let fontdb::Source::File(path) = &face.source else { return None };
    if !files.contains_key(path) {
        files.insert(path.clone(), Arc::new(std::fs::read(path).ok()?));
    }
    Face::new(files.get(path)?, face.index)
}

impl Taste {
    /// Upright sans-serif faces come first, as they sit best beside the built-in font. Those whose outlines only stand
    /// in for colour pictures, or for missing glyphs, come last.
    fn distaste(self, face: &fontdb::FaceInfo) -> impl Ord + use<> {
        let name = face.post_script_name.to_lowercase();
        let has = |words: &[&str]| words.iter().any(|word| name.contains(word));
        let is_local = has(match self.region {
            Region::China => &["cjksc", "sanssc", "pingfangsc", "yahei"],
            Region::Japan => &["cjkjp", "sansjp", "hiragino", "hirakaku", "yugothic", "meiryo"],
            Region::Korea => &["cjkkr", "sanskr", "sdgothic", "malgun"],
        });
        let is_sans = has(&["sans", "gothic", "hei", "pingfang", "segoe", "hirakaku", "meiryo"]);
        let weight_error = face.weight.0.abs_diff(if self.is_bold { 700 } else { 400 });
        let is_odd = (has(&["coloremoji", "lastresort"]), face.style != fontdb::Style::Normal);
        (is_odd, !is_sans, !is_local, has(&["mono", "condensed"]), weight_error, name)
    }
}

impl Region {
    fn of(text: &str) -> Self {
        let telling = text.chars().find_map(|character| match character {
            '\u{3041}'..='\u{30FA}' => Some(Self::Japan),
            '\u{AC00}'..='\u{D7A3}' => Some(Self::Korea),
            _ => None,
        });
        telling.unwrap_or(Self::China)
    }
}
