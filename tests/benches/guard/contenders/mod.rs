//! One guard's behaviour, implemented five ways. All arithmetic wraps.

mod bhv;
mod bonsai;
mod hand;
mod ours;

use std::time::{Duration, Instant};

const TICKS: usize = 100;
pub(crate) const TIMED_TICKS: usize = 80;

/// An implementation of the guards' behaviour.
pub(crate) trait Contender {
    fn tick(&mut self, guards: &mut [Guard]);
}

pub(crate) type New = fn(usize) -> Box<dyn Contender>;

pub(crate) const CONTENDERS: [(&str, New); 5] = [
    ("hand", |agents| Box::new(hand::Hand::new(agents))),
    ("crowd", |agents| Box::new(ours::Sortie::<true>::new(agents))),
    ("single", |agents| Box::new(ours::Sortie::<false>::new(agents))),
    ("bonsai", |agents| Box::new(bonsai::Bonsai::new(agents))),
    ("bhv", |agents| Box::new(bhv::Trees::new(agents))),
];

/// Plays a whole game. Returns the time of each timed tick, and the checksum.
pub(crate) fn play(contender: &mut dyn Contender, agents: usize) -> ([Duration; TIMED_TICKS], String) {
    let mut guards: Vec<Guard> = (0..agents as u32).map(Guard::new).collect();
    let mut times = [Duration::ZERO; TIMED_TICKS];
    for tick in 0..TICKS {
        guards.iter_mut().for_each(Guard::maybe_randomize);
        let began = Instant::now();
        contender.tick(&mut guards);
        if let Some(timed) = tick.checked_sub(TICKS - TIMED_TICKS) {
            times[timed] = began.elapsed();
        }
    }
    let fold = |value: fn(&Guard) -> u32| {
        guards.iter().fold(0_u32, |x, guard| x.wrapping_mul(33).wrapping_add(value(guard)))
    };
    (times, format!("{:08x}/{:08x}", fold(|guard| guard.sum), fold(|guard| guard.halts)))
}

pub(crate) struct Guard {
    rng: u32,
    sum: u32,
    halts: u32,
    inputs: [u8; 8],
}

/// A condition: an input byte, and the limit that it must be below.
#[derive(Clone, Copy)]
struct Test(usize, u8);

const LOW_HP: Test = Test(0, 64);
const ENEMY: Test = Test(1, 100);
const RANGE: Test = Test(2, 128);
const NO_AMMO: Test = Test(3, 50);
const NOISE: Test = Test(4, 128);
const ALERT: Test = Test(5, 160);
const DUTY: Test = Test(6, 250);

/// A task: its id, and the tick on which it succeeds.
#[derive(Clone, Copy)]
struct Job(u8, u8);

const FLEE: Job = Job(1, 3);
const HEAL: Job = Job(2, 4);
const AIM: Job = Job(3, 2);
const FIRE: Job = Job(4, 2);
const CHASE: Job = Job(5, 5);
const GOTO: Job = Job(6, 4);
const LOOK: Job = Job(7, 3);
const REPORT: Job = Job(8, 2);
const WALK: Job = Job(9, 6);
const REST: Job = Job(10, 3);

/// The tasks of each branch, in order.
const BRANCHES: [&[Job]; 5] =
    [&[FLEE, HEAL], &[AIM, FIRE, FIRE, FIRE], &[CHASE], &[GOTO, LOOK, REPORT], &[WALK, REST]];

impl Guard {
    fn new(index: u32) -> Self {
        let mut guard = Self { rng: index.wrapping_mul(2_654_435_761) | 1, sum: 0, halts: 0, inputs: [0; 8] };
        guard.randomize();
        guard
    }

    fn next(&mut self) -> u32 {
        self.rng ^= self.rng << 13;
        self.rng ^= self.rng >> 17;
        self.rng ^= self.rng << 5;
        self.rng
    }

    fn randomize(&mut self) {
        self.inputs = (u64::from(self.next()) | u64::from(self.next()) << 32).to_le_bytes();
    }

    fn maybe_randomize(&mut self) {
        if (self.next() >> 8) & 7 == 0 {
            self.randomize();
        }
    }

    #[inline]
    fn is(&self, Test(byte, limit): Test) -> bool {
        self.inputs[byte] < limit
    }

    /// Runs one tick of a task that has already had `ticks`. Returns whether the task is done.
    #[inline]
    fn work(&mut self, Job(id, length): Job, ticks: &mut u8) -> bool {
        self.sum = self.sum.wrapping_mul(31).wrapping_add(u32::from(id) * 16 + u32::from(*ticks));
        *ticks += 1;
        *ticks == length
    }

    #[inline]
    fn halt(&mut self, Job(id, _): Job, ticks: u8) {
        self.halts = self.halts.wrapping_add(u32::from(id) * 16 + u32::from(ticks));
    }

    /// Returns the index of the first branch whose conditions hold, or 5 if there is none.
    #[inline]
    fn branch(&self) -> u8 {
        if self.is(ENEMY) {
            if self.is(LOW_HP) {
                0
            } else if self.is(RANGE) && !self.is(NO_AMMO) {
                1
            } else {
                2
            }
        } else if self.is(NOISE) && self.is(ALERT) {
            3
        } else if self.is(DUTY) {
            4
        } else {
            5
        }
    }
}
