//! The settings of every property test, in both crates.

/// The same cases on every run.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    let default = Config::default();
    // With PROPTEST_CASES set, every run tries new cases.
    match std::env::var_os("PROPTEST_CASES") {
        Some(_) => Config { failure_persistence: None, ..default },
        None => Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..default },
    }
}
