//! The 3D view, projected on the CPU, so that it needs nothing of the app that embeds it.

mod backdrop;
mod bodies;
mod brush;
mod camera;
mod effects;
mod intent;
mod legend;
mod moment;

use egui::{
    Button, Color32, CursorIcon, Mesh, PointerButton, Pos2, Rect, Response, Role, Sense, StrokeKind, Ui,
    Vec2, WidgetInfo,
};
use glam::Vec3;
use sortie_arena::{BodyId, Kind};
use sortie_drones::Contact;

use self::bodies::radius_on_screen;
use self::brush::Brush;
use self::camera::{Camera, Lens};
use self::intent::Tag;
use self::legend::Legend;
use self::moment::Moment;
pub(super) use self::moment::team_colours;
use super::scene::Scene;
use crate::live::game::Overview;
use crate::theme;

const SPACE: Color32 = Color32::from_rgb(8, 11, 17);
/// In metres, behind a ship that is followed.
const FOLLOW_DISTANCE: f32 = 620.0;
/// How near a click must come to a ship, in points.
const REACH: f32 = 14.0;
/// Among more bodies than this, screen readers are not told of each ship.
const MOST_NAMED: usize = 100;

/// What a right click was on.
#[derive(Clone, Copy)]
pub(super) struct Aim {
    pub(super) point: Vec3,
    pub(super) ship: Option<BodyId>,
}

#[derive(Default)]
pub(super) struct View {
    /// That of the last right click.
    pub(super) aim: Option<Aim>,
    /// Where the drag of a selection box began.
    box_corner: Option<Pos2>,
    camera: Camera,
    /// Where the camera is gliding to.
    focus: Vec3,
    distance: f32,
    is_following: bool,
    /// The next frame, which knows its size, is to bring all bodies into view.
    is_to_fit: bool,
    followed: Option<BodyId>,
    /// How far the camera has yet to glide.
    lag: Vec3,
    /// The height of the grid.
    floor: f32,
    /// The scenario that the camera was placed for.
    scenario: String,
    has_been_used: bool,
}

impl View {
    /// Places the camera behind the selected ship, facing the battle, unless this is a restart.
    pub(super) fn begin(&mut self, scenario: &str, scene: &Scene) {
        if self.scenario == scenario {
            return;
        }
        let (centre, ship) = (scene.centre(), scene.selected.as_ref().map(|selected| selected.ship.body));
        let (focus, distance) = (ship.map_or(centre, |ship| ship.at), FOLLOW_DISTANCE);
        let ahead = (centre - focus).try_normalize().or(ship.map(|ship| ship.heading)).unwrap_or(Vec3::X);
        let lowest = scene.bodies.iter().map(|body| body.at.y).fold(centre.y, f32::min);
        *self = Self {
            camera: Camera { focus, distance, yaw: ahead.z.atan2(ahead.x) - 0.5, pitch: 0.36 },
            focus,
            distance,
            is_following: ship.is_some(),
            is_to_fit: ship.is_none(),
            floor: lowest - 150.0,
            scenario: scenario.to_owned(),
            has_been_used: self.has_been_used,
            ..Self::default()
        };
    }

    /// For a bar that runs from right to left.
    pub(super) fn camera_ui(&mut self, ui: &mut Ui) {
        if ui.button("All").accessible_name("Show all ships").on_hover_text("Show all ships").clicked() {
            (self.is_following, self.is_to_fit) = (false, true);
        }
        let follow = Button::selectable(self.is_following, "Follow").frame_when_inactive(true);
        if ui.add(follow).on_hover_text("Keep the selected ship in the middle").clicked() {
            self.set_following(!self.is_following);
        }
    }

    pub(super) fn set_following(&mut self, is_on: bool) {
        (self.is_following, self.followed) = (is_on, None);
        if is_on && self.distance > 3.0 * FOLLOW_DISTANCE {
            self.distance = FOLLOW_DISTANCE;
        }
    }

    fn glide_to(&mut self, focus: Vec3) {
        (self.lag, self.focus) = (self.camera.focus - focus, focus);
    }

