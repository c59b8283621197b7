//! The bar of modes and settings.

use std::ops::RangeInclusive;

use egui::{Button, RichText, Ui, WidgetInfo, WidgetType};
use loam_scene::brush::{Detail, Form};
use loam_scene::{AssetKind, Key, Library};
use loam_ui_assets::{NumberField, PickerItem, SearchPicker, Tokens, checkbox, icons};

use crate::actions::{brush, view};
use crate::preferences::BrushMode;
use crate::session::Context;

pub(super) struct Options {
    pub(super) detail: Detail,
    /// The height of what is drawn while looking straight at its base.
    pub(super) depth: f64,
    pub(super) keeps_both: bool,
    pub(super) material: Option<Key>,
}

const LENGTHS: RangeInclusive<f64> = 0.001..=f64::INFINITY;

impl Default for Options {
    fn default() -> Self {
        Self { detail: Detail::default(), depth: 3.0, keeps_both: false, material: None }
    }
}

impl Options {
    pub(super) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>, mode: BrushMode) {
        for group in [brush::DRAWING, brush::EDITING, brush::CARVING] {
            group.iter().for_each(|action| action.tool_button(ui, cx));
            ui.separator();
        }
        let tools = cx.session.tools;
        let grid = length(ui, "Grid", "What brushes snap to. With Ctrl held it is 1 cm", tools.snap_metres.into());
        grid.inspect(|step| view::change(cx, |tools| tools.snap_metres = *step as f32));
        match mode {
            BrushMode::Draw(form) => self.show_detail(ui, form),
            BrushMode::Clip => {
                self.keeps_both = checkbox(ui, Some(self.keeps_both), "Keep both sides").unwrap_or(self.keeps_both);
                ui.label("Keep both");
            }
            BrushMode::Paint => self.show_material(ui, cx),
            BrushMode::Reshape | BrushMode::Extrude | BrushMode::Cut => {
                let walls = length(ui, "Walls", "How thick Hollow leaves the walls", tools.wall_metres);
                walls.inspect(|walls| view::change(cx, |tools| tools.wall_metres = *walls));
            }
        }
    }

    fn show_detail(&mut self, ui: &mut Ui, form: Form) {
        let (tip, detail) = ("The height of what is drawn in a top, front or side view", &mut self.detail);
        self.depth = length(ui, "Depth", tip, self.depth).unwrap_or(self.depth);
        if form == Form::Stairs {
            let (tip, range) = ("0 makes as many as keep each step within 0.25 m", 0..=*Detail::STEPS.end());
            let steps = count(ui, "Steps", tip, detail.steps.unwrap_or_default(), range);
            detail.steps = steps.map_or(detail.steps, |steps| (steps > 0).then_some(steps));
        }
        if matches!(form, Form::Cylinder | Form::Arch) {
            detail.sides = count(ui, "Sides", "Of a whole circle", detail.sides, Detail::SIDES).unwrap_or(detail.sides);
        }
        if form == Form::Arch {
            let thickness = length(ui, "Legs", "How thick the legs and the crown are", detail.thickness);
            detail.thickness = thickness.unwrap_or(detail.thickness);
        }
    }

    fn show_material(&mut self, ui: &mut Ui, cx: &Context<'_>) {
        let assets = cx.assets();
        self.material.take_if(|material| assets.info(*material).is_none());
        let describe = |material: &Option<Key>| PickerItem {
            icon: if material.is_some() { icons::PALETTE } else { icons::GRID_FOUR },
            text: material.map_or_else(|| "No material".to_owned(), |material| assets.path(material)),
            detail: String::new(),
        };
        let button = Button::new(describe(&self.material).text).right_text(icons::CARET_DOWN).truncate();
        let button = ui.add_sized([170.0, Tokens::ROW_HEIGHT], button);
        button.widget_info(|| WidgetInfo::labeled(WidgetType::ComboBox, true, "Face material"));
        let find = |typed: &str| {
            let found = cx.find_assets(&[AssetKind::Material], typed)?;
            Some(typed.is_empty().then_some(None).into_iter().chain(found.into_iter().map(Some)).collect())
        };
        let picture_of = |material: &Option<Key>| cx.session.thumbnails.small((*material)?);
        let picked = SearchPicker::new(&button, "Find a material").show_when_found(find, describe, picture_of);
        self.material = picked.unwrap_or(self.material);
    }
}

fn length(ui: &mut Ui, label: &str, tip: &str, value: f64) -> Option<f64> {
    number(ui, label, tip, value, |field| field.range(LENGTHS).suffix(" m").width(54.0)).map(|it| it.min(1e4))
}

fn count(ui: &mut Ui, label: &str, tip: &str, value: usize, range: RangeInclusive<usize>) -> Option<usize> {
    let range = *range.start() as f64..=*range.end() as f64;
    number(ui, label, tip, value as f64, |field| field.range(range).integer(true).width(38.0)).map(|it| it as usize)
}

/// Gives the new value, if there is one.
fn number(
    ui: &mut Ui,
    label: &str,
    tip: &str,
    value: f64,
    style: impl FnOnce(NumberField<'_>) -> NumberField<'_>,
) -> Option<f64> {
    ui.add_space(Tokens::SPACE_SMALL);
    ui.label(RichText::new(label).color(Tokens::of(ui.ctx()).text_dim));
    let field = style(NumberField::new(label, Some(value))).show(ui);
    field.response.clone().on_hover_text(tip);
    field.edited(ui, value)
}
