//! The built-in schemas. Their defaults are part of the file format, since only what differs from them is stored.

mod actions;
mod animation;
mod assets;
mod billboards;
mod brush;
mod budgets;
mod components;
mod effects;
mod import;
mod messages;
mod navigation;
mod network;
mod path;
mod physics;
mod rules;
mod terrain;
mod ui;
mod window;

use std::sync::{Arc, LazyLock};

pub use animation::{ANIMATOR, CLIP, MORPH, SKIN, morph_targets};
pub use assets::{MAPS, MATERIAL, PROJECT_SETTINGS, WORLD_SETTINGS};
pub use billboards::{MOST_PER_EMITTER, PARTICLES, SPRITE};
pub use brush::{BRUSH, SOLIDS};
pub use budgets::MessageLimits;
pub use components::*;
pub use import::{FONT, MESH_SLOTS, MODEL_IMPORT, TEXTURE_IMPORT};
pub(crate) use messages::is_flow;
pub use messages::{BRANCH, COMPOSED, COMPOSER, DELAY, EACH, EXIT, FOR_EACH, REPEAT, TRIGGER, message, messages};
pub use navigation::{NAV_AGENT, NAV_MESH};
pub use network::{Multiplayer, NETWORK, NetworkScope};
pub(crate) use path::MOST_POINTS;
pub use path::PATH;
pub use physics::{CHARACTER, COLLIDER, JOINT, RIGID_BODY};
pub use rules::{EXEMPTION, Exemption, JUDGE, RuleLayer, RuleRole};
pub(crate) use terrain::MOST_CELLS;
pub use terrain::{LAYERS, TERRAIN};
pub use ui::{ANCHORS, BUTTON, CANVAS, IMAGE, LAYOUT, RECT, TEXT, is_shown_text};
pub use window::{starts_full_screen, window_size};

use crate::{AssetKind, Class, ClassId, Field};

type BuiltIn = LazyLock<Arc<Class>>;

/// The built-in component of this name, `Transform` included.
pub fn component(name: &str) -> Option<&'static Arc<Class>> {
    let is_named = |class: &&Arc<Class>| matches!(&class.id, ClassId::BuiltIn(own) if own == name);
    addable_components().chain([&*TRANSFORM]).find(is_named)
}

/// The schema of the fields that assets of this kind have.
pub fn asset_class(kind: AssetKind) -> Option<&'static Arc<Class>> {
    match kind {
        AssetKind::Material => Some(&MATERIAL),
        AssetKind::Clip => Some(&CLIP),
        AssetKind::Font => Some(&FONT),
        AssetKind::Mesh => Some(&MESH_SLOTS),
        AssetKind::Model => Some(&MODEL_IMPORT),
        AssetKind::Texture => Some(&TEXTURE_IMPORT),
        AssetKind::World => Some(&WORLD_SETTINGS),
        AssetKind::Settings => Some(&PROJECT_SETTINGS),
        _ => None,
    }
}

/// A number that a drag moves by this much at a time.
fn stepped(name: &str, default: f64, step: f64) -> Field {
    Field { step: Some(step), ..Field::number(name, default) }
}

macro_rules! declare {
    ($name:literal, $doc:literal, $fields:expr $(,)?) => {
        std::sync::LazyLock::new(|| std::sync::Arc::new($crate::Class::built_in($name, $doc, $fields.into())))
    };
}
use declare;
