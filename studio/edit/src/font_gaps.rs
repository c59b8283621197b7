//! Warning of text that a game's own fonts cannot show.

use loam_scene::builtin::TEXT;
use loam_scene::{Library, Record};
use loam_text::{Gaps, Typesetter};

const MOST_NAMED: usize = 8;

/// For the values of a `Text` component.
pub fn font_warnings(typesetter: &mut Typesetter, library: &dyn Library, values: &Record) -> Vec<String> {
    let (text, font) = (TEXT.value(values, "text"), TEXT.value(values, "font").as_asset());
    let Gaps { borrowed, missing } = typesetter.gaps(library, text.as_str().unwrap_or_default(), font);
    let mend = match font {
        Some(font) => format!("add a font that does to the fallbacks of '{}'", library.path(font)),
        None => "import a font that does, and choose it for the Text".to_owned(),
    };
    let gaps =
        [(borrowed, "a font of this computer stands in, which players may lack"), (missing, "a box shows instead")];
    let warning = |(characters, outcome): (Vec<char>, &str)| {
        let named = Vec::from_iter(characters.iter().take(MOST_NAMED).map(|it| format!("{it:?}"))).join(", ");
        let more = characters.len().checked_sub(MOST_NAMED + 1).map(|more| format!(" or {} more", more + 1));
        format!("no font of its Text has {named}{}, so {outcome}; {mend}", more.unwrap_or_default())
    };
    gaps.into_iter().filter(|(characters, _)| !characters.is_empty()).map(warning).collect()
}
