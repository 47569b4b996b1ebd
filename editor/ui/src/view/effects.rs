//! What glows and fades: trails, tracks, streaks and flashes.

use egui::{Color32, vec2};
use glam::Vec3;
use sortie::draw::{Flash, FlashStyle, Form, Shape};
use sortie_sim::timeline::{TRAIL_SECONDS, TickRecord};

use super::backdrop::direction;
use super::brush::{Brush, FEATHER, light};
use super::lens::edges;
use super::scene::{Scene, color32, usable_size};
use super::shapes::ground_circle;
use crate::live::game::Overview;
use crate::theme;

pub(super) const GHOST: Color32 = Color32::from_rgb(200, 190, 235);
const FLAME: Color32 = Color32::from_rgb(255, 236, 190);

/// The seconds of track that are painted on each side of now, and the most points in them.
const TRACK_SECONDS: f64 = 20.0;
const TRACK_POINTS: u64 = 100;
/// Among more streaks than this, those where a pace is under `FAR_SCALE` screen points are mere specks.
const MOST_STREAKS: usize = 500;
const FAR_SCALE: f32 = 0.35;

pub(super) fn paint_trails(brush: &mut Brush, scene: &Scene) {
    let earlier = || scene.moment.trails.places.iter().rev().filter(|(time, _)| *time < scene.time);
    let Some((_, newest)) = earlier().next() else { return };
    let (width, strength) = if brush.lens.is_flat { (2.0, 0.35) } else { (1.2, 0.55) };
    for body in newest.iter().filter_map(|&(subject, _)| scene.body(subject)) {
        let color = |time: f64| {
            let left = 1.0 - ((scene.time - time) / TRAIL_SECONDS) as f32;
            light(color32(body.color), strength * left * left.abs())
        };
        let mut later = (scene.time, scene.place(body));
        for (time, places) in earlier() {
            let Ok(index) = places.binary_search_by_key(&body.subject, |place| place.0) else { break };
            let at = Vec3::from(places[index].1);
            brush.line(later.1, at, width, [color(later.0), color(*time)]);
            later = (*time, at);
        }
    }
}

/// Paints where the selected one has been, where it will go, and where its ghost went.
pub(super) fn paint_tracks(brush: &mut Brush, scene: &Scene, overview: &Overview) {
    let (Some(selected), Some(step)) = (scene.moment.selected, overview.tick_seconds) else { return };
    let color = scene.moment.body(selected).map_or(theme::DARK.muted, |body| color32(body.color));
    let (now, reach) = (overview.now, ((TRACK_SECONDS / step) as u64).max(1));
    let (first, last) = (now.saturating_sub(reach), now.saturating_add(reach));
    let apart = (reach / TRACK_POINTS).max(1);
    let mut paint = |points: Vec<(u64, Vec3)>, color: Color32, strength: f32, is_dashed: bool| {
        let fade = |tick: u64| light(color, strength * (1.0 - tick.abs_diff(now) as f32 / reach as f32));
        for pair in points.windows(2) {
            let end = if is_dashed { pair[0].1.midpoint(pair[1].1) } else { pair[1].1 };
            brush.line(pair[0].1, end, 1.4, [fade(pair[0].0), fade(pair[1].0)]);
        }
    };
    let here = scene.selected_body().map(|body| scene.place(body));
    let mut past = track(overview.history.range(first..now), apart);
    past.extend(here.map(|here| (now, here)));
    paint(past, color, 0.7, false);
    paint(track(overview.history.range(now..=last), apart), color, 0.6, true);
    paint(track(overview.ghost.range(first..=last), apart), GHOST, 0.8, true);
    if let Some(at) = here.filter(|_| !brush.lens.is_flat) {
        brush.line(at, at.with_y(brush.lens.camera.floor), 0.8, [light(color, 0.25), light(color, 0.06)]);
    }
}

