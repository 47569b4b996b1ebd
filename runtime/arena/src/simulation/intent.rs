//! Draws what the selected ship's pilot has in mind.

use sortie::draw::{Anchor, Drawing, Form, Shape};

use super::{Battle, colors, subject_of};
use crate::{BodyId, Vec3};

impl Battle {
    /// The most important pins come first, because the view drops a label that has no room.
    pub(super) fn draw_intent(&self, drawing: &mut Drawing) {
        let selected = drawing.selected().and_then(|subject| self.ship(subject));
        let Some(body) = selected.filter(|body| body.is_alive()) else { return };
        let intent = self.arena.overlay(body.id()).unwrap_or_default();
        let living = |id: BodyId| self.arena.body(id).filter(|body| body.is_alive());
        let velocity_of = |id: Option<BodyId>| {
            id.and_then(living).map_or([0.0; 3], |body| body.contact().velocity.to_array())
        };
        // A scenario's own orders are left out, until the user takes command.
        let mission = body.ship().mission.filter(|&id| self.has_orders && living(id).is_some());
        let goal = body.ship().goal.filter(|_| self.has_orders && mission.is_none());

        if let Some(threat) = intent.threat.filter(|threat| living(threat.id).is_some()) {
            let label = format!("threat in {:.1} s", threat.seconds);
            drawing.shape(pin_on(threat.id, 28).color(colors::THREAT).label(label));
        }
        if let Some(target) = intent.target {
            drawing.shape(pin_on(target, 4).color(colors::TARGET).label(format!("target {target}")));
        }
        if let Some(mission) = mission.filter(|&id| Some(id) != intent.target) {
            drawing.shape(pin_on(mission, 6).color(colors::ACCENT).label(format!("mission {mission}")));
        }
        if let Some(point) = intent.lead_point {
            let pin = untethered_pin(point, 10).velocity(velocity_of(intent.target));
            drawing.shape(pin.color(colors::TARGET).label("lead"));
        }
        if let Some(slot) = intent.slot {
            let pin = Shape::pin(slot.to_array()).velocity(velocity_of(intent.leader));
            drawing.shape(pin.color(colors::ACCENT).label("slot"));
        }
        if let Some(goal) = goal {
            drawing.shape(Shape::pin(goal.to_array()).color(colors::ACCENT).label("goal"));
        }
        if let Some(waypoint) = intent.waypoint {
            drawing.shape(Shape::pin(waypoint.to_array()).color(colors::WARNING).label("detour"));
        }
        draw_landing(&intent.landing_path, drawing);
    }
}

fn draw_landing(path: &[Vec3], drawing: &mut Drawing) {
    if path.len() > 1 {
        let line = Shape::line(path.iter().map(|point| point.to_array()));
        drawing.shape(line.dashed().color(colors::GOOD.opacity(0.6)));
    }
    for (index, &point) in path.iter().enumerate() {
        let pin = if index == 0 { Shape::pin(point.to_array()) } else { untethered_pin(point, 4) };
        let pin = if index + 1 == path.len() { pin.label("landing") } else { pin };
        drawing.shape(pin.color(colors::GOOD));
    }
}

fn pin_on(id: BodyId, corners: u8) -> Shape {
    Form::Pin { on: Anchor::Body(subject_of(id)), corners, is_tethered: true }.into()
}

fn untethered_pin(point: Vec3, corners: u8) -> Shape {
    Form::Pin { on: Anchor::Point(point.into()), corners, is_tethered: false }.into()
}
