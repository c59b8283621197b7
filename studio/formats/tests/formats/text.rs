use loam_formats::{MAX_TEXT_BYTES, decode_text, read_text};

use crate::builder::assert_mentions;

pub(crate) fn utf16_le(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

pub(crate) fn utf16_be(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_be_bytes).collect()
}

#[test]
fn every_unicode_encoding_reads_the_same() {
    let mostly_chinese = format!("-- {}\nreturn {{}}\n", "一扇门会为玩家打开".repeat(40));
    let mostly_russian = format!("-- {}\nreturn {{}}\n", "Дверь открывается игроку ".repeat(40));
    for text in ["x", "return { label = \"Πύλη 门 😀\" }\n", &mostly_chinese, &mostly_russian] {
        let marked = format!("\u{feff}{text}");
        let forms = [
            text.into(),
            marked.clone().into(),
            format!("\u{feff}{marked}").into(),
            utf16_le(text),
            utf16_be(text),
            utf16_le(&marked),
            utf16_be(&marked),
            marked.chars().flat_map(|character| u32::from(character).to_le_bytes()).collect(),
            marked.chars().flat_map(|character| u32::from(character).to_be_bytes()).collect(),
        ];
        for bytes in forms {
            assert_eq!(decode_text(&bytes).unwrap(), text);
        }
    }
}

#[test]
fn other_text_is_windows_1252() {
    assert_eq!(decode_text(b"caf\xe9 \x80 \x93a\x94").unwrap(), "café € “a”");
}

#[test]
fn line_endings_become_line_feeds() {
    assert_eq!(decode_text(b"a\r\nb\rc\n\r\nd\x1a").unwrap(), "a\nb\nc\n\nd");
    assert_eq!(decode_text(b"a\r\r\n\r\r\nb").unwrap(), "a\n\nb");
    assert_eq!(decode_text(&utf16_le("a\r\nb")).unwrap(), "a\nb");
    assert_eq!(decode_text(b"").unwrap(), "");
}

#[test]
fn binary_data_is_refused() {
    let png = crate::builder::image_file(image::ImageFormat::Png);
    for bytes in [&png[..], b"\x1bLuaQ\0\x01\x04\x08\x04\x08\0", &[0; 64], &[1, 2, 3, 4, 5]] {
        assert_mentions(decode_text(bytes).unwrap_err(), "binary data");
    }
    assert_mentions(decode_text(b"local a = 1\nlocal b = \0 2\n").unwrap_err(), "line 2: this is binary data");
    assert_eq!(decode_text(b"print('\x1b[1m\x07')").unwrap(), "print('\x1b[1m\x07')");
}

#[test]
fn marked_text_that_is_damaged_is_refused_with_the_offset() {
    assert_mentions(decode_text(b"\xef\xbb\xbfab\xe9").unwrap_err(), "byte 5: the text is marked as UTF-8");
    assert_mentions(decode_text(b"\xff\xfea\0b").unwrap_err(), "byte 4: the text is marked as UTF-16");
    assert_mentions(decode_text(b"\xff\xfea\0\0\xd8b\0").unwrap_err(), "byte 4: the text is marked as UTF-16");
    assert_mentions(decode_text(b"\xff\xfe\0\0\xff\xff\xff\xff").unwrap_err(), "byte 4: the text is marked as UTF-32");
}

#[test]
fn a_text_file_is_read_up_to_the_limit() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, utf16_be("return 1\r\n")).unwrap();
    assert_eq!(read_text(file.path()).unwrap(), "return 1\n");
    file.as_file().set_len(MAX_TEXT_BYTES + 1).unwrap();
    assert_mentions(read_text(file.path()).unwrap_err(), "larger than the limit of 16 MB");
}
