use serde_json::{Value, json};

use crate::builder::*;
use crate::text::{utf16_be, utf16_le};

#[test]
fn a_triangle_reads_the_same_from_text_and_binary() {
    let model = Gltf::triangle().read();
    assert_positions(&model, &TRIANGLE);
    assert!(model.warnings.is_empty() && model.files.is_empty());
    assert_eq!(read_bytes(Gltf::triangle().text().as_bytes()).unwrap(), model);
}

#[test]
fn json_reads_however_it_was_saved() {
    let gltf = Gltf::triangle().with("/nodes/0/name", "Tür");
    let text = gltf.text();
    let marked = format!("\u{feff}{text}");
    let forms = [
        marked.clone().into_bytes(),
        utf16_le(&marked),
        utf16_be(&marked),
        utf16_le(&text),
        text.chars().map(|character| character as u8).collect(),
        text.replace('\n', "\r\n").into_bytes(),
        format!("\n\n {text}\n\0\0").into_bytes(),
        text.replace("\"count\": 3", "\"count\": 3.0").replace("5126", "5.126e3").into_bytes(),
    ];
    for bytes in forms {
        assert_eq!(read_bytes(&bytes).unwrap(), gltf.read());
    }
}

#[test]
fn null_members_count_as_absent() {
    let nulls = ["/nodes/0/children", "/nodes/0/rotation", "/nodes/0/extensions", "/materials", "/scene"];
    let gltf = nulls.into_iter().fold(Gltf::triangle(), |gltf, pointer| gltf.with(pointer, Value::Null));
    assert_eq!(gltf.read(), Gltf::triangle().read());
}

#[test]
fn binary_files_may_be_padded_oddly_and_carry_more() {
    let gltf = Gltf::triangle();
    let mut unaligned = gltf.binary_json();
    unaligned.resize(unaligned.len().next_multiple_of(4) + 1, b' ');
    let (json, binary) = (chunk(b"JSON", &unaligned), chunk(b"BIN\0", &gltf.buffer));
    let forms = [
        glb(&[json.clone(), binary.clone()]),
        glb(&[json.clone(), vec![0; 3], binary.clone()]),
        glb(&[json, vec![0; 3], chunk(b"MORE", b"data"), binary]),
        glb(&[
            chunk(b"JSON", &[unaligned, vec![0; 3]].concat()),
            chunk(b"BIN\0", &[&gltf.buffer[..], &[0; 8]].concat()),
        ]),
        [gltf.binary(), b"trailing bytes".to_vec()].concat(),
    ];
    for bytes in forms {
        assert_eq!(read_bytes(&bytes).unwrap(), gltf.read());
    }
}

#[test]
fn an_error_is_one_line_with_the_file_the_place_and_the_cause() {
    let error = read_bytes("{\"asset\": {},\r\n \"ü\": [1,],\r\n \"b\": 2}".as_bytes()).unwrap_err();
    let expected = "line 2, column 10: the JSON is not valid: expected value, near '\"ü\": [1,],'";
    assert_eq!(error.to_string(), format!("{}: {expected}", error.path.display()));

    let message = Gltf::triangle().with("/accessors/0/type", "two\nlines".repeat(10_000)).refusal();
    assert!(message.len() < 1000 && !message.contains('\n'), "{message}");
}

#[test]
fn what_is_not_gltf_2_is_named_for_what_it_is() {
    let cases: [(&[u8], &str); 7] = [
        (b"", "the file is empty"),
        (b"<!DOCTYPE html>", "not a glTF file"),
        (b"{\"name\": 1}", "no 'asset'"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (b"glTF\x01\0\0\0\x14\0\0\0", "byte 4: glTF version 1 is not supported"),
        (b"{\"nodes\": {\"a\": {}}, \"asset\": {\"version\": \"1.0\"}}", "version 1.0 is not supported"),
        (&glb(&[chunk(b"BIN\0", b"{}  ")]), "the first chunk is not JSON"),
    ];
    for (bytes, cause) in cases {
        assert_mentions(refusal(bytes), cause);
    }
}

#[test]
fn of_two_members_with_one_name_the_later_counts() {
    let text = Gltf::triangle().text().replace("\"mesh\": 0", "\"mesh\": 7, \"mesh\": 0");
    assert!(text.contains("\"mesh\": 7"));
    assert_positions(&read_bytes(text.as_bytes()).unwrap(), &TRIANGLE);
}

#[test]
fn a_number_that_cannot_be_an_index_is_refused() {
    for number in [json!(-1), json!(0.5), json!(1e30), json!(1_u64 << 40), json!("0")] {
        assert_mentions(Gltf::triangle().with("/nodes/0/mesh", number).refusal(), "expected a whole number");
    }
}

#[test]
fn a_file_that_needs_what_is_unknown_is_refused() {
    for name in ["ACME_voxels", "ACME_materials_quantum"] {
        assert_mentions(
            Gltf::triangle().with("/extensionsRequired", json!([name])).refusal(),
            &format!("needs {name}"),
        );
    }
    let newer = Gltf::triangle().with("/asset/version", "2.1");
    assert_positions(&newer.read(), &TRIANGLE);
    assert_mentions(newer.with("/asset/minVersion", "2.1").refusal(), "asset.minVersion: glTF version 2.1");
}

#[test]
fn extensions_that_leave_the_shape_alone_are_a_warning() {
    let model = Gltf::triangle()
        .with("/extensionsUsed", json!(["ACME_notes", "KHR_materials_sheen", "KHR_materials_unlit"]))
        .with("/extensionsRequired", json!(["KHR_materials_sheen", "KHR_mesh_quantization"]))
        .read();
    assert_eq!(model.warnings.len(), 2);
    assert_warns(&model, "ACME_notes");
    assert_warns(&model, "KHR_materials_sheen");
}

#[test]
fn warnings_are_capped() {
    let names: Vec<_> = (0..150).map(|number| format!("ACME_{number}")).collect();
    let warnings = Gltf::triangle().with("/extensionsUsed", names).read().warnings;
    assert_eq!((warnings.len(), warnings[100].as_str()), (101, "and 50 more warnings"));
}

#[test]
fn json_that_is_too_deep_or_too_plentiful_is_refused() {
    let deep = format!(r#"{{"asset": {{}}, "nodes": [{{"extras": {}{}}}]}}"#, "[".repeat(100_000), "]".repeat(100_000));
    assert_mentions(refusal(deep.as_bytes()), "recursion limit");
    let plentiful = format!(r#"{{"asset": {{}}, "nodes": [{}{{}}]}}"#, "{},".repeat(4_000_000));
    assert_mentions(refusal(plentiful.as_bytes()), "more than 4000000 JSON objects");
}
