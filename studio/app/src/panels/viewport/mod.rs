//! The 3D view of the open world.

mod bars;
mod colliders;
mod controls;
mod dropping;
mod game_input;
mod game_view;
mod gizmo;
mod knobs;
mod markers;
mod navigation;
mod orbit;
mod picking;
mod picture;
mod reach;
mod tools;
mod view;

use eframe::egui_wgpu::RenderState;
use egui::{Color32, Pos2, Rect, Response, Sense, Ui, WidgetInfo, WidgetType, pos2};
use game_input::GameInput;
use game_view::{PlaySigns, game_camera};
use glam::{Affine3A, Vec3};
use loam_render::{Options, ViewMode};
use loam_scene::Bounds;
use loam_scene::draw::Lens;
use loam_ui_assets::{Tokens, empty_state, icons};
use navigation::Navigation;
pub(crate) use orbit::Orbit;
use picking::Picker;
pub(super) use picture::Picture;
pub(super) use view::View;

use crate::actions::{self, create, edit, file};
use crate::session::{Context, Edit, Play, Session};

#[derive(Default)]
pub(crate) struct ViewportPanel {
    pub(crate) orbit: Orbit,
    navigation: Navigation,
    handles: gizmo::Handles,
    knobs: knobs::Knobs,
    toolbox: tools::Toolbox,
    colliders: colliders::Colliders,
    box_corner: Option<Pos2>,
    /// `None` where there is no GPU device, as in tests.
    picture: Option<Picture>,
    view: Option<View>,
    /// Whether it was on screen in this frame, and so needs its picture.
    is_shown: bool,
    game_input: GameInput,
    play_signs: PlaySigns,
}

impl ViewportPanel {
    pub(crate) fn new(gpu: Option<RenderState>) -> Self {
        Self { picture: gpu.map(Picture::new), ..Self::default() }
    }

    pub(crate) fn is_flying(&self) -> bool {
        self.navigation.is_flying
    }

    /// The editor's camera, for a game to look through.
    pub(crate) fn point_of_view(&self) -> (Affine3A, Lens) {
        let camera = self.orbit.camera();
        (Affine3A::from_rotation_translation(camera.rotation, camera.position), camera.lens)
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
        self.view?.project(point)
    }

    /// Where to put something new: on what lies in the middle of the view.
    pub(crate) fn spot_in_view(&self, cx: &Context<'_>) -> Vec3 {
        let spot = |view: View| dropping::spot_under(cx, view, view.rect.center(), self.orbit.distance());
        self.view.map_or(self.orbit.pivot(), spot)
    }

    /// Looks at the selection, or at everything if nothing is selected.
    pub(crate) fn frame_selection(&mut self, session: &Session) {
        let Some(open) = session.open_world() else { return };
        let (world, stage) = (session.shown_world(&open), &session.stage);
        let entities = session.project.selection().entities();
        let origins = || entities.iter().map(|key| Bounds::point(world.world_matrix(Some(*key)).translation.as_vec3()));
        let bounds = match entities {
            [] => stage.scene.bounds().or(Some(Bounds::point(Vec3::ZERO))),
            _ => stage.scene.bounds_of(&session.draw_ids(entities)).or_else(|| origins().reduce(Bounds::union)),
        };
        bounds.filter(|bounds| bounds.size().is_finite()).inspect(|bounds| self.orbit.frame(*bounds));
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>) {
        let play = cx.session.play.as_ref();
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
        controls::show_toolbar(ui, cx, open);
        self.toolbox.show_options(ui, cx);
        let room = bars::show_tool_strip(ui, cx);
        let area = self.show_picture(ui, room);
        let rect = area.rect;
        // From here on, Delete and the like must mean the entities that are outlined.
        if area.contains_pointer()
            && ui.input(|input| input.pointer.primary_pressed() || input.pointer.secondary_pressed())
        {
            cx.request(Edit::SelectAssets(Vec::new()));
        }
        let is_tool_dragging =
            self.toolbox.in_hand().is_some_and(|tool| tool.is_busy()) && area.dragged_by(egui::PointerButton::Primary);
        let is_dragging =
            is_tool_dragging || self.handles.is_dragging() || self.knobs.is_dragging() || self.box_corner.is_some();
        self.navigation.update(ui, &area, &mut self.orbit, !is_dragging);
        let view = *self.view.insert(View { camera: self.orbit.camera(), rect });

        let painter = ui.painter_at(rect);
        // Markers come from the preview, which does not follow the game.
        let icons = if play.is_none() { markers::show(&painter, cx, view) } else { Vec::new() };
        self.colliders.show(&painter, cx, open, view, self.orbit.pivot());
        let picker = Picker { cx, open, view, icons };
        let has_tool = self.toolbox.in_hand().is_some();
        let handles_have_pointer = match self.toolbox.in_hand() {
            Some(tool) => tool.show(ui, &picker, &area),
            None => {
                (play.is_none() && self.knobs.show(ui, cx, open, view, &area))
                    || self.handles.show(ui, cx, open, view, &area)
            }
        };
        if !handles_have_pointer {
            picker.follow_box(ui, &area, &mut self.box_corner);
        }
        // A double click reaches through the handles, which the first click may have put under the pointer.
        if !handles_have_pointer || (area.double_clicked() && !has_tool) {
            picker.follow_clicks(ui, &area);
        }
        self.show_menu(&area, &picker);
        dropping::accept_assets(ui, &area, &picker, self.orbit.distance());
        controls::paint_axes(&painter, view);
        play.inspect(|play| self.play_signs.show(ui, play, rect));
    }

