#![no_main]

use loam_fuzz::RECORDS;

libfuzzer_sys::fuzz_target!(init: RECORDS.write_seeds(), |input: &[u8]| {
    (RECORDS.read)(input);
});
