//! How the project's things are worded and pictured.

use egui::Color32;
use loam_runtime::{StrandedBy, Stranding};
use loam_scene::{AssetKind, ClassId, Entity, Library, builtin};
use loam_ui_assets::{Tokens, icons};

pub(crate) fn asset_icon(kind: AssetKind) -> &'static str {
    match kind {
        AssetKind::Folder => icons::FOLDER,
        AssetKind::World => icons::GLOBE_HEMISPHERE_WEST,
        AssetKind::Type | AssetKind::Model => icons::PACKAGE,
        AssetKind::Mesh => icons::CUBE,
        AssetKind::Material => icons::PALETTE,
        AssetKind::Texture => icons::IMAGE,
        AssetKind::Script => icons::FILE_CODE,
        AssetKind::Sound => icons::SPEAKER_HIGH,
        AssetKind::Clip => icons::FILM_STRIP,
        AssetKind::Source => icons::PAINT_BRUSH,
        AssetKind::Font => icons::TEXT_AA,
        AssetKind::Graph => icons::FLOW_ARROW,
        AssetKind::Settings => icons::GEAR,
    }
}

pub(crate) fn asset_color(kind: AssetKind, tokens: &Tokens) -> Color32 {
    match kind {
        AssetKind::Type | AssetKind::Model => tokens.axis_z,
        AssetKind::World => tokens.success,
        AssetKind::Script => tokens.syntax.keyword,
        AssetKind::Graph => tokens.syntax.global,
        AssetKind::Material | AssetKind::Texture => tokens.syntax.constant,
        _ => tokens.text_dim,
    }
}

/// How a step speaks of setting or clearing "Always include".
pub(crate) fn inclusion_verb(include: bool) -> &'static str {
    if include { "Always include" } else { "Stop always including" }
}

/// The colour of everything that says that a game is running.
pub(crate) fn play_color(is_paused: bool, tokens: &Tokens) -> Color32 {
    if is_paused { tokens.warning } else { tokens.success }
}

pub(crate) fn class_icon(class: &ClassId) -> &'static str {
    let ClassId::BuiltIn(name) = class else { return icons::FILE_CODE };
    match name.as_str() {
        "Entity" => icons::TAG,
        "Transform" => icons::ARROWS_OUT_CARDINAL,
        "Mesh" => icons::CUBE,
        "Brush" => icons::WALL,
        "Sprite" => icons::STICKER,
        "Particles" => icons::SPARKLE,
        "Light" => icons::LIGHTBULB,
        "Terrain" => icons::MOUNTAINS,
        "Path" => icons::BEZIER_CURVE,
        "Camera" => icons::VIDEO_CAMERA,
        "Sound" => icons::SPEAKER_HIGH,
        "RigidBody" => icons::BOWLING_BALL,
        "Collider" => icons::CUBE_TRANSPARENT,
        "Character" => icons::PERSON_SIMPLE_RUN,
        "Trigger" => icons::LIGHTNING,
        "Composer" => icons::MAGIC_WAND,
        "NavAgent" => icons::NAVIGATION_ARROW,
        "NavMesh" => icons::MAP_TRIFOLD,
        "Exemption" => icons::SCALES,
        "Joint" => icons::LINK,
        "Network" => icons::SHARE_NETWORK,
        "Animator" | "Clip" => icons::FILM_STRIP,
        "Skin" => icons::BONE,
        "Morph" => icons::SMILEY,
        "Text" => icons::TEXT_T,
        "Image" => icons::IMAGE,
        "Button" => icons::CURSOR_CLICK,
        "Rect" => icons::BOUNDING_BOX,
        "Layout" => icons::ROWS,
        "Canvas" => icons::FRAME_CORNERS,
        "Material" => icons::PALETTE,
        "Model import" | "Texture import" => icons::DOWNLOAD_SIMPLE,
        "Mesh slots" => icons::CUBE,
        "World" => icons::SUN,
        "Project" => icons::GEAR,
        _ => icons::PUZZLE_PIECE,
    }
}

pub(crate) fn entity_icon(entity: &Entity) -> &'static str {
    let built_in = entity.components.iter().find(|component| !matches!(component.class, ClassId::Script(_)));
    // A button with a label is a button, whichever component came first.
    let telling = [&builtin::BUTTON, &builtin::TEXT, &builtin::LAYOUT, &builtin::IMAGE];
    let element = || telling.iter().find_map(|class| entity.component_of(&class.id));
    let built_in = built_in.map(|first| element().filter(|_| crate::interface::is_flat(entity)).unwrap_or(first));
    match built_in.or(entity.components.first()) {
        _ if entity.instance_of().is_some() => icons::PACKAGE,
        Some(component) => class_icon(&component.class),
        None => icons::CIRCLE_DASHED,
    }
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
    label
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

/// A search as typed: text matches if it holds every word, in any letter case.
pub(crate) struct Query(Vec<String>);

impl Query {
    pub(crate) fn new(typed: &str) -> Self {
        Self(typed.split_whitespace().map(str::to_lowercase).collect())
    }

    pub(crate) fn matches(&self, text: &str) -> bool {
        self.0.iter().all(|word| match text.is_ascii() {
            true => text.as_bytes().windows(word.len()).any(|part| part.eq_ignore_ascii_case(word.as_bytes())),
            false => text.to_lowercase().contains(word),
        })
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
