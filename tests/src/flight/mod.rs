//! The flight trials: each stock drill, measured from positions and events and held to its bounds.
//!
//! `cargo run --release -p sortie-tests --example flight` prints the whole table.

mod avoidance;
mod cases;
mod combat;
mod crowds;
mod dogfights;
mod figure;
mod fire;
mod fleet;
mod formation;
mod gathering;
mod interceptor;
mod landing;
mod missions;
mod orders;
mod poise;
mod probe;
mod recipes;
mod sides;
mod variant;

pub use crowds::{Peer, crossing_against};
pub use figure::{Figure, worst_of};
pub use variant::Variant;

/// One row of the table.
#[derive(Clone, Copy, Debug)]
pub struct Trial {
    /// The name of the drill that the trial runs, or of the behaviour that it checks.
    pub name: &'static str,
    /// Flies one variant.
    pub fly: fn(&Variant) -> Vec<Figure>,
    /// How many variants the whole table flies.
    pub variants: usize,
}

const fn trial(name: &'static str, fly: fn(&Variant) -> Vec<Figure>, variants: usize) -> Trial {
    Trial { name, fly, variants }
}

type Drills = &'static [fn(&Variant) -> Vec<Figure>];

const AVOIDANCE: Drills = &[
    avoidance::pairs,
    avoidance::overlapped,
    avoidance::asteroid_field,
    avoidance::mothership,
    avoidance::dead_ends,
];
const FORMATION: Drills = &[formation::vee, formation::sizes, formation::losses, fleet::fleet_turn];
const LANDING: Drills = &[landing::landing, landing::rush, landing::carrier_lost, fleet::recovery];

/// Runs other trials with `think: 0.1`, against the same bounds.
fn thinking_slowly(drills: Drills, variant: &Variant) -> Vec<Figure> {
    drills.iter().flat_map(|fly| fly(&variant.thinking_slowly())).collect()
}

/// Every trial that needs no peer.
pub const TRIALS: &[Trial] = &[
    trial("pairs", avoidance::pairs, 54),
    trial("overlapped", avoidance::overlapped, 54),
    trial("crossing_200", crowds::crossing_200, 27),
    trial("crossing_flat", crowds::crossing_flat, 27),
    trial("asteroid_field", avoidance::asteroid_field, 54),
    trial("mothership", avoidance::mothership, 54),
    trial("dead_ends", avoidance::dead_ends, 54),
    trial("battle_500", crowds::battle_500, 9),
    trial("vee", formation::vee, 27),
    trial("vee_sizes", formation::sizes, 9),
    trial("vee_losses", formation::losses, 9),
    trial("gunnery", combat::gunnery, 54),
    trial("skirmish", combat::skirmish, 18),
    trial("target_choice", combat::target_choice, 9),
    trial("attack_runs", interceptor::attack_runs, 54),
    trial("landing", landing::landing, 54),
    trial("landing_rush", landing::rush, 54),
    trial("carrier_lost", landing::carrier_lost, 54),
    trial("gather_ships", gathering::ships, 18),
    trial("gather_squadrons", gathering::squadrons, 18),
    trial("buried_goal", gathering::buried, 18),
    trial("crowded_hull", gathering::crowded_hull, 9),
    trial("big_ships", gathering::big_ships, 9),
    trial("screened", fire::screened, 18),
    trial("turrets", fire::turrets, 9),
    trial("friendly_fire", fire::friendly_fire, 3),
    trial("classes", fire::classes, 9),
    trial("missiles", fire::missiles, 9),
    trial("obedience", orders::obedience, 9),
    trial("stances", orders::stances, 9),
    trial("sniped", orders::sniped, 9),
    trial("escort", fleet::escort, 9),
    trial("recovery", fleet::recovery, 27),
    trial("relaunch", fleet::relaunch, 18),
    trial("large_landing", fleet::large_landing, 18),
    trial("fleet_turn", fleet::fleet_turn, 18),
    trial("one_fleet_action", fleet::one_fleet_action, 3),
    trial("fleet_action", fleet::fleet_action, 3),
    trial("recipes", recipes::recipes, 9),
    trial("mirror", combat::mirror, 3),
    trial("duel", dogfights::duel, 54),
    trial("melee", dogfights::melee, 18),
    trial("leashed", dogfights::leashed, 18),
    trial("fast_route", dogfights::fast_route, 18),
    trial("steady_nose", dogfights::steady_nose, 54),
    trial("giving_up", dogfights::giving_up, 18),
    trial("recall", dogfights::recall, 18),
    trial("standing", dogfights::standing, 18),
    trial("strike", missions::strike, 18),
    trial("astern", missions::astern, 18),
    trial("escort_stays", missions::escort_stays, 18),
    trial("passing_on", missions::passing_on, 18),
    trial("escort_ring", missions::escort_ring, 18),
    trial("unarmed", missions::unarmed, 9),
    trial("bystander", missions::bystander, 9),
    trial("allies", sides::allies, 18),
    trial("shared_vars", sides::shared_vars, 9),
    trial("claims", sides::claims, 3),
    trial("flat_battles", sides::flat_battles, 18),
    trial("flat_drills", sides::flat_drills, 18),
    trial("wall", sides::wall, 18),
    trial("pincer", sides::pincer, 18),
    trial("think_avoidance", |variant| thinking_slowly(AVOIDANCE, variant), 18),
    trial(
        "think_crowds",
        |variant| thinking_slowly(&[crowds::crossing_200, crowds::crossing_flat], variant),
        9,
    ),
    trial("think_formation", |variant| thinking_slowly(FORMATION, variant), 9),
    trial("think_landing", |variant| thinking_slowly(LANDING, variant), 18),
];
