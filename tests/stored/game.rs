//! The game that wrote the stored engine snapshots. Its node names, settings and state types are in those files.

use serde::{Deserialize, Serialize};
use sortie::control::{Children, Composite, Decorator, Next};
use sortie::{Action, Condition, Context, EntityId, Host, Input, Leaf, Leaves, Status, Symbol, Task, Var};

pub(crate) struct Game;

impl Host for Game {
    type Agent<'a> = ();
    type World<'w> = ();
    type Command = String;
}

pub(crate) fn leaves() -> Leaves<Game> {
    let leaves = Leaves::new()
        .task::<Work>()
        .condition::<Bell>()
        .action::<Say>()
        .decorator::<Tally>()
        .composite::<RoundRobin>()
        .fact(("daylight", "Whether the sun is up."), |_, _| true)
        .fact_with(("price", "What some loaves cost.", "coins"), |_, _, loaves: f64| 3.0 * loaves)
        .event(("bell", "The bell rings."))
        .event_with::<f64>(("hit", "The agent is hurt.", "points"))
        .event_with::<[f32; 3]>(("noise", "Something is heard at a place."))
        .event_with::<Option<EntityId>>(("spotted", "Somebody comes into view."))
        .event_with::<Symbol>(("word", "Somebody speaks."));
    crate::states::add_tasks(leaves)
}

/// Takes some ticks, and tells of each.
#[derive(Leaf)]
#[leaf(group = "Jobs")]
struct Work {
    job: String,
    #[setting(default = 3, min = 1, unit = "ticks")]
    ticks: u32,
    #[setting(default = false)]
    fails: bool,
    /// Counts the halts.
    halts: Option<Var<f64>>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Progress {
    done: u32,
    luck: Option<u8>,
}

impl Task<Game> for Work {
    type State = Progress;

    fn start(&self, cx: &mut Context<Game>) -> Progress {
        Progress { luck: Some((cx.random() * 100.0) as u8), ..Progress::default() }
    }

    fn tick(&self, progress: &mut Progress, cx: &mut Context<Game>) -> Status {
        progress.done += 1;
        cx.command(format!("{} {}/{} luck {}", self.job, progress.done, self.ticks, progress.luck.unwrap()));
        if progress.done < self.ticks { Status::Running } else { Status::from(!self.fails) }
    }

    fn halt(&self, progress: &mut Progress, cx: &mut Context<Game>) {
        cx.command(format!("{} halted at {}/{}", self.job, progress.done, self.ticks));
        if let Some(halts) = self.halts {
            cx.set(halts, cx.get(halts) + 1.0);
        }
    }
}

/// Holds for the last second of every so many.
#[derive(Leaf)]
struct Bell {
    #[setting(default = 7, above = 1, max = 60, unit = "s")]
    every: Input<f64>,
}

impl Condition<Game> for Bell {
    fn check(&self, cx: &Context<Game>) -> bool {
        cx.time() % cx.get(self.every) >= cx.get(self.every) - 1.0
    }
}

/// Says a word.
#[derive(Leaf)]
struct Say {
    word: Input<Symbol>,
}

impl Action<Game> for Say {
    fn act(&self, cx: &mut Context<Game>) -> bool {
        cx.command(format!("says {}", cx.get(self.word).as_str()));
        true
    }
}

/// Counts how its child's runs end.
#[derive(Leaf)]
struct Tally;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Counts {
    finished: u32,
    halted: u32,
}

impl Decorator<Game> for Tally {
    type State = Counts;

    fn finish(&self, counts: &mut Counts, _: Status, cx: &mut Context<Game>) {
        counts.finished += 1;
        cx.command(format!("tally: finish {}", counts.finished));
    }

    fn halt(&self, counts: &mut Counts, cx: &mut Context<Game>) {
        counts.halted += 1;
        cx.command(format!("tally: halt {} after {} finishes", counts.halted, counts.finished));
    }
}

/// Runs one child, and the next one the next time.
#[derive(Leaf)]
struct RoundRobin;

impl Composite<Game> for RoundRobin {
    type State = usize;

    fn next(&self, runs: &mut usize, children: &Children, _: &mut Context<Game>) -> Next {
        match children.last() {
            Some((_, result)) => Next::Return(result),
            None => Next::Tick(*runs % children.count()),
        }
    }

    fn finish(&self, runs: &mut usize, _: Status, _: &mut Context<Game>) {
        *runs += 1;
    }
}
