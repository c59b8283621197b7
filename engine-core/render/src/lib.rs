//! Draws a retained scene with wgpu, and answers what lies under the pointer.
//!
//! A [`DrawScene`] takes draw changes and resources, and needs no GPU. A [`Renderer`] draws it through a [`Camera`]
//! into a [`Target`], uploading only what changed since the last frame.

mod camera;
mod frustum;
mod gpu;
mod pacer;
mod ray;
mod renderer;
mod scene;
mod target;

pub use camera::Camera;
pub use gpu::{Gpu, GpuError, choose_adapter, device_descriptor};
pub use pacer::Pacer;
pub use ray::Ray;
pub use renderer::{FrameStats, Options, Quality, Rehearsal, Renderer, ViewMode};
pub use scene::{Among, DrawScene, Ghost, Hit, SurfacePoint};
pub use target::Target;
