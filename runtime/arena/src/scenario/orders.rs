//! A scenario's orders and cues, with their names resolved.

use std::ops::Range;

use glam::Vec3;
use sortie::Span;
use sortie_drones::BodyId;

use super::file;
use super::mistakes::Mistakes;
use super::plan::ShipGroup;
use super::wings::NameTable;
use crate::limits::MAX_ROUTE;
use crate::world::Unit;
use crate::{Intervention, Order};

/// All the orders and scripted changes of a scenario.
#[derive(Debug, Default)]
pub(super) struct Schedule {
    pub(super) name_table: NameTable,
    /// Sorted by time, with the starting orders first.
    pub(super) orders: Vec<PlannedOrder>,
    /// The time in seconds, the body ids and the change of each intervention, sorted by time.
    pub(super) changes: Vec<(f64, Range<u64>, Intervention)>,
}

/// An order, and where the file gives it.
#[derive(Debug)]
pub(super) struct PlannedOrder {
    /// The time of the order's cue in seconds, or `None` for a starting order.
    pub(super) after: Option<f64>,
    pub(super) to: Unit,
    /// The indices of the plan's groups that receive the order.
    pub(super) groups: Vec<usize>,
    pub(super) order: Order,
    /// The unit that a mission names.
    pub(super) against: Option<Unit>,
    pub(super) span: Span,
}

impl Schedule {
    pub(super) fn new(
        groups: &[ShipGroup],
        wings: &[file::Wing],
        script: &[file::Cue],
        mistakes: &mut Mistakes,
    ) -> Self {
        let mut schedule = Self { name_table: NameTable::new(groups, wings, mistakes), ..Self::default() };
        // Outer wings go first, so that a member's own orders override its wing's.
        let mut wings: Vec<_> = wings
            .iter()
            .filter_map(|wing| Some((wing, schedule.name_table.get(&wing.name)?.clone())))
            .collect();
        wings.sort_by_key(|(_, named)| match named.unit {
            Unit::Wing(index) => schedule.name_table.wings[index].depth,
            Unit::Ships(_) => u8::MAX,
        });
        for (wing, named) in wings {
            schedule.add(groups, None, &named.unit, &named.groups, wing.orders(), mistakes);
        }
        for (index, group) in groups.iter().enumerate() {
            schedule.add(
                groups,
                None,
                &Unit::Ships(group.ids.clone()),
                &[index],
                group.ship.orders(),
                mistakes,
            );
        }
        script.iter().for_each(|cue| schedule.add_cue(groups, cue, mistakes));
        schedule.orders.sort_by(|a, b| a.after.unwrap_or(-1.0).total_cmp(&b.after.unwrap_or(-1.0)));
        schedule.changes.sort_by(|a, b| a.0.total_cmp(&b.0));
        schedule
    }

    /// Returns the first point that each group's starting orders send it to.
    pub(super) fn first_goals(&self, groups: usize) -> Vec<Option<Vec3>> {
        let mut goals = vec![None; groups];
        for written in self.orders.iter().filter(|written| written.after.is_none()) {
            let goal = match &written.order {
                Order::Goal(goal) => Some(*goal),
                Order::Route(points) => points.first().copied(),
                _ => continue,
            };
            written.groups.iter().for_each(|&group| goals[group] = goal);
        }
        goals
    }

    /// Adds the orders in `written`. Returns whether there were any.
    fn add(
        &mut self,
        all: &[ShipGroup],
        after: Option<f64>,
        to: &Unit,
        groups: &[usize],
        written: file::Orders,
        mistakes: &mut Mistakes,
    ) -> bool {
        let (mut orders, mut against) = (Vec::new(), None);
        orders.extend(written.goal.map(|goal| (Order::Goal(goal.value.into()), goal.span)));
        if let Some(route) = written.route {
            if written.goal.is_some() {
                mistakes.add(route.span, "this has both a `goal` and a `route`".into(), "keep one of them");
            } else if !(1..=MAX_ROUTE).contains(&route.len()) {
                let message = format!("a route has 1 to {MAX_ROUTE} points, not {}", route.len());
                mistakes.add(route.span, message, "write them as `[(0, 0, 0), (900, 0, 0)]`");
            }
            orders.push((Order::Route(route.iter().map(|&point| point.into()).collect()), route.span));
        }
        if let Some(name) = written.mission {
            let target = self.name_table.find("mission target", name, mistakes);
            let first = target.and_then(|target| target.ids(all).next()).map(|ids| ids.start);
            let is_own = |id: u64| match to {
                Unit::Ships(ids) => ids.contains(&id),
                Unit::Wing(_) => groups.iter().any(|&group| all[group].ids.contains(&id)),
            };
            if first.is_some_and(is_own) {
                mistakes.add(
                    name.span,
                    format!("`{}` is its own mission target", name.value),
                    "name another ship",
                );
            }
            against = target.map(|target| target.unit.clone());
            orders.push((Order::Mission(first.map(BodyId)), name.span));
        }
        orders.extend(written.stance.map(|stance| (Order::Stance(stance), Span::default())));
        orders.extend(written.recall.map(|recall| (Order::Recall(recall.value), recall.span)));
        let has_any = !orders.is_empty();
        let written = |(order, span)| {
            let against = against.clone().filter(|_| matches!(order, Order::Mission(_)));
            PlannedOrder { after, to: to.clone(), groups: groups.to_vec(), order, against, span }
        };
        self.orders.extend(orders.into_iter().map(written));
        has_any
    }

    fn add_cue(&mut self, all: &[ShipGroup], cue: &file::Cue, mistakes: &mut Mistakes) {
        let Some(named) = self.name_table.find("ship", &cue.ship, mistakes).cloned() else { return };
        let (mut to, mut ids): (_, Vec<_>) = (named.unit.clone(), named.ids(all).collect());
        if let Some(member) = cue.member {
            let members = ids.iter().cloned().flatten();
            let Some(id) = members.clone().nth(*member) else {
                let message = format!("`{}` has no member {}", cue.ship.value, *member);
                let help = format!("its members are 0 to {}", members.count().saturating_sub(1));
                return mistakes.add(member.span, message, help);
            };
            (to, ids) = (Unit::Ships(id..id + 1), std::iter::once(id..id + 1).collect());
        }
        let changes = [
            cue.fuel.map(Intervention::Fuel),
            cue.structure.map(Intervention::Structure),
            cue.ammo.map(Intervention::Ammo),
            cue.missiles.map(Intervention::Missiles),
        ];
        let has_orders = self.add(all, Some(*cue.after), &to, &named.groups, cue.orders(), mistakes);
        if !has_orders && changes.iter().all(Option::is_none) {
            let help = "give it an order such as a `goal`, or `fuel`, `structure`, `ammo` or `missiles`";
            mistakes.add(cue.ship.span, "this cue changes nothing".into(), help);
        }
        for change in changes.into_iter().flatten() {
            self.changes.extend(ids.iter().map(|ids| (*cue.after, ids.clone(), change)));
        }
    }
}
