use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sortie_drones::Vec3;
use sortie_drones::geometry::*;

fn vector(size: f32) -> impl Strategy<Value = Vec3> {
    [-size..size, -size..size, -size..size].prop_map(Vec3::from)
}

fn direction() -> impl Strategy<Value = Vec3> {
    vector(1.0).prop_filter_map("no length", Vec3::try_normalize)
}

#[test]
fn intercept_time_is_accurate_when_the_target_is_as_fast_as_the_shot() {
    assert_eq!(intercept_time(Vec3::X * 600.0, Vec3::X * -600.0, 600.0), Some(0.5));
    assert_eq!(intercept_time(Vec3::X * 600.0, Vec3::X * 600.0, 600.0), None);
    assert_eq!(intercept_time(Vec3::X * 600.0, Vec3::Y * 700.0, 600.0), None);
    assert_eq!(intercept_time(Vec3::ZERO, Vec3::ZERO, 600.0), None);
}

#[test]
fn a_graze_from_far_away_is_not_lost_in_rounding() {
    assert!(time_to_contact(Vec3::new(50_000.0, 3.9, 0.0), Vec3::X * -600.0, 4.0).is_some());
    assert!(time_to_contact(Vec3::new(50_000.0, 4.1, 0.0), Vec3::X * -600.0, 4.0).is_none());
}

#[test]
fn an_about_turn_is_level() {
    assert!(
        turn_towards(Vec3::X, Vec3::Y, Vec3::NEG_X, std::f32::consts::FRAC_PI_2).abs_diff_eq(Vec3::Z, 1e-6)
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_shot_meets_its_target(offset in vector(600.0), velocity in vector(500.0)) {
        match intercept_time(offset, velocity, 600.0) {
            Some(seconds) => prop_assert!(((offset + velocity * seconds).length() / (600.0 * seconds) - 1.0).abs() < 1e-3),
            None => prop_assert!(velocity.length() >= 600.0),
        }
    }

    #[test]
    fn contact_is_the_first_time_within_reach(offset in vector(100.0), velocity in vector(50.0)) {
        let first = (0..5000).map(|tick| tick as f32 * 0.01).find(|&time| (offset + velocity * time).length() <= 50.0);
        let solved = time_to_contact(offset, velocity, 50.0).filter(|&time| time < 49.9);
        prop_assert!(first.zip(solved).map_or(first == solved, |(first, solved)| (first - solved).abs() < 0.011));
    }

    #[test]
    fn a_turn_keeps_its_limit_and_gets_there(from in direction(), to in direction(), angle in 0.01f32..1.0) {
        let mut heading = from;
        for _ in 0..(3.3 / angle) as usize + 1 {
            let next = turn_towards(heading, heading.any_orthonormal_vector(), to, angle);
            prop_assert!(next.distance(heading) <= angle * 1.001 && next.is_normalized());
            heading = next;
        }
        prop_assert_eq!(heading, to);
    }

    #[test]
    fn a_cone_holds_what_its_angle_says(offset in vector(100.0), radius in 0f32..30.0, half_angle in 0f32..3.0) {
        let outside = offset.angle_between(Vec3::X) - (radius / offset.length()).min(1.0).asin() - half_angle;
        prop_assume!(outside.abs() > 1e-3);
        prop_assert_eq!(Cone::new(Vec3::X, half_angle).touches(offset, radius), outside < 0.0 || offset.length() <= radius);
    }

    #[test]
    fn a_cast_stops_on_the_padded_box(from in vector(100.0), to in vector(20.0)) {
        let part = HullBox { centre: Vec3::ZERO, half: Vec3::new(40.0, 20.0, 30.0) };
        let fraction = part.cast(from, to - from, 5.0).unwrap();
        let gap = (from.lerp(to, fraction).abs() - part.half).max_element();
        prop_assert!((gap - 5.0).abs() < 1e-3 || fraction == 0.0 && gap <= 5.0);
    }
}
