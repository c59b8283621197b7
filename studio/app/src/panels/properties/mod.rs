//! The property grid. Its rows come from the schema, but for an `Animator`'s scrubber, morph weights and a mesh's slots.

mod add_component;
mod anchors;
mod asset_page;
mod binding;
mod bulk_settings;
mod cards;
mod color;
mod control;
mod editors;
mod geometry;
mod graph;
mod graph_settings;
mod groups;
mod injections;
mod kinds;
mod links;
mod lists;
mod message;
mod node_page;
mod overrides;
mod parameter_form;
mod preview;
mod references;
mod rehearsal;
mod replacing;
mod rows;
mod scrubber;
mod senders;
mod sheet;
mod source_card;
mod sources;
mod stranded;
mod units;

use asset_page::AssetPage;
use binding::Binding;
use eframe::egui_wgpu::RenderState;
use egui::{Frame, Margin, RichText, ScrollArea, Ui};
use loam_edit::{Selection, commands};
use loam_scene::{AssetKind, Key, builtin};
use loam_ui_assets::{Tokens, empty_state, icons, reveal_focus, strong, tab_home, with_wide_labels};
use scrubber::Scrubber;
use sheet::Section;

use crate::actions::file;
use crate::looks::{counted, entity_icon};
use crate::session::{Context, Latest, MOST_WITHIN_A_FRAME, OpenWorld, Session};

#[derive(Default)]
pub(crate) struct PropertiesPanel {
    sections: Vec<Section>,
    /// The sections of a large selection, for a revision of the session.
    comparison: Latest<(u64, Selection), Vec<Section>>,
    /// The large selection that the sections are of.
    compared: Option<Selection>,
    kinds: kinds::KindReadings,
    assets: AssetPage,
    overrides: overrides::Overrides,
    node_page: Option<node_page::NodePage>,
    /// The session's revision that those were made for.
    made_for: Option<u64>,
    scrubber: Scrubber,
    rehearsal: rehearsal::Rehearsal,
    /// The entity whose scrubber was on screen in this frame, and the clip and seconds that it stood at.
    scrubbed: Option<(Key, Option<(Key, f32)>)>,
    /// The entity that the viewport may be showing in such a pose.
    posed: Option<Key>,
}

/// While this many entities are dragged, the grid waits for the drag to end.
const TOO_MANY_TO_FOLLOW: usize = 1000;

const SETTINGS: [AssetKind; 3] = [AssetKind::Material, AssetKind::World, AssetKind::Settings];

impl PropertiesPanel {
    pub(crate) fn new(gpu: Option<RenderState>) -> Self {
        Self { assets: AssetPage::new(gpu), ..Self::default() }
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>) {
        self.refresh(cx);
        tab_home(ui, |ui| self.show_page(ui, cx));
    }

    fn show_page(&mut self, ui: &mut Ui, cx: &Context<'_>) {
        if let Some(page) = &self.node_page {
            return page.show(ui, cx);
        }
        if !cx.session.selected_assets.is_empty() {
            // Settings and materials have long names and few vectors; a model has long facts.
            let has_long_names = |key: &Key| cx.assets().kind(*key).is_some_and(|kind| SETTINGS.contains(&kind));
            return match cx.session.selected_assets.iter().all(has_long_names) {
                true => with_wide_labels(ui, |ui| self.assets.show(ui, cx, &self.sections)),
                false => self.assets.show(ui, cx, &self.sections),
            };
        }
        let count = cx.selection().entities().len();
        if self.sections.is_empty() && count > MOST_WITHIN_A_FRAME {
            return empty_state(ui, icons::STACK, &counted(count, "entity", "entities"), "Comparing their fields…");
        }
        if self.sections.is_empty() {
            empty_state(
                ui,
                icons::CURSOR_CLICK,
                "Nothing is selected",
                "Click an entity or an asset to see its fields.",
            );
            let settings = &file::WORLD_SETTINGS;
            if (settings.is_enabled)(cx) && ui.vertical_centered(|ui| ui.button(settings.name)).inner.clicked() {
                settings.trigger(cx);
            }
            return;
        }
        let page = ui.max_rect();
        scrolling(ui, "entities", 6, |ui| cx.open.iter().for_each(|open| self.show_entities(ui, cx, open)));
        add_component::accept_dropped_scripts(ui, cx, page);
    }

    /// Draws the preview, plays effects and poses the scrubbed entity. Call it in every frame, after the edits and before the viewport.
    pub(crate) fn draw(&mut self, ctx: &egui::Context, session: &mut Session, shows_viewport: bool) {
        self.assets.preview.draw(ctx, session);
        self.rehearsal.advance(ctx, session, shows_viewport);
        // While a game runs, the scene is the game's.
        if session.play.is_some() {
            return;
        }
        let (entity, moment) = self.scrubbed.take().unzip();
        if let Some(left) = std::mem::replace(&mut self.posed, entity).filter(|left| Some(*left) != entity) {
            session.stage.scrub(left, None);
        }
        match entity {
            Some(entity) => session.stage.scrub(entity, moment.flatten()),
            None => self.scrubber = Scrubber::default(),
        }
    }

