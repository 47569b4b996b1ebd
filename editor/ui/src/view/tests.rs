use std::sync::Arc;

use egui::{Pos2, Rect, pos2};
use glam::Vec3;
use sortie::draw::{Body, Cuboid, FlashStyle, Form, Look, Mark, Shape, Subject, View};
use sortie_sim::timeline::Moment;

use super::camera::Rig;
use super::lens::Lens;
use super::paint;
use super::scene::Scene;
use crate::live::game::Overview;

const VIEWS: [View; 4] = [View::Flat, View::FlatYDown, View::Above, View::Space];
const RECT: Rect = Rect::from_min_max(Pos2::ZERO, pos2(800.0, 600.0));

/// Returns a world of two pawns, of which the first is selected. Everything is `scale` times its usual size.
fn world(view: View, scale: f32) -> Moment {
    let mut moment = Moment { selected: Some(Subject::Thing(0)), ..Moment::default() };
    moment.drawing.view = view;
    moment.drawing.body(Body::thing(0, [-20.0 * scale; 3]).radius(0.5 * scale));
    moment.drawing.body(Body::thing(1, [20.0 * scale; 3]).radius(0.5 * scale));
    moment
}

/// Returns a camera that has come to rest with everything in view.
fn fitted(moment: &Moment) -> Rig {
    let scene = Scene::new(moment, 0.0);
    let mut rig = Rig::new(&scene);
    rig.show_everything();
    assert!(!rig.advance(RECT, &scene, 10.0));
    rig
}

fn vertex_count(rig: &Rig, moment: &Moment) -> usize {
    let picture = paint(&Lens::new(rig.camera, RECT), &Scene::new(moment, 0.01), &Overview::default());
    let mut mesh = picture.ground;
    mesh.append(picture.front);
    assert!(mesh.is_valid() && mesh.vertices.iter().all(|vertex| vertex.pos.is_finite()));
    mesh.vertices.len()
}

fn looks(size: f32) -> [Look; 5] {
    let outline = vec![[size, 0.0], [-size, size], [-0.5, 0.0]];
    let boxes = Arc::new([Cuboid { center: [0.0; 3], half: [size; 3] }]);
    [Look::Pawn, Look::Craft(outline.into()), Look::Boxes(boxes), Look::Rock, Look::Lamp]
}

/// Returns every form with every stroke, reaching `size` from the origin.
fn shapes(size: f32) -> Vec<Shape> {
    let corners = [[0.0; 3], [size, 0.0, 1.0], [1.0, size, size]];
    let solid = [
        Shape::line(corners),
        Shape::circle([0.0; 3], size),
        Shape::rect([0.0; 3], [size; 3]),
        Shape::polygon(corners),
        Shape::mesh([corners]),
        Shape::pin([size; 3]),
        Shape::from(Form::Streak { at: [0.0; 3], length: size, has_flame: false }).velocity([size; 3]),
    ];
    solid.into_iter().flat_map(|shape| [shape.clone().outlined(), shape.clone().dashed(), shape]).collect()
}

fn flashes(size: f32) -> [Mark; 3] {
    let styles = [FlashStyle::Glow, FlashStyle::Blast, FlashStyle::Ripple];
    styles.map(|style| Mark::new("bang").minor().at([0.0; 3]).flash(style, size, 0.02))
}

#[test]
fn every_look_form_and_flash_is_painted_in_every_view() {
    for view in VIEWS {
        let rig = fitted(&world(view, 1.0));
        let bare = vertex_count(&rig, &world(view, 1.0));
        let is_painted = |add: &dyn Fn(&mut Moment)| {
            let mut moment = world(view, 1.0);
            add(&mut moment);
            vertex_count(&rig, &moment) > bare
        };
        for look in looks(1.0) {
            let body = Body::thing(2, [0.0; 3]).look(look);
            assert!(is_painted(&|moment| moment.drawing.body(body.clone())), "{view:?} {body:?}");
            assert!(!is_painted(&|moment| moment.drawing.body(body.clone().absent("away"))));
        }
        for shape in shapes(5.0) {
            assert!(is_painted(&|moment| moment.drawing.shape(shape.clone())), "{view:?} {shape:?}");
        }
        for mark in flashes(5.0) {
            assert!(is_painted(&|moment| moment.trails.flashes.push_back((0.0, mark.clone()))), "{mark:?}");
        }
    }
}

