//! The bodies that can be selected, as the pointer and screen readers find them.

use egui::{Pos2, Rect, Role, Sense, Ui, Vec2, WidgetInfo};
use sortie::draw::{Body, Subject};

use super::bodies::radius_on_screen;
use super::lens::Lens;
use super::scene::{Scene, is_figure};

/// How near a click must come to a body, in screen points.
const REACH: f32 = 14.0;
/// Among more bodies than this, screen readers are not told of each.
const MOST_ANNOUNCED: usize = 100;

/// A body that can be selected, with its center and its radius on the screen.
#[derive(Clone, Copy)]
pub(super) struct Target<'m> {
    pub(super) body: &'m Body,
    pub(super) at: Pos2,
    pub(super) radius: f32,
}

/// Returns `subjects` with `subject` added or taken out, in order.
pub(crate) fn toggled(subjects: &[Subject], subject: Subject) -> Vec<Subject> {
    let mut subjects = subjects.to_vec();
    match subjects.binary_search(&subject) {
        Ok(index) => _ = subjects.remove(index),
        Err(index) => subjects.insert(index, subject),
    }
    subjects
}

pub(super) fn in_view<'m>(lens: &Lens, scene: &Scene<'m>) -> impl Iterator<Item = Target<'m>> {
    scene.bodies().filter(|body| body.is_selectable()).filter_map(|body| {
        let place = scene.place(body);
        Some(Target {
            body,
            at: lens.project_within(place, 0.0)?,
            radius: radius_on_screen(lens, body, place),
        })
    })
}

/// Returns the body under `pointer`. A figure comes before the larger thing behind it.
pub(super) fn under<'m>(lens: &Lens, scene: &Scene<'m>, pointer: Pos2) -> Option<Target<'m>> {
    let near = in_view(lens, scene).filter(|target| {
        // Boxes seldom fill their radius.
        let share = if is_figure(target.body) || lens.is_flat { 1.0 } else { 0.5 };
        target.at.distance(pointer) < REACH.max(share * target.radius)
    });
    near.min_by_key(|target| (!is_figure(target.body), (16.0 * target.at.distance(pointer)) as u32))
}

/// Returns the bodies in `area` that have an agent.
pub(super) fn within(lens: &Lens, scene: &Scene, area: Rect) -> Vec<Subject> {
    let inside =
        in_view(lens, scene).filter(|target| target.body.agent.is_some() && area.contains(target.at));
    let mut bodies: Vec<&Body> = inside.map(|target| target.body).collect();
    // In a fight any box holds both sides, and it is the selected body's side that is meant.
    let side = scene.moment.selected.and_then(|selected| scene.moment.body(selected)).map(|body| body.color);
    if bodies.iter().any(|body| Some(body.color) == side) {
        bodies.retain(|body| Some(body.color) == side);
    }
    bodies.iter().map(|body| body.subject).collect()
}

/// Tells screen readers of the bodies in view.
pub(super) fn announce(ui: &Ui, lens: &Lens, scene: &Scene) {
    if scene.moment.drawing.bodies.len() > MOST_ANNOUNCED {
        return;
    }
    for Target { body, at, .. } in in_view(lens, scene) {
        let rect = Rect::from_center_size(at, Vec2::splat(REACH));
        ui.interact(rect, ui.scope_id().with(body.subject), Sense::hover()).widget_info(|| {
            WidgetInfo::labeled(Role::Image, true, format!("{} in view", scene.name(body.subject)))
        });
    }
}
