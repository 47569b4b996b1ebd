//! Gunnery, the choice of targets, and fairness.

use sortie_arena::{Arena, BodyId, EventKind, Intervention, Kind, Team};

use super::probe::Probe;
use super::variant::edited;
use super::{Figure, Variant};

/// The chi-square that four degrees of freedom exceed once in a thousand.
const CHI_SQUARE: f64 = 18.47;
/// The standard score that chance exceeds, either way, once in a thousand.
pub(super) const STANDARD_SCORE: f64 = 3.29;

/// Returns the percentage of shots that hit, and the number of shots.
fn marksmanship(mut arena: Arena) -> (f64, f64) {
    while !arena.is_over() {
        arena.step();
    }
    for id in 0..arena.bodies().len() as u64 {
        arena.intervene(BodyId(id), Intervention::Ammo(0));
    }
    while !arena.projectiles().is_empty() {
        arena.step();
    }
    let summary = arena.summary();
    (100.0 * summary.hits as f64 / summary.shots as f64, summary.shots as f64)
}

pub(super) fn gunnery(variant: &Variant) -> Vec<Figure> {
    let true_aim = edited("fighter", &[("\"drones\"", "\"spread\": 0, \"drones\"")]);
    let (hits, shots) = marksmanship(variant.arena_with("gunnery", &true_aim));
    vec![
        Figure::at_least("shots", shots, 60),
        Figure::at_least("hits with no aim offset, %", hits, 99),
        Figure::at_most("hits with the default offset, %", marksmanship(variant.arena("gunnery")).0, 80),
    ]
}

pub(super) fn skirmish(variant: &Variant) -> Vec<Figure> {
    let (mut probe, mut fight) = (Probe::new(variant.arena("skirmish")), None);
    while !probe.arena.is_over() {
        probe.step();
        let is_dogfight =
            |id: Option<BodyId>| id.is_some_and(|id| probe.body(id).contact().kind == Kind::Drone);
        if probe.arena.events().iter().any(|event| event.kind == EventKind::Shot && is_dogfight(event.target))
        {
            fight.get_or_insert((probe.arena.time(), 0.0)).1 = probe.arena.time();
        }
    }
    let kinds = [EventKind::Missile, EventKind::Disabled, EventKind::Destroyed, EventKind::Recovered];
    vec![
        Figure::at_least(
            "from the first shot at a drone to the last, s",
            fight.map_or(0.0, |(first, last)| last - first),
            60,
        )
        .aim(),
        Figure::none(
            "of missiles, disabling, kills and landings, not seen",
            kinds.iter().filter(|&&kind| probe.count(kind) == 0).count(),
        ),
    ]
}

pub(super) fn target_choice(variant: &Variant) -> Vec<Figure> {
    let mut probe = Probe::new(variant.arena("target_choice"));
    let [sentry, bomber, scrambler] = ["sentry", "bomber", "scrambler"].map(|name| probe.named(name));
    let target = |probe: &Probe, id| probe.arena.pilot(id).and_then(|pilot| pilot.target);
    let (mut draws, mut held, mut shortest_hold) = ([0.0; 6], (None, 0.0), f64::INFINITY);
    let (mut bomber_on, mut wasted, mut longest_waste) = ([0; 2], 0.0, 0f64);
    let steps_a_draw = (3.0 / variant.step()).round() as u64;
    while !probe.arena.is_over() {
        probe.step();
        let (time, picked) = (probe.arena.time(), target(&probe, sentry));
        if let Some(id) = picked.filter(|_| probe.arena.steps() % steps_a_draw == steps_a_draw / 2) {
            draws[(id.0 - sentry.0 - 1) as usize] += 1.0;
        }
        if picked != held.0 {
            shortest_hold = held.0.map_or(shortest_hold, |_| shortest_hold.min(time - held.1));
            held = (picked, time);
        }
        if let Some(id) = target(&probe, bomber) {
            bomber_on[usize::from(probe.body(id).contact().kind == Kind::Drone)] += 1;
        }
        let is_disabled = |id| probe.body(id).contact().disabled;
        let could_do_better = (1..=2).any(|offset| !is_disabled(BodyId(scrambler.0 + offset)));
        // A dodge comes before any choice of target.
        let is_dodging = probe.arena.pilot(scrambler).is_some_and(|pilot| pilot.threat.is_some());
        wasted = if target(&probe, scrambler).is_some_and(is_disabled) && could_do_better && !is_dodging {
            wasted + variant.step()
        } else {
            0.0
        };
        longest_waste = longest_waste.max(wasted);
    }
    let expected = [5.0, 4.0, 3.0, 2.0, 1.0].map(|weight| weight / 15.0 * draws.iter().sum::<f64>());
    let chi_square: f64 =
        draws.iter().zip(expected).map(|(seen, expected)| (seen - expected).powi(2) / expected).sum();
    vec![
        Figure::at_most("chi-square of 300 draws against 5:4:3:2:1", chi_square, CHI_SQUARE),
        Figure::at_most("draws of the sixth best", draws[5], 0),
        Figure::at_least("shortest hold of a pick, s", shortest_hold + 1e-6, 3),
        Figure::at_most(
            "bomber's time on drones, %",
            100.0 * f64::from(bomber_on[1]) / f64::from(bomber_on[0] + bomber_on[1]),
            0,
        ),
        Figure::at_least("ships that the scrambler disables", probe.count(EventKind::Disabled) as f64, 2),
        Figure::at_most(
            "scrambler's longest stay on a disabled ship beside a working one, s",
            longest_waste,
            0.6,
        ),
    ]
}

pub(super) fn mirror(variant: &Variant) -> Vec<Figure> {
    let files = sortie_trees::sources();
    let winner_of = |seed| {
        let mut arena = variant.reseeded("mirror", &files, seed);
        while !arena.is_over() {
            arena.step();
        }
        arena.winner()
    };
    let winners: Vec<Team> = (0..200).filter_map(winner_of).collect();
    let wins = |team: Team| winners.iter().filter(|&&winner| winner == team).count() as f64;
    let (blue, red) = (wins(Team(0)), wins(Team(1)));
    vec![
        Figure::at_least("of 200 seeds, won by either side", blue + red, 100),
        Figure::at_most(
            "one side's lead, in standard deviations",
            (blue - red).abs() / (blue + red).sqrt(),
            STANDARD_SCORE,
        ),
    ]
}
