//! Recording an app.

use bevy_app::{AppExit, FixedUpdate};
use bevy_ecs::prelude::*;
use sortie::Leaves;
use sortie::draw::{Mark, Subject};
use sortie::recording::Recording;
use sortie_bevy::{Brain, Ecs, SortiePlugin, SortieSystems, Trees};

use crate::support::{app, asset_plugin, folder, run_until};

#[derive(Component)]
struct Position([f32; 2]);

type Game = Ecs<&'static mut Position>;

fn draw(mut trees: ResMut<Trees<Game>>, units: Query<(Entity, &Position)>) {
    trees.draw(|drawing, bodies| units.iter().for_each(|(entity, at)| drawing.body(bodies.of(entity, at.0))));
}

#[test]
fn recording_has_names_bodies_and_marks_once_the_app_exits() {
    let folder = folder(&[("trees/wolf.ron", "Tree(root: Idle)")]);
    let (path, mut app) = (folder.path().join("game.sortie"), app(asset_plugin(&folder)));
    app.add_plugins(SortiePlugin::new(Leaves::<Game>::new()).record(&path));
    app.add_systems(FixedUpdate, draw.after(SortieSystems));
    let wolf =
        app.world_mut().spawn((Name::new("Akela"), Position([3.0, 4.0]), Brain::<Game>::new("wolf"))).id();
    run_until(&mut app, |app| app.world().get::<Brain<Game>>(wolf).unwrap().agent().is_some());
    (0..30).for_each(|_| app.update());
    app.world_mut().resource_mut::<Trees<Game>>().mark(wolf, || Mark::new("died").ending("of age", None));
    app.world_mut().write_message(AppExit::Success);
    app.update();

    let recording = Recording::open(&path).unwrap();
    let member = &recording.cast(*recording.frames().end()).unwrap()[0];
    assert_eq!((member.name.as_deref(), recording.warning()), (Some("Akela"), None));
    let (drawings, marks) = recording.scene(recording.frames()).unwrap();
    let body = &drawings.last().unwrap().1.bodies[0];
    assert_eq!((body.agent, body.at), (Some(member.agent), [3.0, 4.0, 0.0]));
    assert_eq!(marks[0].1.subject, Some(Subject::Agent(member.agent)));
}
