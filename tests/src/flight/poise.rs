//! Measures how a flight looks: whether ships fly where they point, and hold their thrust and noses steady.

use glam::Vec3;

use super::Figure;
use super::probe::Probe;

/// A ship that is slower than this, in metres a second, may move any way.
const UNDER_WAY: f32 = 20.0;
/// A thrust or a turn counts if it is at least this share of what the ship can do.
const NOTICEABLE: f32 = 0.2;

/// Totals over the working drones of one battle. Times are in seconds, summed over the ships.
#[derive(Default)]
pub(super) struct Poise {
    flown: f64,
    under_way: f64,
    backwards: f64,
    sideways: f64,
    metres: f64,
    /// The reversals of thrust and of turning from one step to the next.
    reversals: [u32; 2],
    /// Each body's thrust and turn in the last step.
    last: Vec<[Vec3; 2]>,
}

impl Poise {
    /// Flies a battle to its end, and shows each step to `watch`.
    pub(super) fn of(probe: &mut Probe, mut watch: impl FnMut(&Probe)) -> Self {
        let mut poise = Self { last: vec![[Vec3::ZERO; 2]; probe.arena.bodies().len()], ..Self::default() };
        probe.fly_out(|probe| {
            poise.note(probe);
            watch(probe);
        });
        poise
    }

    fn note(&mut self, probe: &Probe) {
        let dt = probe.arena.step_seconds();
        for body in probe.drones().filter(|body| body.agent().is_some() && !body.contact().disabled) {
            let (now, was, specs) = (body.contact(), probe.was(body.id()), body.ship().specs);
            let (speed, ahead) = (now.velocity.length(), now.velocity.dot(now.heading));
            self.flown += dt;
            self.metres += f64::from(speed) * dt;
            if speed > UNDER_WAY {
                self.under_way += dt;
                self.backwards += if ahead < 0.0 { dt } else { 0.0 };
                self.sideways += if ahead < 0.5 * speed { dt } else { 0.0 };
            }
            let changes = [
                (now.velocity - was.velocity) / specs.acceleration,
                (now.heading - was.heading) / specs.turn_rate,
            ];
            let changes = changes
                .map(|change| if change.length() > NOTICEABLE * dt as f32 { change } else { Vec3::ZERO });
            let last = std::mem::replace(&mut self.last[body.id().0 as usize], changes);
            for (count, (change, last)) in self.reversals.iter_mut().zip(changes.into_iter().zip(last)) {
                *count += u32::from(change.dot(last) < 0.0);
            }
        }
    }

    /// Returns the mean speed, in metres a second.
    pub(super) fn mean_speed(&self) -> f64 {
        self.metres / self.flown
    }

    pub(super) fn figures(&self) -> Vec<Figure> {
        let [thrust, nose] = self.reversals.map(|count| f64::from(count) / self.flown);
        vec![
            Figure::at_most(
                "flying backwards, % of the time above 20 m/s",
                100.0 * self.backwards / self.under_way,
                5,
            ),
            Figure::at_most(
                "over 60° off the nose, % of that time",
                100.0 * self.sideways / self.under_way,
                15,
            ),
            Figure::at_most("reversals of thrust, a ship and second", thrust, 0.5),
            Figure::at_most("reversals of the nose, a ship and second", nose, 0.5),
        ]
    }
}
