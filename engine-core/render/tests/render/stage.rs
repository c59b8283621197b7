//! A scene with a renderer, and short ways to fill it and to read its picture.

use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use glam::{Affine3A, Mat3, Quat, Vec3};
use loam_render::{Camera, DrawScene, FrameStats, Gpu, Options, Quality, Renderer, Target};
use loam_scene::draw::{
    DrawChange, DrawId, Environment, Image, Instance, Lens, Material, MeshId, Projection, Resource,
};
use loam_scene::{ContentHash, Key, MeshData, Record, Shape, Vertex};

pub(crate) static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::headless().unwrap());
pub(crate) const QUALITIES: [Quality; 2] = [Quality::Software, Quality::Full];
pub(crate) const RED: [f32; 4] = [1.0, 0.0, 0.0, 1.0];
pub(crate) const GREEN: [f32; 4] = [0.0, 1.0, 0.0, 1.0];
pub(crate) const BLUE: [f32; 4] = [0.0, 0.0, 1.0, 1.0];
const SIDE: u32 = 128;

pub(crate) struct Stage {
    pub(crate) scene: DrawScene,
    pub(crate) camera: Camera,
    pub(crate) options: Options,
    pub(crate) target: Target,
    pub(crate) quality: Quality,
}

pub(crate) struct Picture {
    pub(crate) image: Image,
    pub(crate) stats: FrameStats,
    camera: Camera,
}

impl Stage {
    /// Looks at the origin from +Z.
    pub(crate) fn new(quality: Quality) -> Self {
        let (camera, target) = (looking(Vec3::Z * 4.0, Vec3::ZERO), Target::new(&GPU.device, SIDE, SIDE));
        Self { scene: DrawScene::new(), camera, options: Options::default(), target, quality }
    }

    pub(crate) fn put(&mut self, id: u32, instance: Instance) {
        put(&mut self.scene, id, instance);
    }

    pub(crate) fn material(&mut self, material: Material) -> Option<Key> {
        let key = Key::generate();
        self.scene.provide(Resource::Material(key, Box::new(material)));
        Some(key)
    }

    pub(crate) fn texture(&mut self, width: u32, texels: &[[u8; 4]]) -> Option<ContentHash> {
        let image = Image { width, height: texels.len() as u32 / width, pixels: texels.concat() };
        let hash = ContentHash::of(&image.pixels);
        self.scene.provide(Resource::Texture(hash, Arc::new(image)));
        Some(hash)
    }

    pub(crate) fn environment(&mut self, change: impl FnOnce(&mut Environment)) {
        let mut environment = Environment::from_values(&Record::default());
        change(&mut environment);
        self.scene.apply(DrawChange::Environment(environment));
    }

    pub(crate) fn draw(&mut self) -> Picture {
        let stats = renderer(self.quality).render(&mut self.scene, &mut self.target, &self.camera, &self.options);
        Picture { image: self.target.read_pixels(&GPU.device, &GPU.queue).unwrap(), stats, camera: self.camera }
    }

    /// The picture, and an overlay of twice its width and height.
    pub(crate) fn draw_layers(&mut self) -> [Picture; 2] {
        let (Self { scene, target, camera, options, quality }, overlay) =
            (self, Target::new(&GPU.device, 2 * SIDE, 2 * SIDE));
        let stats = renderer(*quality).render_layers(scene, target, Some(&overlay), camera, options);
        let read = |layer: &Target| layer.read_pixels(&GPU.device, &GPU.queue).unwrap();
        [read(target), read(&overlay)].map(|image| Picture { image, stats, camera: *camera })
    }
}

impl Picture {
    /// The colour of the pixel where a point of the world falls.
    pub(crate) fn at(&self, x: f32, y: f32, z: f32) -> [u8; 3] {
        let (width, height) = (self.image.width as f32, self.image.height as f32);
        let ndc = self.camera.project(Vec3::new(x, y, z), width / height).unwrap();
        assert!(ndc.abs().max_element() < 1.0, "({x}, {y}, {z}) is off the picture");
        let (column, row) = (((ndc.x + 1.0) * 0.5 * width) as usize, ((1.0 - ndc.y) * 0.5 * height) as usize);
        self.pixels().nth(row * self.image.width as usize + column).unwrap()
    }

    pub(crate) fn brightness(&self, x: f32, y: f32, z: f32) -> i32 {
        self.at(x, y, z).map(i32::from).iter().sum::<i32>() / 3
    }

