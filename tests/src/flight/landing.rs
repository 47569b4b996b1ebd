//! Return to base.

use sortie_arena::{EventKind, Fate, Kind};

use super::probe::Probe;
use super::{Figure, Variant};

/// Checks that every unfit ship is recovered, 5 s after its touchdown and at the carrier's velocity. In these
/// drills only the fit ships have names.
fn outcome(mut probe: Probe) -> Vec<Figure> {
    while !probe.arena.is_over() {
        probe.step_and_measure();
    }
    let drones = probe.arena.bodies().iter().filter(|body| body.contact().kind == Kind::Drone);
    let (fit, unfit): (Vec<_>, Vec<_>) = drones.partition(|body| body.name().is_some());
    let (mut delay_error, mut relative_speed) = (0f64, 0f32);
    for (time, event) in probe.events.iter().filter(|(_, event)| event.kind == EventKind::Recovered) {
        let touchdown = probe
            .events
            .iter()
            .rfind(|(_, other)| other.kind == EventKind::Touchdown && other.by == event.by);
        delay_error =
            delay_error.max(touchdown.map_or(f64::INFINITY, |(began, _)| (time - began - 5.0).abs()));
        let velocity = |id| probe.body(id).contact().velocity;
        relative_speed = relative_speed.max(
            event.target.map_or(f32::INFINITY, |carrier| velocity(carrier).distance(velocity(event.by))),
        );
    }
    let mut figures = vec![
        Figure::none(
            "unfit ships not recovered",
            unfit.iter().filter(|body| body.fate() != Fate::Recovered).count(),
        ),
        Figure::at_most("error in the 5 s from touchdown to recovery, s", delay_error, 0.001),
        Figure::at_most("speed against the carrier at recovery, m/s", relative_speed, 0.1),
    ];
    if !fit.is_empty() {
        let called_home =
            fit.iter().filter(|body| !body.is_alive() || body.contact().velocity.length() > 1.0);
        figures.push(Figure::none("fit ships that go home", called_home.count()));
    }
    [figures, probe.safety()].concat()
}

pub(super) fn landing(variant: &Variant) -> Vec<Figure> {
    outcome(Probe::new(variant.arena("landing")))
}

pub(super) fn rush(variant: &Variant) -> Vec<Figure> {
    outcome(Probe::new(variant.arena("landing_rush")))
}

pub(super) fn carrier_lost(variant: &Variant) -> Vec<Figure> {
    let mut probe = Probe::new(variant.arena("carrier_lost"));
    while probe.arena.time() < 24.0 {
        probe.step_and_measure();
    }
    let is_waiting = |id| {
        probe.body(id).contact().velocity.length() < 0.1
            && probe.arena.pilot(id).is_some_and(|pilot| !pilot.controls.gear_down)
    };
    let waiting = probe.drones().filter(|body| is_waiting(body.id())).count();
    [vec![Figure::none("ships without a carrier that are not at rest, gear up", 3 - waiting)], outcome(probe)]
        .concat()
}
