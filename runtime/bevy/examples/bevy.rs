//! Sheep in a headless Bevy app: `cargo run -p sortie-bevy --example bevy`.

use std::time::Duration;

use bevy_app::{App, AppExit, ScheduleRunnerPlugin, Startup, TaskPoolPlugin, Update};
use bevy_asset::AssetPlugin;
use bevy_ecs::prelude::*;
use bevy_time::TimePlugin;
use sortie::{Context, Leaf, Leaves, Status, Task};
use sortie_bevy::{Brain, Ecs, SortiePlugin};

#[derive(Component)]
struct Belly(f32);

#[derive(Resource)]
struct Meadow {
    /// How much a belly fills in a second of grazing.
    richness: f32,
    meals: u32,
}

/// Leaves write their sheep's belly, and read the meadow.
type Game = Ecs<&'static mut Belly, Res<'static, Meadow>>;

/// Eats until the belly is full enough.
#[derive(Leaf)]
struct Graze {
    #[setting(default = 1, min = 0)]
    until: f32,
}

impl Task<Game> for Graze {
    type State = ();

    fn tick(&self, (): &mut (), cx: &mut Context<Game>) -> Status {
        cx.agent.0 += cx.world.richness * cx.dt();
        if cx.agent.0 < self.until {
            return Status::Running;
        }
        cx.agent.0 = 0.0;
        // The world is read-only during a tick, so a change to it is a command.
        cx.command(Box::new(|world, sheep| {
            println!("sheep {sheep} has had a meal");
            world.resource_mut::<Meadow>().meals += 1;
        }));
        Status::Success
    }
}

fn main() -> AppExit {
    let assets = AssetPlugin { file_path: "examples/assets".into(), ..Default::default() };
    App::new()
        .add_plugins((
            TaskPoolPlugin::default(),
            TimePlugin,
            ScheduleRunnerPlugin::run_loop(Duration::from_millis(16)),
            assets,
        ))
        .add_plugins(SortiePlugin::new(Leaves::<Game>::new().task::<Graze>()))
        .insert_resource(Meadow { richness: 2.0, meals: 0 })
        .add_systems(Startup, |mut commands: Commands| {
            commands.spawn_batch([0.0, 0.5].map(|belly| (Belly(belly), Brain::<Game>::new("sheep"))));
        })
        .add_systems(Update, |meadow: Res<Meadow>, mut exit: MessageWriter<AppExit>| {
            if meadow.meals >= 4 {
                exit.write(AppExit::Success);
            }
        })
        .run()
}
