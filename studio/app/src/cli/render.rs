use std::path::Path;

use anyhow::{Context, Result, bail};
use loam_edit::{Project, numbered_clips};
use loam_render::{Camera, Gpu, Options, Quality, Renderer, Target, ViewMode};
use loam_runtime::Output;
use loam_scene::animation::Span;
use loam_scene::{Library, Transform};

use super::output::{complain, say};
use crate::stage::Stage;

/// One picture need not be fluid, so up to this many entities get the best quality on any adapter.
const MOST_AT_FULL_QUALITY: usize = 20_000;

/// Tells whether the picture is whole: no script failed and every resource could be read.
pub(super) fn render(
    path: &Path,
    asset: &str,
    out: &Path,
    [width, height]: [u32; 2],
    view: ViewMode,
    pose: Option<(usize, f32)>,
) -> Result<bool> {
    if !out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
        bail!("'{}' must end in .png", out.display());
    }
    let project = Project::open_read_only(path)?;
    let assets = project.assets();
    let key = assets.require(asset)?;
    let Some(kind) = assets.kind(key).filter(|kind| kind.has_entities()) else {
        bail!("'{asset}' cannot be drawn: choose a world, type or model");
    };

    let mut stage = Stage::new(assets.clone(), std::sync::Arc::new(|| ()));
    stage.preview.set_show_hidden(true);
    let screen = loam_runtime::Screen { size: glam::Vec2::new(width as f32, height as f32), scale: 1.0 };
    stage.preview.set_screen(Some(screen), &mut |change| stage.scene.apply(change));
    stage.load(key, &*assets.world(key)?);
    if let Some((number, time)) = pose {
        let clips = numbered_clips(&stage.preview.world(), number, asset)?;
        for (entity, clip) in clips {
            let seconds = time - Span::from_values(&assets.values(clip)).start;
            stage.preview.scrub(entity, Some((clip, seconds)), &mut |change| stage.scene.apply(change));
        }
    }
    let mut errors = stage.wait_for_resources();
    for output in stage.preview.take_output() {
        match output {
            Output::Print { text, .. } => say(text),
            Output::Error { error, .. } => errors.push(error.to_string()),
        }
    }
    errors.iter().for_each(|error| complain("error", error));

    let camera = match stage.preview.camera().filter(|_| kind == loam_scene::AssetKind::World) {
        Some((matrix, lens)) => {
            let (pose, _) = Transform::IDENTITY.refitted(matrix.as_daffine3());
            Camera { position: pose.position, rotation: pose.rotation, lens }
        }
        None => Camera::overlooking(stage.scene.bounds(), width as f32 / height as f32),
    };
    let Gpu { device, queue, info } = Gpu::headless()?;
    let mut target = Target::new(&device, width, height);
    let options = Options { view, ..Options::default() };
    let mut renderer = if stage.preview.world().len() <= MOST_AT_FULL_QUALITY {
        Renderer::with_quality(&device, &queue, Quality::Full)
    } else {
        Renderer::new(&device, &queue, &info)
    };
    renderer.render(&mut stage.scene, &mut target, &camera, &options);
    let picture = loam_formats::encode_png(&target.read_pixels(&device, &queue)?);
    (out.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| std::fs::write(out, picture)))
        .with_context(|| format!("cannot write '{}'", out.display()))?;
    Ok(errors.is_empty())
}
