//! What expressions can ask about a ship and the others, and the events that it can be sent.

use std::cell::Cell;

use sortie::{EntityId, Leaves, ListBuffer};

use super::avoid_missiles::nearest_missile;
use super::line_of_fire::ShotPath;
use crate::{BodyId, Cockpit, Contact, Dossier, DroneHost, Kind, Ship, Space};

type Entity = Option<EntityId>;

pub(super) fn register<H: DroneHost>(leaves: Leaves<H>) -> Leaves<H> {
    register_facts_about_others(register_own_facts(leaves))
        .event_with::<Entity>(("hit", "A shot or missile has struck the ship. The value is the shooter."))
        .event(("ordered", "The ship has been given an order."))
}

fn register_own_facts<H: DroneHost>(leaves: Leaves<H>) -> Leaves<H> {
    leaves
        .fact(("fuel", "The share of a full tank that is left."), |me, _| me.ship().fuel)
        .fact(("structure", "The share of its structure that is left."), |me, _| me.ship().structure)
        .fact(("ammo", "The rounds left."), |me, _| f64::from(me.ship().ammo))
        .fact(("missiles", "The missiles left."), |me, _| f64::from(me.ship().missiles))
        .fact(("speed", "How fast it flies.", "m/s"), |me, _| me.ship().body.velocity.length())
        .fact(("position", "Where it is.", "m"), |me, _| me.ship().body.at.to_array())
        .fact(
            ("goal", "Its goal, or the next point of its route. With neither, where it is.", "m"),
            |me, _| me.ship().goal.unwrap_or(me.ship().body.at).to_array(),
        )
        .fact(("has_goal", "Whether it has a goal or a route."), |me, _| me.ship().goal.is_some())
        .fact(("recalled", "Whether it was told to go home and land."), |me, _| me.ship().recalled)
        .fact(("stance", "How ready it is to fight."), |me, _| me.ship().stance)
        .fact(("target", "Whom it is after."), |me, world| live_entity(world, me.pilot().target))
        .fact(("mission", "Whom it was sent to attack or escort."), |me, world| {
            live_entity(world, me.ship().mission)
        })
        .fact(
            ("leader", "The first ship of its flight, or for that one of its squadron or wing."),
            |me, world| {
                let ship = me.ship();
                live_entity(world, ship.leader.or_else(|| Some(ship.station?.slot?.leader)))
            },
        )
        .fact(("number_in_flight", "Its number in its flight, from 0. Losses do not change it."), |me, _| {
            f64::from(me.ship().seat.map_or(0, |seat| seat.in_flight))
        })
        .fact(
            ("number_in_squadron", "Its number in its squadron, from 0. Losses do not change it."),
            |me, _| f64::from(me.ship().seat.map_or(0, |seat| seat.in_squadron)),
        )
        .fact(
            ("home", "The carrier that it is landing on, or else the nearest friendly one."),
            |me, world| {
                live_entity(world, me.pilot().home)
                    .or_else(|| Some(world.nearest_carrier(&me.ship().body)?.into()))
            },
        )
        .fact(
            (
                "unarmed",
                "Whether it is built with neither gun nor launcher, and has been given nothing to fire.",
            ),
            |me, _| {
                let ship = me.ship();
                ship.lacks_gun && ship.lacks_launcher && ship.ammo == 0 && ship.missiles == 0
            },
        )
        .fact(("is_flat", "Whether the game is played in a plane."), |_, world| world.is_flat())
        .fact(("pursuers", "How many ships have it as their target."), |me, world| {
            f64::from(world.pursuers(me.ship().body.id))
        })
        .fact(("attacker", "The enemy that last hit it."), |me, world| {
            live_entity(world, me.ship().struck.map(|hit| hit.by))
        })
        .fact(
            ("sniper", "An enemy that has lately hit it or its squadron from beyond sight."),
            |me, world| live_entity(world, me.ship().sniped.map(|hit| hit.by)),
        )
        .fact(("nearest_enemy", "The nearest enemy ship in sight."), |me, world| {
            nearest_enemy(world, me.ship())
        })
        .fact(("since_hit", "How long ago an enemy last hit it; infinite if none has.", "s"), |me, _| {
            me.ship().struck.map_or(f32::INFINITY, |hit| hit.ago)
        })
        .fact(
            ("missile_in", "How soon a missile reaches it; infinite if none is closing.", "s"),
            |me, world| nearest_missile(world, &me.ship().body).map_or(f32::INFINITY, |(seconds, _)| seconds),
        )
        .fact(
            (
                "clear_shot",
                "Whether its target is in gun range, with no friend, hull or asteroid in the way.",
            ),
            |me, world| {
                let Ship { body, specs, .. } = me.ship();
                me.pilot().target.and_then(|id| world.contact(id)).is_some_and(|target| {
                    range(world, body, &target) <= specs.gun_range
                        && ShotPath::to(world, body.at, &target, specs.shot_speed)
                            .obstruction(world, body, target.id, 0.0)
                            .is_none()
                })
            },
        )
}

