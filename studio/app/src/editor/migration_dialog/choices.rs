//! Where the values go, and which member each becomes.

use egui::{Response, RichText, Ui, vec2};
use loam_edit::field_at;
use loam_runtime::{StrandedBy, Stranding, ValueMap};
use loam_scene::{ClassId, Field, FieldKind, Library, Name, Value};
use loam_ui_assets::{Tokens, VirtualList, drop_down, icons};

use crate::session::Context;

pub(super) struct Choices {
    way: Way,
    own_path: Vec<Name>,
    /// The other field to move to.
    target: Option<Vec<Name>>,
    map: ValueMap,
}

#[derive(Clone, Copy, PartialEq)]
enum Way {
    InPlace,
    Move,
    Discard,
}

const LIST_WIDTH: f32 = 220.0;

impl Choices {
    pub(super) fn likely(stranding: &Stranding) -> Self {
        let target = stranding.targets.iter().find(|target| **target != stranding.path).cloned();
        let way = match &target {
            _ if stranding.targets.contains(&stranding.path) => Way::InPlace,
            Some(_) => Way::Move,
            None => Way::Discard,
        };
        Self { way, own_path: stranding.path.clone(), target, map: ValueMap::default() }
    }

    pub(super) fn outcome(&self) -> (Option<Vec<Name>>, ValueMap) {
        match self.way {
            Way::InPlace => (Some(self.own_path.clone()), self.map.clone()),
            Way::Move => (self.target.clone(), self.map.clone()),
            Way::Discard => (None, ValueMap::default()),
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>, stranding: &Stranding) {
        let before = self.outcome().0;
        ui.horizontal(|ui| {
            if stranding.targets.contains(&stranding.path) {
                let text = if stranding.cause == StrandedBy::NoMember { "Map members" } else { "Convert" };
                offer_way(ui, &mut self.way, Way::InPlace, text);
                ui.add_space(Tokens::SPACE);
            }
            if self.target.is_some() {
                offer_way(ui, &mut self.way, Way::Move, "Move to");
                self.show_targets(ui, stranding);
                ui.add_space(Tokens::SPACE);
            }
            offer_way(ui, &mut self.way, Way::Discard, "Discard");
        });
        let to = self.outcome().0;
        if to != before {
            self.map = ValueMap::default();
        }
        let class = cx.assets().class(&ClassId::Script(stranding.script));
        if let Some(members) = class.as_ref().zip(to).and_then(|(class, to)| members_of(field_at(&class.fields, &to)?))
        {
            self.show_mapping(ui, &stranding.values, members);
        }
    }

    fn show_targets(&mut self, ui: &mut Ui, stranding: &Stranding) {
        let text = |target: &Vec<Name>| {
            let is_likely = stranding.has_likely_target && stranding.targets.first() == Some(target);
            format!("{}{}", target.join("."), if is_likely { " (likely)" } else { "" })
        };
        let list = drop_down("target").width(LIST_WIDTH);
        let shown = list.selected_text(self.target.as_ref().map(text).unwrap_or_default()).show_ui(ui, |ui| {
            for target in stranding.targets.iter().filter(|target| **target != stranding.path) {
                if ui.selectable_label(self.target.as_ref() == Some(target), text(target)).clicked() {
                    (self.way, self.target) = (Way::Move, Some(target.clone()));
                }
            }
        });
        name(ui, &shown.response, "Field to move to");
    }

    fn show_mapping(&mut self, ui: &mut Ui, values: &[Value], members: &[Name]) {
        const MOST_ROWS: usize = 5;
        const ROW_HEIGHT: f32 = Tokens::ROW_HEIGHT + Tokens::SPACE_SMALL;
        let height = values.len().min(MOST_ROWS) as f32 * ROW_HEIGHT;
        ui.add_space(Tokens::SPACE);
        ui.allocate_ui(vec2(ui.available_width(), height), |ui| {
            ui.set_height(height);
            VirtualList::new("members", values.len()).row_height(ROW_HEIGHT).max_height(height).show(ui, |ui, rows| {
                for index in rows {
                    let (size, layout) =
                        (vec2(ui.available_width(), ROW_HEIGHT), egui::Layout::left_to_right(egui::Align::Center));
                    ui.push_id(index, |ui| {
                        ui.allocate_ui_with_layout(size, layout, |ui| self.show_member(ui, &values[index], members))
                    });
                }
            });
        });
    }

    fn show_member(&mut self, ui: &mut Ui, old: &Value, members: &[Name]) {
        let text = old.as_str().map_or_else(|| old.to_string(), str::to_owned);
        ui.allocate_ui(vec2(160.0, Tokens::ROW_HEIGHT), |ui| {
            ui.set_min_width(160.0);
            ui.add(egui::Label::new(&text).truncate());
        });
        ui.label(RichText::new(icons::ARROW_RIGHT).color(Tokens::of(ui.ctx()).text_faint));
        let by_name = members.iter().find(|member| member.to_lowercase() == text.trim().to_lowercase());
        let unmapped = by_name.map_or("Leave stranded", Name::as_str);
        let mapped = self.map.get(old).map(|new| new.cloned());
        let chosen =
            mapped.as_ref().map_or(unmapped, |new| new.as_ref().and_then(Value::as_str).unwrap_or("Discard it"));
        let shown = drop_down("member").width(LIST_WIDTH).selected_text(chosen).show_ui(ui, |ui| {
            for member in members {
                if ui.selectable_label(chosen == member, member.as_str()).clicked() {
                    self.map.insert(old, Some(Value::String(member.clone())));
                }
            }
            ui.separator();
            if ui.selectable_label(mapped == Some(None), "Discard it").clicked() {
                self.map.insert(old, None);
            }
            if by_name.is_none() && ui.selectable_label(mapped.is_none(), unmapped).clicked() {
                self.map.remove(old);
            }
        });
        name(ui, &shown.response, &format!("What {text} becomes"));
    }
}

fn members_of(field: &Field) -> Option<&[Name]> {
    match &field.kind {
        FieldKind::Enum(members) => Some(members),
        FieldKind::List(item) => members_of(item),
        _ => None,
    }
}

fn name(ui: &Ui, list: &Response, label: &str) {
    ui.ctx().accesskit_node_builder(list.id, |node| node.set_label(label));
}

/// A radio button in the colours of a checkbox.
fn offer_way(ui: &mut Ui, chosen: &mut Way, way: Way, text: &str) {
    let tokens = Tokens::of(ui.ctx());
    let (fill, outline) =
        if *chosen == way { (tokens.accent, tokens.accent) } else { (tokens.field, tokens.text_faint) };
    ui.scope(|ui| {
        let widgets = &mut ui.visuals_mut().widgets;
        (widgets.inactive.bg_fill, widgets.inactive.bg_stroke) = (fill, egui::Stroke::new(1.0, outline));
        for state in [&mut widgets.hovered, &mut widgets.active] {
            (state.bg_fill, state.bg_stroke) = (fill, egui::Stroke::new(1.0, tokens.text));
        }
        for state in [&mut widgets.inactive, &mut widgets.hovered, &mut widgets.active] {
            state.fg_stroke.color = tokens.text_on_accent;
        }
        ui.radio_value(chosen, way, egui::RichText::new(text).color(tokens.text));
    });
}
