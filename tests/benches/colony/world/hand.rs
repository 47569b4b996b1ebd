//! The baseline: one flat state machine, with small fields, one clock, and no work that a tick does not need.

use super::{Body, Case, Contender, DT, Role, Spot};

const ROUTE: &[Spot] = &[[2.0, 2.0, 0.0], [12.0, 2.0, 0.0], [12.0, 9.0, 0.0], [2.0, 9.0, 0.0]];
const INN: Spot = [8.0, 8.0, 0.0];
const HOME: Spot = [0.0, 5.0, 0.0];

/// A branch of a tree.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Goal {
    #[default]
    None,
    Retreat,
    Fight,
    Investigate,
    Search,
    Linger,
    Patrol,
    Gawp,
    Eat,
    Sleep,
    Chat,
    Farm,
    Roar,
    Enrage,
    Charge,
    Help,
}

/// A task. The variants up to `Help` match the trees' `Work` leaf, and their discriminants are its ids.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Step {
    Flee = 1,
    Heal,
    Aim,
    Strike,
    Inspect,
    Search,
    Gawp,
    Eat,
    Chat,
    Toil,
    Roar,
    Charge,
    Help,
    Walk,
    #[default]
    Wait,
}

/// The length of each `Work` task in ticks, indexed by `Step`.
const TICKS: [u8; 14] = [0, 3, 4, 2, 2, 3, 6, 3, 6, 5, 4, 2, 9, 8];

/// A guard's mood, or a boss's phase.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Mood {
    #[default]
    Calm,
    Wary,
    Angry,
}

#[derive(Default)]
struct Mind {
    goal: Goal,
    step: Step,
    mood: Mood,
    ticks_left: u8,
    strikes: u8,
    post: u8,
    foe: Option<u8>,
    has_heard: bool,
    /// A guard's alarms, a villager's rumours or a boss's fury.
    noises: u16,
    /// Laps or coins.
    earned: u16,
    blows: u16,
    nerve: f32,
    /// The time at which the current wait or timeout ends.
    until: f32,
    /// The next times at which the periodic job runs, the needs are scored again, and the agent may boast.
    next_job: f32,
    next_look: f32,
    next_boast: f32,
    /// Hunger, fatigue and boredom.
    needs: [f32; 3],
    spot: Spot,
    heard_at: Spot,
    route: std::borrow::Cow<'static, [Spot]>,
}

#[derive(Clone, Default)]
struct Squad {
    help_until: f32,
    helpers: u8,
}

struct Agent {
    body: Body,
    role: Role,
    mind: Mind,
}

pub(crate) struct Hand {
    /// The agents, in the order in which they are ticked.
    agents: Vec<Agent>,
    /// Empty unless the agents help one another.
    squads: Vec<Squad>,
    squad_size: usize,
    /// Each agent's squad. It is empty if the members of a squad are next to one another.
    squad_indices: Vec<u32>,
    now: f32,
}

impl Hand {
    pub(crate) fn new(case: Case, count: usize) -> Self {
        let agent = |index: usize| {
            let (nerve, route) =
                case.tuning(index).map_or((0.25, ROUTE.into()), |(nerve, route)| (nerve, route.into()));
            Agent {
                body: Body::new(index),
                role: Role::of(index, count),
                mind: Mind { nerve, route, ..Mind::default() },
            }
        };
        let size = case.squad_size(count);
        let squads = vec![Squad::default(); size.map_or(0, |size| count.div_ceil(size))];
        Self {
            agents: case.order(count).map(agent).collect(),
            squads,
            squad_size: size.unwrap_or(1),
            squad_indices: match size.filter(|_| case == Case::Scattered) {
                Some(size) => case.order(count).map(|index| (index / size) as u32).collect(),
                None => Vec::new(),
            },
            now: 0.0,
        }
    }
}

impl Contender for Hand {
    fn bodies(&mut self) -> impl Iterator<Item = &mut Body> {
        self.agents.iter_mut().map(|agent| &mut agent.body)
    }

    fn tick(&mut self, noises: &[(usize, Spot)]) {
        self.now += DT;
        for &(index, spot) in noises {
            (self.agents[index].mind.has_heard, self.agents[index].mind.heard_at) = (true, spot);
        }
        if self.squads.is_empty() {
            self.agents.iter_mut().for_each(|agent| agent.tick(self.now));
        } else if self.squad_indices.is_empty() {
            for (members, squad) in self.agents.chunks_mut(self.squad_size).zip(&mut self.squads) {
                members.iter_mut().for_each(|agent| agent.tick_in(squad, self.now));
            }
        } else {
            for (agent, &squad) in self.agents.iter_mut().zip(&self.squad_indices) {
                agent.tick_in(&mut self.squads[squad as usize], self.now);
            }
        }
    }
}

