//! What the fuzz targets do with an input. The end-to-end tests compile this too, and run each on its seeds.
//!
//! Each gets past checksums and compression, and goes on to use what was read. The seeds come from the sample project.

mod exercise;
mod models;
mod network;
mod pack;
mod records;
mod sample;
mod xml;

pub use models::{COLLADA, GLTF, OBJ};
pub use network::{FROM_CLIENT, FROM_SERVER};
pub use pack::PACK;
pub use records::RECORDS;
pub use xml::XML;

pub struct Target {
    pub name: &'static str,
    /// Inputs that are accepted.
    pub seeds: fn() -> Vec<Vec<u8>>,
    /// Tells whether the input was accepted.
    pub read: fn(&[u8]) -> bool,
}

impl Target {
    /// Into its folder beneath `LOAM_FUZZ_CORPUS`, if that is set and has none yet.
    pub fn write_seeds(&self) {
        let Some(corpus) = std::env::var_os("LOAM_FUZZ_CORPUS") else { return };
        let file = |number: usize| std::path::Path::new(&corpus).join(self.name).join(format!("seed-{number}"));
        if !file(0).exists() {
            (self.seeds)().iter().enumerate().for_each(|(number, seed)| std::fs::write(file(number), seed).unwrap());
        }
    }
}
