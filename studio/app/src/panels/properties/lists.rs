//! Adding to a list, moving and removing its items, and what a folded list or record says of itself.

use egui::{Align, Align2, Id, Label, Layout, RichText, Sense, Ui, WidgetInfo, WidgetType, vec2};
use loam_scene::{Field, FieldKind, Name, Value};
use loam_ui_assets::{Tokens, icon_button, icons};
use rustc_hash::FxHashMap;

use super::binding::Binding;
use super::sheet::{MOST_ITEMS, Row};
use crate::looks::counted;
use crate::panels::field_place::FieldPlace;
use crate::session::Context;

/// Remembers which of a section's rows are open.
#[derive(Clone, Copy)]
pub(super) struct Folds(pub(super) Id);

/// A row's place in the list that holds it.
#[derive(Clone, Copy)]
pub(super) struct Item<'a> {
    pub(super) list: &'a Binding<'a>,
    pub(super) index: usize,
    pub(super) length: usize,
    pub(super) is_named: bool,
}

/// A nested list with more items than this starts folded, and so do the named records of any such list.
const MOST_UNFOLDED: usize = 4;
const MOST_UNFOLDED_AT_TOP: usize = 16;
const ARROWS_WIDTH: f32 = 16.0;
/// Of the buttons that move and remove an item.
pub(super) const BUTTONS_WIDTH: f32 = ARROWS_WIDTH + Tokens::ROW_HEIGHT + 2.0 * Tokens::SPACE_SMALL;

impl Folds {
    /// How a row starts is kept, so that it does not fold by itself as its list grows.
    pub(super) fn is_open(
        self,
        ui: &Ui,
        binding: &Binding<'_>,
        row: &Row,
        depth: usize,
        item: Option<Item<'_>>,
    ) -> bool {
        let starts_folded = match row.field.kind {
            _ if row.field.graph.is_some() => true,
            // Few pictures are sliced or cut, and those rows would push the rest of the card out of sight.
            FieldKind::Record(_) if loam_scene::builtin::IMAGE.field(&row.field.name) == Some(&row.field) => {
                !row.is_set
            }
            FieldKind::List(_) => row.members.len() > if depth > 0 { MOST_UNFOLDED } else { MOST_UNFOLDED_AT_TOP },
            _ => name_of(row).is_some() && item.is_some_and(|item| item.length > MOST_UNFOLDED),
        };
        self.with_states(ui, |states| *states.entry(binding.salt().clone()).or_insert(!starts_folded))
    }

    pub(super) fn set_open(self, ui: &Ui, binding: &Binding<'_>, is_open: bool) {
        self.with_states(ui, |states| states.insert(binding.salt().clone(), is_open));
    }

    /// Each item takes its own state along, and that of every row within it.
    fn follow(self, ui: &Ui, list: &Binding<'_>, moved: impl Fn(usize) -> Option<usize>) {
        let follow = |(place, is_open): (FieldPlace, bool)| Some((place.after_move(list.salt(), &moved)?, is_open));
        self.with_states(ui, |states| *states = states.drain().filter_map(follow).collect());
    }

    fn with_states<T>(self, ui: &Ui, work: impl FnOnce(&mut FxHashMap<FieldPlace, bool>) -> T) -> T {
        ui.data_mut(|data| work(data.get_temp_mut_or_default(self.0)))
    }
}

impl Item<'_> {
    /// Shows the item's value, and after it the buttons that move and remove it.
    pub(super) fn show(self, ui: &mut Ui, folds: Folds, label: &str, show_value: impl FnOnce(&mut Ui)) {
        let Self { list, index, .. } = self;
        let width = (ui.available_width() - BUTTONS_WIDTH).max(0.0);
        ui.allocate_ui(vec2(width, Tokens::ROW_HEIGHT), |ui| {
            ui.set_min_width(width);
            show_value(ui);
        });
        if let Some(other) = self.show_arrows(ui, label) {
            let swaps = [(index, other), (other, index)];
            folds.follow(ui, list, |at| Some(swaps.iter().find(|swap| swap.0 == at).map_or(at, |swap| swap.1)));
            change_list(list, move |items| {
                if index.max(other) < items.len() {
                    items.swap(index, other);
                }
            });
        }
        if icon_button(ui, icons::MINUS, &format!("Remove {label}"), None).clicked() {
            folds.follow(ui, list, |at| (at != index).then(|| at - usize::from(at > index)));
            change_list(list, move |items| drop(items.drain(index.min(items.len())..(index + 1).min(items.len()))));
        }
    }

    /// Gives the item that the user chose to change places with.
    fn show_arrows(self, ui: &mut Ui, label: &str) -> Option<usize> {
        let tokens = Tokens::of(ui.ctx());
        let (id, rect) = ui.allocate_space(vec2(ARROWS_WIDTH, Tokens::ROW_HEIGHT));
        let (top, bottom) = rect.split_top_bottom_at_fraction(0.5);
        let below = Some(self.index + 1).filter(|below| *below < self.length);
        let mut chosen = None;
        for (rect, icon, way, other) in
            [(top, icons::CARET_UP, "up", self.index.checked_sub(1)), (bottom, icons::CARET_DOWN, "down", below)]
        {
            let arrow = ui
                .interact(rect, id.with(way), other.map_or(Sense::CLICK, |_| Sense::click()))
                .on_hover_text(format!("Move {way}"));
            arrow.widget_info(|| {
                WidgetInfo::labeled(WidgetType::Button, other.is_some(), format!("Move {label} {way}"))
            });
            let color = match other {
                None => tokens.text_faint.gamma_multiply(0.45),
                Some(_) if arrow.hovered() => tokens.accent,
                Some(_) => tokens.text_dim,
            };
            ui.painter().text(rect.center(), Align2::CENTER_CENTER, icon, icons::filled_font(10.0), color);
            chosen = chosen.or(other.filter(|_| arrow.clicked()));
        }
        chosen
    }
}

