//! Names, numbers and times, as people read them.

use loam_runtime::{StrandedBy, Stranding};
use loam_scene::{ClassId, Library};

/// How a step speaks of setting or clearing "Always include".
pub(crate) fn inclusion_verb(include: bool) -> &'static str {
    if include { "Always include" } else { "Stop always including" }
}

/// `fieldOfView` as "Field of view".
pub(crate) fn field_label(name: &str) -> String {
    let letters = Vec::from_iter(name.chars());
    let mut label = String::new();
    for (index, &letter) in letters.iter().enumerate() {
        let starts_word =
            index > 0 && (letter.is_uppercase() || letter.is_ascii_digit()) && letters[index - 1].is_lowercase();
        let is_acronym = letters.get(index + 1).is_none_or(|next| !next.is_lowercase());
        label.extend(starts_word.then_some(' '));
        match letter {
            '_' => label.push(' '),
            _ if index == 0 => label.extend(letter.to_uppercase()),
            _ if starts_word && !is_acronym => label.extend(letter.to_lowercase()),
            _ => label.push(letter),
        }
    }
    label.strip_suffix(" uvs").map(|start| format!("{start} UVs")).unwrap_or(label)
}

/// "1 entity" or "1,204 entities".
pub(crate) fn counted(count: usize, one: &str, many: &str) -> String {
    let mut digits = count.to_string();
    (1..digits.len()).rev().skip(2).step_by(3).for_each(|place| digits.insert(place, ','));
    format!("{digits} {}", if count == 1 { one } else { many })
}

pub(crate) fn stranding_sentence(library: &dyn Library, stranding: &Stranding) -> String {
    let (class, name) = (library.class_name(&ClassId::Script(stranding.script)), stranding.path.join("."));
    let cause = match (stranding.cause, &stranding.values[..]) {
        (StrandedBy::NoField, _) => format!("{class} has no field '{name}' now"),
        (StrandedBy::Hidden, _) => {
            format!("Overrides of {class} under the former name '{name}' are hidden by their type")
        }
        (StrandedBy::OtherKind, _) => format!("{class} field '{name}' is of another kind now"),
        (StrandedBy::NoMember, [only]) => format!("{class} field '{name}' has no member {only} now"),
        (StrandedBy::NoMember, _) => format!("{class} field '{name}' has lost members"),
    };
    format!("{cause}: {} stranded", counted(stranding.count, "value is", "values are"))
}

pub(crate) fn byte_size(bytes: u64) -> String {
    match bytes as f64 {
        ..1e3 => format!("{bytes} B"),
        size @ ..1e6 => format!("{:.1} kB", size / 1e3),
        size @ ..1e9 => format!("{:.1} MB", size / 1e6),
        size => format!("{:.1} GB", size / 1e9),
    }
}

pub(crate) fn unix_time() -> i64 {
    std::time::UNIX_EPOCH.elapsed().map_or(0, |elapsed| elapsed.as_secs() as i64)
}

/// How long ago a Unix time was.
pub(crate) fn age(time: i64) -> String {
    match unix_time().saturating_sub(time) / 60 {
        ..1 => "just now".to_owned(),
        minutes @ ..60 => format!("{minutes} min ago"),
        minutes @ ..2880 => format!("{} h ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1440),
    }
}

/// The sentence that heads a list of what was lost.
pub(crate) fn recovery_summary(recovery: &loam_edit::Recovery) -> String {
    let restored = match recovery.restored {
        0 => String::new(),
        count => {
            format!(" The history made up for {}.", counted(count as usize, "unreadable item", "unreadable items"))
        }
    };
    let verdict = if recovery.losses.is_empty() { " Nothing was lost." } else { "" };
    format!("Recovered {}.{restored}{verdict}", counted(recovery.asset_count, "asset", "assets"))
}

pub(crate) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).collect()
}
