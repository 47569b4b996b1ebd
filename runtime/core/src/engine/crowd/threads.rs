//! Ticks the batches of a crowd on several threads.

use super::CrowdTick;
use crate::engine::batches::Batch;
use crate::run::{Page, TickInput, Work};
use crate::{AgentId, Engine, Host};

impl<H: Host> Engine<H> {
    /// Ticks many agents as [`tick_all`](Self::tick_all) does, on the current rayon pool.
    ///
    /// The result is the same on any number of threads. Agents whose trees have shared vars, claims or sends
    /// to others are ticked on the calling thread. Once any tree sends to its mates, so are all agents in groups.
    pub fn par_tick_all<'a, 'w>(
        &mut self,
        agents: impl IntoIterator<Item = (AgentId, H::Agent<'a>)>,
        world: &H::World<'w>,
        dt: impl Into<f64>,
    ) where
        H::Agent<'a>: Send,
        H::World<'w>: Sync,
        H::Command: Send,
    {
        let (mut tick, mut scratch) = CrowdTick::begin(self, world, dt.into(), false);
        tick.distribute(agents, &mut scratch);
        let (batches, dt) = (scratch.batches.sorted(), tick.dt);
        for batch in &*batches {
            tick.engine.prepare_page(batch.page, batch.rows, |row| batch.ids[row.index()]);
        }
        run_halves(0, &mut tick.engine.roster.pages, batches, &|page, batch| {
            page.run(Work::Tick, batch.rows, TickInput::new(&mut batch.agents, world, dt));
        });
        batches.iter_mut().for_each(|batch| tick.finish(batch));
        tick.end(scratch);
    }
}

/// Calls `run` for each of `batches`, which are sorted by page, in parallel. Splitting both slices together gives each batch its page
/// without allocating. The split goes down to single pages, so that no thread waits long for another at the end.
fn run_halves<H: Host, Agent: Send>(
    first_page: usize,
    pages: &mut [Box<Page<H>>],
    batches: &mut [Batch<Agent>],
    run: &(impl Fn(&mut Page<H>, &mut Batch<Agent>) + Sync),
) where
    H::Command: Send,
{
    match batches {
        [] => {}
        [batch] => run(&mut pages[batch.page - first_page], batch),
        _ => {
            let (batches, later_batches) = batches.split_at_mut(batches.len() / 2);
            let middle = later_batches[0].page;
            let (pages, later_pages) = pages.split_at_mut(middle - first_page);
            rayon::join(
                || run_halves(first_page, pages, batches, run),
                || run_halves(middle, later_pages, later_batches, run),
            );
        }
    }
}
