//! One drag, from press to release: snapping, typed amounts and the readout.

use egui::{Color32, Pos2, Response, Ui, vec2};
use glam::{DQuat, DVec3, Vec3};
use loam_edit::commands::{Manoeuvre, Motion};
use loam_render::Among;
use loam_ui_assets::{Axis, Tokens, format_number};
use transform_gizmo_egui::GizmoResult;

use super::super::pointing::{Aim, metres, paint_dot, paint_readout};
use super::super::view::View;
use super::grip::{Grip, resting, twist};
use super::typing::Typing;
use crate::actions::arrange::Subject;
use crate::placing::Pivot;
use crate::session::{Context, Edit, OpenWorld};

pub(super) struct Drag {
    grip: Grip,
    pub(super) view: View,
    copies: bool,
    typing: Typing,
    /// Where the library has its stand-in, from the pivot.
    unsnapped: DVec3,
    asked: Option<Manoeuvre>,
    pub(super) is_cancelled: bool,
}

struct Outcome {
    motion: Motion,
    readout: String,
    /// The vertex that it snapped to.
    vertex: Option<Vec3>,
}

impl Drag {
    pub(super) fn new(grip: Grip, view: View, copies: bool) -> Self {
        Self { grip, view, copies, typing: Typing::default(), unsnapped: DVec3::ZERO, asked: None, is_cancelled: false }
    }

    /// A click on the selection itself is still a click.
    pub(super) fn has_pointer(&self) -> bool {
        self.asked.is_some() || self.is_cancelled || !matches!(self.grip, Grip::Vertex(_) | Grip::Body(_))
    }

    #[expect(clippy::too_many_arguments)]
    pub(super) fn follow(
        &mut self,
        ui: &Ui,
        cx: &Context<'_>,
        open: &OpenWorld,
        subject: &Subject,
        aim: &Aim<'_>,
        area: &Response,
        result: Option<GizmoResult>,
    ) {
        self.typing.listen(ui);
        self.is_cancelled |= ui.input(|input| input.key_pressed(egui::Key::Escape))
            || (self.asked.is_some() && cx.session.project.gesture().is_none());
        let has_begun = area.dragged() || area.drag_stopped() || self.asked.is_some() || self.typing.amount().is_some();
        let Some(pointer) = ui.ctx().pointer_latest_pos().filter(|_| has_begun && !self.is_cancelled) else { return };
        let Some(Outcome { motion, readout, vertex }) = self.outcome(cx, subject, aim, pointer, result) else { return };
        let about_each = cx.session.tools.placing.pivot == Pivot::Each && !matches!(motion, Motion::Carry { .. });
        let manoeuvre = Manoeuvre { motion, about_each, copies: self.copies };
        if self.asked.replace(manoeuvre) != self.asked {
            // A drag that asks for nothing is cancelled, so its warning comes once.
            subject.command(cx, open, manoeuvre).into_iter().for_each(|command| cx.request(Edit::Drag(command)));
        }
        let painter = ui.painter_at(aim.view.rect);
        vertex.inspect(|vertex| paint_dot(&painter, aim.view, *vertex, Tokens::DARK.accent));
        let typed = if self.typing.text.is_empty() { String::new() } else { format!("[{}]   ", self.typing.text) };
        let text = format!("{}{typed}{readout}", if self.copies { "Copy   " } else { "" });
        paint_readout(&painter, pointer + vec2(0.0, 64.0), text, Color32::WHITE);
    }

    /// From where the library draws the handles to where snapping has put the selection. `None` hides them.
    pub(super) fn shift_of_handles(&self, subject: &Subject, view: View) -> Option<egui::Vec2> {
        let on_screen = |offset: DVec3| view.project((subject.pivot + offset).as_vec3());
        match (&self.grip, self.asked.filter(|_| !self.is_cancelled).map(|asked| asked.motion)) {
            (Grip::Move(_), Some(Motion::Translate(offset))) => Some(on_screen(offset)? - on_screen(self.unsnapped)?),
            (Grip::Vertex(_), _) | (Grip::Body(_), Some(_)) => None,
            _ => Some(egui::Vec2::ZERO),
        }
    }

