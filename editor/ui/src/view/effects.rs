//! Trails, shots, missiles and explosions.

use egui::Color32;
use sortie_arena::EventKind;

use super::backdrop::direction;
use super::brush::{Brush, light};
use super::moment::Moment;
use crate::arena::battle::trails::{FLASH_SECONDS, Flash, MUZZLE_SECONDS, TRAIL_SECONDS};
use crate::theme;

const FIRE: Color32 = Color32::from_rgb(255, 150, 60);
const FLAME: Color32 = Color32::from_rgb(255, 236, 190);
const STATIC: Color32 = Color32::from_rgb(150, 255, 230);

/// Among more projectiles than this, those where a metre is under so many points are mere specks.
const MOST_STREAKS: usize = 500;
const FAR_SCALE: f32 = 0.35;

pub(super) fn paint_trails(brush: &mut Brush, moment: &Moment) {
    let places = &moment.scene.trails.places;
    for body in moment.scene.bodies.iter().filter(|_| !places.is_empty()) {
        let colour = |time: f64| {
            let left = 1.0 - ((moment.time - time) / TRAIL_SECONDS) as f32;
            light(moment.colour(body.team), 0.55 * left * left.abs())
        };
        let earlier = places.iter().rev().filter(|(time, _)| *time < moment.time);
        let mut later = (moment.time, moment.place(body));
        for point in earlier.map_while(|(time, places)| Some((*time, (*places.get(body.id.0 as usize)?)?))) {
            brush.line(later.1, point.1, 1.2, [colour(later.0), colour(point.0)]);
            later = point;
        }
    }
}

pub(super) fn paint_projectiles(brush: &mut Brush, moment: &Moment) {
    let is_hail = moment.scene.projectiles.len() > MOST_STREAKS;
    for (shot, team) in &moment.scene.projectiles {
        let at = shot.at + shot.velocity * moment.lead;
        let Some(head) = brush.lens.project_within(at, 40.0) else { continue };
        if is_hail && brush.lens.scale(at) < FAR_SCALE {
            let colour = light(theme::mix(moment.colour(*team), FLAME, 0.55), 0.5);
            brush.fill(&[head, head + egui::vec2(1.5, 0.0), head + egui::vec2(0.0, 1.5)], colour);
            continue;
        }
        // A streak never reaches back past the ship that fired it.
        let flown = moment.place_of(shot.by).map_or(f32::INFINITY, |ship| ship.distance(at));
        let tail = |seconds: f32| at - (shot.velocity * seconds).clamp_length_max(flown);
        if shot.homing_on.is_some() {
            brush.line(at, tail(0.4), 2.0, [light(FIRE, 0.9), Color32::TRANSPARENT]);
            brush.glow(head, 6.0, light(FIRE, 0.8));
            brush.glow(head, 3.0, light(FLAME, 1.0));
        } else {
            let colour =
                if shot.disables > 0.0 { STATIC } else { theme::mix(moment.colour(*team), FLAME, 0.55) };
            brush.line(at, tail(0.07), 1.6, [light(colour, 1.0), light(colour, 0.05)]);
        }
    }
}

pub(super) fn paint_flashes(brush: &mut Brush, moment: &Moment) {
    for flash in &moment.scene.trails.flashes {
        let (seconds, metres, colour) = match flash.kind {
            EventKind::Destroyed => (FLASH_SECONDS, 45.0 + 1.5 * flash.radius, FIRE),
            EventKind::Collision => (0.7, 25.0, theme::DARK.warning),
            EventKind::Disabled => (0.8, 22.0, STATIC),
            EventKind::Recovered => (1.2, 30.0, theme::DARK.succeeded),
            EventKind::Launched => (FLASH_SECONDS, 40.0, theme::DARK.accent),
            EventKind::Shot => (MUZZLE_SECONDS, 10.0 + flash.radius, FIRE),
            _ => (0.3, 12.0, FLAME),
        };
        paint_flash(brush, flash, ((moment.time - flash.time).max(0.0) / seconds) as f32, metres, colour);
    }
}

/// `age` runs from 0 to 1.
fn paint_flash(brush: &mut Brush, flash: &Flash, age: f32, metres: f32, colour: Color32) {
    let full = (metres * brush.lens.scale(flash.at)).clamp(4.0, 300.0);
    let Some(centre) = brush.lens.project_within(flash.at, full).filter(|_| age < 1.0) else { return };
    let (spread, left) = (0.3 + 0.7 * age.sqrt(), 1.0 - age);
    brush.glow(centre, full * spread, light(colour, left));
    brush.glow(centre, 0.5 * full * spread, light(FLAME, left * left));
    if flash.kind == EventKind::Destroyed && full > 6.0 {
        brush.ring(centre, full * spread, 24, light(colour, 0.5 * left * left));
        for spark in 0..10 {
            let out = direction(flash.at.x.to_bits() ^ spark) * 1.4 * metres * spread;
            brush.line(flash.at + out, flash.at + out * 0.7, 1.2, [light(FLAME, left), Color32::TRANSPARENT]);
        }
    }
}