    /// Fills `ui`, with bodies `lead` seconds on from `scene`. Returns the ships to select, if that has changed.
    pub(super) fn ui(
        &mut self,
        ui: &mut Ui,
        scene: &Scene,
        overview: &Overview,
        lead: f32,
        caption: Option<&str>,
    ) -> (Response, Option<Vec<BodyId>>) {
        let (rect, response) =
            ui.allocate_exact_size(ui.available_size().max(Vec2::ZERO), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Battle"));
        let moment = Moment::new(scene, lead);
        if std::mem::take(&mut self.is_to_fit) {
            self.glide_to(scene.centre());
            let spheres = scene.bodies.iter().map(|body| (body.at, body.radius));
            self.distance = Camera { focus: self.focus, ..self.camera }.distance_to_fit(rect.size(), spheres);
        }
        self.steer(ui, &response);
        self.glide(ui, &moment);
        let lens = self.camera.lens(rect);
        let mut tags = self.paint(ui, &lens, &moment, overview);
        let pointer =
            response.interact_pointer_pos().or(response.hover_pos()).filter(|_| !response.dragged());
        let pointed = pointer.and_then(|pointer| ship_at(&lens, &moment, pointer));
        if let Some((ship, at, radius)) = pointed {
            ui.ctx().set_cursor_icon(CursorIcon::PointingHand);
            tags.insert(
                0,
                Tag {
                    at,
                    radius: radius.min(30.0) + 4.0,
                    text: scene.name_of(ship),
                    colour: theme::DARK.text,
                },
            );
        }
        if response.double_clicked() && pointed.is_some() {
            self.set_following(true);
        }
        name_ships(ui, &lens, &moment);
        let mut legend = Legend::new(ui, rect);
        legend.teams(&moment);
        caption.into_iter().for_each(|caption| legend.caption(caption));
        if !scene.group.is_empty() {
            legend.footnote(
                &format!("{} ships selected; right-click for orders", scene.group.len()),
                theme::DARK.accent,
            );
        } else if !self.has_been_used {
            legend.footnote("Drag to orbit, scroll to zoom, click a ship", theme::DARK.muted);
        } else if self.aim.is_none() {
            legend.footnote("Right-click for orders", theme::DARK.muted);
        }
        tags.iter().for_each(|tag| legend.tag(tag));
        let pointed = pointed.map(|(ship, ..)| ship.id);
        if let Some(pointer) = pointer.filter(|_| response.secondary_clicked()) {
            let anchor = scene.selected.as_ref().map_or(self.camera.focus, |selected| selected.ship.body.at);
            self.aim = Some(Aim { point: lens.point_level_with(pointer, anchor), ship: pointed });
        }
        let is_adding = ui.input(|input| input.modifiers.command || input.modifiers.shift);
        let clicked = pointed.filter(|_| response.clicked());
        let picked =
            clicked.map(|ship| if is_adding { toggled(&scene.selection(), ship) } else { vec![ship] });
        let picked = picked.or(self.box_ui(ui, &response, &lens, &moment));
        (response, picked)
    }

    /// Paints the selection box, and returns the ships in it once it is let go.
    fn box_ui(&mut self, ui: &Ui, response: &Response, lens: &Lens, moment: &Moment) -> Option<Vec<BodyId>> {
        let corner = self.box_corner.take()?;
        let area =
            Rect::from_two_pos(corner, response.interact_pointer_pos().or(ui.ctx().pointer_latest_pos())?);
        if response.dragged() {
            self.box_corner = Some(corner);
            let colour = theme::DARK.accent;
            ui.painter_at(lens.rect).rect(
                area,
                0,
                colour.gamma_multiply(0.12),
                (1.0, colour),
                StrokeKind::Inside,
            );
            return None;
        }
        let within = ships_in_view(lens, moment).filter(|(ship, at, _)| ship.piloted && area.contains(*at));
        let mut ships: Vec<&Contact> = within.map(|(ship, ..)| ship).collect();
        // In a dogfight any box holds both sides, and it is the selected ship's that is meant.
        let team = moment.scene.selected.as_ref().and_then(|selected| selected.ship.body.team);
        if ships.iter().any(|ship| ship.team == team) {
            ships.retain(|ship| ship.team == team);
        }
        Some(ships.iter().map(|ship| ship.id).collect())
    }

    fn paint(&self, ui: &Ui, lens: &Lens, moment: &Moment, overview: &Overview) -> Vec<Tag> {
        let mut brush = Brush { lens, mesh: Mesh::default() };
        brush.mesh.add_colored_rect(lens.rect, SPACE);
        backdrop::paint_sky(&mut brush);
        backdrop::paint_floor(&mut brush, &self.camera, self.floor);
        effects::paint_trails(&mut brush, moment);
        intent::paint_tracks(&mut brush, moment, overview, self.floor);
        bodies::paint_bodies(&mut brush, moment);
        effects::paint_projectiles(&mut brush, moment);
        effects::paint_flashes(&mut brush, moment);
        let tags = intent::paint_intent(&mut brush, moment, overview);
        ui.painter_at(lens.rect).add(brush.mesh);
        tags
    }

    fn steer(&mut self, ui: &Ui, response: &Response) {
        let drag = response.drag_delta();
        if response.drag_started_by(PointerButton::Primary) {
            self.box_corner =
                ui.input(|input| input.pointer.press_origin().filter(|_| input.modifiers.command));
        }
        let is_steered = response.dragged() && self.box_corner.is_none();
        if is_steered
            && response.dragged_by(PointerButton::Primary)
            && !ui.input(|input| input.modifiers.shift)
        {
            self.camera.orbit(drag);
        } else if is_steered {
            let lens = self.camera.lens(response.rect);
            self.focus += (lens.up * drag.y - lens.right * drag.x) / lens.scale(self.camera.focus);
            self.is_following = false;
        }
        if response.contains_pointer() {
            let zoom = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta().y / 300.0).exp());
            self.distance = Camera::zoomed(self.distance, zoom);
        }
        self.has_been_used |= response.dragged() || response.clicked();
    }

    fn glide(&mut self, ui: &Ui, moment: &Moment) {
        if let Some(ship) =
            moment.scene.selected.as_ref().filter(|_| self.is_following).map(|selected| selected.ship.body)
        {
            self.focus = moment.place_of(ship.id).unwrap_or(ship.at);
            if self.followed.replace(ship.id) != Some(ship.id) {
                self.glide_to(self.focus);
            }
        }
        let left = (-6.0 * ui.input(|input| input.stable_dt)).exp();
        self.lag *= left;
        self.camera.focus = self.focus + self.lag;
        self.camera.distance = self.distance + (self.camera.distance - self.distance) * left;
        if self.lag.length().max((self.camera.distance - self.distance).abs()) > self.distance / 1000.0 {
            ui.ctx().request_repaint();
        }
    }
}

