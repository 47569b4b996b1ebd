//! A world that leaves change at once, and the leaves that do it.

use sortie::{Action, Context, Host, Input, Leaf, Leaves, Status, Task};

/// Where the store is, in metres along the colony's one road.
const STORE: f32 = 0.0;

#[derive(Default)]
pub(crate) struct Colony {
    pub(crate) haulers: Vec<Hauler>,
    /// Where each item lies, until it is stored.
    pub(crate) items: Vec<Option<f32>>,
}

pub(crate) struct Hauler {
    pub(crate) at: f32,
    /// The item that this hauler has reserved.
    pub(crate) item: Option<usize>,
    pub(crate) is_carrying: bool,
}

/// One hauler's turn, in which its leaves have the whole colony.
pub(crate) struct Turn<'a> {
    pub(crate) me: usize,
    pub(crate) colony: &'a mut Colony,
}

pub(crate) struct Game;

impl Host for Game {
    type Agent<'a> = Turn<'a>;
    type World<'w> = ();
    type Command = ();
}

pub(crate) fn leaves() -> Leaves<Game> {
    Leaves::new().action::<Reserve>().task::<Haul>()
}

/// Reserves the nearest item that no other hauler has. Fails if there is none.
#[derive(Leaf)]
struct Reserve;

impl Action<Game> for Reserve {
    fn act(&self, cx: &mut Context<Game>) -> bool {
        let Turn { me, colony } = cx.agent;
        let at = colony.haulers[*me].at;
        let is_free = |item| colony.haulers.iter().all(|other| other.item != Some(item));
        let free = colony.items.iter().enumerate().filter(|&(item, _)| is_free(item));
        let nearest = free
            .filter_map(|(item, place)| Some((item, ((*place)? - at).abs())))
            .min_by(|a, b| a.1.total_cmp(&b.1));
        colony.haulers[*me].item = nearest.map(|(item, _)| item);
        nearest.is_some()
    }
}

/// Fetches the reserved item, and carries it to the store. Fails if none is reserved.
#[derive(Leaf)]
struct Haul {
    #[setting(default = 1, min = 0, unit = "m/s")]
    speed: Input<f32>,
}

impl Task<Game> for Haul {
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context<Game>) -> Status {
        let stride = cx.get(self.speed).max(0.0) * cx.dt();
        let Turn { me, colony } = cx.agent;
        let hauler = &mut colony.haulers[*me];
        let Some(item) = hauler.item else { return Status::Failure };
        let Some(place) = &mut colony.items[item] else { return Status::Failure };
        let goal = if hauler.is_carrying { STORE } else { *place };
        hauler.at = goal.clamp(hauler.at - stride, hauler.at + stride);
        hauler.is_carrying |= hauler.at == *place;
        if hauler.is_carrying {
            *place = hauler.at;
        }
        if !hauler.is_carrying || hauler.at != STORE {
            return Status::Running;
        }
        (colony.items[item], hauler.item, hauler.is_carrying) = (None, None, false);
        Status::Success
    }

    /// Puts the item down, for another hauler to take.
    fn halt(&self, _: &mut (), cx: &mut Context<Game>) {
        let hauler = &mut cx.agent.colony.haulers[cx.agent.me];
        (hauler.item, hauler.is_carrying) = (None, false);
    }
}
