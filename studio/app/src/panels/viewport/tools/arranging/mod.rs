//! Tools that arrange the selection by their options. The world shows the real result while those are set: putting the
//! tool down keeps it as one step, and Escape takes it back.

mod array;
mod controls;
mod plans;

pub(super) use array::Array;
use egui::{Painter, Response, Ui};
use glam::Vec3;
use loam_edit::commands;
use loam_scene::arrange::{self, Measured};
use loam_scene::{Bounds, EditError, Key, WorldEditor};
use loam_ui_assets::primary_button;
pub(super) use plans::{Align, Mirror, Vary};

use super::super::pointing::Aim;
use super::super::view::View;
use super::{Picker, Tool};
use crate::actions::arrange::Subject;
use crate::actions::view::change;
use crate::preferences::ToolKind;
use crate::session::{Context, Edit};

/// A tool's options.
pub(super) trait Plan: Copy + PartialEq + Send + 'static {
    fn new(before: &Before) -> Self;

    fn show_options(&mut self, ui: &mut Ui, before: &Before);

    fn hint(&self) -> &'static str {
        ""
    }

    /// Takes the place where the viewport is clicked or dragged, and the grid's step while snapping.
    fn point_at(&mut self, _spot: Vec3, _step: Option<f64>, _before: &Before) {}

    fn paint(&self, _painter: &Painter, _view: View, _before: &Before) {}

    fn verb(&self) -> &'static str;

    /// Returns the entities to select, if they are others.
    fn apply(self, editor: &mut WorldEditor<'_>, keys: &[Key], measured: &[Measured]) -> Applied;
}

type Applied = Result<Option<Vec<Key>>, EditError>;

/// The selection when the tool was taken up.
pub(super) struct Before {
    subject: Subject,
    measured: Vec<Measured>,
    bounds: Bounds,
}

struct Arranger<P> {
    state: Option<(P, Before)>,
    shown: Option<P>,
}

pub(super) fn tool<P: Plan>() -> Box<dyn Tool> {
    Box::new(Arranger::<P> { state: None, shown: None })
}

impl Before {
    fn find(cx: &Context<'_>) -> Option<Self> {
        let subject = Subject::find(cx)?;
        let measured = arrange::measure(&cx.open.as_ref()?.world, &subject.entities, cx.session);
        let bounds = measured.iter().map(|entity| entity.bounds).reduce(Bounds::union)?;
        Some(Self { subject, measured, bounds })
    }
}

impl<P: Plan> Arranger<P> {
    fn try_out(&mut self, cx: &Context<'_>) {
        let (Some((plan, before)), Some(open)) = (&self.state, &cx.open) else { return };
        if self.shown.replace(*plan) != self.shown {
            let (plan, measured) = (*plan, before.measured.clone());
            let edit = move |editor: &mut WorldEditor<'_>, keys: &[Key]| plan.apply(editor, keys, &measured);
            cx.request(Edit::Try(commands::arranging(
                plan.verb(),
                open.key,
                &open.world,
                &before.subject.entities,
                edit,
            )));
        }
    }
}

impl<P: Plan> Tool for Arranger<P> {
    fn show_options(&mut self, ui: &mut Ui, cx: &Context<'_>) {
        let is_under_way = cx.session.is_trying();
        if self.shown.is_none() {
            self.state = Before::find(cx).map(|before| (P::new(&before), before));
            self.state.is_none().then(|| cx.warn("Select something that is not locked first"));
        } else if !is_under_way {
            self.state = None;
        }
        let finish = || change(cx, |tools| tools.in_hand = ToolKind::Select);
        let Some((plan, before)) = &mut self.state else { return finish() };
        let has_keys = !ui.ctx().egui_wants_keyboard_input();
        let is_entered = has_keys && ui.input(|input| input.key_pressed(egui::Key::Enter));
        // First, so that a narrow bar cannot hide them.
        let is_applied = primary_button(ui, "Apply").on_hover_text("Enter").clicked();
        let is_cancelled = ui.button("Cancel").on_hover_text("Escape").clicked();
        ui.separator();
        plan.show_options(ui, before);
        self.try_out(cx);
        is_cancelled.then(|| cx.request(Edit::CancelDrag));
        (is_entered || is_applied || is_cancelled).then(finish);
    }

    fn hint(&self, _: &Context<'_>) -> &'static str {
        self.state.as_ref().map_or("", |(plan, _)| plan.hint())
    }

    fn show(&mut self, ui: &Ui, picker: &Picker<'_>, area: &Response) -> bool {
        let Some((plan, before)) = &mut self.state else { return true };
        let is_pointing = ui
            .input(|input| (input.pointer.primary_down() || input.pointer.primary_released()) && !input.modifiers.alt);
        if let Some(at) = area.interact_pointer_pos().filter(|_| is_pointing) {
            // The result itself is under the pointer, so surfaces would make it chase itself.
            let aim = Aim::new(ui, picker.cx, picker.view);
            let vertex = aim.vertex(at, loam_render::Among::NotOutlined);
            let spot = vertex.or_else(|| aim.level_with(at, before.subject.anchor.as_vec3()));
            let step = aim.step.filter(|_| vertex.is_none()).map(|_| picker.cx.session.tools.grid_step());
            spot.inspect(|spot| plan.point_at(*spot, step, before));
        }
        plan.paint(&ui.painter_at(picker.view.rect), picker.view, before);
        self.try_out(picker.cx);
        true
    }

    fn echo(&self, ui: &Ui, picker: &Picker<'_>, _: &Response) {
        if let Some((plan, before)) = &self.state {
            plan.paint(&ui.painter_at(picker.view.rect), picker.view, before);
        }
    }

    fn is_busy(&self) -> bool {
        false
    }

    fn put_down(&mut self) {
        (self.state, self.shown) = (None, None);
    }
}
