//! The view of a game's world, in perspective or as a flat map.
//!
//! It knows a game only by its [`Moment`]. A [`Lens`] projects that on the CPU into one mesh, so the view
//! needs nothing of the app that embeds it. The same painters serve both projections.

mod backdrop;
mod bodies;
mod brush;
mod camera;
mod effects;
mod legend;
mod lens;
mod markers;
mod picking;
mod scene;
mod shapes;
mod solids;
#[cfg(test)]
mod tests;

use egui::{
    Button, CursorIcon, Mesh, PointerButton, Pos2, Rect, Response, Role, Sense, StrokeKind, Ui, Vec2,
    WidgetInfo,
};
use sortie::Note;
use sortie::draw::{Shape, Subject};
use sortie_sim::Aim;
use sortie_sim::timeline::Moment;

use self::brush::Brush;
use self::camera::Rig;
use self::legend::{Legend, Tag};
use self::lens::Lens;
use self::picking::Target;
pub(crate) use self::picking::toggled;
use self::scene::Scene;
pub(crate) use self::scene::color32;
use crate::live::game::Overview;
use crate::theme;

/// Only so many tags are tried, as each is checked against all that are written before it.
const MOST_TAGS: usize = 200;
/// With more bodies than this in view, a flat map names only the selected one.
const MOST_NAMES: usize = 60;

#[derive(Default)]
pub(crate) struct View {
    /// What the last right click was on.
    pub(crate) aim: Option<Aim>,
    /// Where the drag of a selection box began.
    box_corner: Option<Pos2>,
    rig: Rig,
    /// The scenario that the camera was placed for.
    scenario: Option<String>,
    /// Whether there were bodies when the camera was placed, to tell it the world's scale.
    knows_scale: bool,
    has_been_used: bool,
}

impl View {
    /// Places the camera for a run of `scenario`, unless this is a restart.
    pub(crate) fn begin(&mut self, scenario: &str, moment: &Moment) {
        if self.scenario.as_deref() != Some(scenario) {
            (self.scenario, self.aim, self.box_corner) = (Some(scenario.to_owned()), None, None);
            self.place_camera(&Scene::new(moment, 0.0));
        }
    }

    fn place_camera(&mut self, scene: &Scene) {
        self.rig = Rig::new(scene);
        self.knows_scale = scene.bodies().next().is_some();
    }

    /// Shows the camera's buttons, in a bar that runs from right to left.
    pub(crate) fn camera_ui(&mut self, ui: &mut Ui) {
        if ui.button("All").accessible_name("Show everything").on_hover_text("Show everything").clicked() {
            self.rig.show_everything();
        }
        let follow = Button::selectable(self.rig.is_following(), "Follow").frame_when_inactive(true);
        if ui.add(follow).on_hover_text("Keep the selected agent in the middle").clicked() {
            self.set_following(!self.rig.is_following());
        }
    }

    pub(crate) fn set_following(&mut self, is_on: bool) {
        self.rig.set_following(is_on);
    }

    /// Fills `ui` with the world `lead` seconds after `moment`. Returns whom to select, if that has changed.
    pub(crate) fn ui(
        &mut self,
        ui: &mut Ui,
        moment: &Moment,
        overview: &Overview,
        lead: f32,
        caption: Option<&str>,
    ) -> (Response, Option<Vec<Subject>>) {
        let (rect, response) =
            ui.allocate_exact_size(ui.available_size().max(Vec2::ZERO), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "World"));
        let mut scene = Scene::new(moment, lead);
        scene.ghost = markers::ghost_place(overview);
        let has_first_bodies = !self.knows_scale && scene.bodies().next().is_some();
        if self.scenario.is_none() || has_first_bodies || self.rig.camera.view != moment.drawing.view {
            self.scenario.get_or_insert_default();
            self.place_camera(&scene);
        }
        self.steer(ui, &response);
        if self.rig.advance(rect, &scene, ui.input(|input| input.stable_dt)) {
            ui.ctx().request_repaint();
        }

        let lens = Lens::new(self.rig.camera, rect);
        let Picture { ground, labels, front, tags } = paint(&lens, &scene, overview);
        let mut legend = Legend::new(ui, &lens);
        ui.painter_at(rect).add(ground);
        legend.area_labels(&labels[..labels.len().min(MOST_TAGS)]);
        ui.painter_at(rect).add(front);
        let pointer =
            response.interact_pointer_pos().or(response.hover_pos()).filter(|_| !response.dragged());
        let pointed = pointer.and_then(|pointer| picking::under(&lens, &scene, pointer));
        picking::announce(ui, &lens, &scene);
        self.write_corners(&mut legend, moment, caption, !overview.is_recorded);
        write_tags(&mut legend, &lens, &scene, pointed, &tags);

