//! Flies every trial in all its variants, and prints the worst of each figure as a Markdown table.
//!
//! `cargo run --release -p sortie-tests --example flight [TRIAL...] [VARIANTS]`
//!
//! A number caps the variants of each trial. A missed aim is marked, but only a missed requirement fails the run.

use std::borrow::Cow;
use std::process::ExitCode;

use sortie::{Context, Leaf, Status, Task};
use sortie_arena::{ArenaHost, Vec3};
use sortie_drones::geometry::arrive;
use sortie_drones::{Contact, Space};
use sortie_tests::flight::{Figure, Peer, TRIALS, Variant, crossing_against, worst_of};

/// Flies to the goal by dodgy_3d's ORCA, with the horizon, margin and neighbour count of `Evade`.
#[derive(Leaf)]
struct Orca;

impl Task<ArenaHost> for Orca {
    type State = ();

    fn tick(&self, (): &mut (), cx: &mut Context<ArenaHost>) -> Status {
        const HORIZON: f32 = 1.8;
        const MARGIN: f32 = 8.0;
        const NEIGHBOURS: usize = 16;
        let (body, specs) = (&cx.agent.ship.body, &cx.agent.ship.specs);
        let agent = |body: &Contact| dodgy_3d::Agent {
            position: body.at.to_array().into(),
            velocity: body.velocity.to_array().into(),
            radius: body.radius + MARGIN / 2.0,
            avoidance_responsibility: 1.0,
        };
        let (mut near, mut range) = (Vec::new(), specs.top_speed * HORIZON / 4.0);
        // Widens the search until it finds enough neighbours, or covers every body that could be met within the
        // horizon.
        while near.len() < NEIGHBOURS && range <= 2.0 * specs.top_speed * HORIZON {
            near.clear();
            cx.world.contacts_near(body.at, range, |other| {
                if other.id != body.id && other.at.distance(body.at) <= range {
                    near.push((other.at.distance(body.at), agent(other)));
                }
            });
            range *= 2.0;
        }
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        let near: Vec<_> = near.into_iter().take(NEIGHBOURS).map(|(_, agent)| Cow::Owned(agent)).collect();
        let way = cx.agent.ship.goal.unwrap_or(body.at) - body.at;
        let wanted = arrive(way, Vec3::ZERO, specs.cruise, specs.acceleration, cx.dt()).to_array().into();
        let options = dodgy_3d::AvoidanceOptions { time_horizon: HORIZON };
        let velocity =
            agent(body).compute_avoiding_velocity(&near, wanted, specs.top_speed, cx.dt(), &options);
        cx.agent.pilot.controls.velocity = Some(velocity.to_array().into());
        Status::Running
    }
}

const DODGY: Peer = Peer { leaves: || sortie_drones::leaves().task::<Orca>(), tree: "Tree(root: Orca)" };

fn main() -> ExitCode {
    let against_dodgy: fn(&Variant) -> Vec<Figure> = |variant| crossing_against(&DODGY, variant);
    let mut trials: Vec<_> = TRIALS.iter().map(|trial| (trial.name, trial.fly, trial.variants)).collect();
    trials.insert(3, ("crossing_812", against_dodgy, 9));

    let mut asked: Vec<String> = std::env::args().skip(1).collect();
    let most = asked.last().and_then(|last| last.parse().ok()).inspect(|_| drop(asked.pop()));
    if let Some(unknown) = asked.iter().find(|name| trials.iter().all(|trial| trial.0 != *name)) {
        eprintln!(
            "no trial is called {unknown}; try {}",
            trials.iter().map(|trial| trial.0).collect::<Vec<_>>().join(", ")
        );
        return ExitCode::from(2);
    }
    let mut status = ExitCode::SUCCESS;
    println!("| Trial (variants) | Figure | Worst | Bound |\n|---|---|---|---|");
    for (name, fly, variants) in
        trials.into_iter().filter(|trial| asked.is_empty() || asked.iter().any(|name| name == trial.0))
    {
        let variants = variants.min(most.unwrap_or(usize::MAX));
        let mut label = format!("`{name}` ({variants})");
        for (figure, variant) in worst_of(variants, fly) {
            let miss = if figure.holds() { String::new() } else { format!(" **missed** in {variant}") };
            println!("| {} | {figure}{miss} |", std::mem::take(&mut label));
            if figure.is_required() && !figure.holds() {
                status = ExitCode::FAILURE;
            }
        }
    }
    status
}
