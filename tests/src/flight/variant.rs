//! The ways in which every drill is varied.

use std::fmt;

use glam::{EulerRot, Quat};
use sortie::{Source, Sources};
use sortie_arena::{Arena, Options, Scenario};

const STEPS: [f64; 3] = [0.05, 0.1, 1.0 / 60.0];
const PACES: [f32; 3] = [1.0, 1.4, 0.7];

/// A seed, a step, a pace and a rotation. The first three variants cover every step and pace once,
/// and each nine cover every pair of them. Variant 0 is not rotated.
#[derive(Clone, Copy, Debug)]
pub struct Variant(pub usize, Option<f64>);

impl Variant {
    /// Returns the variant with this number.
    pub fn new(index: usize) -> Self {
        Self(index, None)
    }

    /// Returns this variant with a step of 1/60 s, and trees ticked ten times a second.
    pub(super) fn thinking_slowly(self) -> Self {
        Self(self.0, Some(0.1))
    }

    /// Returns the length of a step, in seconds.
    pub fn step(self) -> f64 {
        if self.1.is_some() { 1.0 / 60.0 } else { STEPS[self.0 % 3] }
    }

    /// Returns the factor that multiplies all speeds.
    pub fn pace(self) -> f32 {
        PACES[(self.0 + self.0 / 3) % 3]
    }

    pub(super) fn options(self) -> Options {
        let turns = self.0 as f32;
        let rotation = Quat::from_euler(EulerRot::YZX, 2.4 * turns, 0.9 * turns, 1.3 * turns);
        let options = Options::default().with_seed(1000 * self.0 as u64).with_step(self.step());
        options
            .with_think(self.1.unwrap_or(0.0))
            .with_pace(self.pace())
            .with_rotation(rotation)
            .with_threads(1)
    }

    /// Starts a stock drill with the stock trees.
    pub(super) fn arena(self, drill: &str) -> Arena {
        self.arena_with(drill, &sortie_trees::sources())
    }

    /// Starts a scenario with these fields, and the stock trees.
    pub(super) fn scene(self, fields: &str) -> Arena {
        self.arena_with("scene", &sortie_trees::sources().with("scene", format!("Scenario({fields})")))
    }

    /// Starts a drill with `seed` added to this variant's own seed.
    pub(super) fn reseeded(self, drill: &str, files: &Sources, seed: u64) -> Arena {
        let options = self.options().with_seed(1000 * self.0 as u64 + seed);
        Arena::new(&scenario(drill, files), files, &options).unwrap_or_else(|error| panic!("{error}"))
    }

    pub(super) fn arena_with(self, drill: &str, files: &Sources) -> Arena {
        self.reseeded(drill, files, 0)
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "variant {} (step {:.3} s, pace {})", self.0, self.step(), self.pace())
    }
}

pub(super) fn scenario(drill: &str, files: &Sources) -> Scenario {
    let source = files.get(&format!("drills/{drill}")).or(files.get(drill)).expect("a stock scenario");
    Scenario::read(source).unwrap_or_else(|problems| panic!("{problems}"))
}

/// Returns the stock files, with some text replaced in the file `name`.
pub(super) fn edited(name: &str, changes: &[(&str, &str)]) -> Sources {
    let files = sortie_trees::sources();
    let mut text = files.get(name).map(Source::text).expect("a stock file").to_owned();
    for (from, to) in changes {
        assert!(text.contains(from), "{name} no longer says {from}");
        text = text.replace(from, to);
    }
    files.with(name, text)
}

pub(super) fn without_avoidance() -> Sources {
    sortie_trees::sources().with("stay_alive", "Tree(root: Fail)")
}
