//! One item of a grid: a picture with its name beneath.

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align, Color32, FontId, Id, Rect, Sense, TextureId, Ui, Vec2, WidgetInfo, WidgetType, pos2, vec2};

use crate::list_row::show_rename;
use crate::{ChangeMark, ListRowResponse, Tokens, paint};

const MARGIN: f32 = 6.0;
const NAME_HEIGHT: f32 = 30.0;
const MARK_SIDE: f32 = 18.0;

/// The counterpart of [`crate::ListRow`], with the same accessible names and response.
#[must_use]
pub struct Tile<'a> {
    id_salt: Id,
    text: &'a str,
    icon: (&'a str, Color32),
    picture: Option<TextureId>,
    selected: bool,
    badge: Option<(&'a str, Color32, &'a str)>,
    change: Option<ChangeMark>,
    rename: Option<&'a mut String>,
}

impl<'a> Tile<'a> {
    /// The room that a tile needs, given the side of its picture.
    pub fn size(picture_side: f32) -> Vec2 {
        vec2(picture_side + 4.0 * MARGIN, picture_side + 1.5 * MARGIN + NAME_HEIGHT)
    }

    /// The icon stands in for a picture, or else marks its corner.
    pub fn new(id_salt: impl std::hash::Hash, text: &'a str, icon: &'a str, color: Color32) -> Self {
        let (id_salt, icon) = (Id::new(id_salt), (icon, color));
        Self { id_salt, text, icon, picture: None, selected: false, badge: None, change: None, rename: None }
    }

    pub fn picture(self, picture: Option<TextureId>) -> Self {
        Self { picture, ..self }
    }

    pub fn selected(self, selected: bool) -> Self {
        Self { selected, ..self }
    }

    pub fn badge(self, icon: &'a str, color: Color32, tooltip: &'a str) -> Self {
        Self { badge: Some((icon, color, tooltip)), ..self }
    }

    pub fn change(self, change: Option<ChangeMark>) -> Self {
        Self { change, ..self }
    }

    pub fn rename(self, name: &'a mut String) -> Self {
        Self { rename: Some(name), ..self }
    }

    /// Fills `rect`, which is as high as [`Tile::size`] says and at least as wide.
    pub fn show(mut self, ui: &mut Ui, rect: Rect) -> ListRowResponse {
        let tokens = Tokens::of(ui.ctx());
        let id = ui.id().with(("tile", self.id_salt));
        let response = ui.interact(rect.shrink(1.5), id, Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::selected(WidgetType::Button, ui.is_enabled(), self.selected, self.text));
        if self.selected {
            ui.painter().rect_filled(response.rect, Tokens::RADIUS_LARGE, tokens.selection);
        } else if (response.contains_pointer() && ui.ctx().dragged_id().is_none()) || response.context_menu_opened() {
            ui.painter().rect_filled(response.rect, Tokens::RADIUS_LARGE, tokens.hover);
        }

        let side = rect.height() - Self::size(0.0).y;
        let corner = pos2((rect.center().x - side / 2.0).round(), rect.top() + MARGIN);
        let square = Rect::from_min_size(corner, Vec2::splat(side));
        self.show_square(ui, id, square);
        let below = rect.shrink2(vec2(Tokens::SPACE_SMALL, 0.0)).with_min_y(square.bottom() + 3.0);
        let rename = match self.rename.take() {
            Some(name) => {
                let line = below.with_min_x(below.left() + 3.0).with_max_y(below.top() + Tokens::ROW_HEIGHT);
                show_rename(ui, id.with("rename"), line, name)
            }
            None => {
                self.paint_name(ui, below);
                None
            }
        };
        ListRowResponse { response, expander_clicked: false, toggle_clicked: None, rename, content_left: rect.left() }
    }

    fn show_square(&self, ui: &Ui, id: Id, square: Rect) {
        let (tokens, (icon, color)) = (Tokens::of(ui.ctx()), self.icon);
        let corner = |align: egui::Align2| {
            let rect = align.align_size_within_rect(Vec2::splat(MARK_SIDE), square.shrink(2.0));
            ui.painter().rect_filled(rect, Tokens::RADIUS, tokens.panel.gamma_multiply(0.85));
            rect
        };
        let mark = |align: egui::Align2, icon: &str, color: Color32| {
            let rect = corner(align);
            paint::icon(ui, rect, icon, 12.0, color);
            rect
        };
        if let Some(picture) = self.picture {
            paint::picture(ui, square, picture, Tokens::RADIUS_LARGE);
            mark(egui::Align2::RIGHT_BOTTOM, icon, color);
        } else {
            ui.painter().rect_filled(square, Tokens::RADIUS_LARGE, tokens.raised);
            // Each size of a glyph takes room in the font atlas.
            paint::icon(ui, square, icon, (square.height() / 16.0).round() * 8.0, color);
        }
        self.change.inspect(|change| change.show(ui, id, corner(egui::Align2::LEFT_TOP), self.text));
        if let Some((icon, color, tooltip)) = self.badge {
            let badge = ui.interact(mark(egui::Align2::RIGHT_TOP, icon, color), id.with("badge"), Sense::hover());
            paint::describe(&badge, WidgetType::Image, || tooltip.to_owned());
            badge.on_hover_text(tooltip);
        }
    }

    fn paint_name(&self, ui: &Ui, rect: Rect) {
        let (font, color) = (FontId::proportional(Tokens::TEXT_SMALL), Tokens::of(ui.ctx()).text);
        let mut job = LayoutJob::simple_singleline(paint::clipped(self.text).to_owned(), font, color);
        job.halign = Align::Center;
        job.wrap = TextWrapping { max_width: rect.width(), max_rows: 2, ..TextWrapping::default() };
        ui.painter().galley(rect.center_top().round(), ui.painter().layout_job(job), color);
    }
}
