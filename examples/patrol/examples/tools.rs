use patrol::{Game, Guard};
use sortie::draw::{Body, Color, Drawing, Shape};
use sortie::{AgentId, Engine, Leaves};
use sortie_sim::{GameResult, Setup, Simulation};

struct Yard {
    engine: Engine<Game>,
    id: AgentId,
    guard: Guard,
}

impl Simulation for Yard {
    type Host = Game;
    type Scenario = ();

    fn leaves() -> Leaves<Game> {
        patrol::leaves()
    }

    fn start(_: &(), setup: &Setup<Game>) -> GameResult<Self> {
        let mut engine = setup.engine();
        let id = engine.spawn("guard")?;
        Ok(Self { engine, id, guard: Guard { at: [2.0, 2.0], energy: 1.0 } })
    }

    fn step(&mut self, dt: f32) -> GameResult {
        self.engine.tick(self.id, &mut self.guard, &(), dt);
        Ok(())
    }

    fn engine(&mut self) -> &mut Engine<Game> {
        &mut self.engine
    }

    fn draw(&self, drawing: &mut Drawing) {
        drawing.shape(Shape::rect([0.0, 0.0], [20.0, 12.0]).color(Color::GRAY).outlined());
        drawing.body(Body::agent(self.id, self.guard.at).name("Ada").radius(0.5).color(Color::BLUE));
    }
}

fn main() -> std::process::ExitCode {
    sortie_sim::main::<Yard>("trees")
}
