//! A headless app under the tools of `sortie-sim`.

use bevy_app::{App, FixedUpdate};
use bevy_ecs::prelude::*;
use sortie::draw::{Body, Drawing};
use sortie::{Action, Context, Leaf, Leaves, Setting, Source, Sources};
use sortie_bevy::{Brain, Ecs, Headless, HeadlessGame, SortiePlugin, SortieSystems};
use sortie_sim::{AnyGame, Description, GameResult, Launch, Metric, Progress, Setup, Versions};

#[derive(Component)]
struct Belly(u32);

#[derive(Resource, Default)]
struct Eaten(u32);

type Game = Ecs<&'static mut Belly>;

#[derive(Leaf)]
struct Bite;

impl Action<Game> for Bite {
    fn act(&self, cx: &mut Context<Game>) -> bool {
        cx.agent.0 += 1;
        true
    }
}

fn digest(bellies: Query<&Belly>, mut eaten: ResMut<Eaten>) {
    eaten.0 = bellies.iter().map(|belly| belly.0).sum();
}

#[derive(Setting)]
struct Flock {
    #[setting(default = 3)]
    sheep: u32,
    #[setting(default = 0.05)]
    step: f32,
}

struct Pasture;

impl HeadlessGame for Pasture {
    type Host = Game;
    type Scenario = Flock;

    fn leaves() -> Leaves<Game> {
        Leaves::new().action::<Bite>()
    }

    fn build(app: &mut App, flock: &Flock, _: &Setup<Game>) -> GameResult {
        app.add_plugins(SortiePlugin::new(Self::leaves()));
        app.init_resource::<Eaten>().add_systems(FixedUpdate, digest.after(SortieSystems));
        for _ in 0..flock.sheep {
            app.world_mut().spawn((Name::new("sheep"), Belly(0), Brain::<Game>::new("sheep")));
        }
        Ok(())
    }

    fn metrics(world: &World) -> Vec<Metric> {
        vec![Metric::higher("eaten", world.resource::<Eaten>().0)]
    }

    fn describe(flock: &Flock) -> Description {
        Description::default().with_seconds(2).with_step(flock.step.into())
    }

    fn draw(world: &World, drawing: &mut Drawing) {
        let Some(mut flock) = world.try_query::<(&Brain<Game>, &Belly)>() else { return };
        for (brain, belly) in flock.iter(world) {
            if let Some(agent) = brain.agent() {
                drawing.body(Body::agent(agent, [belly.0 as f32, 0.0]));
            }
        }
    }
}

fn game() -> AnyGame {
    sortie_sim::Game::<Headless<Pasture>>::new().into()
}

/// Returns a launch in which each sheep takes a bite in a step with this probability.
fn grazing(probability: f32) -> Launch {
    let tree = format!("Tree(root: Sequence([Chance(probability: {probability}), Bite]))");
    Launch::new(None, Sources::new().with("sheep", tree))
}

#[test]
fn agents_exist_from_the_start_and_tick_once_in_a_step_of_any_length() {
    for step in [0.001, 0.05, 2.0] {
        let scenario = Source::new("pair", format!("Scenario(sheep: 2, step: {step})"));
        let mut run = game().start(&Launch::new(Some(&scenario), grazing(1.0).trees)).unwrap();
        assert_eq!(run.draw(Drawing::default()).unwrap().bodies.len(), 2);
        for steps in 0..20 {
            assert_eq!(run.metrics().unwrap()[0].value, f64::from(2 * steps), "in steps of {step} s");
            run.step().unwrap();
        }
    }
}

#[test]
fn runs_differ_by_seed_and_repeat_exactly() {
    let runs = || game().runs(&grazing(0.5), 6, &Progress::default()).unwrap();
    let first = runs();
    assert_eq!((first.distinct, &first.divergence), (6, &None));
    assert_eq!(first, runs());
    assert_eq!(game().verify(&grazing(0.5), &Progress::default()), Ok(None));
}

#[test]
fn compare_finds_the_better_tree() {
    let versions = Versions { before: grazing(0.2), after: grazing(0.8), side: None };
    let comparison = game().compare(&versions, &[], 8, &Progress::default()).unwrap();
    let eaten = comparison.metrics.iter().find(|metric| metric.name == "eaten").unwrap();
    assert_eq!((eaten.difference.better, eaten.difference.worse), (8, 0));
}

#[test]
fn missing_tree_stops_the_start() {
    let error = game().start(&Launch::new(None, Sources::new())).unwrap_err();
    assert!(error.to_string().contains("sheep"), "{error}");
}
