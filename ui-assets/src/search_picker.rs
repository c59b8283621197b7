//! A popup that finds one item among many: type to narrow, arrows to move, Enter to pick.

use std::sync::Arc;

use egui::{Id, Key, Modifiers, Popup, PopupCloseBehavior, Pos2, Response, SetOpenCommand, Ui};

use crate::{ListRow, Tokens, VirtualList, search_field, text_input};

const MOST_VISIBLE_ROWS: usize = 12;

/// How one match is shown.
pub struct PickerItem {
    pub icon: &'static str,
    pub text: String,
    /// Dim text at the end of the row, such as a folder.
    pub detail: String,
}

#[must_use]
pub struct SearchPicker<'a, T> {
    button: &'a Response,
    hint: &'a str,
    /// Where it stands, if not beneath the button, and whether it opens in this frame.
    place: Option<(Pos2, bool)>,
    is_current: Option<&'a dyn Fn(&T) -> bool>,
}

#[derive(Clone)]
struct Search<T> {
    query: String,
    matches: Option<Arc<[T]>>,
    highlighted: usize,
    /// Enter was pressed before the matches came.
    is_entered: bool,
}

impl<'a, T: Clone + Send + Sync + 'static> SearchPicker<'a, T> {
    /// A picker that a click on `button` opens. `hint` is shown in the search box, and is its accessible name.
    pub fn new(button: &'a Response, hint: &'a str) -> Self {
        Self { button, hint, place: None, is_current: None }
    }

    /// Puts it at a point, and has the caller rather than a click open it.
    pub fn at(self, position: Pos2, opens_now: bool) -> Self {
        Self { place: Some((position, opens_now)), ..self }
    }

    /// Has it open on the item that a field holds, so that Enter alone keeps that.
    pub fn current(self, is_current: &'a dyn Fn(&T) -> bool) -> Self {
        Self { is_current: Some(is_current), ..self }
    }

    /// Returns the item that was picked in this frame.
    ///
    /// `find` runs only when the picker opens or the query changes, and `describe` only for the visible matches.
    pub fn show(self, find: impl FnOnce(&str) -> Vec<T>, describe: impl FnMut(&T) -> PickerItem) -> Option<T> {
        self.show_with_pictures(find, describe, |_| None)
    }

    /// As [`SearchPicker::show`], with a picture in place of the icon for the matches that have one.
    pub fn show_with_pictures(
        self,
        find: impl FnOnce(&str) -> Vec<T>,
        describe: impl FnMut(&T) -> PickerItem,
        picture_of: impl Fn(&T) -> Option<egui::TextureId>,
    ) -> Option<T> {
        self.show_when_found(|typed| Some(find(typed)), describe, picture_of)
    }

    /// As [`SearchPicker::show_with_pictures`], for a slow search: `find` runs in each frame until it has the matches.
    pub fn show_when_found(
        self,
        find: impl FnOnce(&str) -> Option<Vec<T>>,
        mut describe: impl FnMut(&T) -> PickerItem,
        picture_of: impl Fn(&T) -> Option<egui::TextureId>,
    ) -> Option<T> {
        let describe = |found: &T| (describe(found), picture_of(found));
        let popup = match self.place {
            None => Popup::from_toggle_button_response(self.button),
            Some((position, opens_now)) => Popup::from_response(self.button)
                .at_position(position)
                .open_memory(opens_now.then_some(SetOpenCommand::Bool(true))),
        };
        let popup = popup.close_behavior(PopupCloseBehavior::CloseOnClickOutside).gap(2.0);
        let id = popup.get_id();
        let picked = popup.show(|ui| self.contents(ui, id.with("search"), find, describe))?.inner;
        if picked.is_some() {
            Popup::close_id(&self.button.ctx, id);
        }
        picked
    }

    fn contents(
        &self,
        ui: &mut Ui,
        id: Id,
        find: impl FnOnce(&str) -> Option<Vec<T>>,
        mut describe: impl FnMut(&T) -> (PickerItem, Option<egui::TextureId>),
    ) -> Option<T> {
        let tokens = Tokens::of(ui.ctx());
        let kept = text_input::take_kept::<Search<T>>(ui, id);
        let was_open = kept.is_some();
        let mut search =
            kept.unwrap_or(Search { query: String::new(), matches: None, highlighted: 0, is_entered: false });
        let beneath = if self.place.is_none() { self.button.rect.width() - 14.0 } else { 0.0 };
        ui.set_width(beneath.max(280.0));

        let pressed = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
        let down = pressed(Key::ArrowDown) + pressed(Key::PageDown) * MOST_VISIBLE_ROWS;
        let up = pressed(Key::ArrowUp) + pressed(Key::PageUp) * MOST_VISIBLE_ROWS;
        let entered = pressed(Key::Enter) > 0 && was_open;

        let field = search_field(ui, &mut search.query, self.hint);
        if !text_input::has_focus(ui, field.id) {
            field.request_focus();
        }
        if field.changed() {
            (search.matches, search.highlighted, search.is_entered) = (None, 0, false);
        }
        let moved = search.matches.is_none() || up + down > 0;
        if search.matches.is_none() {
            search.matches = find(search.query.trim()).map(Arc::from);
            if let (Some(matches), Some(is_current), "") = (&search.matches, self.is_current, search.query.trim()) {
                search.highlighted = matches.iter().position(is_current).unwrap_or(0);
            }
        }
        let (matches, entered) = (search.matches.clone().unwrap_or_default(), entered || search.is_entered);
        search.is_entered = entered && search.matches.is_none();
        search.highlighted = (search.highlighted + down).saturating_sub(up).min(matches.len().saturating_sub(1));

        let mut picked = entered.then_some(search.highlighted);
        if matches.is_empty() {
            let text = if search.matches.is_some() { "Nothing matches" } else { "Looking…" };
            ui.add_sized([ui.available_width(), 36.0], egui::Label::new(egui::RichText::new(text).weak()));
        } else {
            VirtualList::new("matches", matches.len())
                .max_height(matches.len().min(MOST_VISIBLE_ROWS) as f32 * Tokens::ROW_HEIGHT)
                .scroll_to_row(moved.then_some(search.highlighted))
                .show(ui, |ui, rows| {
                    for index in rows {
                        let (item, picture) = describe(&matches[index]);
                        let row = ListRow::new(index, &item.text)
                            .icon(item.icon, tokens.text_dim)
                            .picture(picture)
                            .trailing_text(&item.detail)
                            .selected(index == search.highlighted);
                        if row.show(ui).response.clicked() {
                            picked = Some(index);
                        }
                    }
                });
        }
        text_input::keep(ui, id, search);
        matches.get(picked?).cloned()
    }
}
