//! The drone leaves in a headless Bevy app: `cargo run -p sortie-bevy --example drones`.
//!
//! Two couriers swap places, with a rock between them. Bevy uses an older glam than the drones crate, so vectors
//! are converted through arrays.

use std::time::Duration;

use bevy_app::{App, FixedUpdate, TaskPoolPlugin};
use bevy_asset::AssetPlugin;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_ecs::system::SystemParam;
use bevy_math::Vec3;
use bevy_time::{Time, TimePlugin, TimeUpdateStrategy};
use sortie_bevy::{Brain, Ecs, SortiePlugin, SortieSystems, Trees, WorldView};
use sortie_drones::{BodyId, Cockpit, Contact, Kind, Pilot, Ship, Space};

/// Stands in for the game's `Transform`.
#[derive(Component)]
struct Position(Vec3);

#[derive(Component)]
struct Hull(Ship);

#[derive(Component, Default)]
struct Crew(Pilot);

#[derive(Component)]
struct Rock(Contact);

/// Leaves write only the pilot, so they can read every hull.
#[derive(QueryData)]
#[query_data(mutable)]
struct Craft {
    hull: &'static Hull,
    crew: &'static mut Crew,
}

impl Cockpit for CraftItem<'_, '_> {
    fn ship(&self) -> &Ship {
        &self.hull.0
    }

    fn pilot(&self) -> &Pilot {
        &self.crew.0
    }

    fn split(&mut self) -> (&Ship, &mut Pilot) {
        (&self.hull.0, &mut self.crew.0)
    }
}

#[derive(SystemParam)]
struct Radar<'w, 's> {
    hulls: Query<'w, 's, &'static Hull>,
    rocks: Query<'w, 's, &'static Rock>,
}

impl WorldView for Radar<'static, 'static> {
    fn shorten<'a, 'w: 'a, 's: 'a>(view: Radar<'w, 's>) -> Radar<'a, 'a> {
        view
    }
}

impl Radar<'_, '_> {
    fn contacts(&self) -> impl Iterator<Item = &Contact> {
        self.hulls.iter().map(|hull| &hull.0.body).chain(self.rocks.iter().map(|rock| &rock.0))
    }
}

impl Space for Radar<'_, '_> {
    fn contact(&self, id: BodyId) -> Option<Contact> {
        self.contacts().find(|contact| contact.id == id).copied()
    }

    fn contacts_near(&self, at: sortie_drones::Vec3, range: f32, visit: impl FnMut(&Contact)) {
        self.contacts().filter(|contact| contact.at.distance(at) <= range + contact.radius).for_each(visit);
    }
}

type Game = Ecs<Craft, Radar<'static, 'static>>;

fn fly(mut ships: Query<(&mut Hull, &Crew, &mut Position)>, time: Res<Time>) {
    for (mut hull, crew, mut position) in &mut ships {
        hull.0.fly(&crew.0.controls, time.delta_secs());
        position.0 = Vec3::from_array(hull.0.body.at.to_array());
    }
}

fn main() {
    let assets = AssetPlugin { watch_for_changes_override: Some(false), ..Default::default() };
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, assets))
        .add_plugins(SortiePlugin::new(sortie_drones::leaves::<Game>()))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(50)))
        .add_systems(FixedUpdate, fly.after(SortieSystems));
    let world = app.world_mut();
    let report = world.resource_mut::<Trees<Game>>().engine_mut().load(&sortie_trees::sources());
    eprintln!("{report}");

    world.spawn(Rock(Contact::new(BodyId(0), Kind::Asteroid, 50.0)));
    let couriers = [(1, Vec3::X * 500.0), (2, Vec3::X * -500.0)].map(|(number, start)| {
        let mut ship = Ship::fighter();
        ship.body.at(start.to_array()).facing((-start).to_array()).id = BodyId(number);
        ship.goal = Some((-start).to_array().into());
        (
            world.spawn((Position(start), Hull(ship), Crew::default(), Brain::<Game>::new("courier"))).id(),
            -start,
        )
    });

    let position =
        |app: &App, courier| app.world().get::<Position>(courier).expect("a courier has a position").0;
    let mut nearest = f32::INFINITY;
    for _ in 0..800 {
        app.update();
        nearest =
            couriers.iter().map(|&(courier, _)| position(&app, courier).length()).fold(nearest, f32::min);
    }
    for (courier, goal) in couriers {
        println!("courier {courier} has come to {:.0}", position(&app, courier));
        assert!(position(&app, courier).distance(goal) < 10.0);
    }
    println!("they passed {nearest:.1} m from the rock's centre");
    assert!(nearest > 54.0);
}

#[test]
fn couriers_fly_round_the_rock() {
    main();
}
