//! Embedded trees, and mods over them.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use sortie::{Embedded, Sources};
use sortie_bevy::{Brain, Trees};

use crate::pasture::{Game, Position, plugin};

const TREES: Embedded = Embedded::new(None, &[("wolf", b"Tree(root: Idle)")]);

fn has_started(app: &mut App, entity: Entity) -> bool {
    (0..3).for_each(|_| app.update());
    app.world().get::<Brain<Game>>(entity).unwrap().agent().is_some()
}

#[test]
fn embedded_trees_need_no_assets_and_a_brain_starts_once_its_mod_is_on() {
    let mut app = App::new();
    app.insert_resource(TimeUpdateStrategy::ManualDuration(std::time::Duration::from_secs(1) / 64));
    app.add_plugins((bevy_app::TaskPoolPlugin::default(), TimePlugin, plugin().with_embedded(TREES)))
        .finish();
    let [wolf, bear] = ["wolf", "bear"]
        .map(|tree| app.world_mut().spawn((Position::default(), Brain::<Game>::new(tree))).id());
    assert!(has_started(&mut app, wolf) && !has_started(&mut app, bear));

    let mut trees = app.world_mut().resource_mut::<Trees<Game>>();
    assert!(trees.add_mod("bears", &Sources::new().with("bear", "Tree(root: Idel)")).is_err());
    _ = trees.add_mod("bears", &Sources::new().with("bear", "Tree(root: Idle)")).unwrap();
    assert!(has_started(&mut app, bear));

    app.world_mut().despawn(bear);
    assert_eq!(app.world_mut().resource_mut::<Trees<Game>>().remove_mod("bears").unwrap().removed, ["bear"]);
}
