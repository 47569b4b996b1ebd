//! What a game may write that an addition would break: exhaustive matches, struct literals and its
//! own impls of each trait. Most of it need only compile.

use std::collections::BTreeMap;

use sortie::*;
use sortie_arena::Interval;
use sortie_drones::geometry::{Clearance, Frame, Hull, HullBox, LandingZone, Shape};
use sortie_drones::{
    BodyId, Cockpit, Contact, Drone, DroneHost, Kind, Landing, LandingPhase, Pilot, Ship, Space, Team,
    Threat, Vec3,
};

fn takes<T>(_: T) {}

fn matches(input: Input<f32>, status: Status, severity: Severity) {
    match input {
        Input::Constant(number) => takes::<f32>(number),
        Input::Var(var) => takes::<Var<f32>>(var),
    }
    match status {
        Status::Success | Status::Failure | Status::Running => {}
    }
    match severity {
        Severity::Error | Severity::Warning => {}
    }
}

fn literals(ship: &Ship, pilot: &mut Pilot) {
    let _ = Span { start: 0, end: 1 };
    let _ = Place { tree: "guard".into(), offset: 0 };
    let _ = Unsaved(1);
    let _ = Note::Table { columns: vec![], rows: vec![] };
    let _ = SettingType::Whole { min: 0, max: 1 };
    let _ = SettingType::Record { name: "Route".into(), fields: vec![] };
    let _ = Interval { mean: 0.5, low: 0.0, high: 1.0 };
    let _ = Clearance { horizon: 1.0, margin: 1.0 };
    let _ = Drone { ship, pilot };
    let _ = Threat { id: BodyId(1), seconds: 1.0 };
    let _ = Team(1);
    let _ = [LandingPhase::Queued { since: 0.0 }, LandingPhase::Touchdown { since: 0.0 }]
        .map(|phase| Landing { phase, zone: 0 });
    let shape = Shape {
        boxes: vec![HullBox { centre: Vec3::ZERO, half: Vec3::ONE }],
        zones: vec![LandingZone { approach: Vec3::Y, touchdown: Vec3::ZERO }],
    };
    let frame = Frame { origin: Vec3::ZERO, forward: Vec3::X, up: Vec3::Y };
    let _ = Hull { frame, velocity: Vec3::ZERO, radius: 1.0, shape: &shape };
}

struct Fighter {
    ship: Ship,
    pilot: Pilot,
}

impl Cockpit for &mut Fighter {
    fn ship(&self) -> &Ship {
        &self.ship
    }

    fn pilot(&self) -> &Pilot {
        &self.pilot
    }

    fn split(&mut self) -> (&Ship, &mut Pilot) {
        (&self.ship, &mut self.pilot)
    }
}

/// Answers every question itself. `own_space.rs` answers only those that it must.
struct Void;

impl Space for Void {
    fn contact(&self, _: BodyId) -> Option<Contact> {
        None
    }

    fn contacts_near(&self, _: Vec3, _: f32, _: impl FnMut(&Contact)) {}

    fn shape(&self, _: BodyId) -> Option<&Shape> {
        None
    }

    fn enemies_near(&self, _: &Contact, _: f32, _: impl FnMut(&Contact)) {}

    fn big_ships_near(&self, _: &Ship, _: Clearance, _: impl FnMut(&Contact)) {}

    fn spheres_near(&self, _: &Ship, _: Clearance, _: impl FnMut(&Contact)) {}

    fn soonest_threat(&self, _: &Ship, _: Clearance) -> Option<Threat> {
        None
    }

    fn nearest_carrier(&self, _: &Contact) -> Option<BodyId> {
        None
    }

    fn hull(&self, _: &Contact) -> Option<Hull<'_>> {
        None
    }

    fn mark(&self, body: &Contact, _: Vec3) -> Vec3 {
        body.at
    }
}

struct Game;

impl Host for Game {
    type Agent<'a> = &'a mut Fighter;
    type World<'w> = Void;
    type Command = String;
}

#[derive(Setting, Debug, PartialEq)]
enum Gait {
    Walk,
    Run,
}

#[derive(Setting, Debug, PartialEq)]
struct Route {
    to: [f32; 3],
    #[setting(min = 0, unit = "s")]
    rest: Option<f64>,
}

/// Takes every type of setting.
#[derive(Leaf)]
#[leaf(group = "Own")]
struct Brief {
    #[setting(default = Run)]
    gait: Gait,
    #[setting(default = [Route(to: (1, 2, 3))])]
    routes: Vec<Route>,
    #[setting(default = {"mud": 3}, above = 0, max = 10)]
    costs: BTreeMap<String, u8>,
    #[setting(default = -2)]
    floor: i64,
    #[setting(default = "all")]
    channel: Symbol,
    #[setting(default = true)]
    loud: Input<bool>,
    seen: Option<Var<Option<u64>>>,
}

impl Action<Game> for Brief {
    fn act(&self, cx: &mut Context<Game>) -> bool {
        cx.command(format!("{:?} {:?} {:?} {}", self.gait, self.routes, self.costs, self.floor));
        cx.get(self.loud) && self.channel == "all" && self.seen.is_none()
    }
}

/// A leaf for any game that flies drones.
#[derive(Leaf)]
struct Armed;

impl<H: DroneHost> Condition<H> for Armed {
    fn check(&self, cx: &Context<H>) -> bool {
        cx.agent.ship().ammo > 0
    }
}

/// No signature shows that these iterators may cross threads.
fn shared(engine: Engine<Game>, mut other: Engine<Game>) {
    fn send(_: impl Send) {}
    send(other.agents());
    send(other.take_commands());
    send(engine.trees().iter());
    send(engine.leaves().manifest().nodes());
    send(engine.problems().errors());
    send(engine);
}

fn main() {}

#[test]
fn a_games_own_types_fly_beside_the_stock_leaves() {
    let mut engine = Engine::new(sortie_drones::leaves::<Game>().action::<Brief>().condition::<Armed>());
    let report = engine.load(&Sources::new().with("own", "Tree(root: Sequence([Armed, Brief, FlyToGoal]))"));
    assert!(!report.problems.has_errors(), "{report}");
    let agent = engine.spawn("own").unwrap();
    let mut fighter = Fighter { ship: Ship::fighter(), pilot: Pilot::default() };
    fighter.ship.goal = Some(Vec3::X * 500.0);
    assert_eq!(engine.tick(agent, &mut fighter, &Void, 0.05), Some(Status::Running));
    assert!(fighter.pilot.controls.velocity.unwrap().x > 0.0);
    let said: Vec<_> = engine.take_commands().map(|(_, said)| said).collect();
    assert_eq!(said, [r#"Run [Route { to: [1.0, 2.0, 3.0], rest: None }] {"mud": 3} -2"#]);
}
