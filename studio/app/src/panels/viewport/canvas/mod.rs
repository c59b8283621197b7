//! Editing a game's interface in the viewport. The preview lays it out and the renderer draws it; this adds the frame of
//! the game's window, the outlines and the handles.

mod drag;
mod element;
mod grips;
mod guides;
mod screen;

use drag::{Drag, Manner};
use egui::{Color32, Pos2, Rect, Response, Sense, Stroke, StrokeKind, Ui, WidgetInfo, WidgetType};
pub(super) use element::Element;
use grips::{HANDLE, grip, handles, nudge, resize_cursor, selected};
use loam_scene::Key;
use loam_ui_assets::Tokens;
use screen::{ScreenFrame, Zoom};

use super::picking::Picker;
use super::pointing::press;
use super::view::View;
use crate::session::{Context, Session};

#[derive(Default)]
pub(super) struct Canvas {
    /// The pane that has the game's screen, and where. `None` in a world with nothing on its screen.
    screen: Option<(usize, View, ScreenFrame)>,
    /// A hidden screen is still laid out, since the grid asks where things are.
    is_shown: bool,
    /// With the world that it is for.
    zoom: Option<(Key, Zoom)>,
    drag: Option<Drag>,
}

const GRAB_RADIUS: f32 = 6.0;
/// In a split, the pane that starts out in perspective.
const SPLIT_PANE: usize = 3;

impl Canvas {
    pub(super) fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    /// The frame of the game's screen, if this pane shows it.
    pub(super) fn frame_in(&self, pane: usize) -> Option<ScreenFrame> {
        self.screen.filter(|(own, ..)| *own == pane && self.is_shown).map(|(.., frame)| frame)
    }

    pub(super) fn is_zoomed(&self) -> bool {
        self.zoom.is_some()
    }

    pub(super) fn zoom_out(&mut self) {
        self.zoom = None;
    }

    /// Draws the frame and the outlines, and gives the elements that the pane shows, from back to front.
    pub(super) fn show(&mut self, ui: &Ui, cx: &Context<'_>, pane: usize, view: View) -> Vec<Element> {
        let session = cx.session;
        let frames = if session.play.is_none() { session.stage.preview.ui_frames() } else { Vec::new() };
        let painter = ui.painter_at(view.rect);
        if !session.tools.four_views || pane == SPLIT_PANE {
            self.zoom.take_if(|(world, _)| cx.selection().world() != Some(*world));
            self.is_shown = session.tools.screen_interface;
            let has_screen = session.play.is_none() && session.stage.preview.has_screen_ui();
            self.screen = has_screen.then(|| (pane, view, self.fitted(session, view, ui.pixels_per_point())));
        }
        let screen = self.frame_in(pane);
        if let Some(screen) = screen {
            screen.paint(&painter);
            let area = ui.interact(screen.rect, ui.id().with("game screen"), Sense::empty());
            area.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Game screen"));
        }
        let elements = Vec::from_iter(frames.into_iter().filter_map(|frame| Element::new(frame, view, screen)));
        let selected = elements.iter().filter(|it| cx.selection().contains(it.frame.entity));
        selected.for_each(|it| it.paint_outline(&painter, Stroke::new(1.5, Tokens::DARK.accent)));
        elements
    }

    /// Lays the interface out for its frame, and tells which part of this pane's picture that is.
    pub(super) fn prepare(&self, ctx: &egui::Context, session: &mut Session, pane: usize) -> Option<[f32; 4]> {
        let (_, view, frame) = self.screen.filter(|(own, ..)| *own == pane && session.play.is_none())?;
        let crate::stage::Stage { preview, scene, .. } = &mut session.stage;
        let before = scene.revision();
        preview.set_screen(Some(frame.screen()), &mut |change| scene.apply(change));
        if scene.revision() != before {
            // The outlines of this frame were for the old layout.
            ctx.request_repaint();
        }
        self.is_shown.then(|| frame.shares_of(view.rect))
    }

