//! The form that each image takes in a pack.

use std::sync::Arc;

use loam_edit::Project;
use loam_scene::draw::{BlockFormat, BlockImage, Image, Resource, ResourceId};
use loam_scene::{AssetSource, Library};

use super::{add_image, build, desk, packed};
use crate::support::Desk;

/// Smooth, with too many colours for a palette.
fn shading(x: u32, y: u32) -> [u8; 4] {
    [x as u8, y as u8, 90, 255]
}

/// Puts each texture into one map of a material of its own.
fn use_as(desk: &Desk, uses: &[(&str, &str)]) {
    let material = |(texture, map): &(&str, &str)| {
        format!(
            "Editor.CreateMaterial('Materials/{texture} {map}', {{ {map} = Editor.Asset('Textures/{texture}') }})\n"
        )
    };
    desk.lua(&String::from_iter(uses.iter().map(material)));
    desk.ok("include", &["Materials"]);
}

fn resource(desk: &Desk, texture: &str) -> Resource {
    let key = Project::open_read_only(&desk.path("p.mud")).unwrap().assets().require(&format!("Textures/{texture}"));
    let game = packed(desk);
    game.load_resource(ResourceId::Texture(game.content(key.unwrap()).unwrap())).unwrap()
}

#[track_caller]
fn blocks(desk: &Desk, texture: &str) -> Arc<BlockImage> {
    let Resource::Blocks(_, blocks) = resource(desk, texture) else { panic!("{texture} is not in blocks") };
    blocks
}

fn mean_error(a: &Image, b: &Image, channels: std::ops::Range<usize>) -> f32 {
    assert_eq!((a.width, a.height), (b.width, b.height));
    let pairs = a.pixels.iter().zip(&b.pixels).enumerate().filter(|(index, _)| channels.contains(&(index % 4)));
    pairs.map(|(_, (a, b))| f32::from(a.abs_diff(*b))).sum::<f32>() / (a.pixels.len() / 4 * channels.len()) as f32
}

#[test]
fn each_use_gets_its_format_with_all_mipmaps_and_stays_close_to_the_image() {
    let (desk, size) = (desk(), [200, 132]);
    let tinted = |blue| move |x, y| [shading(x, y)[0], shading(x, y)[1], blue, 255];
    let mut random = fastrand::Rng::with_seed(1);
    let cases = [
        ("plain", "texture", BlockFormat::Bc1, 0..4, add_image(&desk, "plain", size, shading)),
        ("glass", "texture", BlockFormat::Bc7, 0..4, add_image(&desk, "glass", size, |x, y| [x as u8, 9, 9, y as u8])),
        ("bumps", "normalMap", BlockFormat::Bc5, 0..2, add_image(&desk, "bumps", size, tinted(1))),
        ("shade", "occlusionMap", BlockFormat::Bc4, 0..1, add_image(&desk, "shade", size, tinted(2))),
        ("metal", "metallicRoughnessMap", BlockFormat::Bc7, 0..4, add_image(&desk, "metal", size, tinted(3))),
        (
            "grain",
            "texture",
            BlockFormat::Bc7,
            0..4,
            add_image(&desk, "grain", size, |_, y| {
                let grain = random.u8(..120);
                [grain, grain, y as u8, 255]
            }),
        ),
    ];
    use_as(&desk, &cases.each_ref().map(|case| (case.0, case.1)));
    build(&desk);
    for (name, map, format, channels, image) in cases {
        let blocks = blocks(&desk, name);
        assert_eq!(
            (blocks.format(), blocks.is_color(), blocks.levels().len()),
            (format, map == "texture", 8),
            "{name}"
        );
        let error = mean_error(&blocks.decode(0), &image, channels);
        assert!(error < 2.5, "{name}: {error}");
    }
}

