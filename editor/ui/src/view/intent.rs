//! The selected ship: its marker, its track and ghost, and what its pilot has in mind.

use egui::{Color32, Pos2};
use glam::Vec3;
use sortie_arena::{BodyId, EventKind, Fate};

use super::bodies::radius_on_screen;
use super::brush::{Brush, light};
use super::moment::Moment;
use crate::live::game::Overview;
use crate::live::history::TickRecord;
use crate::theme;

/// The seconds of track that are drawn on each side of now, and the points in them.
const TRACK_SECONDS: f64 = 20.0;
const TRACK_POINTS: u64 = 100;
const GHOST: Color32 = Color32::from_rgb(200, 190, 235);

/// A word beside a marker of some radius.
pub(super) struct Tag {
    pub(super) at: Pos2,
    pub(super) radius: f32,
    pub(super) text: String,
    pub(super) colour: Color32,
}

/// Behind the bodies.
pub(super) fn paint_tracks(brush: &mut Brush, moment: &Moment, overview: &Overview, floor: f32) {
    let (Some(selected), Some(step)) = (&moment.scene.selected, overview.tick_seconds) else { return };
    let (reach, colour) = ((TRACK_SECONDS / step) as u64, moment.colour(selected.ship.body.team));
    let (now, apart) = (overview.now, (reach / TRACK_POINTS).max(1));
    let mut paint =
        |records: &mut dyn Iterator<Item = (&u64, &TickRecord)>, colour, strength: f32, is_dashed: bool| {
            let records = records.filter(|(step, _)| step.is_multiple_of(apart));
            let points: Vec<(u64, Vec3)> =
                records.filter_map(|(&step, record)| Some((step, record.at?.into()))).collect();
            let fade = |step: u64| light(colour, strength * (1.0 - step.abs_diff(now) as f32 / reach as f32));
            for pair in points.windows(2).filter(|pair| !is_dashed || (pair[0].0 / apart).is_multiple_of(2)) {
                brush.line(pair[0].1, pair[1].1, 1.4, [fade(pair[0].0), fade(pair[1].0)]);
            }
        };
    paint(&mut overview.history.range(now.saturating_sub(reach)..now), colour, 0.7, false);
    paint(&mut overview.history.range(now..=now + reach), colour, 0.6, true);
    paint(&mut overview.ghost.range(now.saturating_sub(reach)..=now + reach), GHOST, 0.8, true);
    if let Some(at) = moment.place_of(selected.ship.body.id) {
        brush.line(at, at.with_y(floor), 0.8, [light(colour, 0.25), light(colour, 0.06)]);
    }
}

/// In front of the bodies. The tags come most important first.
pub(super) fn paint_intent(brush: &mut Brush, moment: &Moment, overview: &Overview) -> Vec<Tag> {
    let mut markers = Markers { brush, moment, tags: Vec::new() };
    for &id in &moment.scene.group {
        markers.round_body(id, 16, theme::DARK.accent.gamma_multiply(0.7), None);
    }
    let Some(selected) = &moment.scene.selected else { return Vec::new() };
    let (ship, intent) = (&selected.ship.body, &selected.intent);
    let tasks = overview.history.get(&overview.now).map(|record| record.activity.tasks.clone());
    markers.round_body(ship.id, 28, theme::DARK.text, tasks.filter(|tasks| !tasks.is_empty()));
    if let Some(at) = overview.ghost.get(&overview.now).and_then(|record| record.at.map(Vec3::from)) {
        markers.at_point(at, 6.0, 20, GHOST, Some("ghost".to_owned()));
    }
    if selected.fate == Fate::Destroyed {
        markers.at_point(ship.at, 9.0, 4, theme::DARK.error, Some("destroyed here".to_owned()));
    }
    if let Some(killer) = moment.scene.losses.killer_of(ship.id) {
        markers.round_body(killer, 28, theme::DARK.error, Some(format!("killer {killer}")));
    }
    for launch in moment.scene.trails.flashes.iter().filter(|flash| flash.kind == EventKind::Launched) {
        markers.at_point(launch.at, 8.0, 16, theme::DARK.accent, Some("launch".to_owned()));
    }
    let Some(from) = moment.place_of(ship.id) else { return markers.tags };
    let mut to_body = |id, sides, colour: Color32, text| {
        moment
            .place_of(id)
            .into_iter()
            .for_each(|to| markers.brush.dashes(from, to, colour.gamma_multiply(0.55)));
        markers.round_body(id, sides, colour, Some(text));
    };
    if let Some(threat) = intent.threat {
        to_body(threat.id, 28, theme::DARK.breakpoint, format!("threat in {:.1} s", threat.seconds));
    }
    if let Some(target) = intent.target {
        to_body(target, 4, theme::DARK.running, format!("target {target}"));
    }
    // A scenario's own orders are left out, until the user takes command.
    let (mission, goal) =
        if moment.scene.has_orders { (selected.ship.mission, selected.ship.goal) } else { (None, None) };
    let mission = mission.filter(|&id| moment.scene.body(id).is_some());
    if let Some(mission) = mission.filter(|&id| Some(id) != intent.target) {
        to_body(mission, 6, theme::DARK.accent, format!("mission {mission}"));
    }
    let moving_with = |id: Option<BodyId>| {
        id.and_then(|id| moment.scene.body(id)).map_or(Vec3::ZERO, |body| body.velocity * moment.lead)
    };
    if let Some(point) = intent.lead_point {
        markers.at_point(
            point + moving_with(intent.target),
            3.0,
            10,
            theme::DARK.running,
            Some("lead".to_owned()),
        );
    }
    let mut path = |points: &[Vec3], colour: Color32, text: &str| {
        for (index, (&start, &end)) in
            std::iter::zip(std::iter::once(&from).chain(points), points).enumerate()
        {
            markers.brush.dashes(start, end, colour.gamma_multiply(0.6));
            markers.at_point(end, 4.5, 4, colour, (index + 1 == points.len()).then(|| text.to_owned()));
        }
    };
    path(intent.slot.map(|slot| slot + moving_with(intent.leader)).as_slice(), theme::DARK.accent, "slot");
    path(goal.filter(|_| mission.is_none()).as_slice(), theme::DARK.accent, "goal");
    path(intent.waypoint.as_slice(), theme::DARK.warning, "detour");
    path(&intent.landing_path, theme::DARK.succeeded, "landing");
    markers.tags
}

struct Markers<'b, 'l, 's> {
    brush: &'b mut Brush<'l>,
    moment: &'b Moment<'s>,
    tags: Vec<Tag>,
}

impl Markers<'_, '_, '_> {
    fn round_body(&mut self, id: BodyId, sides: u32, colour: Color32, text: Option<String>) {
        if let Some(body) = self.moment.scene.body(id) {
            let at = self.moment.place(body);
            let radius = (1.3 * radius_on_screen(self.brush.lens, body, at) + 5.0).min(60.0);
            self.at_point(at, radius, sides, colour, text);
        }
    }

    fn at_point(&mut self, point: Vec3, radius: f32, sides: u32, colour: Color32, text: Option<String>) {
        if let Some(at) = self.brush.lens.project_within(point, radius) {
            self.brush.ring(at, radius, sides, colour.gamma_multiply(0.85));
            self.tags.extend(text.map(|text| Tag { at, radius, text, colour }));
        }
    }
}
