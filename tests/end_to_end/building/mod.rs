//! `loam build`. Most of these copy a small stand-in for the player, and read the pack as the player does.

mod contents;
mod folder;
mod graphs;
mod rebuilding;
mod running;
mod textures;

use loam_pack::KeySlot;
use loam_player::PackedAssets;
use loam_scene::Key;
use loam_scene::draw::Image;
use serde_json::Value;

use crate::support::Desk;

pub(crate) const BUILD: [&str; 3] = ["out", "--player", "player"];

/// What `--json` printed.
struct Report(Value);

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("player", [b"before", KeySlot::own().bytes(), b"after"].concat());
    desk
}

#[track_caller]
fn build(desk: &Desk) -> Report {
    Report(serde_json::from_str(&desk.ok("build", &[&BUILD[..], &["--json"]].concat())).unwrap())
}

fn pack_bytes(desk: &Desk) -> Vec<u8> {
    std::fs::read(desk.path("out/game.pack")).unwrap()
}

pub(crate) fn packed(desk: &Desk) -> PackedAssets {
    PackedAssets::open(&desk.path("out/game.pack")).unwrap()
}

/// The script may have an error.
fn add_script(desk: &Desk, name: &str, text: &str) {
    desk.write(&format!("{name}.lua"), text);
    desk.loam("import", &[&format!("{name}.lua")]);
}

fn add_image(desk: &Desk, name: &str, [width, height]: [u32; 2], mut texel: impl FnMut(u32, u32) -> [u8; 4]) -> Image {
    let pixels = (0..width * height).flat_map(|index| texel(index % width, index / width)).collect();
    let image = Image { width, height, pixels };
    desk.write(&format!("{name}.png"), loam_formats::encode_png(&image));
    desk.ok("import", &[&format!("{name}.png")]);
    image
}

fn holds(bytes: &[u8], text: &str) -> bool {
    bytes.windows(text.len()).any(|window| window == text.as_bytes())
}

impl Report {
    /// In order.
    fn paths_where(&self, is_wanted: impl Fn(&Value) -> bool) -> Vec<&str> {
        let assets = self.0["assets"].as_array().unwrap().iter().filter(|asset| is_wanted(asset));
        let mut paths = Vec::from_iter(assets.map(|asset| asset["path"].as_str().unwrap()));
        paths.sort_unstable();
        paths
    }

    fn converted(&self) -> Vec<&str> {
        self.paths_where(|asset| asset["converted"] == true)
    }

    #[track_caller]
    fn asset(&self, path: &str) -> &Value {
        self.0["assets"].as_array().unwrap().iter().find(|asset| asset["path"] == path).unwrap()
    }

    fn key(&self, path: &str) -> Key {
        self.asset(path)["key"].as_str().unwrap().parse().unwrap()
    }
}
