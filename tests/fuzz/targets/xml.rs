#![no_main]

use loam_fuzz::XML;

libfuzzer_sys::fuzz_target!(init: XML.write_seeds(), |input: &[u8]| {
    (XML.read)(input);
});
