//! Makes a context for each row of a page.

use crate::bindings::Bindings;
use crate::storage::{AgentData, Membership, Row, Rows, Vars};
use crate::{Context, Host};

/// What the game has lent for this tick.
pub(crate) struct TickInput<'t, 'a, 'w, H: Host> {
    /// One for each row of the page, or just one if a single row is ticked.
    pub(crate) agents: &'t mut [Option<H::Agent<'a>>],
    pub(crate) world: &'t H::World<'w>,
    pub(crate) dt: f64,
    /// Present if the page [needs it](super::Page::needs_group); a single row is then ticked.
    pub(crate) membership: Option<Membership<'t>>,
}

impl<'t, 'a, 'w, H: Host> TickInput<'t, 'a, 'w, H> {
    #[inline(always)]
    pub(crate) fn new(agents: &'t mut [Option<H::Agent<'a>>], world: &'t H::World<'w>, dt: f64) -> Self {
        Self { agents, world, dt, membership: None }
    }
}

pub(crate) struct Batch<'t, 'a, 'w, H: Host> {
    pub(super) input: TickInput<'t, 'a, 'w, H>,
    pub(super) data: &'t mut AgentData<H::Command>,
    pub(super) vars: &'t mut Vars,
    pub(super) bindings: &'t Bindings<H>,
}

impl<'a, 'w, H: Host> Batch<'_, 'a, 'w, H> {
    /// Once a leaf is inlined, only the fields that it reads are left.
    #[inline(always)]
    pub(crate) fn context(&mut self, row: Row) -> Context<'_, 'a, 'w, H> {
        let TickInput { agents, world, dt, membership } = &mut self.input;
        // The length is 64 or 1, so this is the row's index or 0.
        let index = row.index() & agents.len().wrapping_sub(1);
        let agent = agents[index].as_mut().expect("only rows with an agent are run");
        let shared = membership.as_mut().map(|membership| &mut *membership.shared);
        Context {
            agent,
            world,
            dt: *dt,
            data: self.data,
            vars: self.vars,
            bindings: self.bindings,
            shared,
            row,
        }
    }

    /// Calls `visit` for each of `rows`, in order.
    #[inline(always)]
    pub(crate) fn each(&mut self, rows: Rows, mut visit: impl FnMut(&mut Context<'_, 'a, 'w, H>)) {
        for row in rows {
            self.context(row).guard(&mut visit);
        }
    }

    /// The rows for which `test` holds, and does not panic.
    #[inline(always)]
    pub(crate) fn keep(
        &mut self,
        rows: Rows,
        mut test: impl FnMut(&mut Context<'_, 'a, 'w, H>) -> bool,
    ) -> Rows {
        let mut kept = Rows::NONE;
        for row in rows {
            kept |= Rows::only_if(row, self.context(row).guard(&mut test).unwrap_or(false));
        }
        kept
    }
}
