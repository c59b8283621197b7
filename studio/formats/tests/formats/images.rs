use image::ImageFormat::{Bmp, Jpeg, Png, Tga, WebP};
use loam_formats::{ImageInfo, decode_image, encode_png, probe_image};
use loam_scene::draw::Image;

use crate::builder::{assert_mentions, image_file};

#[test]
fn each_format_is_known_by_its_bytes() {
    for (format, extension) in [(Png, "png"), (Jpeg, "jpg"), (Tga, "tga"), (Bmp, "bmp"), (WebP, "webp")] {
        let bytes = image_file(format);
        assert_eq!(probe_image(&bytes), Ok(ImageInfo { width: 3, height: 2, extension }));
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
