#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| nq_fast::fuzzing::square(bytes));
