use std::sync::Arc;

use anyhow::{Result, anyhow};
use eframe::egui_wgpu::{WgpuConfiguration, WgpuSetupCreateNew};
use loam_edit::Project;

use super::Studio;
use crate::handover::{Runner, Server};
use crate::preferences::Preferences;

/// Runs the editor until its window closes.
pub(crate) fn open_window(project: Option<Project>, runner: Runner) -> Result<()> {
    // At once, so that a command that comes while the window opens waits for it.
    let served = project.map(|project| (Server::start(&project, runner), project));
    let preferences = Preferences::load(Preferences::usual_file());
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
    let options = eframe::NativeOptions {
        viewport: egui::ViewportBuilder::default()
            .with_title("Loam")
            .with_app_id("loam")
            .with_icon(super::logo::icon())
            .with_inner_size(size)
            .with_min_inner_size([800.0, 500.0])
            .with_drag_and_drop(true),
        wgpu_options: WgpuConfiguration { wgpu_setup: setup.into(), ..WgpuConfiguration::default() },
        dithering: false,
        ..eframe::NativeOptions::default()
    };
    let create = |context: &eframe::CreationContext<'_>| {
        let mut studio = Studio::with_preferences(&context.egui_ctx, preferences, context.wgpu_render_state.clone());
        let caches = dirs::cache_dir().unwrap_or_else(std::env::temp_dir);
        studio.keep_thumbnails_in(caches.join("loam").join("thumbnails"));
        studio.build_cache = crate::session::users_build_cache();
        studio.runner = Some(runner);
        if let Some((server, project)) = served {
            studio.open_served(&context.egui_ctx, project, Some(server));
        }
        Ok(Box::new(studio) as Box<dyn eframe::App>)
    };
    eframe::run_native("Loam", options, Box::new(create)).map_err(|error| anyhow!("the window cannot open: {error}"))
}
