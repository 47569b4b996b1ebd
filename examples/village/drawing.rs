//! Describes the village as a flat map, for the editor's view and for pictures.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};
use sortie::draw::{Body, Color, Drawing, Shape};

use crate::game::Village;
use crate::map::{BARRELS, CHEST, Map, WOODS};
use crate::world::{Person, Side};

/// How long the text of a `Tell` stays on the map, in seconds.
const NEWS_SECONDS: f64 = 2.5;

pub(crate) fn draw(village: &Village, drawing: &mut Drawing) {
    let people = &village.world.people;
    people.iter().for_each(|person| drawing.body(body(person)));
    if drawing.is_bodies_only() {
        return;
    }

    draw_ground(drawing);
    for &route in &village.routes {
        drawing.shape(Shape::line(route).color(Color::BLUE.opacity(0.5)).dashed());
    }
    for person in people.iter().filter(|person| person.is_visible() && person.sight > 0.0) {
        if person.side == Side::Guards || drawing.selected() == Some(person.id.into()) {
            drawing.shape(sight(person, &village.world.map));
        }
    }
    for wall in village.world.map.walls {
        let color = if wall.name.is_some() { Color::BROWN.opacity(0.55) } else { Color::GRAY };
        drawing.shape(Shape::rect(wall.min, wall.max).color(color));
        if let Some(name) = wall.name {
            drawing.shape(Shape::text(wall.min.midpoint(wall.max), name).color(Color::WHITE));
        }
    }
    BARRELS.into_iter().for_each(|barrel| drawing.shape(Shape::circle(barrel, 0.5).color(Color::BROWN)));

    let carrier = people.iter().find(|person| person.has_chest);
    let (chest, velocity) =
        carrier.map_or((CHEST, Vec2::ZERO), |thief| (thief.place + Vec2::X, thief.velocity));
    drawing
        .shape(Shape::rect(chest - 0.5, chest + 0.5).color(Color::YELLOW).velocity(velocity).label("chest"));
    for person in people {
        if let Some((text, _)) = person.news.as_ref().filter(|(_, at)| village.time - at < NEWS_SECONDS) {
            let words = Shape::text(person.place + 2.0 * Vec2::Y, text).velocity(person.velocity);
            drawing.shape(words.color(color(person.side)));
        }
    }

    drawing.legend("Guards, with their routes and sight", color(Side::Guards));
    drawing.legend("Villagers", color(Side::Villagers));
    drawing.legend("The thief", color(Side::Thieves));
    let fate = match carrier {
        _ if village.score.is_chest_lost => "A chest is lost",
        Some(_) => "The thief has the chest",
        None => "The chest is safe",
    };
    drawing.legend(fate, Color::YELLOW);
}

fn color(side: Side) -> Color {
    match side {
        Side::Guards => Color::BLUE,
        Side::Villagers => Color::GREEN,
        Side::Thieves => Color::RED,
    }
}

fn body(person: &Person) -> Body {
    let body = Body::agent(person.id, person.place)
        .name(person.name.as_str())
        .color(color(person.side))
        .radius(0.7)
        .facing(person.facing)
        .velocity(person.velocity)
        .health(person.health)
        .dimmed(person.is_hidden);
    if person.is_out() { body.run_by(None).absent("out of the fight") } else { body }
}

/// Returns the circle that a person sees, less the shadows of walls.
fn sight(person: &Person, map: &Map) -> Shape {
    const RAYS: u8 = 72;
    let edge = (0..=RAYS).map(|ray| {
        let direction = Vec2::from_angle(TAU * f32::from(ray) / f32::from(RAYS));
        map.end_of_sight(person.place, person.place + person.sight * direction)
    });
    let fan = Shape::polygon([person.place].into_iter().chain(edge));
    fan.color(color(person.side).opacity(0.08)).velocity(person.velocity)
}

/// Draws the places that block nothing.
fn draw_ground(drawing: &mut Drawing) {
    let road = Color::GRAY.opacity(0.1);
    drawing.shape(Shape::rect([-1.5, -24.0], [1.5, 36.0]).color(road));
    drawing.shape(Shape::circle([0.0, -1.0], 6.0).color(road));
    for (name, from, to, color) in [
        ("field", vec2(-13.0, -18.0), vec2(-4.0, -11.0), Color::YELLOW),
        ("inn yard", vec2(-12.0, -8.5), vec2(-6.5, -4.0), Color::ORANGE),
        ("hall", vec2(-7.0, 37.0), vec2(7.0, 49.0), Color::PURPLE),
    ] {
        drawing.shape(Shape::rect(from, to).color(color.opacity(0.12)));
        drawing.shape(Shape::text(from.midpoint(to).with_y(to.y - 1.0), name).color(color.opacity(0.7)));
    }
    for (x, y, radius) in
        [(-11.0, -2.0, 2.2), (-6.0, -1.0, 2.8), (0.0, -2.0, 3.2), (6.0, -1.0, 2.5), (11.0, -2.5, 2.8)]
    {
        drawing.shape(Shape::circle(WOODS + vec2(x, y), radius).color(Color::GREEN.opacity(0.18)));
    }
    drawing.shape(Shape::text(WOODS - 4.0 * Vec2::Y, "woods").color(Color::GREEN.opacity(0.7)));
}
