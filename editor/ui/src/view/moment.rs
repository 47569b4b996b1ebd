//! A scene as it is drawn: between two steps, and in its teams' colours.

use egui::Color32;
use glam::Vec3;
use sortie_arena::{BodyId, Team};
use sortie_drones::Contact;

use crate::arena::battle::scene::Scene;
use crate::theme;

/// A team that is named for one of these gets it. The others share out the rest.
const COLOURS: [(&str, Color32); 6] = [
    ("blue", Color32::from_rgb(84, 164, 255)),
    ("red", Color32::from_rgb(255, 104, 92)),
    ("green", Color32::from_rgb(98, 214, 140)),
    ("yellow", Color32::from_rgb(240, 205, 80)),
    ("purple", Color32::from_rgb(196, 140, 250)),
    ("cyan", Color32::from_rgb(90, 215, 220)),
];

/// By the teams' numbers.
pub(in crate::arena::battle) fn team_colours(scene: &Scene) -> Vec<Color32> {
    let is_taken = |colour: &str| scene.teams.iter().any(|(name, _)| name == colour);
    let mut spare = COLOURS.iter().filter(|(name, _)| !is_taken(name)).chain(&COLOURS).cycle();
    let colours = scene.teams.iter().filter_map(|(team, _)| {
        COLOURS.iter().find(|(name, _)| name == team).or_else(|| spare.next()).map(|&(_, colour)| colour)
    });
    colours.collect()
}

pub(super) struct Moment<'s> {
    pub(super) scene: &'s Scene,
    /// In seconds: the time, and how far that is past the scene's.
    pub(super) time: f64,
    pub(super) lead: f32,
    colours: Vec<Color32>,
}

impl<'s> Moment<'s> {
    pub(super) fn new(scene: &'s Scene, lead: f32) -> Self {
        Self { scene, time: scene.time + f64::from(lead), lead, colours: team_colours(scene) }
    }

    pub(super) fn place(&self, body: &Contact) -> Vec3 {
        body.at + body.velocity * self.lead
    }

    /// `None` unless it is in the game.
    pub(super) fn place_of(&self, id: BodyId) -> Option<Vec3> {
        self.scene.body(id).map(|body| self.place(body))
    }

    pub(super) fn colour(&self, team: Option<Team>) -> Color32 {
        team.and_then(|team| self.colours.get(usize::from(team.0)).copied()).unwrap_or(theme::DARK.muted)
    }
}
