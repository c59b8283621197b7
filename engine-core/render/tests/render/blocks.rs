//! Block-compressed textures. The full quality samples them as they are, and the software quality decodes them.

use std::sync::Arc;

use block_compression::encode::compress_rgba8;
use block_compression::{BC7Settings, CompressionVariant};
use glam::{Affine2, Vec2, Vec3};
use loam_render::Quality;
use loam_scene::ContentHash;
use loam_scene::codec::Codec;
use loam_scene::draw::{BlockFormat, BlockImage, Image, Mapping, Material, Resource};

use crate::stage::{Picture, QUALITIES, Stage, is_near, looking, plain, provide_mesh, square, unlit};

/// `texel` takes a level, a column and a row.
fn compress(
    format: BlockFormat,
    size: [u32; 2],
    is_color: bool,
    texel: impl Fn(usize, u32, u32) -> [u8; 4],
) -> BlockImage {
    let variant = match format {
        BlockFormat::Bc1 => CompressionVariant::BC1,
        BlockFormat::Bc4 => CompressionVariant::BC4,
        BlockFormat::Bc5 => CompressionVariant::BC5,
        BlockFormat::Bc7 => CompressionVariant::BC7(BC7Settings::alpha_fast()),
    };
    let level = |level| {
        let [width, height] = BlockImage::level_size(size, level).map(|side| side.next_multiple_of(4));
        let pixels = Vec::from_iter((0..width * height).flat_map(|at| texel(level, at % width, at / width)));
        let mut blocks = vec![0; variant.blocks_byte_size(width, height)];
        compress_rgba8(variant, &pixels, &mut blocks, width, height, width * 4);
        blocks
    };
    BlockImage::new(format, size, is_color, (0..=size[0].max(size[1]).ilog2() as usize).map(level).collect()).unwrap()
}

fn show(
    quality: Quality,
    texture: impl Fn(ContentHash) -> Resource,
    material: impl Fn(ContentHash) -> Material,
) -> Picture {
    let (mut stage, hash) = (Stage::new(quality), ContentHash::of(b"texture"));
    stage.camera = looking(Vec3::Z, Vec3::ZERO);
    stage.scene.provide(texture(hash));
    let material = stage.material(material(hash));
    let instance = provide_mesh(&mut stage.scene, square(), &[material]);
    stage.put(0, instance);
    stage.draw()
}

#[test]
fn each_format_at_any_size_looks_as_the_plain_image_does_in_each_of_its_uses() {
    let color: fn(_) -> _ = |hash| Material { texture: Some(hash), ..unlit([1.0; 4]) };
    let bumps: fn(_) -> _ = |hash| Material { normal_map: Some(hash), ..plain() };
    let occlusion: fn(_) -> _ = |hash| Material { occlusion_map: Some(hash), ..plain() };
    let cases = [
        (BlockFormat::Bc1, [[132, 65, 24, 255], [24, 130, 198, 255]], [color, occlusion]),
        (BlockFormat::Bc7, [[200, 128, 232, 254], [128, 40, 220, 254]], [color, bumps]),
        (BlockFormat::Bc4, [[60, 60, 60, 255], [180, 180, 180, 255]], [color, occlusion]),
        (BlockFormat::Bc5, [[200, 128, 232, 255], [128, 40, 220, 255]], [color, bumps]),
    ];
    for (format, texels, uses) in cases {
        for [width, height] in [[16, 8], [13, 7]] {
            let texel = |x: u32, y: u32| texels[usize::from((x >= 8) != (y >= 4))];
            let pixels = Vec::from_iter((0..width * height).flat_map(|at| texel(at % width, at / width)));
            let image = Arc::new(Image { width, height, pixels });
            for (material, is_color) in uses.into_iter().zip([true, false]) {
                let blocks = Arc::new(compress(format, [width, height], is_color, |_, x, y| texel(x, y)));
                for quality in QUALITIES {
                    let expected = show(quality, |hash| Resource::Texture(hash, image.clone()), material);
                    let seen = show(quality, |hash| Resource::Blocks(hash, blocks.clone()), material);
                    assert!(!is_near(seen.at(-0.3, 0.3, 0.0), seen.at(0.3, 0.3, 0.0)));
                    for (x, y) in [(-0.3, 0.3), (0.4, 0.3), (-0.3, -0.35), (0.4, -0.35)] {
                        let (seen, expected) = (seen.at(x, y, 0.0), expected.at(x, y, 0.0));
                        assert!(
                            is_near(seen, expected),
                            "{format:?} of {width}, {quality:?}: {seen:?}, not {expected:?}"
                        );
                    }
                }
            }
        }
    }
}

#[test]
fn the_stored_mipmaps_are_used_unless_they_are_off_or_were_made_for_another_use() {
    let (red, blue) = ([255, 0, 0], [0, 0, 255]);
    let texel = |level, _, _| if level == 0 { [255, 0, 0, 255] } else { [0, 0, 255, 255] };
    let mappings = [Mapping { matrix: Affine2::from_scale(Vec2::splat(100.0)), second_uvs: false }; 5];
    for quality in QUALITIES {
        for (is_color, mipmaps, expected) in [(true, true, blue), (true, false, red), (false, true, red)] {
            let blocks = Arc::new(compress(BlockFormat::Bc1, [32, 8], is_color, texel));
            let material = |hash| Material { texture: Some(hash), mappings, mipmaps: [mipmaps; 5], ..unlit([1.0; 4]) };
            let seen = show(quality, |hash| Resource::Blocks(hash, blocks.clone()), material).at(0.0, 0.0, 0.0);
            assert!(is_near(seen, expected), "{seen:?} with {is_color} and {mipmaps}");
        }
    }
}

#[test]
fn the_stored_form_comes_back_and_a_damaged_one_is_refused_or_still_decodes() {
    let mut random = fastrand::Rng::with_seed(7);
    for format in BlockFormat::ALL {
        let blocks = compress(format, [10, 6], true, |_, x, y| [x as u8 * 20, y as u8 * 30, 9, 255]);
        let bytes = blocks.to_bytes();
        assert_eq!(BlockImage::from_bytes(&bytes), Ok(blocks.clone()));
        assert_eq!(Image::from_bytes(&blocks.decode(1).to_bytes()), Ok(blocks.decode(1)));
        assert!((0..bytes.len()).all(|length| BlockImage::from_bytes(&bytes[..length]).is_err()));
        for _ in 0..2000 {
            let mut damaged = bytes.clone();
            (0..4).for_each(|_| damaged[random.usize(..bytes.len())] = random.u8(..));
            let Ok(blocks) = BlockImage::from_bytes(&damaged) else { continue };
            assert!((0..5).all(|level| blocks.decode(level).is_consistent()));
        }
        let block = vec![0; format.block_bytes()];
        for (size, levels) in [([0, 4], 1), ([5, 4], 1), ([4, 4], 0), ([4, 4], 2), ([u32::MAX; 2], 1)] {
            assert!(BlockImage::new(format, size, true, vec![block.clone(); levels]).is_err());
        }
    }
}
