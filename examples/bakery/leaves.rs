//! What a baker can see and do.

use sortie::{Action, Condition, Context, Leaf, Leaves, Status, Task, Var};

use crate::{Bakery, Deed};

pub(crate) fn all() -> Leaves<Bakery> {
    Leaves::new().condition::<CanSell>().condition::<ShelfLow>().action::<Sell>().task::<Bake>()
}

/// Succeeds if a customer waits and there is a loaf.
#[derive(Leaf)]
struct CanSell;

impl Condition<Bakery> for CanSell {
    fn check(&self, cx: &Context<Bakery>) -> bool {
        cx.explain(|| format!("{} waiting, {} on the shelf", cx.world.customers, cx.world.loaves));
        cx.world.customers > 0 && cx.world.loaves > 0
    }
}

/// Succeeds if the shelf needs filling.
#[derive(Leaf)]
struct ShelfLow {
    /// Fewer than this is low.
    #[setting(default = 4, unit = "loaves")]
    below: u32,
}

impl Condition<Bakery> for ShelfLow {
    fn check(&self, cx: &Context<Bakery>) -> bool {
        cx.explain(|| format!("{} on the shelf, and low is below {}", cx.world.loaves, self.below));
        cx.world.loaves < self.below
    }
}

/// Hands a loaf to the next customer.
#[derive(Leaf)]
struct Sell;

impl Action<Bakery> for Sell {
    fn act(&self, cx: &mut Context<Bakery>) -> bool {
        cx.command((cx.agent.name, Deed::Sell));
        true
    }
}

/// Bakes a batch at half a second a loaf, which is tiring.
#[derive(Leaf)]
struct Bake {
    /// The size of the batch.
    #[setting(default = 4, min = 1, max = 100, unit = "loaves")]
    loaves: u32,
    /// Falls by one for each second at the oven.
    energy: Var<f32>,
}

impl Task<Bakery> for Bake {
    /// The time at which baking began, in seconds.
    type State = f64;

    fn start(&self, cx: &mut Context<Bakery>) -> f64 {
        cx.time()
    }

    fn tick(&self, began: &mut f64, cx: &mut Context<Bakery>) -> Status {
        cx.set(self.energy, cx.get(self.energy) - cx.dt());
        if !cx.has_passed(*began, f64::from(self.loaves) / 2.0) {
            return Status::Running;
        }
        cx.command((cx.agent.name, Deed::Shelve(self.loaves)));
        Status::Success
    }
}