    fn refresh(&mut self, cx: &Context<'_>) {
        let entities = cx.selection().entities();
        if entities.len() > TOO_MANY_TO_FOLLOW && cx.session.project.gesture().is_some() {
            return;
        }
        let is_large = entities.len() > MOST_WITHIN_A_FRAME && cx.session.selected_assets.is_empty();
        if self.made_for.replace(cx.session.revision) != self.made_for {
            self.node_page = cx.session.graphs.selection.as_ref().and_then(|it| node_page::NodePage::of(cx, it));
            self.assets.refresh(cx);
            self.overrides = overrides::Overrides::of(cx);
            self.compared.take_if(|compared| !is_large || compared != cx.selection());
            if self.compared.is_none() {
                self.sections = match (&cx.session.selected_assets[..], &cx.open) {
                    (only @ [_], _) => Section::of_assets(only, cx.assets()).into_iter().collect(),
                    ([], Some(open)) if !is_large => Section::of_entities(open, entities, cx.assets()),
                    _ => Vec::new(),
                };
                self.kinds.annotate(cx, &mut self.sections);
            }
        }
        self.compare(cx, is_large);
    }

    /// Has another thread make the sections of a large selection. After an edit, the old ones stay until then.
    fn compare(&mut self, cx: &Context<'_>, is_large: bool) {
        let prepare = |(_, selection): &(u64, Selection)| {
            let (open, selection, library) = (cx.open.clone(), selection.clone(), cx.session.project.library());
            move || open.map(|open| Section::of_entities(&open, selection.entities(), &*library)).unwrap_or_default()
        };
        let question = is_large.then(|| (cx.session.revision, cx.selection().clone()));
        if let Some(((_, selection), sections)) = self.comparison.ask(cx, question, prepare)
            && is_large
            && selection == *cx.selection()
        {
            (self.sections, self.compared) = (sections, Some(selection));
            self.kinds.annotate(cx, &mut self.sections);
        }
    }

    fn show_entities(&mut self, ui: &mut Ui, cx: &Context<'_>, open: &OpenWorld) {
        let Some((properties, components)) = self.sections.split_first() else { return };
        let entities = cx.selection().entities();
        let only = if let [only] = entities { open.world.entity(*only) } else { None };
        let subject = commands::subject(&open.world, entities);
        show_heading(ui, only.map_or(icons::STACK, |entity| entity_icon(entity)), &subject);

        if let [only] = entities {
            overrides::show_type(ui, cx, open, *only);
        }
        ui.push_id(cx.selection().active(), |ui| {
            let binding = Binding::new(cx, &properties.owner, &subject);
            // The tree has the switches for these.
            let rows = properties.rows.iter().filter(|row| !matches!(row.field.name.as_str(), "hidden" | "locked"));
            rows.for_each(|row| rows::show_field(ui, &binding, row, 0));
        });
        ui.add_space(Tokens::SPACE_SMALL);
        let is_flat = |key: &Key| open.world.entity(*key).is_some_and(|entity| crate::interface::is_flat(entity));
        // The first is the transform, which means nothing on a screen.
        for (index, section) in components.iter().enumerate().skip(usize::from(entities.iter().all(is_flat))) {
            let is_scrubbable = section.class_id == builtin::ANIMATOR.id && cx.session.play.is_none();
            cards::show_card_with(ui, cx, section, index, &subject, |ui| {
                self.rehearsal.show(ui, cx, section);
                if let ([entity], Some((animator, _)), true, None) =
                    (entities, &section.component, is_scrubbable, self.scrubbed)
                {
                    let moment = self.scrubber.show_for(ui, cx, *entity, &animator.values);
                    self.scrubbed = Some((*entity, moment));
                }
            });
        }
        if entities.len() > 1 {
            let note = RichText::new("Only shared components are shown.").color(Tokens::of(ui.ctx()).text_faint);
            ui.vertical_centered(|ui| ui.label(note));
        }
        self.overrides.show(ui, cx);
        ui.add_space(Tokens::SPACE_SMALL);
        add_component::show_button(ui, cx, open);
    }
}

/// Fills the rest of the panel. Pages with the same salt share how far they are scrolled.
fn scrolling(ui: &mut Ui, salt: impl std::hash::Hash, top: i8, add_contents: impl FnOnce(&mut Ui)) {
    let area = ScrollArea::vertical().id_salt(salt).auto_shrink(false);
    area.show(ui, |ui| {
        Frame::new().inner_margin(Margin { top, ..Margin::same(6) }).show(ui, add_contents);
        reveal_focus(ui);
    });
}

fn show_heading(ui: &mut Ui, icon: &str, title: &str) {
    ui.horizontal(|ui| {
        ui.add_space(Tokens::SPACE_SMALL);
        ui.label(RichText::new(icon).size(Tokens::TEXT_HEADING + 2.0).color(Tokens::of(ui.ctx()).accent));
        let heading = ui.add(egui::Label::new(strong(title).size(Tokens::TEXT_HEADING - 2.0)).truncate());
        ui.ctx().accesskit_node_builder(heading.id, |node| node.set_value(format!("Properties of {title}")));
    });
    ui.add_space(Tokens::SPACE_SMALL);
}