    pub(crate) fn pixels(&self) -> impl Iterator<Item = [u8; 3]> {
        self.image.pixels.chunks(4).map(|pixel| [pixel[0], pixel[1], pixel[2]])
    }

    /// How many pixels differ by more than rounding.
    pub(crate) fn differences(&self, other: &Self) -> usize {
        self.pixels().zip(other.pixels()).filter(|&(a, b)| !is_near(a, b)).count()
    }
}

pub(crate) fn dark_floor(quality: Quality) -> Stage {
    let mut stage = Stage::new(quality);
    stage.camera = looking(Vec3::Y * 10.0, Vec3::ZERO);
    stage.environment(darken);
    stage.put(0, floor());
    stage
}

/// Leaves only the lights to shine.
pub(crate) fn darken(environment: &mut Environment) {
    (environment.sun, environment.ambient, environment.sky_light) = (Vec3::ZERO, Vec3::ZERO, 0.0);
}

pub(crate) fn is_near(a: [u8; 3], b: [u8; 3]) -> bool {
    (0..3).all(|part| a[part].abs_diff(b[part]) <= 3)
}

/// Tests share renderers, because compiling shaders is most of their time.
fn renderer(quality: Quality) -> MutexGuard<'static, Renderer> {
    static RENDERERS: LazyLock<[Mutex<Renderer>; 2]> =
        LazyLock::new(|| QUALITIES.map(|quality| Mutex::new(Renderer::with_quality(&GPU.device, &GPU.queue, quality))));
    RENDERERS[usize::from(quality == QUALITIES[1])].lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn put(scene: &mut DrawScene, id: u32, instance: Instance) {
    scene.apply(DrawChange::Instance(DrawId(id), instance));
}

pub(crate) fn shape(shape: Shape, position: Vec3, size: Vec3) -> Instance {
    let matrix = Affine3A::from_scale_rotation_translation(size, Quat::IDENTITY, position);
    Instance {
        entity: Some(Key::generate()),
        matrix,
        mesh: MeshId::Shape(shape),
        material: None,
        part_materials: Vec::new(),
        tint: [1.0; 4],
    }
}

pub(crate) fn cube(x: f32, y: f32, z: f32) -> Instance {
    shape(Shape::Cube, Vec3::new(x, y, z), Vec3::ONE)
}

pub(crate) fn floor() -> Instance {
    shape(Shape::Plane, Vec3::ZERO, Vec3::splat(20.0))
}

/// Cubes 3 m apart in rows of 1,000.
pub(crate) fn field(count: u32) -> impl Iterator<Item = (u32, Instance)> {
    (0..count).map(|id| (id, cube((id % 1000) as f32 * 3.0, 0.5, (id / 1000) as f32 * 3.0)))
}

pub(crate) fn plain() -> Material {
    Material::from_values(&Record::default(), |_| None)
}

pub(crate) fn unlit(color: [f32; 4]) -> Material {
    Material { color, unlit: true, ..plain() }
}

pub(crate) fn looking(from: Vec3, at: Vec3) -> Camera {
    let back = (from - at).normalize();
    let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
    let lens = Lens { projection: Projection::Perspective { degrees_high: 60.0 }, near: 0.1, far: 10_000.0 };
    Camera { position: from, rotation: Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back)), lens }
}

pub(crate) fn orthographic(camera: Camera, metres_high: f32) -> Camera {
    Camera { lens: Lens { projection: Projection::Orthographic { metres_high }, ..camera.lens }, ..camera }
}

/// A one-metre square that faces +Z.
pub(crate) fn square() -> MeshData {
    let vertex = |[u, v]: [f32; 2]| Vertex {
        position: [u - 0.5, 0.5 - v, 0.0],
        normal: [0.0, 0.0, 1.0],
        uv: [u, v],
        color: [255; 4],
    };
    let vertices = [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]].map(vertex).into();
    MeshData {
        vertices,
        indices: vec![0, 1, 2, 0, 2, 3],
        parts: std::iter::once(0..6).collect(),
        ..MeshData::default()
    }
}

/// An instance of the mesh at the origin.
pub(crate) fn provide_mesh(scene: &mut DrawScene, mesh: MeshData, materials: &[Option<Key>]) -> Instance {
    let key = Key::generate();
    scene.provide(Resource::Mesh(key, Arc::new(mesh), materials.to_vec()));
    Instance { mesh: MeshId::Asset(key), ..cube(0.0, 0.0, 0.0) }
}
