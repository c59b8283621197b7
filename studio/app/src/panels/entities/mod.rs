//! The entity tree. Only the rows on screen are drawn.

mod branches;
mod drops;
mod keyboard;
mod marks;
mod outline;

use egui::{Layout, Ui};
use loam_edit::commands;
use loam_scene::{Entity, Key, Place};
use loam_ui_assets::{
    ListRow, RenameOutcome, RowToggle, Tokens, VirtualList, empty_state, icon_button, icons, search_field,
};
use outline::Outline;

use super::change_marks::ChangeMarks;
use super::{list_selection, toolbar};
use crate::actions::edit::{ENTITY_MENU, Flag, HIDDEN, LOCKED};
use crate::actions::{self, create, view};
use crate::looks::entity_icon;
use crate::session::{Context, DraggedEntities, OpenWorld};

#[derive(Default)]
pub(crate) struct EntitiesPanel {
    outline: Outline,
    keyboard: keyboard::Keyboard,
    marks: marks::Marks,
    changes: ChangeMarks,
    renaming: Option<(Key, String)>,
    /// The active entity that was last scrolled to.
    revealed: Option<Key>,
    /// The world or type that was listed last.
    listed: Option<Key>,
}

const TOGGLES: [(&Flag, [&str; 2]); 2] =
    [(&HIDDEN, [icons::EYE, icons::EYE_SLASH]), (&LOCKED, [icons::LOCK_SIMPLE_OPEN, icons::LOCK_SIMPLE])];

/// How far up a row looks for a hidden or inactive ancestor, so that a deep chain costs a frame no more.
const MOST_ANCESTORS: usize = 64;

impl EntitiesPanel {
    pub(crate) fn rename(&mut self, key: Key, name: &str) {
        (self.renaming, self.revealed) = (Some((key, name.to_owned())), None);
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>) {
        let Some(open) = &cx.open else {
            let (title, hint) = match &cx.session.play {
                Some(play) if play.shown.who.is_client() => {
                    ("Not in the game", "A client has entities once it has joined.")
                }
                _ => ("No world is open", "Choose File > New world."),
            };
            return empty_state(ui, icons::GLOBE_HEMISPHERE_WEST, title, hint);
        };
        toolbar(ui, Layout::right_to_left, |ui| {
            let add = icon_button(ui, icons::PLUS, "Add an entity", None);
            egui::Popup::menu(&add).show(|ui| actions::show_menu(ui, create::ENTITY_MENU, cx));
            let field = search_field(ui, &mut self.outline.typed, "Search entities");
            if field.has_focus() && ui.input(|input| input.key_pressed(egui::Key::ArrowDown)) {
                field.surrender_focus();
            }
            if field.changed() {
                self.revealed = None;
            }
            self.outline.follow_search(cx, open, field.has_focus());
        });
        self.outline.refresh(open);
        self.keyboard.follow(ui, cx, open, &mut self.outline);
        self.revealed.take_if(|_| self.keyboard.opens_menu);

        let active = cx.selection().active();
        let to_reveal = active.filter(|_| std::mem::replace(&mut self.revealed, active) != active);
        self.revealed = active;
        if let Some(key) = to_reveal {
            self.outline.set_expanded(open.world.lineage(key).skip(1), true);
        }
        if self.listed.replace(open.key) != self.listed && cx.session.is_type(open.key) {
            self.outline.set_expanded(open.world.root(), true);
        }
        self.outline.refresh(open);
        self.changes.follow(cx, Some(open.key));
        if self.outline.row_count() == 0 {
            self.show_empty_state(&mut ui.new_child(egui::UiBuilder::new()));
        }

        let list = VirtualList::new("entities", self.outline.row_count())
            .scroll_to_row(to_reveal.and_then(|key| self.outline.index_of(&open.world, key)))
            .bottom_padding(Tokens::ROW_HEIGHT * 2.0);
        let show_rows = |ui: &mut Ui, range: std::ops::Range<usize>| {
            let rows = Vec::from_iter(self.outline.rows_from(&open.world, range.start).take(range.len()));
            rows.into_iter().for_each(|row| self.show_row(ui, cx, open, row));
        };
        let below = list.show(ui, show_rows).response;
        if below.clicked() {
            cx.select([]);
        }
        below.context_menu(|ui| actions::show_menu(ui, create::ENTITY_MENU, cx));
        if active.is_none() {
            self.keyboard.show_menu(&below, create::ENTITY_MENU, cx);
        }
        if drops::accept(&below, cx, open, Place::LastIn(None)) {
            ui.painter().hline(below.rect.x_range(), below.rect.top(), (2.0, Tokens::of(ui.ctx()).accent));
        }
    }

    fn show_empty_state(&self, ui: &mut Ui) {
        if self.outline.awaits_matches() {
            empty_state(ui, icons::MAGNIFYING_GLASS, "Searching…", "");
        } else if self.outline.is_searching() {
            empty_state(
                ui,
                icons::MAGNIFYING_GLASS,
                "Nothing matches",
                "Search finds names, tags and component classes.",
            );
        } else {
            empty_state(
                ui,
                icons::TREE_VIEW,
                "This world is empty",
                "Click + to add a shape, or drag a model in from Assets.",
            );
        }
    }

