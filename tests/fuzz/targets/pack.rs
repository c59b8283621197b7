#![no_main]

use loam_fuzz::PACK;

libfuzzer_sys::fuzz_target!(init: PACK.write_seeds(), |input: &[u8]| {
    (PACK.read)(input);
});
