#![no_main]

use loam_fuzz::GLTF;

libfuzzer_sys::fuzz_target!(init: GLTF.write_seeds(), |input: &[u8]| {
    (GLTF.read)(input);
});