fn register_facts_about_others<H: DroneHost>(leaves: Leaves<H>) -> Leaves<H> {
    leaves
        .fact_with(
            ("distance_to", "How far off a body is, or the surface of a big ship; infinite for nobody.", "m"),
            |me, world, who: Entity| {
                contact(world, who).map_or(f32::INFINITY, |other| range(world, &me.ship().body, &other))
            },
        )
        .fact_with(
            ("position_of", "Where a body is; for nobody, where the ship itself is.", "m"),
            |me, world, who: Entity| {
                contact(world, who).map_or(me.ship().body.at, |other| other.at).to_array()
            },
        )
        .fact_with(("is_friend", "Whether a body is another of its own side."), |me, world, who: Entity| {
            contact(world, who).is_some_and(|other| other.is_friend_of(&me.ship().body))
        })
        .fact_with(
            ("structure_of", "The share of a body's structure that is left; 0 for nobody."),
            |_, world, who: Entity| {
                dossier(world, who)
                    .map_or_else(|| f32::from(contact(world, who).is_some()), |other| other.structure)
            },
        )
        .fact_with(("target_of", "Whom a ship is after."), |_, world, who: Entity| {
            live_entity(world, dossier(world, who).and_then(|other| other.target))
        })
        .fact_with(("mission_of", "Whom a ship was sent to attack or escort."), |_, world, who: Entity| {
            live_entity(world, dossier(world, who).and_then(|other| other.mission))
        })
        .fact_with(
            ("leader_of", "The first ship of a ship's flight, or for that one of its squadron."),
            |_, world, who: Entity| live_entity(world, dossier(world, who).and_then(|other| other.leader)),
        )
        .fact_with(("pursuers_of", "How many ships have a body as their target."), |_, world, who: Entity| {
            contact(world, who).map_or(0.0, |other| f64::from(world.pursuers(other.id)))
        })
        .fact_with(("attacker_of", "The enemy that last hit a body."), |_, world, who: Entity| {
            live_entity(world, dossier(world, who).and_then(|other| other.attacker))
        })
        .fact_with(
            ("enemies_within", "How many enemy ships are within this many metres."),
            |me, world, metres: f32| count_ships(world, &me.ship().body, Side::Enemies, metres),
        )
        .fact_with(
            ("friends_within", "How many other ships of its side are within this many metres."),
            |me, world, metres: f32| count_ships(world, &me.ship().body, Side::Friends, metres),
        )
        .list_fact_with(
            ("enemies", "The enemy ships within this many metres, nearest first."),
            |me, world, metres: f32, list| list_ships(world, &me.ship().body, Side::Enemies, metres, list),
        )
        .list_fact_with(
            ("friends", "The other ships of its side within this many metres, nearest first."),
            |me, world, metres: f32, list| list_ships(world, &me.ship().body, Side::Friends, metres, list),
        )
}

fn contact(world: &(impl Space + ?Sized), who: Entity) -> Option<Contact> {
    world.contact(who?.into())
}

fn dossier(world: &(impl Space + ?Sized), who: Entity) -> Option<Dossier> {
    world.dossier(who?.into())
}

/// Converts `id` to an entity, or to `None` if the body has left the game.
#[inline]
fn live_entity(world: &(impl Space + ?Sized), id: Option<BodyId>) -> Entity {
    id.filter(|&id| world.contact(id).is_some()).map(EntityId::from)
}

fn range(world: &(impl Space + ?Sized), from: &Contact, to: &Contact) -> f32 {
    world.mark(to, from.at).distance(from.at)
}

#[derive(Clone, Copy)]
enum Side {
    Enemies,
    Friends,
}

/// Visits the range and id of each ship of `side` within `metres` of `body`, in any order.
fn visit_ships(
    world: &(impl Space + ?Sized),
    body: &Contact,
    side: Side,
    metres: f32,
    mut visit: impl FnMut((f32, BodyId)),
) {
    let visit = |other: &Contact| {
        let is_of_side = match side {
            Side::Enemies => other.is_enemy_of(body),
            Side::Friends => other.is_friend_of(body),
        };
        if is_of_side && matches!(other.kind, Kind::Drone | Kind::BigShip) {
            let range = range(world, body, other);
            if range <= metres {
                visit((range, other.id));
            }
        }
    };
    match side {
        Side::Enemies => world.enemies_near(body, metres.max(0.0), visit),
        Side::Friends => world.contacts_near(body.at, metres.max(0.0), visit),
    }
}

fn count_ships(world: &(impl Space + ?Sized), body: &Contact, side: Side, metres: f32) -> f64 {
    let mut count = 0.0;
    visit_ships(world, body, side, metres, |_| count += 1.0);
    count
}

/// Lists ships by range and then by id, as the order of a search depends on the game's index.
fn list_ships(
    world: &(impl Space + ?Sized),
    body: &Contact,
    side: Side,
    metres: f32,
    list: &mut ListBuffer<Entity>,
) {
    thread_local! {
        /// Empty between calls. It keeps its memory, so that a steady tick allocates nothing.
        static FOUND: Cell<Vec<(f32, BodyId)>> = const { Cell::new(Vec::new()) };
    }
    let mut found = FOUND.take();
    visit_ships(world, body, side, metres, |ship| found.push(ship));
    found.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    list.extend(found.drain(..).map(|(_, id)| Some(id.into())));
    FOUND.set(found);
}

fn nearest_enemy(world: &(impl Space + ?Sized), Ship { body, specs, .. }: &Ship) -> Entity {
    let mut nearest = None;
    visit_ships(world, body, Side::Enemies, specs.sight, |ship| {
        if nearest.is_none_or(|best| ship < best) {
            nearest = Some(ship);
        }
    });
    nearest.map(|(_, id)| id.into())
}
