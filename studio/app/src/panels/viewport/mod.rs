//! The 3D view of the open world.

mod aiming;
mod axes;
mod bars;
mod bookmarks;
mod brush_edges;
mod buttons;
mod cameras;
mod canvas;
mod colliders;
mod controls;
mod debug_shapes;
mod dropping;
mod emitters;
mod game_input;
mod game_view;
mod ghosts;
mod gizmo;
mod knobs;
mod links;
mod markers;
mod navigation;
mod orbit;
mod panes;
mod picking;
mod picture;
mod pilot;
mod pointer;
mod pointing;
mod points;
mod reach;
mod signs;
mod tools;
mod type_bar;
mod view;
mod walkable;

pub(crate) use cameras::Cameras;
use eframe::egui_wgpu::RenderState;
use egui::{Pos2, StrokeKind, Ui};
use game_input::GameInput;
use game_view::{PlaySigns, game_camera};
use glam::Vec3;
use loam_ui_assets::{Tokens, empty_state, icons};
use navigation::Navigation;
use picking::Picker;

use crate::actions::file;
use crate::session::{Context, Play};

pub(super) use orbit::Orbit;
pub(super) use picture::Picture;
pub(super) use view::View;

#[derive(Default)]
pub(crate) struct ViewportPanel {
    pub(crate) cameras: Cameras,
    panes: [panes::Pane; 4],
    /// In a split, the pane that has the pointer.
    hovered_pane: Option<usize>,
    pilot: Option<pilot::Pilot>,
    bookmarks: bookmarks::BookmarkList,
    navigation: Navigation,
    handles: gizmo::Handles,
    canvas: canvas::Canvas,
    knobs: knobs::Knobs,
    points: points::Points,
    toolbox: tools::Toolbox,
    colliders: colliders::Colliders,
    brush_edges: brush_edges::BrushEdges,
    ghosts: ghosts::Ghosts,
    box_corner: Option<Pos2>,
    game_input: GameInput,
    play_signs: PlaySigns,
}

impl ViewportPanel {
    pub(crate) fn new(gpu: Option<RenderState>) -> Self {
        let mut panel = Self::default();
        panel.panes[panel.live_pane()].picture = gpu.map(Picture::new);
        panel
    }

    pub(crate) fn is_flying(&self) -> bool {
        self.navigation.is_flying
    }

    pub(crate) fn give_game_attention(&mut self) {
        self.game_input.give_attention();
    }

    /// Call it before any panel is drawn.
    pub(crate) fn forward_game_input(&mut self, ui: &Ui, cx: &Context<'_>) {
        self.game_input.forward(ui, cx);
    }

    /// Where in the window a point of the world was last shown.
    pub(crate) fn project(&self, point: Vec3) -> Option<Pos2> {
        self.panes[self.live_pane()].view?.project(point)
    }

    /// Where to put something new: on what lies in the middle of the view.
    pub(crate) fn spot_in_view(&self, cx: &Context<'_>) -> Vec3 {
        let orbit = self.live_orbit(cx.open.as_ref());
        let spot = |view: View| dropping::spot_under(cx, view, view.rect.center(), orbit.distance());
        self.panes[self.live_pane()].view.map_or(orbit.pivot(), spot)
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>) {
        let play = cx.session.play.as_ref();
        if let Some((who, ending)) = play.and_then(|play| Some((play.shown.who, play.shown.ending.as_ref()?))) {
            return game_view::show_ending(ui, cx, who, ending);
        }
        if let Some(play) = play.filter(|play| !play.is_inspected || cx.open.is_none()) {
            return self.show_game(ui, cx, play);
        }
        let Some(open) = &cx.open else {
            empty_state(
                ui,
                icons::GLOBE_HEMISPHERE_WEST,
                "No world is open",
                "Make one, or double-click one in Assets.",
            );
            if ui.vertical_centered(|ui| ui.button("New world")).inner.clicked() {
                file::NEW_WORLD.trigger(cx);
            }
            return;
        };
        controls::show_toolbar(ui, cx, open, |ui| self.bookmarks.show(ui, cx, &mut self.cameras));
        type_bar::show(ui, cx, open);
        // The options lie beside the strip, so that its buttons stay put as tools come and go.
        let beside = bars::show_tool_strip(ui, cx);
        let mut options = ui.new_child(egui::UiBuilder::new().max_rect(beside));
        self.toolbox.show_options(&mut options, cx);
        let room = beside.with_min_y(options.cursor().top());
        self.pilot.take_if(|pilot| pilot.camera(&open.world).is_none());
        self.ghosts.follow(cx, open);
        let areas = self.show_panes(ui, room, cx.session.tools.four_views);
        for (pane, area) in &areas {
            let is_live = *pane == self.live_pane();
            if is_live {
                self.navigate(ui, cx, open, area);
            } else if let Some(pilot) = self.pilot.as_mut().filter(|pilot| pilot.pane == *pane) {
                pilot.steer(ui, cx, open, |_| false);
            }
            let view = *self.panes[*pane].view.insert(View { camera: self.camera_of(*pane, open), rect: area.rect });
            let painter = ui.painter_at(area.rect);
            if play.is_none() {
                self.brush_edges.paint(&painter, &Picker { cx, open, view, icons: Vec::new(), elements: Vec::new() });
            }
            let mut elements = self.canvas.show(ui, cx, *pane, view);
            let icons = markers::show(&painter, cx, view, &elements);
            self.colliders.show(&painter, cx, open, view, self.cameras.chosen_orbit().pivot());
            // A tool works on the level, whatever covers it.
            elements.retain(|_| self.toolbox.in_hand().is_none());
            let picker = Picker { cx, open, view, icons, elements };
            debug_shapes::paint(ui, cx, view);
            links::paint(&painter, &picker);
            self.ghosts.show_changes(ui, open, view, area);
            points::paint(&painter, &picker);
            if is_live {
                self.follow_pointer(ui, &picker, area);
            } else if let Some(tool) = self.toolbox.in_hand() {
                tool.echo(ui, &picker, area);
            }
            if is_live && areas.len() > 1 {
                painter.rect_stroke(area.rect, 0, (1.0, Tokens::DARK.accent), StrokeKind::Inside);
            }
            self.ghosts.show_sides(ui, cx, view, area);
            axes::show(ui, cx, area.id, view, &picker.elements);
            self.show_signs(ui, cx, open, *pane, area);
        }
        areas.last().inspect(|(_, area)| self.ghosts.show_legend(ui, cx, area));
        if cx.session.is_isolating() {
            ui.painter().rect_stroke(room, 0, (2.0, Tokens::DARK.accent), StrokeKind::Inside);
        }
        play.inspect(|play| self.play_signs.show(ui, play, room));
    }

    fn show_game(&mut self, ui: &mut Ui, cx: &Context<'_>, play: &Play) {
        controls::show_game_toolbar(ui, cx, self.game_input.hint(play));
        let areas = self.show_panes(ui, ui.available_rect_before_wrap(), false);
        let (pane, rect) = (areas[0].0, areas[0].1.rect);
        let camera = game_camera(play).unwrap_or(self.cameras.panes[pane].camera());
        let view = *self.panes[pane].view.insert(View { camera, rect });
        debug_shapes::paint(ui, cx, view);
        self.show_statistics(ui, cx, pane, rect);
        self.game_input.picture = Some((view, ui.layer_id()));
        (self.navigation.is_flying, self.box_corner) = (false, None);
        self.play_signs.show(ui, play, rect);
    }
}