/// Returns the first known place in every stretch of `apart` ticks.
fn track<'h>(records: impl Iterator<Item = (&'h u64, &'h TickRecord)>, apart: u64) -> Vec<(u64, Vec3)> {
    let mut points = Vec::from_iter(records.filter_map(|(&tick, record)| Some((tick, record.at?.into()))));
    points.dedup_by_key(|(tick, _)| *tick / apart);
    points
}

/// Paints the streaks among `shapes`.
pub(super) fn paint_streaks(brush: &mut Brush, scene: &Scene, shapes: &[&Shape]) {
    let lens = brush.lens;
    let is_hail =
        shapes.iter().filter(|shape| matches!(shape.form, Form::Streak { .. })).count() > MOST_STREAKS;
    for shape in shapes {
        let Form::Streak { at, length, has_flame } = shape.form else { continue };
        let (at, color) = (Vec3::from(at) + scene.drift(shape.velocity), color32(shape.color));
        let Some(head) = lens.project_within(at, 40.0) else { continue };
        if is_hail && lens.scale(at) * lens.camera.pace < FAR_SCALE {
            brush.fill(&[head, head + vec2(1.5, 0.0), head + vec2(0.0, 1.5)], light(color, 0.5));
            continue;
        }
        let tail = at - Vec3::from(shape.velocity).normalize_or_zero() * usable_size(length);
        if has_flame {
            brush.line(at, tail, 2.0, [light(color, 0.9), Color32::TRANSPARENT]);
            brush.glow(head, 6.0, light(color, 0.8));
            brush.glow(head, 3.0, light(FLAME, 1.0));
        } else if tail == at {
            brush.glow(head, 2.5, light(color, 1.0));
        } else {
            brush.line(at, tail, 1.6, [light(color, 1.0), light(color, 0.05)]);
        }
    }
}

pub(super) fn paint_flashes(brush: &mut Brush, scene: &Scene) {
    for (time, mark) in &scene.moment.trails.flashes {
        let (Some(at), Some(Flash { style, radius, seconds })) = (mark.at, mark.flash) else { continue };
        let age = (scene.time - time).max(0.0) as f32 / seconds;
        if !(0.0..1.0).contains(&age) {
            continue;
        }
        let (at, radius, color) = (Vec3::from(at), usable_size(radius), color32(mark.color));
        match style {
            FlashStyle::Ripple => paint_ripple(brush, at, radius, color, age),
            _ => paint_burst(brush, at, radius, color, age, style == FlashStyle::Blast),
        }
    }
}

/// Paints rings that spread over the ground. `age` runs from 0 to 1.
fn paint_ripple(brush: &mut Brush, at: Vec3, radius: f32, color: Color32, age: f32) {
    let (lens, left) = (brush.lens, 1.0 - age);
    let front = radius * (1.0 - left * left);
    if let Some(center) = lens.project(at).filter(|_| lens.is_flat) {
        brush.disc(center, front * lens.scale(at), FEATHER, light(color, 0.07 * left));
    }
    for (share, strength) in [(1.0, 0.8), (0.72, 0.35), (0.44, 0.15)] {
        for [from, to] in edges(&ground_circle(lens, at, front * share)) {
            brush.line(from, to, 1.5, [light(color, strength * left); 2]);
        }
    }
}

/// Paints a glow that swells and fades. `age` runs from 0 to 1.
fn paint_burst(brush: &mut Brush, at: Vec3, radius: f32, color: Color32, age: f32, has_sparks: bool) {
    let full = (radius * brush.lens.scale(at)).clamp(4.0, 300.0);
    let Some(center) = brush.lens.project_within(at, full) else { return };
    let (spread, left) = (0.3 + 0.7 * age.sqrt(), 1.0 - age);
    brush.glow(center, full * spread, light(color, left));
    brush.glow(center, 0.5 * full * spread, light(FLAME, left * left));
    if has_sparks && full > 6.0 {
        brush.ring(center, full * spread, 24, light(color, 0.5 * left * left));
        for spark in 0..10 {
            let out = direction(at.x.to_bits() ^ spark) * 1.4 * radius * spread;
            brush.line(at + out, at + out * 0.7, 1.2, [light(FLAME, left), Color32::TRANSPARENT]);
        }
    }
}