#[test]
fn mipmaps_average_colours_as_light_and_data_as_numbers() {
    let desk = desk();
    for (name, dark) in [("color", 0), ("data", 1)] {
        add_image(&desk, name, [8, 8], |x, y| if (x + y) % 2 == 0 { [255; 4] } else { [dark, dark, dark, 255] });
    }
    desk.ok("settings", &["Textures", "compression=always"]);
    use_as(&desk, &[("color", "texture"), ("data", "metallicRoughnessMap")]);
    build(&desk);
    for (name, grey) in [("color", 188), ("data", 128)] {
        let found = blocks(&desk, name).decode(3).pixels[1];
        assert!(found.abs_diff(grey) <= 3, "{name}: {found}");
    }
}

#[test]
fn any_size_becomes_whole_blocks() {
    let desk = desk();
    let sizes = [[1, 1], [5, 2], [3, 70], [130, 67]];
    for size in sizes {
        add_image(&desk, &format!("t{}", size[0]), size, |x, _| {
            if x <= size[0] / 2 { [200, 0, 0, 255] } else { [0, 0, 200, 255] }
        });
    }
    desk.ok("settings", &["Textures", "compression=always"]);
    desk.ok("settings", &["Textures/t5", "mipmaps=false"]);
    desk.ok("include", &["Textures"]);
    build(&desk);
    for (size, levels) in sizes.into_iter().zip([3, 1, 7, 8]) {
        let blocks = blocks(&desk, &format!("t{}", size[0]));
        assert_eq!((blocks.size(), blocks.levels().len()), (size.map(|side| side.next_multiple_of(4)), levels));
        let pixels = blocks.decode(0).pixels;
        assert!(pixels[0] > 180 && (size[0] == 1 || pixels[pixels.len() - 2] > 180), "{size:?}");
    }
}

#[test]
fn what_blocks_would_spoil_keeps_its_texels_and_equal_images_are_stored_once() {
    let (desk, size) = (desk(), [256, 132]);
    let tinted = |blue| move |x: u32, y: u32| [x as u8, y as u8, blue, 255];
    let cases = [
        ("tiny", "small", add_image(&desk, "tiny", [64, 64], shading)),
        ("dots", "few colours", add_image(&desk, "dots", size, |x, y| [(x * y % 7 * 30) as u8, 0, 0, 255])),
        ("strips", "a palette", add_image(&desk, "strips", size, |x, y| [(x / 32) as u8, y as u8, 0, 255])),
        ("odd", "multiples of 4", add_image(&desk, "odd", [201, 131], shading)),
        ("chosen", "by its setting", add_image(&desk, "chosen", size, tinted(1))),
        ("panel", "interface", add_image(&desk, "panel", size, tinted(2))),
        ("retro", "pixel art", add_image(&desk, "retro", size, tinted(3))),
    ];
    add_image(&desk, "twin", size, tinted(1));
    add_image(&desk, "sky", size, tinted(4));
    desk.ok("settings", &["Textures/chosen", "compression=never"]);
    desk.lua(
        "world:CreateEntity('panel'):CreateComponent('Image', { texture = Editor.Asset('Textures/panel') })
         Editor.CreateMaterial('Textures/Old', { texture = Editor.Asset('Textures/retro'), pixelated = true })
         Editor.Asset('Worlds/Main').sky = { image = Editor.Asset('Textures/sky') }",
    );
    desk.ok("include", &["Textures"]);
    let report = build(&desk);
    // Of two equal images, the one with the lower key is listed with the bytes, and keys are random.
    let mut twins = ["chosen", "twin"];
    twins.sort_by_key(|name| report.key(&format!("Textures/{name}")));
    for (name, reason, image) in cases {
        assert!(matches!(resource(&desk, name), Resource::Texture(_, kept) if *kept == image), "{name}");
        let name = if name == "chosen" { twins[0] } else { name };
        assert!(report.asset(&format!("Textures/{name}"))["form"].as_str().unwrap().contains(reason), "{name}");
    }
    assert_eq!(report.asset(&format!("Textures/{}", twins[1]))["bytes"], 0);
    let project = Project::open_read_only(&desk.path("p.mud")).unwrap();
    for sky in ["Textures/sky", "Textures/tiny"].map(|path| ResourceId::Sky(report.key(path))) {
        assert!(packed(&desk).load_resource(sky) == project.assets().load_resource(sky));
    }
}