/// What a record calls itself, in its member `name`.
pub(super) fn name_of(row: &Row) -> Option<&str> {
    row.value.as_record()?.get("name")?.as_str().filter(|name| !name.trim().is_empty())
}

/// A record that is about one class, as a layer of rules is, goes by that class's name.
pub(super) fn class_of(cx: &Context<'_>, row: &Row) -> Option<Name> {
    let field = row.field.members().iter().find(|field| field.filter.is_some())?;
    Some(cx.assets().get(row.value.as_record()?.get(&field.name)?.as_asset()?)?.name.clone())
}

pub(super) fn show_header(ui: &mut Ui, folds: Folds, binding: &Binding<'_>, row: &Row, label: &str, item: &Field) {
    let length = row.shared_value().and_then(Value::as_list).map(<[Value]>::len);
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let has_room = row.field.max_length.zip(length).is_none_or(|(most, length)| length < most);
        let add = ui.add_enabled_ui(has_room, |ui| icon_button(ui, icons::PLUS, &format!("Add to {label}"), None));
        if add.inner.clicked() {
            let added = binding.item(length.unwrap_or_default());
            item.members().first().map_or(added.clone(), |first| added.member(&first.name)).ask_for_keyboard(ui);
            [binding, &added].into_iter().for_each(|row| folds.set_open(ui, row, true));
            let blank = item.default.clone();
            change_list(binding, move |items| items.push(blank.clone()));
        }
        if length.is_none()
            && ui.button("Make alike").on_hover_text("Give all of them the last selected one's list").clicked()
        {
            binding.set(row.value.clone());
        }
        let summary = match length {
            None => "Mixed".to_owned(),
            Some(0) => "None".to_owned(),
            Some(length) if length > MOST_ITEMS => format!("First {MOST_ITEMS} of {length}"),
            Some(length) => counted(length, "item", "items"),
        };
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| show_faintly(ui, summary));
    });
}

/// The controls that are bound within a record, to show beside it while it is folded.
pub(super) fn bound_controls(row: &Row) -> Vec<&str> {
    fn gather<'a>(row: &'a Row, controls: &mut Vec<&'a str>) {
        controls.extend(row.value.as_str().filter(|name| row.field.kind == FieldKind::Control && !name.is_empty()));
        row.members.iter().for_each(|member| gather(member, controls));
    }
    let mut controls = Vec::new();
    gather(row, &mut controls);
    controls
}

/// As many names as fit whole, and a count of the rest.
pub(super) fn show_names(ui: &mut Ui, names: &[&str]) {
    let (font, color) = (egui::TextStyle::Body.resolve(ui.style()), Tokens::of(ui.ctx()).text_faint);
    let first = |count: usize| match names.len() - count {
        0 => names.join(", "),
        left if count == 0 => counted(left, "control", "controls"),
        left => format!("{} +{left}", names[..count].join(", ")),
    };
    let width = |text: &String| ui.painter().layout_no_wrap(text.clone(), font.clone(), color).size().x;
    let mut texts = (1..=names.len().min(MOST_UNFOLDED_AT_TOP)).rev().map(first);
    let text = texts.find(|text| width(text) <= ui.available_width()).unwrap_or_else(|| first(0));
    let (label, all) = (ui.add(Label::new(RichText::new(text).color(color)).truncate()), names.join(", "));
    ui.ctx().accesskit_node_builder(label.id, |node| node.set_value(all.as_str()));
    label.on_hover_text(all);
}

fn show_faintly(ui: &mut Ui, text: String) {
    ui.add(Label::new(RichText::new(text).color(Tokens::of(ui.ctx()).text_faint)).truncate());
}

fn change_list(list: &Binding<'_>, change: impl Fn(&mut Vec<Value>) + Send + 'static) {
    list.change(move |old| {
        let mut items = old.as_list().unwrap_or_default().to_vec();
        change(&mut items);
        Value::List(items.into())
    });
}
