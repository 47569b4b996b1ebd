//! The workloads that the battle benchmark times. A test runs the same code at a small size, and checks its
//! answers.

pub(crate) mod fleets;
mod kd_tree;
pub(crate) mod questions;

use std::time::{Duration, Instant};

use sortie::Sources;
use sortie_arena::{Arena, Snapshot};

use kd_tree::Kiddo;
use questions::Answers;

/// The steps in a sample: one whole period of the stock trees' search for targets.
pub(crate) const STEPS: usize = 10;
/// The untimed steps before a sample, in which buffers grow and the index adapts to the trees' queries.
const WARM_UP: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Work {
    /// Sensing with the arena's own index.
    Sense,
    /// Sensing with kiddo, with this many points in a leaf: 16, 32 or 64.
    Kiddo(usize),
    /// Like `Kiddo`, but with a k-d tree for each team.
    KiddoByTeam(usize),
    Step,
    /// A step in which one ship is observed.
    Watched,
    /// A step in which every visit is counted and timed, as in the editor.
    Profiled,
    /// Reading, checking, compiling and applying an edit that adds or removes a node for every ship.
    Reload,
}

impl Work {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Sense => "sense",
            Self::Kiddo(_) | Self::KiddoByTeam(_) => "kiddo",
            Self::Step => "step",
            Self::Watched => "watched",
            Self::Profiled => "profiled",
            Self::Reload => "reload",
        }
    }
}

pub(crate) struct Sample {
    pub(crate) times: [Duration; STEPS],
    /// A digest of the answers in each step, if the work is sensing.
    pub(crate) answers: [u64; STEPS],
    /// The battle afterwards.
    pub(crate) arena: Arena,
}

/// Resumes from `snapshot`, and times `work` in each of the next steps.
pub(crate) fn sample(snapshot: &Snapshot, work: Work, threads: usize) -> Sample {
    let mut arena = fleets::resume(snapshot, threads);
    let mut kiddo = Kiddo::default();
    let mut answers = Answers::default();
    kiddo.is_by_team = matches!(work, Work::KiddoByTeam(_));
    if work == Work::Watched {
        let ship = arena.bodies()[arena.bodies().len() / 2..].iter().find_map(|body| body.agent());
        arena.engine_mut().observe(ship);
    }
    arena.engine_mut().set_profiling(work == Work::Profiled);
    let prowl = snapshot.trees().get("prowl").unwrap().text();
    let edits = [prowl.replacen("HasTarget,", "HasTarget, Succeed,", 1), prowl.to_owned()];
    let (mut times, mut digests) = ([Duration::ZERO; STEPS], [0; STEPS]);
    for step in 0..WARM_UP + STEPS {
        let began = Instant::now();
        match work {
            Work::Sense => {
                let picture = arena.picture();
                questions::ask(&picture, picture.bodies(), &mut answers);
            }
            Work::Kiddo(32) | Work::KiddoByTeam(32) => kiddo.sense::<32>(arena.bodies(), &mut answers),
            Work::Kiddo(16) | Work::KiddoByTeam(16) => kiddo.sense::<16>(arena.bodies(), &mut answers),
            Work::Kiddo(_) | Work::KiddoByTeam(_) => kiddo.sense::<64>(arena.bodies(), &mut answers),
            Work::Step | Work::Profiled => arena.step(),
            Work::Watched => {
                arena.step();
                assert_eq!(arena.engine_mut().take_traces().count(), 1);
            }
            Work::Reload => {
                let report = arena.engine_mut().load(&Sources::new().with("prowl", &*edits[step % 2]));
                assert!(report.changed == ["prowl"] && report.went_on > 0, "{report}");
            }
        }
        if let Some(timed) = step.checked_sub(WARM_UP) {
            (times[timed], digests[timed]) = (began.elapsed(), answers.digest());
        }
        if !matches!(work, Work::Step | Work::Watched | Work::Profiled) {
            arena.step();
        }
    }
    Sample { times, answers: digests, arena }
}
