//! What the project's settings say of the window.

use loam_runtime::Output;
use loam_scene::builtin::{self, PROJECT_SETTINGS};
use loam_scene::draw::{Image, Resource, ResourceId};
use loam_scene::{AssetSource, Key, Record};
use winit::dpi::LogicalSize;
use winit::event_loop::ActiveEventLoop;
use winit::window::{Fullscreen, Icon, Window, WindowAttributes};

use crate::Audience;

pub(super) struct Appearance {
    title: String,
    icon: Option<Icon>,
    size: [u32; 2],
    pub(super) is_full_screen: bool,
}

/// No system shows more, and X11 sends the icon whole to the server.
const LARGEST_ICON: u32 = 256;

impl Appearance {
    pub(super) fn of(assets: &dyn AssetSource, audience: &mut dyn Audience) -> Self {
        let settings = assets.settings();
        let icon = PROJECT_SETTINGS.value(&settings, "icon").as_asset().and_then(|texture| {
            let complain = |cause| audience.hear(Output::warning(format!("The game's icon cannot be shown: {cause}")));
            icon_of(texture, assets).map_err(complain).ok()
        });
        let (size, is_full_screen) = (builtin::window_size(&settings), builtin::starts_full_screen(&settings));
        Self { title: title_of(&settings), icon, size, is_full_screen }
    }

    /// A window too large for the monitor keeps its proportions.
    pub(super) fn attributes(&self, event_loop: &ActiveEventLoop) -> WindowAttributes {
        let [width, height] = self.size.map(f64::from);
        let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
        let room = monitor.map(|monitor| monitor.size().to_logical::<f64>(monitor.scale_factor()));
        let fit = room.map(|room| (room.width / width).min(room.height / height)).filter(|fit| *fit > 0.0);
        let scale = fit.map_or(1.0, |fit| fit.min(1.0));
        Window::default_attributes()
            .with_title(&self.title)
            .with_window_icon(self.icon.clone())
            .with_inner_size(LogicalSize::new(width * scale, height * scale))
            .with_fullscreen(self.is_full_screen.then_some(Fullscreen::Borderless(None)))
    }
}

pub(crate) fn title_of(settings: &Record) -> String {
    match PROJECT_SETTINGS.value(settings, "title").as_str().map(str::trim) {
        None | Some("") => "Loam".to_owned(),
        Some(title) => title.replace(char::is_control, " "),
    }
}

fn icon_of(texture: Key, assets: &dyn AssetSource) -> Result<Icon, String> {
    let missing = || format!("'{}' holds no image", assets.path(texture));
    let hash = assets.content(texture).ok_or_else(missing)?;
    let Image { width, height, pixels } = match assets.load_resource(ResourceId::Texture(hash))? {
        Resource::Texture(_, image) => shrunk(&image),
        Resource::Blocks(_, blocks) => shrunk(&blocks.decode(0)),
        _ => return Err(missing()),
    };
    Icon::from_rgba(pixels, width, height).map_err(|cause| cause.to_string())
}

/// Averages squares of pixels, weighted by opacity so that what cannot be seen leaves no fringe.
fn shrunk(image: &Image) -> Image {
    let step = image.width.max(image.height).div_ceil(LARGEST_ICON).max(1);
    let (width, height) = (image.width.div_ceil(step), image.height.div_ceil(step));
    let mut sums = vec![[0_u64; 5]; (width * height) as usize];
    for (pixel, index) in image.pixels.as_chunks::<4>().0.iter().zip(0..image.width * image.height) {
        let [red, green, blue, alpha] = pixel.map(u64::from);
        let sum = &mut sums[(index / image.width / step * width + index % image.width / step) as usize];
        sum.iter_mut().zip([red * alpha, green * alpha, blue * alpha, alpha, 1]).for_each(|(sum, part)| *sum += part);
    }
    let mean = |[red, green, blue, alpha, count]: [u64; 5]| {
        [red / alpha.max(1), green / alpha.max(1), blue / alpha.max(1), alpha / count.max(1)].map(|part| part as u8)
    };
    Image { width, height, pixels: sums.into_iter().flat_map(mean).collect() }
}
