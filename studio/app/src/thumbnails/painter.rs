use std::cell::OnceCell;
use std::path::PathBuf;
use std::sync::Arc;

use glam::Vec3;
use loam_edit::{Appearance, Assets};
use loam_render::{Camera, DrawScene, Gpu, Options, Renderer, Target};
use loam_scene::draw::Image;
use loam_scene::{AssetKind, Bounds, Key};

use super::disk::DiskCache;
use super::specimen::Specimen;
use super::{SIDE, pixels};
use crate::showcase::{self, Showcase};
use crate::stage::Stage;

/// Makes one thumbnail at a time, unless the disk has it.
pub(super) struct Painter {
    pub(super) assets: Arc<Assets>,
    disk: DiskCache,
    /// A device of its own, so that waiting for it never holds up the window. It is opened when first needed.
    easel: OnceCell<Option<Easel>>,
    /// With the bytes of the assets that it has shown. It is kept from one to the next, since a kit shares its textures.
    stage: Option<(Stage, u64)>,
}

struct Easel {
    gpu: Gpu,
    renderer: Renderer,
    target: Target,
    /// The studio with nothing in it, which tells the asset from its surroundings.
    backdrop: Option<Image>,
}

/// Large enough to cut the asset out of and still have several samples for each pixel.
const DRAWN_SIDE: u32 = 3 * SIDE;
const MOST_STAGED_BYTES: u64 = 16 << 20;

impl Painter {
    pub(super) fn new(assets: Arc<Assets>, cache: PathBuf) -> Self {
        Self { assets, disk: DiskCache::new(cache), easel: OnceCell::new(), stage: None }
    }

    pub(super) fn picture(&mut self, key: Key, appearance: &Appearance) -> Option<Image> {
        if let Some(picture) = self.disk.read(appearance.hash) {
            return Some(picture);
        }
        let picture = match self.assets.kind(key)? {
            AssetKind::Texture => pixels::square_on_checks(&*pixels::of_texture(&self.assets, key)?, SIDE),
            AssetKind::Font => Specimen::of(&self.assets, key)?.thumbnail(SIDE),
            _ => self.draw(key, &appearance.ingredients)?,
        };
        // An edit meanwhile may have got into the picture.
        if self.assets.appearance(key).hash == appearance.hash {
            self.disk.write(appearance.hash, &picture);
        }
        Some(picture)
    }

    pub(super) fn clear_stage(&mut self) {
        self.stage = None;
    }

    fn draw(&mut self, key: Key, ingredients: &[Key]) -> Option<Image> {
        self.easel.get_or_init(Easel::new);
        let easel = self.easel.get_mut()?.as_mut()?;
        let assets = &self.assets;
        self.stage.take_if(|(_, bytes)| *bytes > MOST_STAGED_BYTES);
        let (stage, bytes) = self.stage.get_or_insert_with(|| (Stage::new(assets.clone(), Arc::new(|| ())), 0));
        *bytes += ingredients.iter().map(|key| assets.size(*key)).sum::<u64>();
        // Textures go by content, so only these can be out of date.
        let goes_by_key = |key: &Key| matches!(assets.kind(*key), Some(AssetKind::Mesh | AssetKind::Material));
        stage.refresh_resources(&Vec::from_iter(ingredients.iter().copied().filter(goes_by_key)));
        Showcase::of(assets, key)?.facing_the_camera(assets).put_on(stage);
        if !stage.wait_for_resources().is_empty() {
            self.stage = None;
            return None;
        }
        let camera = Camera::framing(stage.scene.bounds()?, 1.0);
        let picture = easel.draw(&mut stage.scene, &camera)?;
        Some(pixels::shrunk(&pixels::cut_out(&picture, easel.backdrop.as_ref()?), SIDE))
    }
}

impl Easel {
    fn new() -> Option<Self> {
        let gpu = Gpu::headless().ok()?;
        let renderer = Renderer::new(&gpu.device, &gpu.queue, &gpu.info);
        let mut easel =
            Self { renderer, target: Target::new(&gpu.device, DRAWN_SIDE, DRAWN_SIDE), gpu, backdrop: None };
        let mut empty = DrawScene::new();
        empty.apply(showcase::studio());
        // Every framing looks the same way.
        easel.backdrop = easel.draw(&mut empty, &Camera::framing(Bounds::point(Vec3::ZERO), 1.0));
        Some(easel)
    }

    fn draw(&mut self, scene: &mut DrawScene, camera: &Camera) -> Option<Image> {
        self.renderer.render(scene, &mut self.target, camera, &Options::default());
        self.target.read_pixels(&self.gpu.device, &self.gpu.queue).ok()
    }
}
