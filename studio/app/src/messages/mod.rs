//! How messages are pictured, worded and chosen, on a graph's canvas and in the property grid alike.

mod fields;

use egui::Color32;
pub(crate) use fields::{Choices, ShownField, shown_fields};
use loam_edit::Assets;
use loam_scene::graph::{MessageGraph, Source};
use loam_scene::{AssetKind, Library, MessageKind, builtin};
use loam_ui_assets::{PickerItem, Tokens, icons};

use crate::looks::{Query, asset_color, asset_icon};

/// Nodes of one family share a colour.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Family {
    /// The entry and the exits.
    End,
    Effect,
    Flow,
    Asset(AssetKind),
}

impl Family {
    pub(crate) fn of(kind: &MessageKind, library: &dyn Library) -> Self {
        match kind {
            MessageKind::Asset(key) => Self::Asset(library.info(*key).map_or(AssetKind::Script, |info| info.kind)),
            _ if kind.is(builtin::EXIT) => Self::End,
            _ if kind.is_flow() => Self::Flow,
            _ => Self::Effect,
        }
    }

    pub(crate) fn color(self, tokens: &Tokens) -> Color32 {
        match self {
            Self::End => tokens.syntax.string,
            Self::Effect => tokens.syntax.function,
            Self::Flow => tokens.syntax.constant,
            Self::Asset(kind) => asset_color(kind, tokens),
        }
    }
}

pub(crate) fn icon(kind: &MessageKind, library: &dyn Library) -> &'static str {
    let name = match kind {
        MessageKind::Asset(key) => return library.info(*key).map_or(icons::QUESTION, |info| asset_icon(info.kind)),
        MessageKind::BuiltIn(name) => name,
    };
    match name.as_str() {
        "SetField" => icons::PENCIL_SIMPLE,
        "Enable" => icons::POWER,
        "Spawn" => icons::PACKAGE,
        "Destroy" => icons::TRASH,
        "Move" => icons::ARROWS_OUT_CARDINAL,
        "Push" => icons::WIND,
        "PlaySound" => icons::SPEAKER_HIGH,
        "PlayClip" => icons::FILM_STRIP,
        "SwitchWorld" => icons::GLOBE_HEMISPHERE_WEST,
        "Use" => icons::HAND_TAP,
        "AddState" => icons::FIRE,
        builtin::BRANCH => icons::ARROWS_SPLIT,
        builtin::DELAY => icons::HOURGLASS,
        builtin::REPEAT => icons::REPEAT,
        builtin::FOR_EACH => icons::BROADCAST,
        builtin::EXIT => icons::FLAG_CHECKERED,
        _ => icons::ENVELOPE_SIMPLE,
    }
}

/// Those with the words in their names come before those that only have them in their descriptions. The few
/// that steer a graph lead, so that they are in sight however many others there are.
pub(crate) fn find(assets: &Assets, typed: &str) -> Vec<MessageKind> {
    let query = Query::new(typed);
    let is_described = |kind: &MessageKind| assets.message_class(kind).is_some_and(|class| query.matches(&class.doc));
    let (mut named, mut others): (Vec<_>, Vec<_>) =
        MessageKind::all(assets).into_iter().partition(|kind| query.matches(&assets.message_name(kind)));
    named.sort_by_cached_key(|kind| (!assets.message_name(kind).eq_ignore_ascii_case(typed), !kind.is_flow()));
    others.sort_by_key(|kind| !kind.is_flow());
    named.into_iter().chain(others.into_iter().filter(is_described)).collect()
}

pub(crate) fn picker_item(assets: &Assets, kind: &MessageKind) -> PickerItem {
    let detail = match Family::of(kind, assets) {
        Family::Effect => "Built in",
        Family::End | Family::Flow => "Flow",
        Family::Asset(kind) => kind.name(),
    };
    PickerItem { icon: icon(kind, assets), text: assets.message_name(kind).into(), detail: detail.to_owned() }
}

/// Whether it matters whom it goes to.
pub(crate) fn has_recipient(kind: &MessageKind) -> bool {
    !(kind.is(builtin::DELAY) || kind.is(builtin::REPEAT) || kind.is(builtin::EXIT))
}

pub(crate) fn source_name(graph: &MessageGraph, source: &Source) -> String {
    match source {
        Source::Target => "The target".to_owned(),
        Source::Sender => "The sender".to_owned(),
        Source::Current => "The current entity".to_owned(),
        Source::Parameter(_) => graph.field_of(source).map_or("Missing parameter".to_owned(), |it| it.name.into()),
    }
}
