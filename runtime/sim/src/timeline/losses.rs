//! The ships that have been destroyed: when, by whom and with what.

use std::collections::BTreeMap;
use std::sync::Arc;

use sortie_arena::{Arena, BodyId, Cause, Event, EventKind};

use super::scene::name_of;
use crate::live::game::Loss;

/// How long before a loss one is taken to see it coming.
const LEAD_UP_SECONDS: f64 = 3.0;

/// Those of the whole recording, whichever step is shown. Clones share them.
#[derive(Clone, Default)]
pub(super) struct Losses(Arc<BTreeMap<BodyId, (Loss, Option<BodyId>)>>);

impl Losses {
    /// Call after each step that is flown for the first time.
    pub(super) fn follow(&mut self, arena: &Arena) {
        let is_ship = |event: &&Event| arena.body(event.by).is_some_and(|body| body.is_ship());
        for event in arena.events().iter().filter(|event| event.kind == EventKind::Destroyed).filter(is_ship)
        {
            let (tick, steps) =
                (arena.steps(), (LEAD_UP_SECONDS / arena.step_seconds()).round().max(1.0) as u64);
            // Before the first step nobody has thought, so there would be nothing to read.
            let lead_up = tick.saturating_sub(steps).max(1).min(tick.saturating_sub(1));
            let loss = Loss { tick, lead_up, cause: cause_of(event, arena).into() };
            Arc::make_mut(&mut self.0).insert(event.by, (loss, event.killer));
        }
    }

    /// Forgets those after `step`.
    pub(super) fn cut(&mut self, step: u64) {
        Arc::make_mut(&mut self.0).retain(|_, (loss, _)| loss.tick <= step);
    }

    pub(super) fn of(&self, ship: BodyId) -> Option<&Loss> {
        self.0.get(&ship).map(|(loss, _)| loss)
    }

    pub(super) fn killer_of(&self, ship: BodyId) -> Option<BodyId> {
        self.0.get(&ship)?.1
    }
}

fn cause_of(event: &Event, arena: &Arena) -> String {
    let killer = event.killer.and_then(|id| arena.body(id)).map(|body| {
        match body.mounted_on().and_then(|owner| arena.body(owner)) {
            Some(owner) => format!("a turret of {}", name_of(arena, owner)),
            None => name_of(arena, body),
        }
    });
    match (event.cause, killer) {
        (Some(Cause::Shot), Some(killer)) => format!("by a shot from {killer}"),
        (Some(Cause::Missile), Some(killer)) => format!("by a missile from {killer}"),
        (Some(Cause::Collision), Some(killer)) => format!("in a collision with {killer}"),
        (Some(Cause::ShipLost), Some(killer)) => format!("aboard its carrier, which fell to {killer}"),
        (Some(Cause::ShipLost), None) => "aboard its carrier".to_owned(),
        (_, Some(killer)) => format!("by {killer}"),
        (_, None) => "by the scenario's script".to_owned(),
    }
}
