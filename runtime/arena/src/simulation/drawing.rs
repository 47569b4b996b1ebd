//! Describes a battle for the view and for pictures: its bodies, its projectiles and the teams' numbers.

use std::sync::Arc;

use sortie::draw::{self, Color, Cuboid, Drawing, Form, Look, Shape, View};

use super::{Battle, colors};
use crate::class::Class;
use crate::{Arena, Body, Fate, Kind, Team};

const MAX_LEGEND_LINES: usize = 6;
/// A streak is as long as its projectile flies in this many seconds.
const SHOT_TAIL_SECONDS: f32 = 0.07;
const MISSILE_TAIL_SECONDS: f32 = 0.4;

/// What never changes about a battle's looks. It is worked out once, so that drawing a large fleet is cheap.
#[derive(Debug)]
pub(super) struct Appearance {
    /// Indexed by body id. Only ships have names, which makes them the only bodies that can be selected.
    names: Vec<Option<Arc<str>>>,
    class_looks: Vec<Look>,
    team_colors: Vec<Color>,
}

impl Appearance {
    pub(super) fn of(arena: &Arena) -> Self {
        let name = |body: &Body| body.is_ship().then(|| name_of(arena, body).into());
        Self {
            names: arena.bodies().iter().map(name).collect(),
            class_looks: arena.world.classes.iter().map(look_of).collect(),
            team_colors: colors::of_teams(arena.teams()),
        }
    }

    /// Only asteroids have no team.
    fn color(&self, team: Option<Team>) -> Color {
        team.map_or(colors::ROCK, |team| self.team_colors[usize::from(team.0)])
    }
}

/// Returns the name that the scenario gave a single ship, or else one such as "blue fighter #12".
pub(super) fn name_of(arena: &Arena, body: &Body) -> String {
    // The first ship of a squadron holds the squadron's name, which is not its own.
    if let Some(name) = body.name().filter(|_| body.squadron_and_flight().is_none()) {
        return name.to_owned();
    }
    let contact = body.contact();
    let team = contact.team.and_then(|team| arena.team_name(team)).unwrap_or_default();
    format!("{team} {} {}", contact.class, contact.id).trim_start().to_owned()
}

fn look_of(class: &Class) -> Look {
    if class.kind() == Kind::BigShip {
        let boxes = class.shape.boxes.iter();
        let cuboids = boxes.map(|part| Cuboid { center: part.centre.into(), half: part.half.into() });
        return Look::Boxes(cuboids.collect());
    }
    let half_outline: &'static [[f32; 2]] = match class.name.as_str() {
        "bomber" => &[[1.0, 0.0], [0.45, 0.4], [-0.2, 1.2], [-0.6, 1.1], [-0.45, 0.35], [-0.8, 0.0]],
        "scrambler" => &[[0.55, 0.0], [0.25, 0.35], [1.1, 0.7], [-0.4, 0.8], [-0.9, 0.0]],
        _ => &[[1.35, 0.0], [-0.85, 0.85], [-0.45, 0.0]],
    };
    Look::Craft(half_outline.into())
}

fn absence(fate: Fate) -> Option<&'static str> {
    match fate {
        Fate::Alive => None,
        Fate::Expected => Some("yet to come"),
        Fate::Destroyed => Some("destroyed"),
        Fate::Recovered => Some("landed"),
    }
}

impl Battle {
    pub(super) fn draw_bodies(&self, drawing: &mut Drawing) {
        drawing.view = if self.arena.world.flat { View::Above } else { View::Space };
        drawing.bodies.reserve(self.arena.bodies().len());
        let bodies = self.arena.bodies().iter().zip(&self.appearance.names);
        for (body, name) in bodies.filter(|(body, _)| body.is_ship() || body.is_alive()) {
            let contact = body.contact();
            let look = match body.class {
                Some(class) => self.appearance.class_looks[class].clone(),
                None if contact.kind == Kind::HardPoint => Look::Lamp,
                None => Look::Rock,
            };
            let mut drawn = draw::Body::thing(contact.id.0, contact.at.to_array())
                .run_by(body.agent())
                .velocity(contact.velocity.to_array())
                .facing(contact.heading.to_array())
                .up(contact.up)
                .radius(contact.radius)
                .color(self.appearance.color(contact.team))
                .look(look)
                .dimmed(contact.disabled);
            drawn.name.clone_from(name);
            drawn.health = body.is_ship().then_some(body.ship().structure);
            drawn.absence = absence(body.fate()).map(Into::into);
            drawing.body(drawn);
        }
    }

    pub(super) fn draw_projectiles(&self, drawing: &mut Drawing) {
        drawing.shapes.reserve(self.arena.projectiles().len());
        for shot in self.arena.projectiles() {
            let Some(shooter) = self.arena.body(shot.by) else { continue };
            let is_missile = shot.homing_on.is_some();
            let (seconds, color) = if is_missile {
                (MISSILE_TAIL_SECONDS, colors::FIRE)
            } else if shot.disables > 0.0 {
                (SHOT_TAIL_SECONDS, colors::SCRAMBLER)
            } else {
                let team_color = self.appearance.color(shooter.contact().team);
                (SHOT_TAIL_SECONDS, colors::mix(team_color, colors::FLAME, 0.55))
            };
            // A streak never reaches back past the ship that fired it.
            let flown =
                if shooter.is_alive() { shooter.contact().at.distance(shot.at) } else { f32::INFINITY };
            let length = (shot.velocity.length() * seconds).min(flown);
            let streak = Form::Streak { at: shot.at.into(), length, has_flame: is_missile };
            drawing.shape(Shape::from(streak).color(color).velocity(shot.velocity.to_array()));
        }
    }

    pub(super) fn draw_legend(&self, drawing: &mut Drawing) {
        let teams = self.arena.teams().iter().zip(self.arena.team_summaries());
        for ((name, team), &color) in teams.zip(&self.appearance.team_colors).take(MAX_LEGEND_LINES) {
            let mut line = format!("{name}: {} flying", team.alive);
            for (count, what) in [(team.destroyed, "lost"), (team.recovered, "landed")] {
                if count > 0 {
                    line += &format!(", {count} {what}");
                }
            }
            drawing.legend(line, colors::mix(color, colors::TEXT, 0.25));
        }
    }
}
