#![no_main]

use loam_fuzz::FROM_CLIENT;

libfuzzer_sys::fuzz_target!(init: FROM_CLIENT.write_seeds(), |input: &[u8]| {
    (FROM_CLIENT.read)(input);
});