impl Agent {
    #[inline]
    fn tick_in(&mut self, squad: &mut Squad, now: f32) {
        if self.body.health < 0.0625 {
            squad.help_until = now + 1.0;
        }
        squad.helpers -= u8::from(self.mind.goal == Goal::Help);
        if self.body.health > 0.625 && now < squad.help_until && squad.helpers < 2 {
            (self.mind.has_heard, self.mind.next_job) = (false, 0.0);
            self.pursue(Goal::Help, false, now);
            squad.helpers += u8::from(self.mind.goal == Goal::Help);
        } else {
            self.tick(now);
        }
    }

    #[inline(always)]
    fn tick(&mut self, now: f32) {
        let Self { body, mind, role } = self;
        let has_heard = std::mem::take(&mut mind.has_heard);
        if now >= mind.next_job {
            mind.next_job = now + [0.5, 1.0, 0.25][*role as usize];
            match role {
                Role::Villager => {
                    mind.needs = [0, 1, 2].map(|need| mind.needs[need] + [0.0625, 0.03125, 0.09375][need])
                }
                _ => mind.foe = body.sees,
            }
        }
        let is_hurt = body.health < mind.nerve;
        let has_foe_within = |reach: f32| mind.foe.is_some_and(|foe| body.distance_to(foe.into()) < reach);
        let (goal, restarts) = match role {
            Role::Guard | Role::Villager if is_hurt => (Goal::Retreat, false),
            Role::Guard if has_foe_within(20.0) => (Goal::Fight, false),
            Role::Guard if has_heard || mind.goal == Goal::Investigate => (Goal::Investigate, has_heard),
            Role::Guard => ([Goal::Patrol, Goal::Linger, Goal::Search][mind.mood as usize], false),
            Role::Villager if has_heard || mind.goal == Goal::Gawp => (Goal::Gawp, has_heard),
            Role::Villager => (mind.greatest_need(body.health, now), false),
            Role::Boss if has_heard || mind.goal == Goal::Roar => (Goal::Roar, has_heard),
            Role::Boss if mind.mood == Mood::Angry => (Goal::Charge, false),
            Role::Boss if mind.mood == Mood::Wary => (Goal::Retreat, false),
            Role::Boss if is_hurt || mind.noises > 2 => (Goal::Enrage, false),
            Role::Boss if has_foe_within(12.0 + 4.0 * f32::from(mind.noises)) => (Goal::Fight, false),
            Role::Boss => (Goal::Patrol, false),
        };
        self.pursue(goal, restarts, now);
    }

    #[inline(always)]
    fn pursue(&mut self, goal: Goal, restarts: bool, now: f32) {
        if goal != self.mind.goal || restarts {
            self.begin(goal, now);
        }
        while self.mind.goal != Goal::None && self.has_done_step(now) {
            self.advance(now);
        }
    }

    /// Halts the old goal, and starts `goal`.
    fn begin(&mut self, goal: Goal, now: f32) {
        let mind = &mut self.mind;
        self.body.halts += u32::from(mind.goal != Goal::None && mind.step != Step::Wait);
        mind.goal = goal;
        match goal {
            Goal::Retreat => mind.work(Step::Flee),
            Goal::Fight => {
                mind.mood = if self.role == Role::Guard { Mood::Angry } else { mind.mood };
                mind.work(Step::Aim);
            }
            Goal::Investigate => {
                (mind.mood, mind.noises, mind.until) = (Mood::Wary, mind.noises + 1, now + 2.0);
                mind.walk(mind.heard_at);
            }
            Goal::Search => mind.work(Step::Search),
            Goal::Linger => mind.wait(now + 1.5),
            Goal::Patrol | Goal::Farm => mind.walk(mind.route[usize::from(mind.post)]),
            Goal::Gawp => mind.work(Step::Gawp),
            Goal::Eat => mind.walk(INN),
            Goal::Sleep => mind.walk(HOME),
            Goal::Chat => mind.work(Step::Chat),
            Goal::Roar => {
                mind.noises += 1;
                mind.work(Step::Roar);
            }
            Goal::Enrage => {
                mind.mood = Mood::Angry;
                mind.finish();
            }
            Goal::Charge => mind.work(Step::Charge),
            Goal::Help => mind.work(Step::Help),
            Goal::None => {}
        }
    }

