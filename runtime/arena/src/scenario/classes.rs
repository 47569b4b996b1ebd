//! A scenario's own classes, and its changes to the stock ones.

use std::collections::BTreeSet;

use sortie::Symbol;
use sortie_drones::geometry::{HullBox, LandingZone};
use sortie_language::declare::Located;

use super::file;
use super::mistakes::Mistakes;
use crate::class::{Class, HardPoint};
use crate::limits::{MAX_CLASSES, MAX_PARTS, MAX_SHOT_SECONDS};

/// Returns the stock classes with the file's changes applied, followed by the file's new classes.
pub(super) fn resolve(written: &[file::Class], mistakes: &mut Mistakes) -> Vec<Class> {
    let (mut classes, mut seen) = (Class::stock(), BTreeSet::new());
    if let Some(extra) = written.get(MAX_CLASSES) {
        mistakes.add(
            extra.name.span,
            format!("more than the limit of {MAX_CLASSES} classes"),
            "let ships share a class",
        );
    }
    for entry in written.iter().take(MAX_CLASSES) {
        let name = &entry.name;
        if !seen.insert(name.as_str()) {
            mistakes.add(
                name.span,
                format!("the class `{}` is given twice", name.value),
                "merge the two, or rename one",
            );
        }
        if Symbol::new(name).is_err() {
            let message = format!("this class name is longer than the limit of {} bytes", Symbol::MAX_BYTES);
            mistakes.add(name.span, message, "shorten it");
        }
        let replaced = classes.iter().position(|class| class.name == name.value);
        let base =
            entry.like.as_ref().and_then(|like| find(&classes, like, mistakes)).or(replaced).unwrap_or(0);
        let class = apply_changes(classes[base].clone(), entry, mistakes);
        match replaced {
            Some(index) => classes[index] = class,
            None => classes.push(class),
        }
    }
    classes
}

pub(super) fn find(classes: &[Class], name: &Located<String>, mistakes: &mut Mistakes) -> Option<usize> {
    let index = classes.iter().position(|class| class.name == name.value);
    if index.is_none() {
        mistakes.unknown("class", name, classes.iter().map(|class| class.name.as_str()));
    }
    index
}

fn apply_changes(mut class: Class, entry: &file::Class, mistakes: &mut Mistakes) -> Class {
    macro_rules! take {
        ($into:expr => $($field:ident),*) => { $($into.$field = entry.$field.unwrap_or($into.$field);)* };
    }
    class.name.clone_from(&entry.name);
    take!(class => radius, strength, endurance, ammo, reload, damage, disables, missiles, missile_reload, missile_damage, warhead);
    class.rearm = entry.rearm.or(class.rearm);
    take!(class.specs => cruise, top_speed, acceleration, sight, gun_range, shot_speed);
    class.specs.turn_rate = entry.turn_rate.map_or(class.specs.turn_rate, f32::to_radians);
    if class.specs.cruise > class.specs.top_speed {
        let (cruise, top_speed) = (class.specs.cruise, class.specs.top_speed);
        let message =
            format!("`{}` cruises at {cruise} m/s, above its top speed of {top_speed} m/s", class.name);
        mistakes.add(entry.name.span, message, "lower `cruise`, or raise `top_speed`");
    }

    if class.specs.gun_range > MAX_SHOT_SECONDS * class.specs.shot_speed {
        let message = format!(
            "the shots of `{}` would fly for more than the limit of {MAX_SHOT_SECONDS} s",
            class.name
        );
        mistakes.add(entry.name.span, message, "lower `gun_range`, or raise `shot_speed`");
    }

    if let Some(boxes) = parts(&entry.hull, "hull boxes", mistakes) {
        class.shape.boxes =
            boxes.iter().map(|part| HullBox { centre: part.centre.into(), half: part.half.into() }).collect();
    }
    if let Some(zones) = parts(&entry.zones, "landing zones", mistakes) {
        let zone = |zone: &file::Zone| LandingZone {
            approach: zone.approach.into(),
            touchdown: zone.touchdown.into(),
        };
        class.shape.zones = zones.iter().map(zone).collect();
    }
    if let Some(points) = parts(&entry.hard_points, "hard points", mistakes) {
        let point = |point: &file::HardPoint| HardPoint {
            at: point.at.into(),
            outward: mistakes.direction("outward", &point.outward),
            radius: point.radius,
            strength: point.strength,
        };
        class.hard_points = points.iter().map(point).collect();
    }
    if class.shape.boxes.is_empty() && !(class.shape.zones.is_empty() && class.hard_points.is_empty()) {
        let message =
            format!("`{}` has landing zones or hard points, but no hull to put them on", class.name);
        mistakes.add(entry.name.span, message, "add `hull: [HullBox(half: (100, 20, 40))]`");
    }
    let corners = class.shape.boxes.iter().map(|part| (part.centre.abs() + part.half).length().ceil());
    // A ship looks for its hard points within its radius.
    let mounts = class.hard_points.iter().map(|point| point.at.length().ceil());
    class.radius = corners.chain(mounts).fold(class.radius, f32::max);
    class
}

fn parts<'a, T>(list: &'a Option<Located<Vec<T>>>, what: &str, mistakes: &mut Mistakes) -> Option<&'a [T]> {
    let list = list.as_ref()?;
    if list.len() > MAX_PARTS {
        let message = format!("{} {what} is more than the limit of {MAX_PARTS}", list.len());
        mistakes.add(list.span, message, "use fewer");
        return None;
    }
    Some(list)
}
