//! The real window, and its end when the graphics device is lost or eframe panics.

use std::cell::RefCell;
use std::io::IsTerminal;
use std::path::Path;
use std::rc::Rc;
use std::sync::{Arc, OnceLock};

use anyhow::{Result, anyhow, bail};
use eframe::App;
use eframe::egui_wgpu::{WgpuConfiguration, WgpuSetupCreateNew};
use loam_edit::contain;

use super::Studio;
use super::mishaps::open_carefully;
use crate::handover::{Runner, Server};
use crate::preferences::Preferences;
use crate::provoking;

/// The studio is shared with [`open_window`], so that it outlives a window that goes down.
#[derive(Clone, Default)]
struct Window {
    studio: Rc<RefCell<Option<Studio>>>,
    /// What the driver said.
    device_loss: Arc<OnceLock<String>>,
}

/// Runs the editor until its window closes.
pub(crate) fn open_window(project: Option<&Path>, is_safe_mode: bool, runner: Runner) -> Result<()> {
    let preferences = Preferences::load(Preferences::usual_file());
    let opened = project.map(|path| open_carefully(path, &preferences, is_safe_mode)).transpose()?;
    // At once, so that a command that comes while the window opens waits for it.
    let served = opened.map(|opened| opened.map(|project| (Server::start(&project, runner), project)));
    let (window, options) = (Window::default(), options(&preferences));
    let create = |context: &eframe::CreationContext<'_>| {
        window.watch_device(context);
        let mut studio = Studio::with_preferences(&context.egui_ctx, preferences, context.wgpu_render_state.clone());
        let caches = dirs::cache_dir().unwrap_or_else(std::env::temp_dir);
        studio.keep_thumbnails_in(caches.join("loam").join("thumbnails"));
        studio.build_cache = crate::session::users_build_cache();
        (studio.runner, studio.backs_up_unasked, studio.is_safe_mode) = (Some(runner), true, is_safe_mode);
        match served {
            Some(Ok((server, project))) => studio.open_served(&context.egui_ctx, project, Some(server)),
            Some(Err(dialog)) => studio.recovery = Some(*dialog),
            None => {}
        }
        window.studio.replace(Some(studio));
        Ok(Box::new(window.clone()) as Box<dyn App>)
    };
    let ended = contain(|| eframe::run_native("Loam", options, Box::new(create)));
    let studio = window.studio.take();
    let cause = match (window.device_loss.get().filter(|_| studio.is_some()), ended) {
        (Some(said), _) if said.is_empty() => "the graphics device was lost".to_owned(),
        (Some(said), _) => format!("the graphics device was lost ({said})"),
        (None, Err(bug)) => format!("it met {bug}"),
        (None, Ok(result)) => return result.map_err(|error| anyhow!("the window cannot open: {error}")),
    };
    let whereabouts = studio.map(Studio::end_abruptly).unwrap_or_default();
    let message = format!("Loam had to close, because {cause}. {whereabouts}");
    if !std::io::stderr().is_terminal() {
        loam_player::alert("Loam", &message);
    }
    bail!(message)
}

fn options(preferences: &Preferences) -> eframe::NativeOptions {
    let size = preferences.window_size.unwrap_or([1440.0, 900.0]);
    let mut setup = WgpuSetupCreateNew {
        native_adapter_selector: Some(Arc::new(|adapters, surface| {
            loam_render::choose_adapter(adapters, surface).map_err(|error| error.to_string())
        })),
        device_descriptor: Arc::new(loam_render::device_descriptor),
        ..WgpuSetupCreateNew::without_display_handle()
    };
    // The default flags compile a shader that validates indirect draws, which Loam does not make.
    setup.instance_descriptor.flags = wgpu::InstanceFlags::empty().with_env();
    eframe::NativeOptions {
        viewport: egui::ViewportBuilder::default()
            .with_title("Loam")
            .with_app_id("loam")
            .with_icon(super::pictures::window_icon())
            .with_inner_size(size)
            .with_min_inner_size([800.0, 500.0])
            .with_drag_and_drop(true),
        wgpu_options: WgpuConfiguration { wgpu_setup: setup.into(), ..WgpuConfiguration::default() },
        dithering: false,
        ..eframe::NativeOptions::default()
    }
}

impl Window {
    fn watch_device(&self, context: &eframe::CreationContext<'_>) {
        let Some(gpu) = &context.wgpu_render_state else { return };
        let (loss, ctx) = (self.device_loss.clone(), context.egui_ctx.clone());
        gpu.device.set_device_lost_callback(move |_, said| {
            loss.get_or_init(|| said);
            ctx.request_repaint();
        });
        // Whatever is drawing at that moment panics, and its words would bury the cause.
        let (loss, usual_hook) = (self.device_loss.clone(), std::panic::take_hook());
        std::panic::set_hook(Box::new(move |panic| {
            if loss.get().is_none() {
                usual_hook(panic);
            }
        }));
    }

    fn with_studio(&self, work: impl FnOnce(&mut Studio)) {
        if let (Some(studio), None) = (self.studio.borrow_mut().as_mut(), self.device_loss.get()) {
            work(studio);
        }
    }
}

impl App for Window {
    fn logic(&mut self, ctx: &egui::Context, frame: &mut eframe::Frame) {
        self.with_studio(|studio| {
            studio.logic(ctx, frame);
            let is_wanted = studio.project().is_some_and(|it| provoking::is_wanted(it.assets(), "the graphics device"));
            if let Some(gpu) = studio.gpu.as_ref().filter(|_| is_wanted) {
                gpu.device.destroy();
                gpu.device.poll(wgpu::PollType::wait_indefinitely()).ok();
            }
        });
        if self.device_loss.get().is_some() {
            ctx.send_viewport_cmd(egui::ViewportCommand::Close);
        }
    }

    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut eframe::Frame) {
        self.with_studio(|studio| studio.ui(ui, frame));
    }

    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        self.studio.borrow().as_ref().map_or([0.0; 4], |studio| studio.clear_color(visuals))
    }

    fn on_exit(&mut self) {
        if self.device_loss.get().is_none() {
            self.studio.take().iter_mut().for_each(Studio::on_exit);
        }
    }
}