    pub(super) fn finish(self, cx: &Context<'_>) {
        if let Some(manoeuvre) = self.asked.filter(|_| !self.is_cancelled) {
            cx.request(Edit::NoteMove(manoeuvre));
        }
    }

    fn outcome(
        &mut self,
        cx: &Context<'_>,
        subject: &Subject,
        aim: &Aim<'_>,
        pointer: Pos2,
        result: Option<GizmoResult>,
    ) -> Option<Outcome> {
        let (tools, typed, pivot) = (cx.session.tools, self.typing.amount(), subject.pivot);
        // The shortest decimal of a step, so that ten steps of 0.1 make 1.
        let step = |step: f32| aim.step.and_then(|_| step.to_string().parse::<f64>().ok());
        let mut vertex = None;
        let (motion, readout) = match (&self.grip, result) {
            (&Grip::Move(handle), Some(GizmoResult::Translation { total, .. })) => {
                let free = handle.only_free(total.into());
                self.unsnapped = handle.offset(free);
                vertex = aim.vertex(pointer, Among::NotOutlined).filter(|_| typed.is_none());
                let amounts = match (typed, vertex, step(tools.snap_metres)) {
                    (Some(length), ..) => handle.typed(free, length),
                    (_, Some(vertex), _) => handle.along(vertex.as_dvec3() - pivot),
                    (.., Some(step)) => handle.snapped(free, subject.anchor, step),
                    _ => free,
                };
                (Motion::Translate(handle.offset(amounts)), by_axis(amounts, handle.free.into(), metres))
            }
            (&Grip::Turn { axis, faces_view }, Some(GizmoResult::Rotation { total, .. })) => {
                let (free, start) = (-total.to_degrees(), if faces_view { 0.0 } else { twist(subject.axes, axis) });
                let snapped = step(tools.snap_degrees).map(|step| ((start + free) / step).round() * step - start);
                let degrees = typed.or(snapped).unwrap_or(free);
                let rotation = DQuat::from_axis_angle(axis, degrees.to_radians());
                (Motion::Rotate { pivot, rotation }, format!("{}°", format_number((degrees * 10.0).round() / 10.0)))
            }
            (&Grip::Scale(handle), Some(GizmoResult::Scale { total })) => {
                let free = DVec3::from(total);
                let snapped = step(tools.snap_scale).map(|step| (free / step).round().max(DVec3::ONE) * step);
                let factors = handle.factors(typed.map(DVec3::splat).or(snapped).unwrap_or(free));
                let readout = by_axis(factors, handle.free.into(), |factor| format!("×{factor:.2}"));
                (Motion::Scale { pivot, frame: handle.frame, factors }, readout)
            }
            (&Grip::Vertex(held), _) => {
                vertex = aim.nearest_vertex(pointer, Among::NotOutlined);
                let offset = vertex.or_else(|| aim.level_with(pointer, held))?.as_dvec3() - held.as_dvec3();
                let offset = typed.map_or(offset, |length| offset.normalize_or_zero() * length);
                (Motion::Translate(offset), by_axis(offset, [true; 3], metres))
            }
            (Grip::Body(corners), _) => {
                let footing = aim.footing(pointer, true, None);
                let readout = by_axis(footing.point.as_dvec3(), [true; 3], metres);
                (resting(subject, corners, footing, tools.placing.tilts), format!("At   {readout}"))
            }
            _ => return None,
        };
        Some(Outcome { motion, readout, vertex })
    }
}

fn by_axis(amounts: DVec3, is_shown: [bool; 3], text: impl Fn(f64) -> String) -> String {
    let shown = (0..3).filter(|index| is_shown[*index]);
    Vec::from_iter(shown.map(|index| format!("{} {}", Axis::ALL[index].letter(), text(amounts[index])))).join("   ")
}