        let pointed = pointed.map(|target| target.body.subject);
        if pointed.is_some() {
            ui.ctx().set_cursor_icon(CursorIcon::PointingHand);
            if response.double_clicked() {
                self.set_following(true);
            }
        }
        if let Some(pointer) = pointer.filter(|_| response.secondary_clicked()) {
            let anchor = scene.selected_place().unwrap_or(lens.camera.focus);
            self.aim = Some(Aim { point: lens.point_level_with(pointer, anchor).into(), subject: pointed });
        }
        let is_adding = ui.input(|input| input.modifiers.command || input.modifiers.shift);
        let clicked = pointed.filter(|_| response.clicked());
        let picked = clicked
            .map(|subject| if is_adding { toggled(&moment.selection(), subject) } else { vec![subject] });
        let picked = picked.or(self.box_ui(ui, &response, &lens, &scene));
        (response, picked)
    }

    fn steer(&mut self, ui: &Ui, response: &Response) {
        if response.drag_started_by(PointerButton::Primary) {
            self.box_corner =
                ui.input(|input| input.pointer.press_origin().filter(|_| input.modifiers.command));
        }
        if response.dragged() && self.box_corner.is_none() {
            let is_plain =
                response.dragged_by(PointerButton::Primary) && !ui.input(|input| input.modifiers.shift);
            if is_plain && !self.rig.camera.is_flat() {
                self.rig.orbit(response.drag_delta());
            } else {
                self.rig.pan(response.rect, response.drag_delta());
            }
        }
        let zoom = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta().y / 300.0).exp());
        if let Some(pointer) =
            ui.ctx().pointer_latest_pos().filter(|_| response.contains_pointer() && zoom != 1.0)
        {
            self.rig.zoom(response.rect, pointer, zoom);
        }
        self.has_been_used |= response.dragged() || response.clicked();
    }

    fn write_corners(&self, legend: &mut Legend, moment: &Moment, caption: Option<&str>, has_orders: bool) {
        let is_flat = self.rig.camera.is_flat();
        legend.lines(&moment.drawing.legend);
        caption.into_iter().for_each(|caption| legend.caption(caption));
        if !moment.group.is_empty() {
            let hint = if has_orders { "; right-click for orders" } else { "" };
            let text = format!("{} agents selected{hint}", moment.group.len());
            legend.footnote(&text, theme::DARK.accent);
        } else if !self.has_been_used {
            let verb = if is_flat { "pan" } else { "orbit" };
            legend.footnote(&format!("Drag to {verb}, scroll to zoom, click an agent"), theme::DARK.muted);
        } else if has_orders && self.aim.is_none() {
            legend.footnote("Right-click for orders", theme::DARK.muted);
        }
        if is_flat {
            legend.scale_bar();
        }
    }

    /// Paints the selection box, and returns the agents in it once it is let go.
    fn box_ui(&mut self, ui: &Ui, response: &Response, lens: &Lens, scene: &Scene) -> Option<Vec<Subject>> {
        let corner = self.box_corner.take()?;
        let area =
            Rect::from_two_pos(corner, response.interact_pointer_pos().or(ui.ctx().pointer_latest_pos())?);
        if !response.dragged() {
            return Some(picking::within(lens, scene, area));
        }
        self.box_corner = Some(corner);
        let color = theme::DARK.accent;
        ui.painter_at(lens.rect).rect(area, 0, color.gamma_multiply(0.12), (1.0, color), StrokeKind::Inside);
        None
    }
}

/// The layers of one frame, from back to front. Labels and tags come most important first.
struct Picture {
    ground: Mesh,
    labels: Vec<Tag>,
    front: Mesh,
    tags: Vec<Tag>,
}

fn paint(lens: &Lens, scene: &Scene, overview: &Overview) -> Picture {
    let notes = overview.traces_now().flat_map(|trace| &trace.events).flat_map(|event| &event.notes);
    let of_leaves =
        notes.filter_map(|note| if let Note::Shape(shape) = note { Some(&**shape) } else { None });
    let shapes: Vec<&Shape> = scene.moment.drawing.shapes.iter().chain(of_leaves).collect();

    let mut brush = Brush { lens, mesh: Mesh::default() };
    backdrop::paint_backdrop(&mut brush);
    shapes.iter().for_each(|shape| shapes::paint_shape(&mut brush, scene, shape));
    effects::paint_trails(&mut brush, scene);
    effects::paint_tracks(&mut brush, scene, overview);
    let ground = std::mem::take(&mut brush.mesh);
    bodies::paint_bodies(&mut brush, scene);
    effects::paint_streaks(&mut brush, scene, &shapes);
    effects::paint_flashes(&mut brush, scene);
    let tags = markers::paint_markers(&mut brush, scene, overview, &shapes);
    Picture { ground, labels: markers::area_labels(lens, scene, &shapes), front: brush.mesh, tags }
}

/// Writes the name of the body under the pointer, and then `tags`. On a flat map the selected body's name
/// comes before them, so that it always has room, and the other names that still fit come last.
fn write_tags(legend: &mut Legend, lens: &Lens, scene: &Scene, pointed: Option<Target>, tags: &[Tag]) {
    let is_selected = |target: &Target| lens.is_flat && scene.moment.selected == Some(target.body.subject);
    if lens.is_flat
        && let Some(Target { body, at, radius }) = picking::in_view(lens, scene).find(is_selected)
    {
        legend.name(at, 1.3 * radius + 4.0, &scene.name(body.subject), true);
    }
    if let Some(Target { body, at, radius }) = pointed.filter(|target| !is_selected(target)) {
        let text = scene.name(body.subject);
        legend.tag(&Tag { at, radius: radius.min(30.0) + 4.0, text, color: theme::DARK.text });
    }
    tags.iter().take(MOST_TAGS).for_each(|tag| legend.tag(tag));
    if !lens.is_flat {
        return;
    }
    let mut targets: Vec<Target> = picking::in_view(lens, scene).take(MOST_NAMES + 1).collect();
    if targets.len() > MOST_NAMES {
        return;
    }
    let figures = targets.iter().filter(|target| scene::is_figure(target.body));
    legend.keep_clear(figures.map(|target| (target.at, target.radius)));
    let pointed = pointed.map(|target| target.body.subject);
    targets.retain(|target| !is_selected(target) && pointed != Some(target.body.subject));
    for Target { body, at, radius } in targets {
        legend.name(at, radius, &scene.name(body.subject), false);
    }
}
