#![no_main]

use loam_fuzz::OBJ;

libfuzzer_sys::fuzz_target!(init: OBJ.write_seeds(), |input: &[u8]| {
    (OBJ.read)(input);
});
