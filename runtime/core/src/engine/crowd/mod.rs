//! Ticks many agents at once, on one thread or several.
//!
//! Calling `tick` in a loop would walk the tree once for each agent. A page of 64 agents can share one walk, but the
//! game passes its agents in any order. So each agent first waits in the **batch** of its page. Batching everything
//! would be wrong too: an agent with shared vars, claims or sends to its mates (the others in its group) must see
//! what earlier agents did in this tick, and nothing of later ones. So each agent takes one of three routes:
//!
//! 1. An agent whose order does not matter joins its page's batch. A batch is ticked as soon as all the page's agents
//!    have arrived, or else at the end of the call. `par_tick_all` keeps these batches for its threads.
//! 2. An agent that can affect its own group, or may get events from a mate, waits in a [wave](super::waves). A wave
//!    is then batched in the same way.
//! 3. An agent that can affect the common group or other groups is ticked alone and at once, after the waves that are
//!    waiting.
//!
//! The agents of a batch that is too small to pay for a page walk are ticked alone too. Whoever is ticked alone may leave
//! the [tail](crate::run::Page::tick_tail) of its tick in a batch of tails, which needs no order.
//!
//! An agent that is passed twice is ticked twice. At the end, commands are sorted back into the order in which their
//! agents were passed.

mod routing;
mod running;
#[cfg(feature = "threads")]
mod threads;

use super::batches::Batches;
use super::waves::Waves;
use super::{AgentId, Engine};
use crate::Host;
use crate::clock::sanitize_dt;

/// Buffers for agents that are waiting to be ticked. The engine keeps them, empty, between calls to reuse their
/// memory.
pub(super) struct Scratch<Agent> {
    /// The batches of agents whose order does not matter.
    batches: Batches<Agent>,
    waves: Waves<Agent>,
    /// The batches of the wave that is being ticked.
    wave_batches: Batches<Agent>,
    /// The batches of agents that have been ticked up to their tails.
    tails: Batches<Agent>,
}

impl<Agent> Default for Scratch<Agent> {
    fn default() -> Self {
        Self {
            batches: Batches::default(),
            waves: Waves::default(),
            wave_batches: Batches::default(),
            tails: Batches::default(),
        }
    }
}

impl<Agent> Scratch<Agent> {
    fn recycled<Other>(self) -> Scratch<Other> {
        Scratch {
            batches: self.batches.recycled(),
            waves: self.waves.recycled(),
            wave_batches: self.wave_batches.recycled(),
            tails: self.tails.recycled(),
        }
    }
}

/// One call that ticks a crowd.
struct CrowdTick<'e, 'w, H: Host> {
    engine: &'e mut Engine<H>,
    world: &'e H::World<'w>,
    dt: f64,
    /// Whether to tick a page as soon as all its agents have arrived.
    is_eager: bool,
    first_command: usize,
    /// Whether any tree sent to its mates when the agents that wait in batches were routed.
    had_senders: bool,
}

impl<H: Host> Engine<H> {
    /// Ticks many agents in one call, usually two or three times as fast as calling [`tick`](Self::tick) for each.
    ///
    /// The agents may be on any trees and in any order. Ids of agents that are gone are skipped. Use `tick` when you
    /// need an agent's [`Status`](crate::Status).
    ///
    /// ```
    /// use sortie::{Action, Context, Engine, Leaf, Leaves, Sources};
    /// # struct Game;
    /// # impl sortie::Host for Game { type Agent<'a> = &'a mut u32; type World<'w> = (); type Command = (); }
    ///
    /// /// Takes one step.
    /// #[derive(Leaf)]
    /// struct Walk;
    ///
    /// impl Action<Game> for Walk {
    ///     fn act(&self, cx: &mut Context<Game>) -> bool {
    ///         **cx.agent += 1;
    ///         true
    ///     }
    /// }
    ///
    /// let mut engine = Engine::new(Leaves::<Game>::new().action::<Walk>());
    /// eprintln!("{}", engine.load(&Sources::new().with("walk", "Tree(root: Walk)")));
    /// let ids = [engine.spawn("walk")?, engine.spawn("walk")?];
    ///
    /// let mut positions = [0_u32, 10];
    /// engine.tick_all(ids.into_iter().zip(&mut positions), &(), 0.1);
    /// assert_eq!(positions, [1, 11]);
    /// # Ok::<(), sortie::Error>(())
    /// ```
    ///
    /// Agents whose trees have shared vars, claims or sends to their mates take effect in the order given. They
    /// still tick together where no mate can tell the difference. The manual's page on speed says how to help with that.
    ///
    /// Each node runs for many agents before the next node runs. So the result equals that of `tick` only if leaves
    /// share nothing that they write. The `Send` and `Sync` bounds rule out a `Cell` in the world and an `Rc` between
    /// agents. Use `tick` for such types, and also for leaves that depend on what other agents write through a lock
    /// or an atomic.
    pub fn tick_all<'a, 'w>(
        &mut self,
        agents: impl IntoIterator<Item = (AgentId, H::Agent<'a>)>,
        world: &H::World<'w>,
        dt: impl Into<f64>,
    ) where
        H::Agent<'a>: Send,
        H::World<'w>: Sync,
    {
        let (mut tick, mut scratch) = CrowdTick::begin(self, world, dt.into(), true);
        tick.distribute(agents, &mut scratch);
        tick.run_all(&mut scratch.batches, &mut scratch.tails);
        tick.end(scratch);
    }
}

impl<'e, 'w, H: Host> CrowdTick<'e, 'w, H> {
    fn begin<'a>(
        engine: &'e mut Engine<H>,
        world: &'e H::World<'w>,
        dt: f64,
        is_eager: bool,
    ) -> (Self, Scratch<H::Agent<'a>>) {
        let (scratch, first_command) =
            (std::mem::take(&mut engine.scratch).recycled(), engine.requests.next_command());
        let had_senders = engine.roster.has_senders;
        (Self { engine, world, dt: sanitize_dt(dt), is_eager, first_command, had_senders }, scratch)
    }

    fn end(self, scratch: Scratch<H::Agent<'_>>) {
        self.engine.scratch = scratch.recycled();
        self.engine.requests.sort_commands(self.first_command);
        self.engine.faults.next_call();
        self.engine.finish_call();
    }
}
