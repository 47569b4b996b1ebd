//! What must be true of flight, in a few variants of each trial.
//!
//! The `flight` example flies every variant, and also reports the figures that are only aims.

use sortie_tests::flight::{TRIALS, worst_of};

fn holds(name: &str, variants: usize) {
    let trial = TRIALS.iter().find(|trial| trial.name == name).expect("a trial of that name");
    let mut figures = worst_of(variants, trial.fly);
    figures.retain(|(figure, _)| figure.is_required());
    assert!(!figures.is_empty());
    for (figure, variant) in figures {
        assert!(figure.holds(), "{figure}, in {variant}");
    }
}

macro_rules! trials {
    ($($test:ident: $trial:literal * $variants:literal,)*) => {$(
        #[test]
        fn $test() {
            holds($trial, $variants);
        }
    )*};
}

trials! {
    two_ships_pass_and_arrive: "pairs" * 3,
    overlapped_ships_separate: "overlapped" * 3,
    two_hundred_ships_cross_a_sphere: "crossing_200" * 2,
    a_ring_of_ships_leaves_its_plane: "crossing_flat" * 2,
    ships_get_out_of_dead_ends: "dead_ends" * 3,
    a_squadron_threads_asteroids_and_re_forms: "asteroid_field" * 1,
    ships_get_round_a_mothership: "mothership" * 3,
    a_squadron_forms_turns_and_replaces_its_leader: "vee" * 3,
    squadrons_of_every_size_form: "vee_sizes" * 1,
    a_squadron_re_forms_after_any_loss: "vee_losses" * 1,
    true_shots_hit_and_stray_ones_miss: "gunnery" * 3,
    the_skirmish_shows_everything: "skirmish" * 1,
    each_tree_chooses_its_own_targets: "target_choice" * 2,
    interceptors_keep_their_distances_bursts_and_locks: "attack_runs" * 3,
    unfit_ships_land_from_every_side: "landing" * 3,
    twenty_ships_queue_to_land: "landing_rush" * 2,
    ships_wait_for_a_new_carrier: "carrier_lost" * 3,
    ships_sent_to_one_point_come_to_rest: "gather_ships" * 2,
    squadrons_sent_to_one_point_come_to_rest: "gather_squadrons" * 1,
    ships_rest_beside_a_goal_that_is_buried: "buried_goal" * 1,
    a_crowd_round_a_hull_settles: "crowded_hull" * 1,
    big_ships_keep_clear_at_cruising_speed: "big_ships" * 1,
    ships_hold_fire_and_move_for_a_clear_shot: "screened" * 1,
    hard_points_spare_their_own_turning_hull: "turrets" * 1,
    every_class_can_fight: "classes" * 1,
    ships_dodge_missiles: "missiles" * 1,
    every_tree_obeys_every_order: "obedience" * 1,
    every_tree_keeps_to_its_stance: "stances" * 1,
    nobody_sits_still_under_a_snipers_fire: "sniped" * 2,
    an_escort_saves_its_ward_and_returns: "escort" * 1,
    a_carrier_spreads_landings_and_holds_its_course: "recovery" * 1,
    ships_land_on_a_turning_carrier_and_launch_clear_of_it: "relaunch" * 2,
    large_ships_land_clear_of_the_deck: "large_landing" * 1,
    a_fleet_keeps_its_vee_through_a_turn: "fleet_turn" * 2,
    a_fleet_action_is_fought_to_the_end: "one_fleet_action" * 1,
    the_manuals_recipes_work: "recipes" * 1,
    a_duel_is_passes_and_turns: "duel" * 3,
    a_melee_spreads_over_its_targets: "melee" * 2,
    guards_fly_steadily_at_the_end_of_their_leash: "leashed" * 3,
    a_fast_squadron_flies_where_it_points: "fast_route" * 2,
    a_ship_flies_away_with_a_steady_nose: "steady_nose" * 3,
    ships_give_up_a_chase_but_not_a_mission: "giving_up" * 2,
    recalled_ships_run_and_jink_under_fire: "recall" * 2,
    ships_with_no_home_shoot_back: "standing" * 2,
    bombers_make_runs_at_hard_points_first: "strike" * 2,
    a_mothership_answers_an_attack_from_astern: "astern" * 2,
    an_escort_stays_with_most_of_its_wards: "escort_stays" * 2,
    an_attack_passes_on_through_a_squadron_or_wing: "passing_on" * 2,
    ships_that_escort_each_other_rest: "escort_ring" * 2,
    an_unarmed_ship_goes_about_its_orders: "unarmed" * 2,
    missiles_are_saved_for_the_mission: "bystander" * 2,
    allies_fight_and_win_together: "allies" * 2,
    shared_vars_reach_only_their_group: "shared_vars" * 2,
    a_flat_battle_stays_in_its_plane: "flat_battles" * 2,
    ships_keep_clear_and_land_in_a_plane: "flat_drills" * 2,
    a_wall_forms: "wall" * 2,
    a_pincer_closes_from_both_sides_at_once: "pincer" * 2,
    ships_that_think_slowly_keep_clear: "think_avoidance" * 1,
    ships_that_think_slowly_land: "think_landing" * 1,
}
