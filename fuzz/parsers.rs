#![no_main]

static PARSER: std::sync::LazyLock<String> =
    std::sync::LazyLock::new(|| std::env::var("PARSER").expect("a folder's name in seeds/"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    grader::fuzz::try_input(&PARSER, bytes);
});