    /// Draws the world. It comes after this frame's edits, so that the picture never lags behind the gizmo.
    pub(crate) fn draw(&mut self, ctx: &egui::Context, session: &mut Session) {
        let (Some(picture), Some(view), true) = (&mut self.picture, self.view, std::mem::take(&mut self.is_shown))
        else {
            return;
        };
        let pixels_per_point = ctx.pixels_per_point();
        let size = (view.rect.size() * pixels_per_point).round();
        let played = session.play.as_ref().filter(|play| !play.is_inspected);
        let camera = played.and_then(game_camera).unwrap_or(self.orbit.camera());
        let options = Options {
            view: if played.is_some() { ViewMode::Shaded } else { session.tools.view },
            grid: session.tools.grid && played.is_none(),
            outline_color: Tokens::DARK.accent.to_normalized_gamma_f32(),
            outline_width: 2.0 * pixels_per_point,
        };
        picture.draw(ctx, &mut session.stage.scene, [size.x as u32, size.y as u32], camera, options);
    }

    fn show_game(&mut self, ui: &mut Ui, cx: &Context<'_>, play: &Play) {
        controls::show_game_toolbar(ui, cx, self.game_input.hint(play));
        let rect = self.show_picture(ui, ui.available_rect_before_wrap()).rect;
        let view = *self.view.insert(View { camera: game_camera(play).unwrap_or(self.orbit.camera()), rect });
        self.game_input.picture = Some((view, ui.layer_id()));
        (self.navigation.is_flying, self.box_corner) = (false, None);
        self.play_signs.show(ui, play, rect);
    }

    /// Fills the rest of the panel with the texture that [`Self::draw`] will draw into.
    fn show_picture(&mut self, ui: &mut Ui, room: Rect) -> Response {
        let rect = Rect::from_min_size(room.min, room.size().max(egui::Vec2::splat(1.0)));
        let area = ui.allocate_rect(rect, Sense::CLICK | Sense::DRAG);
        area.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "3D view"));
        if let Some(picture) = &self.picture {
            ui.painter().image(picture.texture, rect, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), Color32::WHITE);
        }
        self.is_shown = true;
        area
    }

    fn show_menu(&self, area: &Response, picker: &Picker<'_>) {
        let cx = picker.cx;
        if area.secondary_clicked() && self.navigation.has_flown {
            return;
        }
        if let Some(point) = area.interact_pointer_pos().filter(|_| area.secondary_clicked()) {
            let entity = picker.part_at(point).map(|part| picker.whole(part));
            if entity.is_none_or(|entity| !cx.selection().contains(entity)) {
                cx.select(entity);
            }
        }
        let menu = if cx.selection().active().is_some() { edit::ENTITY_MENU } else { create::ENTITY_MENU };
        area.context_menu(|ui| actions::show_menu(ui, menu, cx));
    }
}
