//! The window's event loop: input goes to the game, and frames come back.

use glam::Affine3A;
use loam_render::{Camera, DrawScene};
use loam_scene::draw::Lens;
use loam_scene::{Bounds, Transform};
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::ActiveEventLoop;
use winit::window::WindowId;

use super::full_screen::FullScreen;
use super::graphics::Starting;
use super::pointer::Pointer;
use super::screen::Screen;
use super::{Appearance, controls};
use crate::{Audience, Control, PlayThread, ResourceLoader, asset_error};

pub(super) struct Viewer<'a> {
    game: PlayThread,
    scene: DrawScene,
    loader: ResourceLoader,
    graphics: Starting,
    appearance: Appearance,
    /// The world's path, for messages.
    place: String,
    audience: &'a mut dyn Audience,
    screen: Option<Screen>,
    /// The game stays paused until all that it starts with has loaded and been shown.
    has_begun: bool,
    full_screen: FullScreen,
    pointer: Pointer,
    camera: Option<(Affine3A, Lens)>,
    /// What is shown while there is no camera. It is found once, so that the view holds still as things move.
    framed: Option<Bounds>,
    ending: Option<Result<(), String>>,
}

impl<'a> Viewer<'a> {
    /// The game has started, and is paused.
    pub(super) fn new(
        game: PlayThread,
        loader: ResourceLoader,
        graphics: Starting,
        appearance: Appearance,
        place: String,
        audience: &'a mut dyn Audience,
    ) -> Self {
        let mut viewer = Self {
            game,
            scene: DrawScene::new(),
            loader,
            graphics,
            full_screen: FullScreen::new(appearance.is_full_screen),
            appearance,
            place,
            audience,
            screen: None,
            has_begun: false,
            pointer: Pointer::default(),
            camera: None,
            framed: None,
            ending: None,
        };
        viewer.take_frame();
        viewer
    }

    pub(super) fn is_over(&self) -> bool {
        self.ending.is_some()
    }

    pub(super) fn finish(self) -> Result<(), String> {
        let last = self.game.stop();
        last.output.into_iter().for_each(|output| self.audience.hear(output));
        self.ending.unwrap_or(Ok(())).and(last.refusal.map_or(Ok(()), Err))
    }

    fn take_frame(&mut self) {
        let frame = self.game.take_frame();
        frame.draw.into_iter().for_each(|change| self.scene.apply(change));
        frame.output.into_iter().for_each(|output| self.audience.hear(output));
        let errors = self.loader.poll(&mut self.scene);
        errors.into_iter().for_each(|error| self.audience.hear(asset_error(self.place.clone(), error)));
        match (frame.full_screen, &self.screen) {
            (Some(is_on), Some(screen)) => self.full_screen.switch(screen.window(), is_on),
            (Some(is_on), None) => (self.appearance.is_full_screen, self.full_screen) = (is_on, FullScreen::new(is_on)),
            (None, _) => {}
        }
        self.camera = frame.camera;
        self.pointer.set_lock_wanted(frame.pointer_locked);
        if frame.has_ended || self.audience.wants_it_ended() {
            self.ending.get_or_insert(frame.refusal.map_or(Ok(()), Err));
        }
    }

    fn camera(&mut self, aspect: f32) -> Camera {
        if let Some((matrix, lens)) = self.camera {
            let (pose, _) = Transform::IDENTITY.refitted(matrix.as_daffine3());
            return Camera { position: pose.position, rotation: pose.rotation, lens };
        }
        if self.framed.is_none() && !self.loader.is_loading() {
            self.framed = self.scene.bounds();
        }
        Camera::overlooking(self.framed, aspect)
    }

    fn draw(&mut self, is_forced: bool) {
        let Some(aspect) = self.screen.as_ref().map(Screen::aspect) else { return };
        if !self.has_begun && self.loader.is_loading() {
            return;
        }
        let camera = self.camera(aspect);
        let Some(screen) = self.screen.as_mut() else { return };
        if (is_forced || !screen.shows(&self.scene, &camera))
            && let Err(error) = screen.draw(&mut self.scene, &camera)
        {
            self.ending.get_or_insert(Err(error));
        }
        if !std::mem::replace(&mut self.has_begun, true) {
            self.game.send(Control::Resume);
        }
    }
}

impl ApplicationHandler for Viewer<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.screen.is_some() {
            return;
        }
        match Screen::open(event_loop, &self.appearance, &mut self.graphics) {
            Ok(screen) => {
                self.game.send(Control::Screen(screen.measure()));
                self.screen = Some(screen);
            }
            Err(error) => self.ending = Some(Err(error)),
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(screen) = &self.screen else { return };
        if self.full_screen.takes(&event, screen.window()) {
            return;
        }
        let events = self.pointer.follow(&event, screen.window()).into_iter().chain(controls::translate(&event));
        events.for_each(|event| self.game.send(Control::Input(event)));
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => drop(self.ending.get_or_insert(Ok(()))),
            WindowEvent::Resized(_) | WindowEvent::ScaleFactorChanged { .. } => {
                self.game.send(Control::Screen(screen.measure()));
                screen.window().request_redraw();
            }
            WindowEvent::RedrawRequested => self.draw(true),
            _ => {}
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        self.pointer.follow_device(&event).into_iter().for_each(|event| self.game.send(Control::Input(event)));
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if !self.is_over() {
            self.take_frame();
            if let Some(window) = self.screen.as_ref().map(Screen::window) {
                self.pointer.update_lock(window);
                self.full_screen
                    .take_news(window)
                    .into_iter()
                    .for_each(|is_on| self.game.send(Control::FullScreen(is_on)));
            }
            self.draw(false);
        }
        if self.is_over() {
            event_loop.exit();
        }
    }
}
