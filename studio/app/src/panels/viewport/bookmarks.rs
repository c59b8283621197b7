//! The toolbar's list of camera bookmarks.

use egui::{Popup, PopupCloseBehavior, RichText, ScrollArea, Ui};
use loam_ui_assets::{ListRow, RenameOutcome, RowToggle, Tokens, icon_button, icons};

use super::cameras::Cameras;
use crate::session::{CameraRequest, Context};

#[derive(Default)]
pub(super) struct BookmarkList {
    /// The bookmark that is being named, and what has been typed.
    naming: Option<(usize, String)>,
}

const ROW_BUTTONS: [(&str, &str); 3] =
    [(icons::PENCIL_SIMPLE, "Rename"), (icons::CAMERA, "Set to this view"), (icons::TRASH, "Delete")];

impl BookmarkList {
    pub(super) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>, cameras: &mut Cameras) {
        let button = icon_button(ui, icons::BOOKMARK_SIMPLE, "Camera bookmarks", None);
        let popup = Popup::from_toggle_button_response(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        if popup.gap(2.0).show(|ui| self.show_contents(ui, cx, cameras)).is_none() {
            self.naming = None;
        }
    }

    fn show_contents(&mut self, ui: &mut Ui, cx: &Context<'_>, cameras: &mut Cameras) {
        ui.set_width(260.0);
        let height = cameras.bookmarks.len().min(12) as f32 * Tokens::ROW_HEIGHT;
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            cameras.bookmarks.retain(|number, bookmark| self.show_row(ui, cx, *number, &mut bookmark.name));
        });
        let add = ui.button((icons::PLUS, "Bookmark this view"));
        add.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, "Bookmark this view"));
        if add.clicked() {
            let (number, orbit) = (cameras.free_bookmark(), *cameras.chosen_orbit());
            self.naming = Some((number, cameras.set_bookmark(number, orbit).name.clone()));
            cx.request(CameraRequest::SetBookmark(number));
        }
        let hint = RichText::new("Ctrl+1 to 9 set a bookmark; 1 to 9 go to it.").size(Tokens::TEXT_SMALL);
        ui.label(hint.color(Tokens::of(ui.ctx()).text_dim));
    }

    /// Tells whether the bookmark stays.
    fn show_row(&mut self, ui: &mut Ui, cx: &Context<'_>, number: usize, name: &mut String) -> bool {
        let digit = if number < 10 { number.to_string() } else { String::new() };
        let row = ListRow::new(number, name).icon(icons::BOOKMARK_SIMPLE, Tokens::of(ui.ctx()).text_dim);
        let with_button = |row, (icon, label)| ListRow::toggle(row, RowToggle { icon, label, active: false });
        let row = ROW_BUTTONS.into_iter().fold(row.trailing_text(&digit), with_button);
        let row = match self.naming.as_mut().filter(|(named, _)| *named == number) {
            Some((_, typed)) => row.rename(typed).show(ui),
            None => row.show(ui),
        };
        if let Some(outcome) = row.rename
            && let Some((_, typed)) = self.naming.take()
            && outcome == RenameOutcome::Committed
            && !typed.trim().is_empty()
        {
            typed.trim().clone_into(name);
        }
        match row.toggle_clicked {
            Some(0) => self.naming = Some((number, name.clone())),
            Some(1) => cx.request(CameraRequest::SetBookmark(number)),
            Some(_) => return false,
            None if row.response.clicked() => {
                cx.request(CameraRequest::GoToBookmark(number));
                ui.close();
            }
            None => {}
        }
        true
    }
}
