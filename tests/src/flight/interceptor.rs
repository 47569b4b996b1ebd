//! Attack runs, burst guns and missiles.

use glam::Vec3;
use sortie_arena::{BodyId, EventKind};

use super::probe::Probe;
use super::{Figure, Variant};

/// An interceptor's position relative to its target before a step, and what it fired in that step.
struct Sample {
    time: f64,
    range: f32,
    /// The angle from the nose to the nearest point of the target, in degrees.
    bearing: f32,
    is_turning: bool,
    is_friend_in_cone: bool,
    fired: bool,
    launched: bool,
}

fn sample(probe: &Probe, id: BodyId) -> Sample {
    let (was, target) = (probe.was(id), BodyId(id.0 + 1));
    let mark = probe.arena.hull(target).map_or(probe.was(target).at, |hull| hull.nearest_point(was.at));
    let bearing = |point: Vec3| was.heading.angle_between(point - was.at).to_degrees();
    let friends = probe.drones().filter(|other| other.contact().is_friend_of(probe.body(id).contact()));
    let did = |kind| probe.arena.events().iter().any(|event| event.kind == kind && event.by == id);
    let full_turn = probe.body(id).ship().specs.turn_rate * probe.arena.step_seconds() as f32;
    Sample {
        time: probe.arena.time(),
        range: mark.distance(was.at),
        bearing: bearing(mark),
        is_turning: probe.body(id).contact().heading.distance(was.heading) > 0.95 * full_turn,
        is_friend_in_cone: friends
            .map(|friend| probe.was(friend.id()).at)
            .any(|at| at.distance(was.at) <= 600.0 && bearing(at) <= 10.0),
        fired: did(EventKind::Shot),
        launched: did(EventKind::Missile),
    }
}

/// Returns the error of each hard turn, in metres. A ship should break off at range `near`, and turn back at twice
/// that.
fn turning_errors(samples: &[Sample], near: f32) -> Vec<f32> {
    let turns = samples
        .windows(2)
        .filter(|pair| pair[1].is_turning && !pair[0].is_turning && pair[1].range < 2.2 * near);
    turns.map(|pair| (pair[1].range - if pair[1].bearing < 90.0 { near } else { 2.0 * near }).abs()).collect()
}

pub(super) fn attack_runs(variant: &Variant) -> Vec<Figure> {
    let mut probe = Probe::new(variant.arena("attack_runs"));
    let ids = ["duellist", "raider", "careful"].map(|name| probe.named(name));
    let (mut records, mut hull_hits) = (ids.map(|_| Vec::new()), 0);
    while !probe.arena.is_over() {
        probe.step_and_measure();
        records.iter_mut().zip(ids).for_each(|(record, id)| record.push(sample(&probe, id)));
        hull_hits += probe
            .arena
            .events()
            .iter()
            .filter(|event| event.kind == EventKind::Hit && event.by == ids[1])
            .count();
    }
    let [duellist, raider, careful] = &records;
    let errors = [turning_errors(duellist, 200.0), turning_errors(raider, 300.0)];
    let stride = 60.0 * variant.pace() * variant.step() as f32;

    let shots: Vec<Vec<f64>> = records
        .iter()
        .map(|record| record.iter().filter(|at| at.fired).map(|at| at.time).collect())
        .collect();
    let bursts: Vec<Vec<&[f64]>> =
        shots.iter().map(|times| times.chunk_by(|a, b| b - a < 0.21).collect()).collect();
    let pauses = bursts
        .iter()
        .flat_map(|bursts| bursts.windows(2))
        .filter(|pair| pair[0].len() == 5)
        .map(|pair| pair[1][0] - pair[0][4]);
    let shortest_pause = pauses.fold(f64::NAN, f64::min);

    let launches = duellist.iter().enumerate().filter(|(_, at)| at.launched);
    let locks = launches.map(|(index, launch)| {
        let held = duellist[..index]
            .iter()
            .rev()
            .take_while(|at| at.range <= 900.0 && at.bearing <= 30.0 && !at.launched);
        held.last().map_or(0.0, |first| launch.time - first.time)
    });
    let figures = vec![
        Figure::at_least(
            "turns in the runs at one target",
            errors.iter().map(Vec::len).min().unwrap_or(0) as f64,
            4,
        ),
        Figure::at_most(
            "error in breaking off or turning back, in steps flown",
            errors.concat().into_iter().fold(0.0, f32::max) / stride,
            1.01,
        ),
        Figure::at_most(
            "longest burst",
            bursts.iter().flatten().map(|burst| burst.len()).max().unwrap_or(0) as f64,
            5,
        ),
        Figure::at_most(
            "error of the shortest pause after a full burst, s",
            (shortest_pause - 3.0).abs(),
            0.001,
        ),
        Figure::at_least(
            "time with a friend in the cone, s",
            careful.iter().filter(|at| at.is_friend_in_cone).count() as f64 * variant.step(),
            3,
        ),
        Figure::none(
            "shots with a friend in the cone",
            careful.iter().filter(|at| at.fired && at.is_friend_in_cone).count(),
        ),
        Figure::at_least("shortest lock before a missile, s", locks.fold(f64::NAN, f64::min) + 1e-6, 3),
        Figure::at_least("hits on the mothership", hull_hits as f64, 10),
    ];
    [figures, probe.safety()].concat()
}
