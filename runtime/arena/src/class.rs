//! Ship classes, and the stock classes that every scenario has.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use sortie_drones::geometry::{HullBox, LandingZone, Shape};
use sortie_drones::{Kind, Specs};

/// A class of ship. Times are in seconds, and damage is in the same points as `strength`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Class {
    pub(crate) name: String,
    pub(crate) radius: f32,
    pub(crate) specs: Specs,
    pub(crate) strength: f32,
    /// How long a full tank lasts at top speed.
    pub(crate) endurance: f32,
    pub(crate) ammo: u32,
    pub(crate) reload: f64,
    pub(crate) damage: f32,
    /// How long a hit from this class's gun disables its target.
    pub(crate) disables: f64,
    pub(crate) missiles: u32,
    pub(crate) missile_reload: f64,
    pub(crate) missile_damage: f32,
    /// Extra damage dealt in a collision with an enemy. A ship with a warhead does not survive that collision.
    #[serde(default)]
    pub(crate) warhead: f32,
    /// How long a landed ship stays aboard before it launches again. A carrier's value overrides the ship's own.
    #[serde(default)]
    pub(crate) rearm: Option<f64>,
    pub(crate) shape: Shape,
    pub(crate) hard_points: Vec<HardPoint>,
}

/// A hard point, in its ship's frame.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct HardPoint {
    pub(crate) at: Vec3,
    pub(crate) outward: Vec3,
    pub(crate) radius: f32,
    pub(crate) strength: f32,
}

impl Class {
    pub(crate) fn kind(&self) -> Kind {
        if self.shape.boxes.is_empty() { Kind::Drone } else { Kind::BigShip }
    }

    /// Returns the stock classes. The first is the default base for a scenario's own classes.
    pub(crate) fn stock() -> Vec<Self> {
        let fighter = Self {
            name: "fighter".into(),
            radius: 4.0,
            specs: Specs::FIGHTER,
            strength: 100.0,
            endurance: 400.0,
            ammo: 200,
            reload: 0.2,
            damage: 6.0,
            disables: 0.0,
            missiles: 2,
            missile_reload: 5.0,
            missile_damage: 60.0,
            warhead: 0.0,
            rearm: None,
            shape: Shape::default(),
            hard_points: Vec::new(),
        };
        let plain = |name: &str, radius, strength, specs| Self {
            name: name.into(),
            radius,
            strength,
            specs,
            missiles: 0,
            ..fighter.clone()
        };
        let bomber = Self {
            ammo: 80,
            reload: 0.4,
            damage: 30.0,
            ..plain("bomber", 7.0, 240.0, flight_specs(45.0, 100.0, 80.0, 60.0))
        };
        let scrambler = Self {
            damage: 2.0,
            disables: 4.0,
            ..plain("scrambler", 4.0, 80.0, flight_specs(65.0, 110.0, 110.0, 100.0))
        };
        let carrier = Self {
            shape: carrier_shape(),
            ..plain("carrier", 200.0, 20_000.0, flight_specs(10.0, 100.0, 5.0, 3.0))
        };
        let mothership = Self {
            shape: mothership_shape(),
            hard_points: mothership_hard_points(),
            ..plain("mothership", 350.0, 40_000.0, flight_specs(5.0, 100.0, 2.0, 1.0))
        };
        vec![fighter, bomber, scrambler, carrier, mothership]
    }
}

fn flight_specs(cruise: f32, top_speed: f32, acceleration: f32, degrees_a_second: f32) -> Specs {
    let mut specs = Specs::FIGHTER;
    (specs.cruise, specs.top_speed, specs.acceleration) = (cruise, top_speed, acceleration);
    specs.turn_rate = degrees_a_second.to_radians();
    specs
}

fn hull_box(centre: [f32; 3], half: [f32; 3]) -> HullBox {
    HullBox { centre: centre.into(), half: half.into() }
}

/// A flat deck with a tower and two side pods. Ships land above, below and on either flank.
fn carrier_shape() -> Shape {
    let zone = |deck: [f32; 3], outward: Vec3| LandingZone {
        approach: Vec3::from(deck) + outward * 170.0,
        touchdown: Vec3::from(deck) + outward * 12.0,
    };
    Shape {
        boxes: vec![
            hull_box([0.0, 0.0, 0.0], [175.0, 20.0, 45.0]),
            hull_box([-20.0, 35.0, 0.0], [25.0, 15.0, 12.0]),
            hull_box([-20.0, 0.0, -60.0], [80.0, 12.0, 15.0]),
            hull_box([-20.0, 0.0, 60.0], [80.0, 12.0, 15.0]),
        ],
        zones: vec![
            zone([110.0, 20.0, 0.0], Vec3::Y),
            zone([-125.0, 20.0, 0.0], Vec3::Y),
            zone([110.0, -20.0, 0.0], Vec3::NEG_Y),
            zone([-125.0, -20.0, 0.0], Vec3::NEG_Y),
            zone([-20.0, 0.0, -75.0], Vec3::NEG_Z),
            zone([-20.0, 0.0, 75.0], Vec3::Z),
        ],
    }
}

/// A stern block with a tower, and two prongs that reach forward round an open bay.
fn mothership_shape() -> Shape {
    let boxes = vec![
        hull_box([-200.0, 0.0, 0.0], [100.0, 60.0, 170.0]),
        hull_box([-210.0, 90.0, 0.0], [40.0, 30.0, 40.0]),
        hull_box([100.0, 0.0, -125.0], [200.0, 40.0, 45.0]),
        hull_box([100.0, 0.0, 125.0], [200.0, 40.0, 45.0]),
    ];
    Shape { boxes, zones: Vec::new() }
}

fn mothership_hard_points() -> Vec<HardPoint> {
    let mounts = [
        ([200.0, 40.0, -125.0], Vec3::Y),
        ([200.0, 40.0, 125.0], Vec3::Y),
        ([100.0, -40.0, -125.0], Vec3::NEG_Y),
        ([100.0, -40.0, 125.0], Vec3::NEG_Y),
        ([-200.0, 0.0, -170.0], Vec3::NEG_Z),
        ([-200.0, 0.0, 170.0], Vec3::Z),
    ];
    mounts.map(|(at, outward)| HardPoint { at: at.into(), outward, radius: 8.0, strength: 300.0 }).into()
}
