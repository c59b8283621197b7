//! Loading in the background.
//!
//! On the game's side, a [`Preloader`] reads worlds and what they will show into a [`Stock`]. On the viewer's side, a
//! [`ResourceLoader`] gives a scene what it lacks: from the stock at once, and otherwise from a thread of its own.

mod load;
mod needs;
mod preloader;
mod resource_loader;
mod stock;

pub(crate) use preloader::Preloader;
pub use resource_loader::ResourceLoader;
pub use stock::Stock;