    fn show_row(&mut self, ui: &mut Ui, cx: &Context<'_>, open: &OpenWorld, (key, depth): (Key, usize)) {
        let Some(entity) = open.world.entity(key) else { return };
        let has_children = !self.outline.is_searching() && !open.world.children(Some(key)).is_empty();
        let parent = entity.parent.filter(|_| self.outline.is_searching()).and_then(|parent| open.world.entity(parent));
        let place = parent.map(|parent| format!("in {}", parent.name()));
        let tags = Vec::from_iter(entity.tags().chain(place.as_deref())).join(", ");
        let mut row = describe(ui, open, key, entity)
            .depth(depth)
            .expander(has_children.then(|| self.outline.is_expanded(key)))
            .trailing_text(&tags)
            .change(self.changes.of(key, !has_children || !self.outline.is_expanded(key)))
            .selected(cx.selection().contains(key));
        row = self.marks.add(row, Tokens::of(ui.ctx()), cx, open, key);
        let problems = Vec::from_iter(cx.session.problems.in_world.of_entity(key).map(|it| it.message.as_str()));
        let problems = problems.join("\n");
        if !problems.is_empty() {
            row = row.badge(icons::WARNING_CIRCLE, Tokens::of(ui.ctx()).error, &problems);
        }
        if let Some((_, name)) = self.renaming.as_mut().filter(|(renamed, _)| *renamed == key) {
            row = row.rename(name);
        }
        let shown = row.show(ui);

        if let Some(outcome) = shown.rename
            && let Some((_, name)) = self.renaming.take()
            && outcome == RenameOutcome::Committed
            && !name.trim().is_empty()
        {
            let label = format!("Rename {} to {}", entity.name(), name.trim());
            cx.request(commands::set_property(label, open.key, &[key], "name", name.trim().into()));
        }
        let modifiers = ui.input(|input| input.modifiers);
        if shown.expander_clicked {
            let reach = if modifiers.alt || modifiers.shift { usize::MAX } else { 1 };
            let parents = open.world.subtree(key).take(reach).filter(|key| !open.world.children(Some(*key)).is_empty());
            self.outline.set_expanded(parents, !self.outline.is_expanded(key));
        }
        let affected = || if cx.selection().contains(key) { cx.selection().entities().to_vec() } else { vec![key] };
        if let Some(toggle) = shown.toggle_clicked {
            TOGGLES[toggle].0.toggle(cx, open, &affected());
        }

        let response = &shown.response;
        if response.clicked() && !cx.pick_reference(key) {
            let rows = self.outline.rows_from(&open.world, 0).map(|(key, _)| key);
            let selected = list_selection::after_click(key, modifiers, cx.selection().entities(), rows);
            self.revealed = selected.last().copied();
            cx.select(selected);
        } else if response.secondary_clicked() {
            cx.select(affected());
        }
        if response.double_clicked() && modifiers.is_none() {
            view::FRAME.trigger(cx);
        }
        if response.drag_started_by(egui::PointerButton::Primary) {
            response.dnd_set_drag_payload(DraggedEntities(affected()));
        }
        response.context_menu(|ui| actions::show_menu(ui, ENTITY_MENU, cx));
        if cx.selection().active() == Some(key) {
            self.keyboard.show_menu(response, ENTITY_MENU, cx);
        }
        drops::on_row(ui, &shown, cx, open, key, has_children && self.outline.is_expanded(key));
    }
}

/// The parts of a row that the entity alone decides.
fn describe<'a>(ui: &Ui, open: &OpenWorld, key: Key, entity: &'a Entity) -> ListRow<'a> {
    let tokens = Tokens::of(ui.ctx());
    let mut lineage = open.world.lineage(key).take(MOST_ANCESTORS).filter_map(|key| open.world.entity(key));
    let is_typed = entity.instance_of().or(entity.owning_instance()).is_some();
    let name = if entity.name().trim().is_empty() { "(no name)" } else { entity.name() };
    let mut row = ListRow::new(key, name)
        .icon(entity_icon(entity), if is_typed { tokens.axis_z } else { tokens.text_dim })
        .dimmed(lineage.any(|entity| entity.is_hidden() || !entity.is_active()));
    if entity.is_orphaned() {
        row = row.badge(
            icons::WARNING,
            tokens.warning,
            "It is no longer in its type, and is kept for what was added to it",
        );
    } else if !entity.is_active() {
        row = row.badge(icons::POWER, tokens.text_dim, "Inactive");
    }
    TOGGLES.into_iter().fold(row, |row, (flag, icons)| {
        let active = (flag.is_set)(entity);
        row.toggle(RowToggle { icon: icons[usize::from(active)], label: flag.verbs[usize::from(!active)], active })
    })
}
