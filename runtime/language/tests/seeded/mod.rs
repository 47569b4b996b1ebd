use proptest::test_runner::{Config, RngSeed};

/// Returns a config that runs the same cases every time, unless `PROPTEST_RNG_SEED` is set.
pub(crate) fn seeded(cases: u32) -> Config {
    let default = Config::default();
    let rng_seed = if default.rng_seed == RngSeed::Random { RngSeed::Fixed(7) } else { default.rng_seed };
    Config { cases, rng_seed, failure_persistence: None, max_shrink_iters: 2000, ..default }
}
