#![no_main]

use loam_fuzz::FROM_SERVER;

libfuzzer_sys::fuzz_target!(init: FROM_SERVER.write_seeds(), |input: &[u8]| {
    (FROM_SERVER.read)(input);
});
