#![no_main]

use loam_fuzz::COLLADA;

libfuzzer_sys::fuzz_target!(init: COLLADA.write_seeds(), |input: &[u8]| {
    (COLLADA.read)(input);
});
