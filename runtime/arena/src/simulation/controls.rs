//! What the editor's user can do to ships: give them orders, and take their fuel, ammo or structure.

use std::collections::BTreeSet;

use sortie_language::wording::count;
use sortie_sim::{GameResult, Gauges, Orders};

use super::Battle;
use crate::{Body, BodyId, Intervention, Order, Stance, Vec3};

/// What the buttons leave of a ship: too little for the stock trees to fight on, and enough to get home on.
const DRAINED_FUEL: f32 = 0.09;
const DAMAGED_STRUCTURE: f32 = 0.2;

const DRAIN: &[Intervention] = &[Intervention::Fuel(DRAINED_FUEL)];
const EMPTY: &[Intervention] = &[Intervention::Ammo(0), Intervention::Missiles(0)];
const DAMAGE: &[Intervention] = &[Intervention::Structure(DAMAGED_STRUCTURE)];

/// What one order reaches: a ship's whole squadron, or else the ship alone.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Recipient {
    Squadron(u32),
    Ship(BodyId),
}

impl Recipient {
    fn of(ship: &Body) -> Self {
        ship.squadron_and_flight().map_or(Self::Ship(ship.id()), |(squadron, _)| Self::Squadron(squadron))
    }
}

impl Battle {
    pub(super) fn offer_orders(&self, orders: &mut Orders<Self>) {
        let selected = orders.selected.iter().filter_map(|&subject| self.ship(subject));
        // One ship of each squadron is enough.
        let mut recipients = BTreeSet::new();
        let ships: Vec<&Body> = selected
            .filter(|ship| ship.agent().is_some() && recipients.insert(Recipient::of(ship)))
            .collect();
        let is_reached = |ship: &Body| recipients.contains(&Recipient::of(ship));
        let whom = match ships[..] {
            [] => return orders.heading("Select a ship that flies a tree to give it orders."),
            [ship] if ship.squadron_and_flight().is_none() => self.name_of(ship),
            [ship] => format!("the squadron of {}", self.name_of(ship)),
            _ => {
                let flown = self.arena.bodies().iter().filter(|ship| ship.agent().is_some());
                count(flown.filter(|ship| is_reached(ship)).count(), "ship")
            }
        };
        let offer = |orders: &mut Orders<Self>, label: &str, order: Order, words: &str| {
            let ids: Vec<BodyId> = ships.iter().map(|ship| ship.id()).collect();
            orders.add_with_report(label, format!("ordered {whom} to {words}"), move |battle| {
                ids.iter().for_each(|&id| _ = battle.arena.order(id, &order));
                battle.has_orders = true;
                Ok(())
            });
        };

        orders.heading(format!("Order {whom} to"));
        let pointed = orders.aim.subject.and_then(|subject| self.ship(subject));
        if let Some(target) = pointed.filter(|ship| ship.is_alive() && !is_reached(ship)) {
            let verb =
                match ships.iter().filter(|ship| ship.contact().side() == target.contact().side()).count() {
                    0 => "Attack",
                    friends if friends == ships.len() => "Escort",
                    _ => "Attack or escort",
                };
            let name = self.name_of(target);
            let words = format!("{} {name}", verb.to_lowercase());
            offer(orders, &format!("{verb} {name}"), Order::Mission(Some(target.id())), &words);
        }
        // Adding zero turns -0 into 0.
        let point = Vec3::from(orders.aim.point).round() + 0.0;
        let words = format!("go to ({}, {}, {})", point.x, point.y, point.z);
        offer(orders, "Go here", Order::Goal(point), &words);
        offer(orders, "Go home and land", Order::Recall(true), "go home and land");
        orders.submenu("Take a stance", |orders| {
            for stance in [Stance::Aggressive, Stance::Defensive, Stance::Passive] {
                let word = format!("{stance:?}");
                offer(orders, &word, Order::Stance(stance), &format!("be {}", word.to_lowercase()));
            }
        });
    }

    pub(super) fn show_gauges(&self, gauges: &mut Gauges<Self>) {
        let Some(body) = self.ship(gauges.subject) else { return };
        let selected = gauges.selected.iter().filter_map(|&subject| self.ship(subject));
        let mut ids: Vec<BodyId> = selected.map(Body::id).collect();
        let (in_tooltip, in_report) = if ids.len() > 1 {
            (format!("all {} selected ships", ids.len()), format!("{} ships", ids.len()))
        } else {
            ids = vec![body.id()];
            ("it".to_owned(), body.id().to_string())
        };
        let button = |gauges: &mut Gauges<Self>,
                      label: &str,
                      left: &str,
                      done: &str,
                      changes: &'static [Intervention]| {
            if body.is_alive() {
                let (tooltip, ids) = (format!("Leave {in_tooltip} with {left}"), ids.clone());
                let press = move |battle: &mut Self| battle.intervene(&ids, changes);
                gauges.button(label, tooltip, format!("{done} {in_report}"), press);
            }
        };
        let ship = body.ship();

        gauges.bar("Fuel", ship.fuel);
        let left = format!("{:.0} % of a tank", 100.0 * DRAINED_FUEL);
        button(gauges, "Drain", &left, "drained the fuel of", DRAIN);

        // The bar shows the rounds, or the missiles of a class that has no guns.
        let class = body.class.map(|class| &self.arena.world.classes[class]);
        let (left, full) = match class {
            Some(class) if class.ammo > 0 => (ship.ammo, class.ammo),
            _ => (ship.missiles, class.map_or(0, |class| class.missiles)),
        };
        gauges
            .text("Ammo", format!("{} + {}", ship.ammo, ship.missiles))
            .fill((left as f32 / full.max(1) as f32).min(1.0));
        button(gauges, "Empty", "no rounds or missiles", "emptied the guns of", EMPTY);

        gauges.bar("Structure", ship.structure);
        let left = format!("{:.0} % structure", 100.0 * DAMAGED_STRUCTURE);
        button(gauges, "Damage", &left, "damaged", DAMAGE);
    }

    /// Ships that are not in the game are passed over.
    fn intervene(&mut self, ships: &[BodyId], changes: &[Intervention]) -> GameResult {
        for &change in changes {
            ships.iter().for_each(|&id| _ = self.arena.intervene(id, change));
        }
        Ok(())
    }
}
