//! The drone leaves in a game that is not the arena: `cargo run --example own_space`.
//!
//! Two couriers swap places, with a rock between them. The game implements the two required methods of `Space`,
//! says that it is played in a plane, and moves the ships as their pilots ask.

use sortie::{AgentId, Engine, Host};
use sortie_drones::{BodyId, Contact, Drone, Kind, Pilot, Ship, Space, Vec3};

const STEP: f32 = 0.05;

struct Courier {
    id: AgentId,
    ship: Ship,
    pilot: Pilot,
}

/// What every pilot sees during one step.
struct Radar(Vec<Contact>);

impl Space for Radar {
    fn contact(&self, id: BodyId) -> Option<Contact> {
        self.0.iter().find(|contact| contact.id == id).copied()
    }

    fn contacts_near(&self, at: Vec3, range: f32, visit: impl FnMut(&Contact)) {
        self.0.iter().filter(|contact| contact.at.distance(at) <= range + contact.radius).for_each(visit);
    }

    fn is_flat(&self) -> bool {
        true
    }
}

struct Game;

impl Host for Game {
    type Agent<'a> = Drone<'a>;
    type World<'w> = Radar;
    type Command = ();
}

fn main() -> Result<(), sortie::Error> {
    let mut engine = Engine::new(sortie_drones::leaves::<Game>());
    eprintln!("{}", engine.load(&sortie_trees::sources()));

    let rock = Contact::new(BodyId(0), Kind::Asteroid, 50.0);
    let mut couriers = Vec::new();
    for (number, start) in [(1, Vec3::X * 500.0), (2, Vec3::X * -500.0)] {
        let mut ship = Ship::fighter();
        ship.body.at(start).facing(-start).id = BodyId(number);
        ship.goal = Some(-start);
        couriers.push(Courier { id: engine.spawn("courier")?, ship, pilot: Pilot::default() });
    }

    let mut narrowest = f32::INFINITY;
    for _ in 0..800 {
        let radar = Radar(couriers.iter().map(|courier| courier.ship.body).chain([rock]).collect());
        let drones = couriers.iter_mut().map(|Courier { id, ship, pilot }| (*id, Drone { ship, pilot }));
        engine.tick_all(drones, &radar, STEP);
        for Courier { ship, pilot, .. } in &mut couriers {
            ship.fly(&pilot.controls, STEP);
            assert_eq!(ship.body.at.y, 0.0);
            narrowest = narrowest.min(ship.body.at.distance(rock.at) - rock.radius - ship.body.radius);
        }
    }

    for Courier { ship, .. } in &couriers {
        println!("courier {} has come to {:.0}", ship.body.id, ship.body.at);
        assert!(ship.goal.is_some_and(|goal| goal.distance(ship.body.at) < 10.0));
    }
    println!("they passed the rock at {narrowest:.1} m");
    assert!(narrowest > 0.0);
    Ok(())
}