    /// Zooms in on the selection, or out again if it has done so. Tells whether the selection is on the screen.
    pub(super) fn frame_selection(&mut self, session: &Session) -> bool {
        let selection = session.project.selection();
        let frames =
            selection.entities().iter().map(|key| session.stage.preview.ui_frame(*key).filter(|it| it.place.is_none()));
        let frames = frames.collect::<Option<Vec<_>>>().filter(|frames| !frames.is_empty());
        let zoom = self.screen.zip(frames.as_ref()).and_then(|((_, view, screen), frames)| {
            let bounds = frames.iter().filter_map(|frame| Element::new(*frame, view, Some(screen))?.bounds());
            screen.zoom_on(bounds.reduce(Rect::union)?)
        });
        let is_repeat = self.zoom.zip(zoom).is_some_and(|((_, old), new)| old.is_like(new));
        self.zoom = selection.world().zip(zoom).filter(|_| !is_repeat);
        frames.is_some()
    }

    /// Draws the handles and follows the pointer and the arrow keys. Tells whether the pointer is theirs.
    pub(super) fn follow(&mut self, ui: &Ui, picker: &Picker<'_>, area: &Response) -> bool {
        let (cx, painter) = (picker.cx, ui.painter_at(picker.view.rect));
        let (pointer, modifiers) = ui.input(|input| (input.pointer.clone(), input.modifiers));
        let selected = Vec::from_iter(selected(picker));
        let handles = Vec::from_iter(selected.iter().flat_map(handles));
        for (.., at) in &handles {
            let square = Rect::from_center_size(*at, egui::Vec2::splat(HANDLE));
            painter.rect(square, 1, Color32::WHITE, (1.0, Tokens::DARK.accent), StrokeKind::Outside);
        }
        let handle_at = |point: Pos2| handles.iter().find(|(.., at)| at.distance(point) <= GRAB_RADIUS);
        if let Some(press) = press(ui, area).filter(|_| self.drag.is_none()) {
            self.drag = match handle_at(press) {
                Some(&(lead, sides, _)) => Some(Drag::new(picker, lead, selected.clone(), Some(sides), press)),
                None => grip(picker, &selected, press).map(|(lead, held)| Drag::new(picker, lead, held, None, press)),
            };
        }
        let Some(drag) = &mut self.drag else {
            let hover = area.hover_pos().filter(|_| !pointer.any_down());
            match hover.and_then(handle_at) {
                Some((held, _, at)) => ui.ctx().set_cursor_icon(resize_cursor(held, *at)),
                None => hover.and_then(|at| picker.elements_at(at).next()).into_iter().for_each(|element| {
                    element.paint_outline(&painter, Stroke::new(1.0, Color32::from_white_alpha(170)));
                }),
            }
            if hover.is_some() && ui.memory(|memory| memory.focused().is_none()) {
                nudge(ui, picker, &selected);
            }
            return false;
        };
        drag.is_cancelled |= ui.input(|input| input.key_pressed(egui::Key::Escape))
            || (drag.has_begun() && cx.session.project.gesture().is_none());
        let has_moved = area.dragged() || area.drag_stopped() || drag.has_begun();
        if let Some(at) = pointer.latest_pos().filter(|_| has_moved && !drag.is_cancelled) {
            let on_grid = cx.session.tools.snapping != modifiers.command;
            drag.follow(&painter, picker, at, Manner { on_grid, is_constrained: modifiers.shift });
        }
        // A click on an element is still a click, and a press on one is not the gizmo's.
        let has_pointer = has_moved || drag.sides.is_some() || pointer.primary_down();
        self.drag.take_if(|_| !pointer.primary_down());
        has_pointer
    }

    fn fitted(&self, session: &Session, view: View, pixels_per_point: f32) -> ScreenFrame {
        ScreenFrame::fitted(session, view.rect, self.zoom.map(|(_, zoom)| zoom), pixels_per_point)
    }
}
