use image::ImageFormat::{Bmp, Jpeg, Png, Tga, WebP};
use loam_formats::{ImageInfo, decode_image, encode_png, probe_image};
use loam_scene::draw::Image;

use crate::builder::{assert_mentions, image_file};

#[test]
fn each_format_is_known_by_its_bytes() {
    for (format, extension) in [(Png, "png"), (Jpeg, "jpg"), (Tga, "tga"), (Bmp, "bmp"), (WebP, "webp")] {
        let bytes = image_file(format);
        let info = probe_image(&bytes).unwrap();
        assert_eq!(info, ImageInfo { width: 3, height: 2, extension, ..info });
        let pixels = decode_image(&bytes).unwrap().pixels;
        let expected = [255, 128, 0, 255].repeat(6);
        assert!(pixels.len() == 24 && pixels.iter().zip(expected).all(|(a, b)| a.abs_diff(b) < 4), "{pixels:?}");
    }
}

#[test]
fn a_png_keeps_every_pixel() {
    let image = Image { width: 2, height: 3, pixels: (0..24).collect() };
    assert_eq!(decode_image(&encode_png(&image)), Ok(image));
}

#[test]
fn a_file_cut_short_is_refused_without_decoding() {
    for format in [Png, Jpeg, Bmp, WebP] {
        let bytes = image_file(format);
        assert_mentions(probe_image(&bytes[..bytes.len() - 9]).unwrap_err(), "cut short");
    }
}

#[test]
fn a_photo_may_carry_a_thumbnail_and_a_trailer() {
    let jpeg = image_file(Jpeg);
    let thumbnail = [&[0xff, 0xe5], &(jpeg.len() as u16 + 2).to_be_bytes(), &jpeg[..]].concat();
    let photo = [&jpeg[..2], &thumbnail, &jpeg[2..]].concat();
    assert_eq!(decode_image(&[&photo[..], &[0xff, 0xda, 1, 2]].concat()).unwrap(), decode_image(&jpeg).unwrap());
    assert_mentions(probe_image(&photo[..photo.len() - 4]).unwrap_err(), "cut short");
}

#[test]
fn a_declared_size_is_checked_before_memory_is_taken() {
    let claiming = |width: u16, height: u16| {
        let mut bytes = image_file(Tga);
        bytes.splice(12..16, [width.to_le_bytes(), height.to_le_bytes()].concat());
        decode_image(&bytes).unwrap_err()
    };
    assert_mentions(claiming(16_385, 1), "the image is 16385 × 1 pixels; the limit is");
    assert_mentions(claiming(16_384, 16_384), "the limit is");
    assert_mentions(claiming(8192, 8192), "cut short");
}

#[test]
fn other_data_is_named_where_it_can_be() {
    let cases: [(&[u8], &str); 5] = [
        (b"", "the file is empty"),
        (b"GIF89a\x01\0\x01\0", "GIF images are not supported; export it as PNG"),
        (b"\xabKTX 20\xbb\r\n\x1a\n", "KTX images are not supported"),
        (b"version https://git-lfs.github.com/spec/v1", "git lfs pull"),
        (b"BMW owners' meeting, minutes", "this is not a PNG"),
    ];
    for (bytes, cause) in cases {
        assert_mentions(probe_image(bytes).unwrap_err(), cause);
    }
}

/// 16 by 8 pixels of strong red light, with half as much green as white has.
fn radiance_file() -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image::Rgb32FImage::from_pixel(16, 8, image::Rgb([8.0, 0.5, 0.0]))
        .write_to(&mut bytes, image::ImageFormat::Hdr)
        .unwrap();
    bytes.into_inner()
}

#[test]
fn an_hdr_image_keeps_its_range_as_a_sky_and_is_eased_as_a_picture() {
    let file = radiance_file();
    let other_signature = [b"#?RGBE", &file[b"#?RADIANCE".len()..]].concat();
    let shrunk = loam_formats::shrink_image(&other_signature, 8).unwrap().unwrap();
    for (bytes, size) in [(file, [16, 8]), (other_signature, [16, 8]), (shrunk, [8, 4])] {
        assert_eq!(probe_image(&bytes).unwrap().extension, "hdr");
        let sky = loam_formats::decode_panorama(&bytes).unwrap();
        assert!(sky.size() == size && (sky.pixels()[0][0].to_f32() - 8.0).abs() < 0.1, "{:?}", sky.pixels()[0]);
    }
    assert_eq!(decode_image(&radiance_file()).unwrap().pixels[..4], [254, 188, 0, 255]);
    let painted = loam_formats::decode_panorama(&image_file(image::ImageFormat::Png)).unwrap();
    assert!((painted.pixels()[0][1].to_f32() - 0.216).abs() < 0.002);
}

#[test]
fn a_damaged_hdr_image_is_refused() {
    let claiming =
        |size: &str| decode_image(format!("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n{size}\n").as_bytes()).unwrap_err();
    assert_mentions(claiming("-Y 8192 +X 8192"), "the limit is");
    assert_mentions(claiming("-Y 4096 +X 8192"), "cut short");
    let file = radiance_file();
    assert!((0..file.len()).all(|length| loam_formats::decode_panorama(&file[..length]).is_err()));
}
