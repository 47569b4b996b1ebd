//! The cost of a fleet: `cargo bench --bench battle [-- --json] [--ships N] [--seconds S]`. See docs/speed.md.

mod contenders;
mod report;

use std::time::{Duration, Instant};

use contenders::{STEPS, Work, fleets, sample};
use report::Row;
use sortie_arena::{Options, Snapshot};
use sortie_tests::heap;

#[global_allocator]
static ALLOCATOR: heap::Counting = heap::Counting;

const SIZES: [usize; 3] = [1_000, 10_000, 100_000];
/// Each workload with its thread count. The report keeps only the fastest of kiddo's forms.
const CONTENDERS: [(Work, usize); 11] = [
    (Work::Sense, 1),
    (Work::Kiddo(16), 1),
    (Work::Kiddo(32), 1),
    (Work::Kiddo(64), 1),
    (Work::KiddoByTeam(32), 1),
    (Work::KiddoByTeam(64), 1),
    (Work::Step, 1),
    (Work::Watched, 1),
    (Work::Profiled, 1),
    (Work::Step, 2),
    (Work::Reload, 1),
];
/// How long to go on starting rounds, unless `--seconds` says otherwise.
const SECONDS: usize = 100;
/// Half a minute of battle.
const ORDINARY_STEPS: usize = 600;

/// A battle of one size, and each contender's best time so far in each step.
struct Battle {
    ships: usize,
    snapshot: Snapshot,
    best: [[Duration; STEPS]; CONTENDERS.len()],
}

fn main() {
    let sizes = number_flag("--ships").map_or(SIZES.to_vec(), |ships| vec![ships]);
    let mut battles: Vec<Battle> = sizes.into_iter().map(Battle::new).collect();
    let end = Instant::now() + Duration::from_secs(number_flag("--seconds").unwrap_or(SECONDS) as u64);
    // Contenders and sizes take turns, so that noise on the machine affects all of them equally.
    for round in (0usize..).take_while(|&round| round == 0 || Instant::now() < end) {
        battles.iter_mut().for_each(|battle| battle.sample_round(round));
    }
    let rows: Vec<Row> =
        battles.iter().flat_map(Battle::rows).chain(battles.iter().flat_map(Battle::ordinary_run)).collect();
    if std::env::args().any(|arg| arg == "--json") {
        rows.iter().for_each(Row::print_json);
    } else {
        battles.iter().for_each(|battle| report::describe(battle.ships, &battle.snapshot));
        report::print(&rows);
    }
}

fn number_flag(flag: &str) -> Option<usize> {
    let value = std::env::args().skip_while(|arg| arg != flag).nth(1)?;
    Some(value.parse().unwrap_or_else(|_| panic!("{flag} takes a whole number, not `{value}`")))
}

/// Returns whether to sample a contender in this round. Both sides of a ratio get equally many samples, as extra
/// samples would lower one side's best time. Above 10,000 ships a sample takes seconds, so contenders that are in
/// no ratio get few or none.
fn should_sample(ships: usize, contender: (Work, usize), round: usize) -> bool {
    match contender {
        _ if ships <= 10_000 => true,
        (Work::Step, 1) => true,
        (Work::Step | Work::Sense | Work::Kiddo(32), _) => round.is_multiple_of(10),
        _ => false,
    }
}

impl Battle {
    fn new(ships: usize) -> Self {
        assert!(ships > 0 && ships.is_multiple_of(100), "the number of ships must be a multiple of 100");
        Self { ships, snapshot: fleets::mid_fight(ships), best: [[Duration::MAX; STEPS]; CONTENDERS.len()] }
    }

    /// Takes one sample of each contender that is due. Hashes take longer than steps, so only the first round
    /// checks them.
    fn sample_round(&mut self, round: usize) {
        let (mut answers, mut hash) = (None, None);
        for ((work, threads), best) in CONTENDERS.into_iter().zip(&mut self.best) {
            if !should_sample(self.ships, (work, threads), round) {
                continue;
            }
            let sample = sample(&self.snapshot, work, threads);
            best.iter_mut().zip(sample.times).for_each(|(best, time)| *best = time.min(*best));
            if matches!(work, Work::Sense | Work::Kiddo(_) | Work::KiddoByTeam(_)) {
                assert_eq!(
                    sample.answers,
                    *answers.get_or_insert(sample.answers),
                    "{work:?} gives different answers"
                );
            } else if round == 0 && work != Work::Reload {
                let ours = sample.arena.hash();
                assert_eq!(
                    ours,
                    *hash.get_or_insert(ours),
                    "{work:?} on {threads} threads gives a different hash"
                );
            }
        }
    }

    /// Returns the median and 99th percentile step times of one run from the start, with no step timed twice.
    fn ordinary_run(&self) -> Vec<Row> {
        let run = |threads: usize| {
            let mut arena =
                fleets::start(&fleets::scenario(self.ships), &Options::default().with_threads(threads));
            let mut times = [(); ORDINARY_STEPS].map(|()| {
                let began = Instant::now();
                arena.step();
                began.elapsed()
            });
            times.sort_unstable();
            [("median", 50), ("p99", 99)].map(|(contender, percent)| {
                let ms = times[ORDINARY_STEPS * percent / 100].as_secs_f64() * 1e3;
                Row { contender, ships: self.ships, threads, ms, bytes: None }
            })
        };
        [1, 2].into_iter().filter(|_| self.ships == 10_000).flat_map(run).collect()
    }

    fn rows(&self) -> Vec<Row> {
        let (_, heap) = heap::measure(|| sample(&self.snapshot, Work::Step, 1));
        let timed = CONTENDERS.into_iter().zip(&self.best).filter(|(_, best)| best[0] < Duration::MAX);
        let rows = timed.map(|((work, threads), best)| Row {
            contender: work.name(),
            ships: self.ships,
            threads,
            ms: best.iter().sum::<Duration>().as_secs_f64() * 1e3 / STEPS as f64,
            bytes: (work == Work::Step && threads == 1).then_some(heap.kept as f64),
        });
        let mut rows: Vec<Row> = rows.collect();
        rows.dedup_by(|later, kept| {
            let is_same = (later.contender, later.threads) == (kept.contender, kept.threads);
            kept.ms = if is_same { kept.ms.min(later.ms) } else { kept.ms };
            is_same
        });
        rows
    }
}
