//! Conditions on the ship's own state.

use sortie::{Condition, Context, Leaf};

use super::is_or_not;
use crate::{Cockpit, DroneHost, Stance};

/// Succeeds if less than this much fuel is left.
#[derive(Clone, Debug, Leaf)]
#[leaf(group = "Return to base")]
#[non_exhaustive]
pub struct FuelBelow {
    /// A share of a full tank.
    #[setting(default = 0.1, min = 0, max = 1)]
    pub fraction: f32,
}

impl<H: DroneHost> Condition<H> for FuelBelow {
    fn check(&self, cx: &Context<H>) -> bool {
        let fuel = cx.agent.ship().fuel;
        cx.explain(|| {
            format!("fuel {fuel:.3} {} below {:.2}", is_or_not(fuel < self.fraction), self.fraction)
        });
        fuel < self.fraction
    }
}

/// Succeeds if the ship is damaged down to this much of its structure, or further.
#[derive(Clone, Debug, Leaf)]
#[leaf(group = "Return to base")]
#[non_exhaustive]
pub struct StructureAtMost {
    /// A share of an unhurt ship's structure.
    #[setting(default = 0.25, min = 0, max = 1)]
    pub fraction: f32,
}

impl<H: DroneHost> Condition<H> for StructureAtMost {
    fn check(&self, cx: &Context<H>) -> bool {
        let structure = cx.agent.ship().structure;
        let damaged = structure <= self.fraction;
        cx.explain(|| {
            format!("structure {structure:.3} {} at most {:.2}", is_or_not(damaged), self.fraction)
        });
        damaged
    }
}

/// Succeeds if nothing is left for any weapon that the tree uses. A ship that is built without them is never
/// out of ammo.
#[derive(Clone, Debug, Leaf)]
#[leaf(group = "Return to base")]
#[non_exhaustive]
pub struct OutOfAmmo {
    /// Whether missiles count as well as rounds.
    #[setting(default = false)]
    pub missiles: bool,
}

impl<H: DroneHost> Condition<H> for OutOfAmmo {
    fn check(&self, cx: &Context<H>) -> bool {
        let ship = cx.agent.ship();
        cx.explain(|| match self.missiles {
            true => format!("{} rounds and {} missiles left", ship.ammo, ship.missiles),
            false => format!("{} rounds left", ship.ammo),
        });
        let is_armed = !ship.lacks_gun || self.missiles && !ship.lacks_launcher;
        is_armed && ship.ammo == 0 && !(self.missiles && ship.missiles > 0)
    }
}

/// Succeeds while a scrambler's shot keeps the ship from flying and firing.
#[derive(Clone, Debug, Leaf)]
#[leaf(group = "Flight")]
#[non_exhaustive]
pub struct IsDisabled;

impl<H: DroneHost> Condition<H> for IsDisabled {
    fn check(&self, cx: &Context<H>) -> bool {
        let disabled = cx.agent.ship().body.disabled;
        cx.explain(|| format!("the ship {} disabled", is_or_not(disabled)));
        disabled
    }
}

/// Succeeds unless the gear is down, or the ship is disabled or passive.
#[derive(Clone, Debug, Leaf)]
#[leaf(group = "Weapons")]
#[non_exhaustive]
pub struct WeaponsFree;

impl<H: DroneHost> Condition<H> for WeaponsFree {
    fn check(&self, cx: &Context<H>) -> bool {
        let (gear_down, disabled) = (cx.agent.pilot().controls.gear_down, cx.agent.ship().body.disabled);
        if cx.agent.ship().stance == Stance::Passive {
            cx.explain(|| "the ship is passive".to_owned());
            return false;
        }
        cx.explain(|| {
            format!("the gear {} down, and the ship {} disabled", is_or_not(gear_down), is_or_not(disabled))
        });
        !gear_down && !disabled
    }
}
