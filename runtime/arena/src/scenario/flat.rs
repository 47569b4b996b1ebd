//! Presses a scenario into the plane y = 0, so that any scenario and any stock class can be played flat.

use glam::{Quat, Vec3};
use sortie_drones::geometry::HullBox;
use sortie_language::declare::Located;

use super::file;
use super::mistakes::Mistakes;
use crate::class::{Class, HardPoint};

/// Sets the y of every place, direction and velocity of the file's bodies to 0. Orders are flattened as they are
/// given.
pub(super) fn flatten_file(file: &mut file::Scenario) {
    let ships = file.ships.iter_mut().map(|ship| (&mut ship.value.at, &mut ship.value.heading));
    let squadrons = file.squadrons.iter_mut().map(|ship| (&mut ship.value.at, &mut ship.value.heading));
    let swarms = file.swarms.iter_mut().map(|ship| (&mut ship.value.at, &mut ship.value.heading));
    for (at, heading) in ships.chain(squadrons).chain(swarms) {
        at[1] = 0.0;
        // A heading that is straight up or down says nothing about the plane.
        heading.take_if(|heading| matches!(heading.value, [0.0, y, 0.0] if y != 0.0));
        heading.iter_mut().for_each(|heading| heading.value[1] = 0.0);
    }
    for Located { value: asteroid, .. } in &mut file.asteroids {
        (asteroid.at[1], asteroid.velocity[1]) = (0.0, 0.0);
    }
    for Located { value: field, .. } in &mut file.fields {
        (field.at[1], field.half[1]) = (0.0, 0.0);
    }
}

/// Centres each hull on the plane, moves the hard points to its edge, and drops the landing zones above and below
/// it. A carrier of the file's own that is left with no zone is a mistake.
pub(super) fn flatten_classes(classes: &mut [Class], written: &[file::Class], mistakes: &mut Mistakes) {
    for Class { name, shape, hard_points, .. } in classes {
        shape.boxes.iter_mut().for_each(|part| part.centre.y = 0.0);
        hard_points.iter_mut().for_each(|point| move_to_edge(point, &shape.boxes));
        let is_carrier = !shape.zones.is_empty();
        shape.zones.retain(|zone| zone.approach.y == 0.0 && zone.touchdown.y == 0.0);
        if is_carrier
            && shape.zones.is_empty()
            && let Some(entry) = written.iter().find(|entry| entry.name.value == *name)
        {
            let message = format!("the scenario is flat, but `{name}` has no landing zone at y = 0");
            mistakes.add(entry.name.span, message, "give it a zone on a flank, with both points at y = 0");
        }
    }
}

/// Moves a hard point that is above or below the plane to the nearest outer side of the hull, facing out.
fn move_to_edge(point: &mut HardPoint, boxes: &[HullBox]) {
    /// Further from a hull's centre than any box reaches, in metres.
    const OUTSIDE: f32 = 32768.0;
    if point.at.y == 0.0 && point.outward.y == 0.0 {
        return;
    }
    let at = point.at.with_y(0.0);
    let depth = |outward: Vec3| {
        let in_line = boxes.iter().filter(|part| part.cast(at, outward * OUTSIDE, 0.0).is_some());
        in_line.map(|part| (part.centre - at).dot(outward) + part.half.dot(outward.abs())).fold(0.0, f32::max)
    };
    let sides = [Vec3::Z, Vec3::NEG_Z, Vec3::X, Vec3::NEG_X];
    point.outward = sides.into_iter().min_by(|&a, &b| depth(a).total_cmp(&depth(b))).unwrap_or(Vec3::Z);
    point.at = at + point.outward * depth(point.outward);
}

/// Returns the part of `rotation` that turns about y.
pub(super) fn flatten_rotation(rotation: Quat) -> Quat {
    let twist = glam::Vec4::new(0.0, rotation.y, 0.0, rotation.w);
    twist.try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
}
