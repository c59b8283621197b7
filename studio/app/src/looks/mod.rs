//! How the project's things are worded and pictured.

mod query;
mod words;

use egui::Color32;
use loam_scene::{AssetKind, ClassId, Entity, builtin};
use loam_ui_assets::{Tokens, icons};
pub(crate) use query::Query;
pub(crate) use words::{
    age, byte_size, capitalised, counted, field_label, inclusion_verb, recovery_summary, stranding_sentence, unix_time,
};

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
        "Font" => icons::TEXT_AA,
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
