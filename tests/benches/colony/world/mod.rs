//! A colony of guards, villagers and bosses. Its numbers are exact in `f32`, so all contenders agree bit for bit.

pub(crate) mod hand;
pub(crate) mod ours;

use std::time::{Duration, Instant};

const DT: f32 = 0.125;
const WARM_TICKS: usize = 120;
pub(crate) const TIMED_TICKS: usize = 60;
const GROUP_SIZE: usize = 8;

/// Where the foes stand.
const FOES: [Spot; 4] = [[4.0, 4.0, 0.0], [20.0, 6.0, 0.0], [9.0, 24.0, 0.0], [30.0, 30.0, 0.0]];

type Spot = [f32; 3];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Case {
    /// Agents are spawned tree by tree, and ticked in that order.
    Fresh,
    /// Combines `Survivors` and `Shuffled`.
    LivedIn,
    /// Each agent has its own vars and route.
    Tuned,
    /// Each agent has its own vars and route, given through `TreeCall::with`.
    Overridden,
    /// Agents are in groups of eight that use a shared var and a claim.
    Grouped,
    /// Agents are in groups of eight, and are ticked in shuffled order.
    Scattered,
    /// Agents are in two large groups that use a shared var and a claim.
    Teams,
    /// As `Grouped`, but all agents are in the common group.
    Common,
    /// Twenty times as many agents are spawned, and the surplus is despawned.
    Survivors,
    /// Agents are ticked in shuffled order.
    Shuffled,
}

impl Case {
    pub(crate) const ALL: [(&str, Self); 10] = [
        ("fresh", Self::Fresh),
        ("lived_in", Self::LivedIn),
        ("tuned", Self::Tuned),
        ("overridden", Self::Overridden),
        ("grouped", Self::Grouped),
        ("scattered", Self::Scattered),
        ("teams", Self::Teams),
        ("common", Self::Common),
        ("survivors", Self::Survivors),
        ("shuffled", Self::Shuffled),
    ];

    /// Returns the agents' indices, in the order in which they are ticked.
    fn order(self, agents: usize) -> impl Iterator<Item = usize> {
        let mut order: Vec<usize> = (0..agents).collect();
        if matches!(self, Self::LivedIn | Self::Shuffled | Self::Scattered) {
            order.sort_unstable_by_key(|&index| hash(index as u32));
        }
        order.into_iter()
    }

    /// Returns how many agents help one another, or `None` if they do not.
    fn squad_size(self, agents: usize) -> Option<usize> {
        match self {
            Self::Grouped | Self::Scattered => Some(GROUP_SIZE),
            Self::Teams => Some(agents.div_ceil(2)),
            Self::Common => Some(agents),
            _ => None,
        }
    }

    /// Returns an agent's own nerve and route, or `None` if it uses its tree's defaults.
    fn tuning(self, index: usize) -> Option<(f32, Vec<Spot>)> {
        let spot = |nth: u32| spot_of(hash(index as u32 * 8 + nth));
        matches!(self, Self::Tuned | Self::Overridden).then(|| {
            ((hash(index as u32) % 32 + 48) as f32 / 256.0, (0..3 + index as u32 % 3).map(spot).collect())
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Guard,
    Villager,
    Boss,
}

impl Role {
    fn of(index: usize, agents: usize) -> Self {
        [Self::Guard, Self::Villager, Self::Boss][index * 3 / agents]
    }
}

fn hash(number: u32) -> u32 {
    let hash = (number ^ number >> 16).wrapping_mul(0x7feb_352d);
    let hash = (hash ^ hash >> 15).wrapping_mul(0x846c_a68b);
    hash ^ hash >> 16
}

fn spot_of(bits: u32) -> Spot {
    [(bits >> 8 & 15) as f32, (bits >> 12 & 15) as f32, 0.0]
}

/// The game's data for an agent. Leaves act only on this.
#[derive(Clone)]
pub(crate) struct Body {
    rng: u32,
    sum: u32,
    halts: u32,
    health: f32,
    at: [f32; 2],
    /// An index in `FOES`.
    sees: Option<u8>,
}

impl Body {
    fn new(index: usize) -> Self {
        let mut body =
            Self { rng: hash(index as u32 + 1), sum: 0, halts: 0, health: 1.0, at: [0.0; 2], sees: None };
        body.randomize();
        body
    }

    fn next_random(&mut self) -> u32 {
        self.rng = hash(self.rng.wrapping_add(0x9e37_79b9));
        self.rng
    }

    fn randomize(&mut self) {
        let bits = self.next_random();
        self.health = (bits & 255).max(bits >> 8 & 255) as f32 / 256.0;
        self.sees = (bits >> 16 & 3 == 0).then_some((bits >> 18 & 3) as u8);
    }

    /// Updates the senses, and returns any noise heard. Health and foe change about once in 24 ticks, and a noise
    /// comes once in 64.
    fn sense(&mut self) -> Option<Spot> {
        let bits = self.next_random();
        if (bits >> 16).is_multiple_of(24) {
            self.randomize();
        }
        bits.is_multiple_of(64).then(|| spot_of(bits))
    }

    fn add_to_checksum(&mut self, what: u32) {
        self.sum = self.sum.wrapping_mul(31).wrapping_add(what);
    }

    /// Takes a step, and returns whether it has arrived.
    fn walk_to(&mut self, spot: Spot) -> bool {
        self.at = [0, 1].map(|axis| self.at[axis] + (spot[axis] - self.at[axis]).clamp(-1.0, 1.0));
        self.at == [spot[0], spot[1]]
    }

    fn distance_to(&self, foe: usize) -> f32 {
        let foe = FOES[foe % FOES.len()];
        (foe[0] - self.at[0]).abs() + (foe[1] - self.at[1]).abs()
    }
}

/// An implementation of the colony's behaviour. Each keeps its agents in a `Vec` of structs.
pub(crate) trait Contender {
    fn bodies(&mut self) -> impl Iterator<Item = &mut Body>;

    /// Hands out the noises, each with its agent's index, and ticks all agents.
    fn tick(&mut self, noises: &[(usize, Spot)]);

    /// Plays one frame, and returns the time of its tick.
    fn frame(&mut self) -> Duration {
        let noises: Vec<(usize, Spot)> =
            self.bodies().enumerate().filter_map(|(index, body)| Some((index, body.sense()?))).collect();
        let began = Instant::now();
        self.tick(&noises);
        began.elapsed()
    }

    /// Plays until the agents are spread over all parts of their trees.
    fn warm_up(&mut self) {
        (0..WARM_TICKS).for_each(|_| _ = self.frame());
    }

    /// Plays a whole game. Returns the time of each timed tick, and the checksum.
    fn play(&mut self) -> ([Duration; TIMED_TICKS], String) {
        self.warm_up();
        let times = std::array::from_fn(|_| self.frame());
        let mut fold = |value: fn(&Body) -> u32| {
            self.bodies().fold(0_u32, |all, body| all.wrapping_mul(33).wrapping_add(value(body)))
        };
        let actions = fold(|body| body.sum ^ (body.at[0] + 64.0 * body.at[1]) as u32);
        (times, format!("{actions:08x}/{:08x}", fold(|body| body.halts)))
    }
}
