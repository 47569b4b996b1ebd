//! Gives the village to Sortie's tools, for rewind, the map, `run`, `compare`, `tune` and scenario tests.

use glam::Vec2;
use sortie::draw::{Drawing, Subject};
use sortie::{Engine, Leaves};
use sortie_sim::{Description, GameResult, Gauges, Metric, Orders, Save, Setup, Simulation};

use crate::game::{STEP, Scenario, Village};
use crate::world::{Person, Stealth};
use crate::{drawing, leaves};

impl Simulation for Village {
    type Host = Stealth;
    type Scenario = Scenario;

    fn leaves() -> Leaves<Stealth> {
        leaves::all()
    }

    fn start(scenario: &Scenario, setup: &Setup<Stealth>) -> GameResult<Self> {
        let mut village = Self::new(setup.engine());
        village.populate(scenario)?;
        Ok(village)
    }

    fn step(&mut self, dt: f32) -> GameResult {
        self.advance(dt.into())?;
        Ok(())
    }

    fn engine(&mut self) -> &mut Engine<Stealth> {
        &mut self.engine
    }

    // The methods from here on are optional.

    fn describe(scenario: &Scenario) -> Description {
        Description::default().with_seed(scenario.seed.into()).with_seconds(scenario.seconds).with_step(STEP)
    }

    fn is_over(&self) -> bool {
        self.score.is_chest_lost || self.score.is_thief_caught
    }

    fn metrics(&self) -> Vec<Metric> {
        vec![
            Metric::higher("caught", self.score.is_thief_caught),
            Metric::lower("stolen", self.score.is_chest_lost),
            Metric::higher("damage_dealt", self.score.damage_dealt),
            Metric::lower("damage_taken", self.score.damage_taken),
            Metric::lower("first_blow", self.score.first_blow),
        ]
    }

    fn draw(&self, drawing: &mut Drawing) {
        drawing::draw(self, drawing);
    }

    fn save(&self) -> Option<Save> {
        Some(Save::new(&self.engine, &(&self.world.people, &self.score, self.time)))
    }

    fn restore(&mut self, save: &Save) -> GameResult {
        (self.world.people, self.score, self.time) = save.restore(&mut self.engine)?;
        Ok(())
    }

    fn orders(&self, orders: &mut Orders<Self>) {
        let spot = self.world.map.free_spot(Vec2::from_slice(&orders.aim.point));
        orders.add("Throw a stone here", move |village| Ok(village.make_noise(spot, 12.0)?));
        if let Some(person) = orders.selected.first().and_then(|&subject| self.shown_as(subject)) {
            let id = person.id;
            orders.add(&format!("Put {} here", person.name), move |village| {
                village.person(id).place = spot;
                Ok(())
            });
        }
    }

    fn gauges(&self, gauges: &mut Gauges<Self>) {
        let Some(person) = self.shown_as(gauges.subject) else { return };
        let (id, report) = (person.id, format!("halved the health of {}", person.name));
        gauges.bar("Health", person.health).button("Wound", "Halves the health", report, move |village| {
            village.person(id).health /= 2.0;
            Ok(())
        });
        gauges.text("Sight", format!("{} m", person.sight));
    }
}

impl Village {
    /// Returns the person whom `subject` stands for, unless they are out.
    fn shown_as(&self, subject: Subject) -> Option<&Person> {
        self.world.people.iter().find(|person| Subject::from(person.id) == subject && !person.is_out())
    }
}