/// `ships` with `ship` added or taken out, in order.
pub(super) fn toggled(ships: &[BodyId], ship: BodyId) -> Vec<BodyId> {
    let mut ships = ships.to_vec();
    match ships.binary_search(&ship) {
        Ok(index) => _ = ships.remove(index),
        Err(index) => ships.insert(index, ship),
    }
    ships
}

/// Each ship in view, with its centre and radius there.
fn ships_in_view<'s>(lens: &Lens, moment: &Moment<'s>) -> impl Iterator<Item = (&'s Contact, Pos2, f32)> {
    let ships = moment.scene.bodies.iter().filter(|body| matches!(body.kind, Kind::Drone | Kind::BigShip));
    ships.filter_map(|ship| {
        let at = moment.place(ship);
        Some((ship, lens.project_within(at, 0.0)?, radius_on_screen(lens, ship, at)))
    })
}

/// A drone comes before the hull behind it.
fn ship_at<'s>(lens: &Lens, moment: &Moment<'s>, pointer: Pos2) -> Option<(&'s Contact, Pos2, f32)> {
    let near =
        ships_in_view(lens, moment).filter(|(_, at, radius)| at.distance(pointer) < REACH.max(0.5 * radius));
    near.min_by_key(|(ship, at, _)| (ship.kind != Kind::Drone, (16.0 * at.distance(pointer)) as u32))
}

fn name_ships(ui: &Ui, lens: &Lens, moment: &Moment) {
    for (ship, at, _) in ships_in_view(lens, moment).take_while(|_| moment.scene.bodies.len() <= MOST_NAMED) {
        let response = ui.interact(
            Rect::from_center_size(at, Vec2::splat(REACH)),
            ui.scope_id().with(ship.id),
            Sense::hover(),
        );
        response.widget_info(|| {
            WidgetInfo::labeled(Role::Image, true, format!("{} in view", moment.scene.name_of(ship)))
        });
    }
}
