//! Keys and content hashes. Stored files depend on the values that are pinned here.
#![allow(clippy::unwrap_used)]

mod container;

use std::collections::HashSet;
use std::thread;

use loam_pack::{ContentHash, Key};

fn key(bits: u64) -> Key {
    Key::from_bits(bits).unwrap()
}

#[test]
fn derived_keys_never_change() {
    let pinned = [
        (0x1, 0x1, 0x59bf17d113f38956),
        (0x1, 0x2, 0x6f30b01c2974aeeb),
        (0x2, 0x1, 0x3ec2d42f3a45cc6e),
        (0x123456789abcdef, 0x7edcba9876543210, 0x23ff7dae7dc2f3a1),
        (0x7fffffffffffffff, 0x7fffffffffffffff, 0x5a7a3dab36d530f9),
    ];
    for (outer, inner, derived) in pinned {
        assert_eq!(key(outer).derive(key(inner)), key(derived));
    }
}

#[test]
fn neighbouring_keys_derive_distinct_valid_keys() {
    let keys: Vec<_> = (0..300).map(|offset| key(0x1234_5678_0000 + offset)).collect();
    let derived: HashSet<_> = keys.iter().flat_map(|outer| keys.iter().map(|inner| outer.derive(*inner))).collect();
    assert_eq!(derived.len(), keys.len() * keys.len());
    assert!(derived.iter().all(|key| Key::from_bits(key.bits()).is_some() && *key > Key::reserved(u8::MAX)));
}

#[test]
fn generated_keys_rise_and_are_unique_across_threads() {
    let threads: Vec<_> = (0..4).map(|_| thread::spawn(|| [(); 1000].map(|()| Key::generate()))).collect();
    let mut all = HashSet::new();
    for thread in threads {
        let keys = thread.join().unwrap();
        assert!(keys.is_sorted() && keys[0] > Key::reserved(u8::MAX));
        all.extend(keys);
    }
    assert_eq!(all.len(), 4000);
}

#[test]
fn reserved_keys_never_change() {
    assert_eq!([0, 1, 255].map(|number| Key::reserved(number).bits()), [1, 2, 256]);
}

#[test]
fn a_key_is_63_bits_and_not_zero() {
    assert_eq!(Key::from_bits(0), None);
    assert_eq!(Key::from_bits(1 << 63), None);
    assert_eq!(key((1 << 63) - 1).bits(), i64::MAX as u64);
    assert_eq!(size_of::<Option<Key>>(), 8);
}

#[test]
fn a_key_is_written_as_16_hexadecimal_digits_and_read_in_either_case() {
    assert_eq!(key(0xabc).to_string(), "0000000000000abc");
    assert_eq!("0000000000000abc".parse(), Ok(key(0xabc)));
    assert_eq!("0000000000000ABC".parse(), Ok(key(0xabc)));
}

#[test]
fn text_that_is_not_a_key_is_named_in_the_error() {
    for text in ["", "door", "-1", "0000000000000000", "8000000000000000", "10000000000000000", "ключ"] {
        assert!(text.parse::<Key>().unwrap_err().to_string().starts_with(&format!("'{text}' is not a key")));
    }
}

#[test]
fn a_content_hash_is_blake3() {
    assert_eq!(ContentHash::of(b"").to_string(), "af1349b9f5f9a1a6a0404dea36dcc9499bcb25c9adc112b7cc9a93cae41f3262");
    assert_eq!(ContentHash::of(b"abc").to_string(), "6437b3ac38465133ffb63b75273a8db548c558465d79db03fd359c6cd5bd9d85");
}
