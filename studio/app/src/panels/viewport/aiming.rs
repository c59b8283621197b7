//! Carrying out what menus, keys and scripts ask of the cameras.

use glam::{Affine3A, Vec3};
use loam_render::Camera;
use loam_runtime::MarkerKind;
use loam_scene::draw::Lens;
use loam_scene::{Bounds, Key, World};

use super::ViewportPanel;
use super::orbit::Orbit;
use super::pilot::{self, Pilot};
use crate::session::{CameraRequest, OpenWorld, Session};

impl ViewportPanel {
    /// The editor's camera, for a game to look through.
    pub(crate) fn point_of_view(&self, session: &Session) -> (Affine3A, Lens) {
        let camera = self.live_orbit(session.open_world().as_ref()).seen_from(None).camera();
        (Affine3A::from_rotation_translation(camera.rotation, camera.position), camera.lens)
    }

    /// Looks at the selection in every pane, or at everything if nothing is selected.
    pub(crate) fn frame_selection(&mut self, session: &Session) {
        let Some(open) = session.open_world() else { return };
        if self.canvas.frame_selection(session) {
            return;
        }
        let (world, stage) = (session.shown_world(&open), &session.stage);
        let entities = session.project.selection().entities();
        let origins = || loam_scene::arrange::origins(&world, entities).map(|at| Bounds::point(at.as_vec3()));
        let bounds = match entities {
            [] => stage.scene.bounds().or(Some(Bounds::point(Vec3::ZERO))),
            _ => stage.scene.bounds_of(&session.draw_ids(entities)).or_else(|| origins().reduce(Bounds::union)),
        };
        bounds.into_iter().for_each(|bounds| self.frame(bounds));
    }

    /// Looks at both sides of the selected conflict, once their shapes are known.
    pub(crate) fn frame_conflict(&mut self) {
        self.ghosts.ask_for_framing();
    }

    pub(crate) fn is_going_to_conflict(&self) -> bool {
        self.ghosts.wants_framing
    }

    pub(super) fn frame(&mut self, bounds: Bounds) {
        if bounds.size().is_finite() {
            self.cameras.panes.iter_mut().for_each(|orbit| orbit.frame(bounds));
            self.leave_camera();
        }
    }

    /// In the pane under the pointer, or else the one that was clicked last.
    pub(crate) fn aim(&mut self, request: CameraRequest, session: &mut Session) {
        let Some(open) = session.open_world() else { return };
        let pane = self.live_pane();
        let orbit = self.live_orbit(Some(&open));
        match request {
            CameraRequest::LookFrom(side) => self.go_to(self.cameras.panes[pane].seen_from(side)),
            CameraRequest::SetBookmark(number) => {
                let name = &self.cameras.set_bookmark(number, orbit).name;
                session.log.status = format!("Bookmarked this view as “{name}”");
            }
            CameraRequest::GoToBookmark(number) => match self.cameras.bookmarks.get(&number).cloned() {
                Some(bookmark) => {
                    self.go_to(bookmark.orbit);
                    session.log.status = format!("Went to “{}”", bookmark.name);
                }
                None => session.log.status = format!("This world has no bookmark {number}; Ctrl+{number} sets it"),
            },
            CameraRequest::LookThrough if self.pilot_of(pane).is_some() => self.pilot = None,
            CameraRequest::LookThrough => match camera_to_look_through(session, &open.world) {
                Some(entity) => self.pilot = Some(Pilot::new(pane, entity, orbit)),
                None => session.log.status = "This world has no camera; the Create menu makes one".to_owned(),
            },
            CameraRequest::Align(entity) => {
                let command = pilot::move_to("Align", &open, entity, self.camera_of(pane, &open));
                drop(open);
                session.run(command);
            }
        }
    }

    pub(super) fn live_orbit(&self, open: Option<&OpenWorld>) -> Orbit {
        let pane = self.live_pane();
        self.pilot_of(pane).zip(open).map_or(self.cameras.panes[pane], |(pilot, open)| pilot.orbit(&open.world))
    }

    pub(super) fn camera_of(&self, pane: usize, open: &OpenWorld) -> Camera {
        self.pilot_of(pane).and_then(|pilot| pilot.camera(&open.world)).unwrap_or(self.cameras.panes[pane].camera())
    }

    pub(super) fn pilot_of(&self, pane: usize) -> Option<&Pilot> {
        self.pilot.as_ref().filter(|pilot| pilot.pane == pane)
    }

    fn go_to(&mut self, orbit: Orbit) {
        self.cameras.panes[self.live_pane()] = orbit;
        self.leave_camera();
    }

    fn leave_camera(&mut self) {
        let pane = self.live_pane();
        self.pilot.take_if(|pilot| pilot.pane == pane);
    }
}

/// The one that is selected or beneath the selection, or else the first enabled one in tree order.
fn camera_to_look_through(session: &Session, world: &World) -> Option<Key> {
    let is_camera = |key: &Key| pilot::camera_of(world, *key).is_some();
    let selected = session.project.selection().active().and_then(|key| world.subtree(key).find(is_camera));
    selected.or_else(|| {
        let markers = session.stage.preview.markers().filter(|it| it.kind == MarkerKind::Camera && it.enabled);
        let mut cameras = Vec::from_iter(markers.map(|marker| marker.entity).filter(is_camera));
        world.sort_in_tree_order(&mut cameras);
        cameras.first().copied()
    })
}
