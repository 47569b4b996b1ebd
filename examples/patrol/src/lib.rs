use sortie::{Context, Host, Leaf, Leaves, Status, Task};

pub struct Guard {
    pub at: [f32; 2],
    pub energy: f32,
}

pub struct Game;

impl Host for Game {
    type Agent<'a> = &'a mut Guard;
    type World<'w> = ();
    type Command = ();
}

/// Walks to a spot, which is tiring.
#[derive(Leaf)]
struct WalkTo {
    x: f32,
    y: f32,
    #[setting(default = 4, above = 0, unit = "m/s")]
    speed: f32,
}

impl Task<Game> for WalkTo {
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context<Game>) -> Status {
        let [x, y] = cx.agent.at;
        let (left, step) = ((self.x - x).hypot(self.y - y), self.speed * cx.dt());
        cx.explain(|| format!("{left:.1} m to go"));
        cx.agent.energy -= 0.05 * cx.dt();
        if left <= step {
            cx.agent.at = [self.x, self.y];
            return Status::Success;
        }
        cx.agent.at = [x + (self.x - x) * step / left, y + (self.y - y) * step / left];
        Status::Running
    }
}

/// Rests until the guard is fresh.
#[derive(Leaf)]
struct Rest;

impl Task<Game> for Rest {
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context<Game>) -> Status {
        cx.agent.energy += 0.25 * cx.dt();
        if cx.agent.energy < 1.0 { Status::Running } else { Status::Success }
    }
}

pub fn leaves() -> Leaves<Game> {
    Leaves::<Game>::new()
        .task::<WalkTo>()
        .task::<Rest>()
        .fact(("energy", "1 when fresh, and 0 when spent."), |guard, _| guard.energy)
}

#[test]
fn guard_walks_at_its_speed_and_stops_on_the_spot() {
    let mut rig = sortie::kit::Rig::task(WalkTo { x: 3.0, y: 0.0, speed: 2.0 });
    let mut guard = Guard { at: [0.0, 0.0], energy: 1.0 };
    assert_eq!(rig.tick(&mut guard, &(), 1.0), Status::Running);
    assert_eq!(guard.at, [2.0, 0.0]);
    assert_eq!(rig.tick(&mut guard, &(), 1.0), Status::Success);
    assert_eq!(guard.at, [3.0, 0.0]);
}
