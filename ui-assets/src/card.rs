//! A collapsible card, as the property grid shows for each component.

use egui::{CornerRadius, Frame, Id, Margin, Rect, Response, RichText, Sense, Ui, WidgetInfo, WidgetType, vec2};

use crate::{Tokens, buttons, icons, paint, strong};

const HEADER_HEIGHT: f32 = 28.0;
/// At the sides of the body. Rows outside a card keep it too, so that all line up.
pub(crate) const MARGIN: i8 = 4;
/// The tag of the `Ui` within a card.
pub(crate) const BODY: &str = "card";

/// Accessible names: the header is the title; its parts are "Enable Light" and "Remove Light" (a button's label,
/// then the title).
#[must_use]
pub struct Card<'a> {
    id_salt: Id,
    icon: &'a str,
    title: &'a str,
    subtitle: &'a str,
    checkbox: Option<Option<bool>>,
    buttons: Vec<(&'a str, &'a str)>,
    default_open: bool,
}

pub struct CardResponse<R> {
    /// For a tooltip or a context menu. Clicking it already opens and closes the card.
    pub header: Response,
    /// The state that the user gave the checkbox in this frame.
    pub set_enabled: Option<bool>,
    /// In the order in which they were added.
    pub buttons: Vec<Response>,
    /// `None` while the card is closed.
    pub body: Option<R>,
}

impl<'a> Card<'a> {
    pub fn new(id_salt: impl std::hash::Hash, icon: &'a str, title: &'a str) -> Self {
        Self {
            id_salt: Id::new(id_salt),
            icon,
            title,
            subtitle: "",
            checkbox: None,
            buttons: Vec::new(),
            default_open: true,
        }
    }

    /// Dim text after the title.
    pub fn subtitle(self, subtitle: &'a str) -> Self {
        Self { subtitle, ..self }
    }

    /// Adds the checkbox that enables the card's subject. `None` is mixed.
    pub fn enabled(self, enabled: Option<bool>) -> Self {
        Self { checkbox: Some(enabled), ..self }
    }

    pub fn button(mut self, icon: &'a str, label: &'a str) -> Self {
        self.buttons.push((icon, label));
        self
    }

    pub fn default_open(self, default_open: bool) -> Self {
        Self { default_open, ..self }
    }

    pub fn show<R>(self, ui: &mut Ui, add_body: impl FnOnce(&mut Ui) -> R) -> CardResponse<R> {
        let tokens = Tokens::of(ui.ctx());
        let id = ui.id().with(("card", self.id_salt));
        let frame = Frame::NONE.fill(tokens.raised).corner_radius(Tokens::RADIUS_LARGE);
        let contents = |ui: &mut Ui| {
            let item_spacing = std::mem::replace(&mut ui.spacing_mut().item_spacing.y, 0.0);
            let (_, rect) = ui.allocate_space(vec2(ui.available_width().max(0.0), HEADER_HEIGHT));
            let header = ui.interact(rect, id, Sense::click());
            let open = ui.data(|data| data.get_temp(id)).unwrap_or(self.default_open) != header.clicked();
            if header.clicked() {
                ui.data_mut(|data| data.insert_temp(id, open));
            }
            let mut response = self.show_header(ui, header, open);
            if open {
                let body = Frame::NONE.inner_margin(Margin { left: MARGIN, right: MARGIN, top: 2, bottom: 8 });
                let add_body = |ui: &mut Ui| {
                    ui.spacing_mut().item_spacing.y = item_spacing;
                    add_body(ui)
                };
                response.body = Some(body.show(ui, add_body).inner);
            }
            response
        };
        let scope = egui::UiBuilder::new().id_salt(id).ui_stack_info(egui::UiStackInfo::default().with_tag(BODY));
        ui.scope_builder(scope, |ui| frame.show(ui, contents).inner).inner
    }

    fn show_header<R>(&self, ui: &Ui, header: Response, open: bool) -> CardResponse<R> {
        let tokens = Tokens::of(ui.ctx());
        header.widget_info(|| WidgetInfo::selected(WidgetType::CollapsingHeader, ui.is_enabled(), open, self.title));
        if header.contains_pointer() {
            let (top, bottom) = (Tokens::RADIUS_LARGE, if open { 0 } else { Tokens::RADIUS_LARGE });
            let corners = CornerRadius { nw: top, ne: top, sw: bottom, se: bottom };
            ui.painter().rect_filled(header.rect, corners, tokens.hover.gamma_multiply(0.6));
        }
        let mut rest = header.rect.shrink2(vec2(Tokens::SPACE_SMALL, 3.0));
        // They are added from the left, which is the order in which Tab takes them.
        let count = self.buttons.len() + usize::from(self.checkbox.is_some());
        let mut strip = paint::take_right(&mut rest, count as f32 * Tokens::ROW_HEIGHT);
        let mut add = |id| ui.interact(paint::take_left(&mut strip, Tokens::ROW_HEIGHT), id, Sense::click());
        let set_enabled = self.checkbox.and_then(|state| {
            let response = add(header.id.with("enabled")).on_hover_text("Enabled");
            buttons::checkbox_for(ui, &response, state, &format!("Enable {}", self.title))
        });
        let buttons = Vec::from_iter(self.buttons.iter().map(|&(icon, label)| {
            let button = add(header.id.with(("button", label)));
            paint::describe(&button, WidgetType::Button, || format!("{label} {}", self.title));
            buttons::paint_icon_button(ui, &button, icon, false);
            button.on_hover_text(label.trim_end_matches(" for"))
        }));
        self.paint_title(ui, rest, open);
        CardResponse { header, set_enabled, buttons, body: None }
    }

    fn paint_title(&self, ui: &Ui, mut rest: Rect, open: bool) {
        let tokens = Tokens::of(ui.ctx());
        let disabled = self.checkbox == Some(Some(false));
        let (icon_color, text_color) =
            if disabled { (tokens.text_faint, tokens.text_dim) } else { (tokens.accent, tokens.text) };
        let caret = if open { icons::CARET_DOWN } else { icons::CARET_RIGHT };
        paint::icon(ui, paint::take_left(&mut rest, 16.0), caret, 11.0, tokens.text_dim);
        paint::icon(ui, paint::take_left(&mut rest, 20.0), self.icon, Tokens::ICON_SIZE, icon_color);
        paint::take_left(&mut rest, Tokens::SPACE_SMALL);
        let title = paint::truncated(ui, strong(paint::clipped(self.title)), rest.width());
        paint::text_in(ui, paint::take_left(&mut rest, title.size().x + Tokens::SPACE), title, text_color);
        let subtitle = paint::truncated(ui, RichText::new(self.subtitle).small(), rest.width());
        paint::text_in(ui, rest, subtitle, tokens.text_dim);
    }
}
