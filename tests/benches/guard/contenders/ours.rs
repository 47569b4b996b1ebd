//! Sortie, as a game uses it: the tree from RON, and leaves through the public API.

use sortie::{AgentId, Condition, Context, Engine, Host, Leaf, Leaves, Sources, Status, Task};

use super::{Contender, Guard};

struct Game;

impl Host for Game {
    type Agent<'a> = &'a mut Guard;
    type World<'w> = ();
    type Command = ();
}

macro_rules! leaves {
    (conditions: $($condition:ident = $test:ident),*; tasks: $($task:ident = $job:ident),*) => {
        $(
            #[derive(Leaf)]
            struct $condition;

            impl Condition<Game> for $condition {
                fn check(&self, cx: &Context<Game>) -> bool {
                    cx.agent.is(super::$test)
                }
            }
        )*
        $(
            #[derive(Leaf)]
            struct $task;

            impl Task<Game> for $task {
                type State = u8;

                fn tick(&self, ticks: &mut u8, cx: &mut Context<Game>) -> Status {
                    if cx.agent.work(super::$job, ticks) { Status::Success } else { Status::Running }
                }

                fn halt(&self, ticks: &mut u8, cx: &mut Context<Game>) {
                    cx.agent.halt(super::$job, *ticks);
                }
            }
        )*

        fn leaves() -> Leaves<Game> {
            Leaves::new()$(.condition::<$condition>())*$(.task::<$task>())*
        }
    };
}

leaves! {
    conditions: LowHp = LOW_HP, Enemy = ENEMY, Range = RANGE, NoAmmo = NO_AMMO, Noise = NOISE, Alert = ALERT, Duty = DUTY;
    tasks: Flee = FLEE, Heal = HEAL, Aim = AIM, Fire = FIRE, Chase = CHASE, Goto = GOTO, Look = LOOK, Report = REPORT, Walk = WALK, Rest = REST
}

pub(super) struct Sortie<const IS_CROWD: bool> {
    engine: Engine<Game>,
    ids: Vec<AgentId>,
}

impl<const IS_CROWD: bool> Sortie<IS_CROWD> {
    pub(super) fn new(agents: usize) -> Self {
        let mut engine = Engine::new(leaves());
        assert!(!engine.load(&Sources::new().with("guard", include_str!("guard.ron"))).problems.has_errors());
        let ids = (0..agents).map(|_| engine.spawn("guard").expect("the tree is valid")).collect();
        Self { engine, ids }
    }
}

impl<const IS_CROWD: bool> Contender for Sortie<IS_CROWD> {
    fn tick(&mut self, guards: &mut [Guard]) {
        let agents = self.ids.iter().copied().zip(guards);
        if IS_CROWD {
            self.engine.tick_all(agents, &(), 0.1);
        } else {
            agents.for_each(|(id, guard)| _ = self.engine.tick(id, guard, &(), 0.1));
        }
    }
}
