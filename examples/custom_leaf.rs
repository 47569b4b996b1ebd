//! Leaves of your own, with their unit tests: `cargo test --example custom_leaf`.

use sortie::{Condition, Context, Engine, Host, Leaf, Leaves, Sources, Status, Task};

struct Guard {
    health: f32,
    is_kneeling: bool,
}

struct Level {
    is_raining: bool,
}

#[derive(Debug, PartialEq)]
enum Order {
    PlaySound(&'static str),
}

struct Game;

impl Host for Game {
    type Agent<'a> = &'a mut Guard;
    type World<'w> = Level;
    type Command = Order;
}

/// Succeeds when health is low.
#[derive(Leaf)]
#[leaf(group = "Health")]
struct Hurt {
    /// Health under this is low.
    #[setting(default = 30, min = 0, max = 100, unit = "hp")]
    below: f32,
}

impl Condition<Game> for Hurt {
    fn check(&self, cx: &Context<Game>) -> bool {
        cx.explain(|| format!("health is {}, and low is below {}", cx.agent.health, self.below));
        cx.agent.health < self.below
    }
}

/// Kneels and binds wounds. Fails in the rain.
#[derive(Leaf)]
#[leaf(group = "Health")]
struct Bandage {
    /// How long it takes.
    #[setting(default = 2, min = 0, unit = "s")]
    seconds: f64,
}

impl Task<Game> for Bandage {
    /// When this guard began.
    type State = f64;

    fn start(&self, cx: &mut Context<Game>) -> f64 {
        cx.agent.is_kneeling = true;
        cx.time()
    }

    fn tick(&self, began: &mut f64, cx: &mut Context<Game>) -> Status {
        if !cx.world.is_raining && !cx.has_passed(*began, self.seconds) {
            return Status::Running;
        }
        cx.agent.is_kneeling = false;
        if cx.world.is_raining {
            return Status::Failure;
        }
        cx.agent.health = 100.0;
        Status::Success
    }

    fn halt(&self, _: &mut f64, cx: &mut Context<Game>) {
        cx.agent.is_kneeling = false;
        cx.command(Order::PlaySound("grumble"));
    }
}

fn leaves() -> Leaves<Game> {
    Leaves::new().condition::<Hurt>().task::<Bandage>()
}

fn main() -> Result<(), sortie::Error> {
    let mut engine = Engine::new(leaves());
    eprintln!(
        "{}",
        engine.load(&Sources::new().with("guard", "Tree(root: Sequence([Hurt, Bandage(seconds: 3)]))"))
    );
    let (id, mut guard) = (engine.spawn("guard")?, Guard { health: 20.0, is_kneeling: false });
    while engine.tick(id, &mut guard, &Level { is_raining: false }, 1.0) == Some(Status::Running) {
        println!("kneeling: {}", guard.is_kneeling);
    }
    println!("health: {}", guard.health);
    Ok(())
}

#[cfg(test)]
mod tests {
    use sortie::kit::Rig;

    use super::*;

    const DRY: Level = Level { is_raining: false };

    #[test]
    fn health_at_the_limit_is_not_low() {
        let mut rig = Rig::condition(Hurt { below: 50.0 });
        assert_eq!(rig.tick(&mut Guard { health: 49.0, is_kneeling: false }, &DRY, 0.0), Status::Success);
        assert_eq!(rig.tick(&mut Guard { health: 50.0, is_kneeling: false }, &DRY, 0.0), Status::Failure);
    }

    #[test]
    fn bandage_heals_after_its_time() {
        let (mut rig, mut guard) =
            (Rig::task(Bandage::defaults()), Guard { health: 5.0, is_kneeling: false });
        assert_eq!(rig.tick(&mut guard, &DRY, 0.0), Status::Running);
        assert_eq!(rig.tick(&mut guard, &DRY, 2.0), Status::Success);
        assert_eq!(guard.health, 100.0);
    }

    #[test]
    fn halted_guard_stands_up_and_grumbles() {
        let (mut rig, mut guard) =
            (Rig::task(Bandage::defaults()), Guard { health: 5.0, is_kneeling: false });
        rig.tick(&mut guard, &DRY, 0.0);
        rig.halt(&mut guard, &DRY);
        assert!(!guard.is_kneeling);
        assert_eq!(rig.take_commands(), [Order::PlaySound("grumble")]);
    }
}
