//! The default searches of a game's own `Space`.

use sortie_drones::geometry::Clearance;
use sortie_drones::{BodyId, Contact, Kind, Ship, Space, Vec3};

/// A world of one body, which it visits only when it is within the range.
struct Radar(Contact);

impl Space for Radar {
    fn contact(&self, id: BodyId) -> Option<Contact> {
        Some(self.0).filter(|body| body.id == id)
    }

    fn contacts_near(&self, at: Vec3, range: f32, mut visit: impl FnMut(&Contact)) {
        if self.0.at.distance(at) <= range + self.0.radius {
            visit(&self.0);
        }
    }
}

/// The same in a game that gives its top speed.
struct LimitedRadar(Radar, f32);

impl Space for LimitedRadar {
    fn contact(&self, id: BodyId) -> Option<Contact> {
        self.0.contact(id)
    }

    fn contacts_near(&self, at: Vec3, range: f32, visit: impl FnMut(&Contact)) {
        self.0.contacts_near(at, range, visit);
    }

    fn top_speed(&self) -> f32 {
        self.1
    }
}

fn radar(kind: Kind, at: [f32; 3], velocity: [f32; 3]) -> Radar {
    Radar(*Contact::new(BodyId(1), kind, 4.0).at(at).flying(velocity))
}

const CLEARANCE: Clearance = Clearance { horizon: 1.5, margin: 5.0 };

#[test]
fn a_fast_threat_is_found_from_beyond_sight() {
    let mut ship = Ship::fighter();
    ship.body.flying([400.0, 0.0, 0.0]);
    let head_on = || radar(Kind::Drone, [1133.0, 0.0, 0.0], [-400.0, 0.0, 0.0]);
    assert!(ship.specs.sight < 1100.0);
    assert_eq!(
        head_on().soonest_threat(&ship, CLEARANCE).map(|threat| (threat.seconds * 10.0).round()),
        Some(14.0)
    );
    assert_eq!(
        LimitedRadar(head_on(), 400.0).soonest_threat(&ship, CLEARANCE),
        head_on().soonest_threat(&ship, CLEARANCE)
    );
}

#[test]
fn a_short_sighted_ship_finds_the_hull_ahead() {
    let (mut ship, mut visits) = (Ship::fighter(), 0);
    ship.specs.sight = 20.0;
    radar(Kind::BigShip, [80.0, 0.0, 0.0], [0.0; 3]).big_ships_near(&ship, CLEARANCE, |_| visits += 1);
    assert_eq!(visits, 1);
}

#[test]
fn a_fast_body_that_will_cross_a_shot_is_visited() {
    fn is_visited(space: &impl Space) -> bool {
        let mut is_visited = false;
        space.contacts_along(Vec3::ZERO, Vec3::X * 600.0, 1.0, 1.0, |_| is_visited = true);
        is_visited
    }
    let crossing = || radar(Kind::Drone, [600.0, 0.0, 500.0], [0.0, 0.0, -500.0]);
    assert!(is_visited(&crossing()) && is_visited(&LimitedRadar(crossing(), 500.0)));
    let far_off = radar(Kind::Drone, [600.0, 0.0, 5000.0], [0.0, 0.0, -500.0]);
    assert!(!is_visited(&LimitedRadar(far_off, 500.0)));
}
