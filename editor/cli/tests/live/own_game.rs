//! A flat game that is not the arena, with only the required methods, a drawing and an order.

use egui::PointerButton;
use sortie::draw::{Body, Color, Drawing, Shape};
use sortie::{AgentId, Context, Engine, Host, Leaf, Leaves, Status, Task};
use sortie_editor::Options;
use sortie_sim::{Description, Game, GameResult, Orders, Setup, Simulation};
use tempfile::TempDir;

use crate::driver::User;

/// One walker on a pier that is 60 m long.
struct Pier {
    engine: Engine<Pier>,
    walker: AgentId,
    metres: f32,
}

impl Host for Pier {
    type Agent<'a> = &'a mut f32;
    type World<'w> = ();
    type Command = ();
}

/// Walks along the pier.
#[derive(Leaf)]
struct Walk {
    /// The metres of each step.
    stride: f32,
}

impl Task<Pier> for Walk {
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context<Pier>) -> Status {
        **cx.agent += self.stride;
        Status::Running
    }
}

impl Simulation for Pier {
    type Host = Self;
    type Scenario = ();

    fn leaves() -> Leaves<Self> {
        Leaves::new().task::<Walk>()
    }

    fn start((): &(), setup: &Setup<Self>) -> GameResult<Self> {
        let mut engine = setup.engine();
        Ok(Self { walker: engine.spawn("walker")?, engine, metres: 0.0 })
    }

    fn step(&mut self, dt: f32) -> GameResult {
        self.engine.tick(self.walker, &mut self.metres, &(), dt);
        assert!(self.metres <= 60.0, "the walker fell into the sea");
        Ok(())
    }

    fn engine(&mut self) -> &mut Engine<Self> {
        &mut self.engine
    }

    fn describe((): &()) -> Description {
        Description::default().with_seconds(20)
    }

    fn draw(&self, drawing: &mut Drawing) {
        drawing.shape(Shape::rect([0.0, -2.0], [60.0, 2.0]).color(Color::BROWN));
        drawing.body(Body::agent(self.walker, [self.metres, 0.0]).name("Ada"));
        drawing.legend(format!("Ada is {:.0} m out", self.metres), Color::WHITE);
    }

    fn orders(&self, orders: &mut Orders<Self>) {
        orders.add("Back to the shore", |pier| {
            pier.metres = 0.0;
            Ok(())
        });
    }
}

#[test]
fn game_is_rewound_edited_and_given_an_order_and_its_panic_costs_no_work() {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("walker.ron"), "Tree(root: Walk(stride: 0.05))").unwrap();
    let options = Options::default().with_path(folder.path()).with_game(Game::<Pier>::new());
    let mut user = User::with(options, folder);
    user.sees_all(&["The scenario is over", "Ada is 20 m out", "Ada in view"]);

    user.goes_to(10.0);
    user.sees("Ada is 10 m out");
    user.sets("Walk", "stride", "0.15");
    user.clicks("Go on from here");
    user.sees_all(&["The scenario is over", "Ada is 40 m out"]);
    user.goes_to(15.0);
    user.sees_all(&["Ada is 25 m out", "ghost"]);

    let middle = user.find("World").rect().center();
    user.presses_at(middle, PointerButton::Secondary);
    user.clicks("Back to the shore");
    user.sees_all(&["ordered: Back to the shore", "Ada is 0 m out"]);

    user.sets("Walk", "stride", "25");
    user.clicks("Play");
    user.sees("The game panicked in step 303 (15.15 s) of seed 0: the walker fell into the sea");
    user.sees("Ada is 50 m out");
    assert_eq!(user.text_of("walker"), "Tree(root: Walk(stride: 25.0))");

    user.sets("Walk", "stride", "0");
    user.clicks("Play");
    user.sees_all(&["The scenario is over", "Ada is 50 m out"]);
    user.sees_no("panicked");
}