    #[inline(always)]
    fn has_done_step(&mut self, now: f32) -> bool {
        match self.mind.step {
            Step::Wait => now >= self.mind.until,
            Step::Walk => {
                let has_arrived = self.body.walk_to(self.mind.spot);
                if self.mind.goal == Goal::Investigate && !has_arrived && now >= self.mind.until {
                    self.begin(Goal::Linger, now);
                }
                has_arrived
            }
            work => {
                self.body.add_to_checksum(work as u32);
                self.mind.ticks_left -= 1;
                self.mind.ticks_left == 0
            }
        }
    }

    /// Moves to the next step, once the current step is done.
    fn advance(&mut self, now: f32) {
        let Self { body, mind, role } = self;
        match (mind.goal, mind.step) {
            (Goal::Retreat, Step::Flee) | (Goal::Patrol, Step::Walk) => return mind.wait(now + 1.0),
            (Goal::Retreat, Step::Wait) => return mind.work(Step::Heal),
            (Goal::Retreat, _) if *role == Role::Boss => mind.mood = Mood::Calm,
            (Goal::Fight, step) => {
                mind.strikes = if step == Step::Aim { 0 } else { mind.strikes + 1 };
                mind.blows += u16::from(step == Step::Strike);
                if mind.strikes < 3 {
                    return mind.work(Step::Strike);
                } else if now >= mind.next_boast {
                    body.add_to_checksum(mind.blows.into());
                    mind.next_boast = now + 4.0;
                }
            }
            (Goal::Investigate, Step::Walk) => return mind.work(Step::Inspect),
            (Goal::Search, _) => mind.mood = Mood::Wary,
            (Goal::Linger, _) => {
                if mind.noises >= 3 {
                    body.add_to_checksum(std::mem::take(&mut mind.noises).into());
                }
                mind.mood = Mood::Calm;
            }
            (Goal::Farm, Step::Walk) => return mind.work(Step::Toil),
            (Goal::Patrol | Goal::Farm, _) => {
                mind.post += 1;
                let next = mind.route.get(usize::from(mind.post)).copied();
                mind.earned += u16::from(mind.goal == Goal::Farm || next.is_none());
                if let Some(next) = next {
                    return mind.walk(next);
                }
                mind.post = 0;
                body.add_to_checksum(mind.earned.into());
            }
            (Goal::Gawp, _) => mind.noises += 1,
            (Goal::Eat, Step::Walk) => return mind.work(Step::Eat),
            (Goal::Eat, _) => mind.needs[0] = 0.0,
            (Goal::Sleep, Step::Walk) => return mind.wait(now + 3.0),
            (Goal::Sleep, _) => mind.needs[1] = 0.0,
            (Goal::Chat, _) => {
                body.add_to_checksum(std::mem::take(&mut mind.noises).into());
                mind.needs[2] = 0.0;
            }
            (Goal::Charge, _) => (mind.noises, mind.mood) = (0, Mood::Wary),
            _ => {}
        }
        mind.finish();
    }
}

impl Mind {
    fn work(&mut self, step: Step) {
        (self.step, self.ticks_left) = (step, TICKS[step as usize]);
    }

    fn walk(&mut self, spot: Spot) {
        (self.step, self.spot) = (Step::Walk, spot);
    }

    fn wait(&mut self, until: f32) {
        (self.step, self.until) = (Step::Wait, until);
    }

    /// Ends the goal. The tree would restart on the next tick, so the periodic job restarts too.
    fn finish(&mut self) {
        (self.goal, self.next_job) = (Goal::None, 0.0);
    }

    #[inline(always)]
    fn greatest_need(&mut self, health: f32, now: f32) -> Goal {
        const GOALS: [Goal; 4] = [Goal::Eat, Goal::Sleep, Goal::Chat, Goal::Farm];
        let running = usize::from((self.goal as u8).wrapping_sub(Goal::Eat as u8));
        if running < GOALS.len() && now < self.next_look {
            return self.goal;
        }
        self.next_look = now + 0.5;
        let [hunger, fatigue, boredom] = self.needs;
        let scores = [
            hunger,
            fatigue * (2.0 - health),
            ((boredom + f32::from(self.noises) / 4.0) / 2.0).min(1.0),
            0.375,
        ];
        let mut best = scores.get(running).map_or((0.0, 0), |score| (score + 0.125, running));
        for (nth, score) in scores.into_iter().enumerate() {
            best = if score > best.0 { (score, nth) } else { best };
        }
        GOALS[best.1]
    }
}
