//! How every list says that something differs from the last commit.

use egui::{Color32, Id, Rect, Sense, Ui, WidgetType};

use crate::{Tokens, icons, paint};

/// Each has a shape of its own, so that none rests on colour alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChangeMark {
    Added,
    Changed,
    Deleted,
    Conflict,
    /// On a parent or folder.
    ChangeInside,
    ConflictInside,
}

impl ChangeMark {
    pub fn icon(self) -> &'static str {
        match self {
            Self::Added => icons::PLUS,
            Self::Changed => icons::PENCIL_SIMPLE,
            Self::Deleted => icons::MINUS,
            Self::Conflict => icons::LIGHTNING,
            Self::ChangeInside => icons::DOT_OUTLINE,
            Self::ConflictInside => icons::EXCLAMATION_MARK,
        }
    }

    pub fn color(self, tokens: &Tokens) -> Color32 {
        match self {
            Self::Added => tokens.added,
            Self::Changed | Self::ChangeInside => tokens.changed,
            Self::Deleted => tokens.deleted,
            Self::Conflict | Self::ConflictInside => tokens.error,
        }
    }

    fn tooltip(self) -> &'static str {
        match self {
            Self::Added => "Added since the last commit",
            Self::Changed => "Changed since the last commit",
            Self::Deleted => "Deleted since the last commit",
            Self::Conflict => "In conflict. Choose a side in the Team panel",
            Self::ChangeInside => "Something inside has changed since the last commit",
            Self::ConflictInside => "Something inside is in conflict",
        }
    }

    /// Its accessible name is that of its owner and then the tooltip: "Crate: Added since the last commit".
    pub(crate) fn show(self, ui: &Ui, id: Id, rect: Rect, owner: &str) {
        let color = self.color(Tokens::of(ui.ctx()));
        match self {
            // The font's dot is too small to notice.
            Self::ChangeInside => _ = ui.painter().circle_filled(rect.center(), 3.0, color),
            _ => paint::icon(ui, rect, self.icon(), 13.0, color),
        }
        let response = ui.interact(rect, id.with("change"), Sense::hover());
        paint::describe(&response, WidgetType::Image, || format!("{owner}: {}", self.tooltip()));
        response.on_hover_text(self.tooltip());
    }
}