#[test]
fn bad_numbers_reach_neither_the_mesh_nor_the_camera() {
    for view in VIEWS {
        for bad in [f32::NAN, f32::INFINITY, f32::MIN, 1e30, 0.0, -1.0] {
            let mut moment = world(view, 1.0);
            for (id, look) in std::iter::zip((2..).step_by(2), looks(bad)) {
                let body = Body::thing(id, [0.0; 3]).look(look.clone()).radius(bad).health(bad);
                moment.drawing.body(body.facing([bad; 3]).up([bad; 3]).velocity([bad; 3]));
                moment.drawing.body(Body::thing(id + 1, [bad; 3]).look(look));
            }
            moment.drawing.shapes = shapes(bad);
            let empty = [Form::Line(Vec::new()), Form::Polygon(Vec::new()), Form::Mesh(Vec::new())];
            moment.drawing.shapes.extend(empty.map(|form| Shape::from(form).label("nothing")));
            moment.trails.flashes.extend(flashes(bad).map(|mark| (0.0, mark)));
            let rig = fitted(&moment);
            assert!(rig.camera.focus.length() < 1.0 && rig.camera.distance < 500.0, "{view:?} {bad}");
            assert!(vertex_count(&rig, &moment) < 100_000, "{view:?} {bad}");
        }
    }
}

#[test]
fn world_of_any_scale_fills_the_view() {
    for (view, scale) in VIEWS.into_iter().flat_map(|view| [(view, 0.001), (view, 1.0), (view, 1e5)]) {
        let moment = world(view, scale);
        let lens = Lens::new(fitted(&moment).camera, RECT);
        let [a, b] = [0, 1].map(|index| lens.project_within(moment.drawing.bodies[index].at.into(), 0.0));
        assert!(a.unwrap().distance(b.unwrap()) > 300.0, "{view:?} {scale}");
    }
}

#[test]
fn flat_map_has_its_axes_and_zooms_about_the_pointer() {
    for view in [View::Flat, View::FlatYDown, View::Above] {
        let (mut rig, pointer) = (fitted(&world(view, 1.0)), pos2(600.0, 500.0));
        let point = Lens::new(rig.camera, RECT).point_level_with(pointer, Vec3::ZERO);
        assert!(point.x > 0.0 && point.dot(view.down().into()) > 0.0, "{view:?}");
        let before = rig.camera.distance;
        rig.zoom(RECT, pointer, 2.0);
        assert_eq!(rig.camera.distance, before / 2.0);
        assert!(Lens::new(rig.camera, RECT).project(point).unwrap().distance(pointer) < 0.01, "{view:?}");
    }
}

#[test]
fn label_lies_on_the_ground_above_a_small_area_and_in_the_middle_of_a_large_one() {
    let mut moment = world(View::Flat, 1.0);
    moment.drawing.shape(Shape::circle([0.0; 3], 15.0).label("hall"));
    moment.drawing.shape(Shape::circle([0.0; 3], 1.0).label("stool"));
    let lens = Lens::new(fitted(&moment).camera, RECT);
    let picture = paint(&lens, &Scene::new(&moment, 0.0), &Overview::default());
    let [stool, hall] = &picture.labels[..] else { panic!("each area has a label") };
    let middle = lens.project(Vec3::ZERO).unwrap();
    assert!(stool.at.y < middle.y - lens.scale(Vec3::ZERO) && hall.at.distance(middle) < 0.01);
    assert!(picture.tags.is_empty());
}

#[test]
fn flat_map_keeps_the_ghost_in_view() {
    let (moment, ghost) = (world(View::Flat, 1.0), Vec3::new(300.0, 0.0, 0.0));
    let (mut rig, mut scene) = (fitted(&moment), Scene::new(&moment, 0.0));
    scene.ghost = Some(ghost);
    rig.advance(RECT, &scene, 10.0);
    assert!(Lens::new(rig.camera, RECT).project_within(ghost, 0.0).is_some());
}
