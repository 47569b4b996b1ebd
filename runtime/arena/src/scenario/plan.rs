//! A scenario with its names resolved. Nothing here depends on the seed.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::Vec3;
use sortie::Span;
use sortie_drones::Team;
use sortie_language::declare::Located;

use super::mistakes::Mistakes;
use super::orders::Schedule;
use super::{classes, file, flat};
use crate::class::Class;
use crate::limits::{MAX_BODIES, MAX_STEPS, MAX_TEAMS};

#[derive(Debug)]
pub(super) struct ScenarioPlan {
    pub(super) seed: u64,
    pub(super) step: f64,
    pub(super) seconds: f64,
    pub(super) classes: Vec<Class>,
    pub(super) teams: Vec<String>,
    pub(super) groups: Vec<ShipGroup>,
    pub(super) asteroids: Vec<Located<file::Asteroid>>,
    pub(super) fields: Vec<Located<file::Field>>,
    pub(super) think: f64,
    pub(super) decisive: bool,
    pub(super) flat: bool,
    pub(super) grouping: file::Grouping,
    pub(super) schedule: Schedule,
}

/// One ship, squadron or swarm.
#[derive(Debug)]
pub(super) struct ShipGroup {
    pub(super) span: Span,
    pub(super) ship: file::Ship,
    pub(super) pattern: Pattern,
    pub(super) ids: Range<u64>,
    pub(super) class: usize,
    pub(super) team: Team,
    /// The first team of the alliance that its team is in.
    pub(super) alliance: Option<Team>,
    pub(super) heading: Option<Vec3>,
    /// The squadron members that differ from the rest, by member number: each one's class index and its own tree,
    /// if any.
    pub(super) mix: BTreeMap<usize, (usize, Option<Located<String>>)>,
}

impl ShipGroup {
    pub(super) fn side(&self) -> Team {
        self.alliance.unwrap_or(self.team)
    }

    /// Returns the class index and the tree of each ship, in id order.
    pub(super) fn classes_and_trees(&self) -> impl Iterator<Item = (usize, Option<&Located<String>>)> {
        (0..self.ids.clone().count()).map(|member| match self.mix.get(&member) {
            Some((class, tree)) => (*class, tree.as_ref().or(self.ship.tree.as_ref())),
            None => (self.class, self.ship.tree.as_ref()),
        })
    }

    pub(super) fn trees(&self) -> impl Iterator<Item = &Located<String>> {
        self.ship.tree.iter().chain(self.mix.values().filter_map(|(_, tree)| tree.as_ref()))
    }

    pub(super) fn largest_radius(&self, classes: &[Class]) -> f32 {
        self.mix.values().map(|(class, _)| classes[*class].radius).fold(classes[self.class].radius, f32::max)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Pattern {
    Alone,
    Squadron { flight_size: usize, scatter: Located<f32> },
    Swarm { radius: f32 },
}

impl ScenarioPlan {
    pub(super) fn new(mut file: file::Scenario, mistakes: &mut Mistakes) -> Self {
        if *file.seconds / file.step > MAX_STEPS as f64 {
            let message = format!(
                "{} s in steps of {} s is more than the limit of {MAX_STEPS} steps",
                *file.seconds, file.step
            );
            mistakes.add(file.seconds.span, message, "shorten the scenario, or lengthen its step");
        }
        let mut classes = classes::resolve(&file.classes, mistakes);
        if file.flat {
            flat::flatten_file(&mut file);
            flat::flatten_classes(&mut classes, &file.classes, mistakes);
        }
        let mut plan = Self {
            seed: file.seed,
            step: file.step,
            seconds: *file.seconds,
            classes,
            teams: Vec::new(),
            groups: Vec::new(),
            asteroids: file.asteroids,
            fields: file.fields,
            think: file.think,
            decisive: file.decisive,
            flat: file.flat,
            grouping: file.groups,
            schedule: Schedule::default(),
        };
        for ship in &file.ships {
            plan.add_group(ship.span, ship.ship(), Pattern::Alone, 1, mistakes);
        }
        for squadron in &file.squadrons {
            let pattern = Pattern::Squadron { flight_size: squadron.flight_size, scatter: squadron.scatter };
            plan.add_group(
                squadron.span,
                squadron.ship(),
                pattern,
                squadron.flights * squadron.flight_size,
                mistakes,
            );
            plan.mix_last_group(squadron, mistakes);
        }
        for swarm in &file.swarms {
            if swarm.goal.is_some() || swarm.route.is_some() || swarm.heading.is_some() {
                let help = "each ship heads for the point opposite its own; leave them out";
                mistakes.add(swarm.span, "a swarm takes no `goal`, `route` or `heading`".into(), help);
            }
            plan.add_group(
                swarm.span,
                swarm.ship(),
                Pattern::Swarm { radius: swarm.radius },
                swarm.count,
                mistakes,
            );
        }
        for field in plan.fields.iter().filter(|field| *field.max_radius < field.min_radius) {
            mistakes.add(field.max_radius.span, "`max_radius` is below `min_radius`".into(), "raise it");
        }
        plan.check_size(mistakes);
        plan.form_alliances(&file.allies, mistakes);

        plan.schedule = Schedule::new(&plan.groups, &file.wings, &file.script, mistakes);
        plan
    }

    pub(super) fn trees(&self) -> impl Iterator<Item = &Located<String>> {
        self.groups.iter().flat_map(ShipGroup::trees)
    }

    fn add_group(
        &mut self,
        span: Span,
        ship: file::Ship,
        pattern: Pattern,
        count: usize,
        mistakes: &mut Mistakes,
    ) {
        let class = classes::find(&self.classes, &ship.class, mistakes);
        self.check_speed(class, ship.speed, mistakes);
        let heading = ship.heading.as_ref().map(|heading| mistakes.direction("heading", heading));
        let first = self.groups.last().map_or(0, |group| group.ids.end);
        let team = self.team(&ship.team, mistakes);
        self.groups.push(ShipGroup {
            span,
            ship,
            pattern,
            ids: first..first + count as u64,
            class: class.unwrap_or(0),
            team,
            alliance: None,
            heading,
            mix: BTreeMap::new(),
        });
    }

    fn mix_last_group(&mut self, squadron: &file::Squadron, mistakes: &mut Mistakes) {
        for mix in &squadron.mix {
            let class = classes::find(&self.classes, &mix.class, mistakes);
            self.check_speed(class, squadron.speed, mistakes);
            let (Some(class), Some(group)) = (class, self.groups.last_mut()) else { continue };
            for member in &mix.members {
                let last = group.ids.clone().count() - 1;
                if **member > last {
                    let message = format!("the squadron has no member {}", **member);
                    mistakes.add(member.span, message, format!("its members are 0 to {last}"));
                } else if group.mix.insert(**member, (class, mix.tree.clone())).is_some() {
                    mistakes.add(member.span, format!("member {} is given twice", **member), "keep one");
                }
            }
        }
    }

    fn check_speed(&self, class: Option<usize>, speed: Located<f32>, mistakes: &mut Mistakes) {
        let Some(Class { name, specs, .. }) = class.map(|index| &self.classes[index]) else { return };
        if *speed > specs.top_speed {
            let message =
                format!("{} m/s is above the top speed of `{name}`, {} m/s", *speed, specs.top_speed);
            let help = format!("lower it, or add `classes: [Class(name: {name:?}, top_speed: {})]`", *speed);
            mistakes.add(speed.span, message, help);
        }
    }

    fn team(&mut self, name: &Located<String>, mistakes: &mut Mistakes) -> Team {
        let index = self.teams.iter().position(|team| *team == name.value).unwrap_or(self.teams.len());
        if index == MAX_TEAMS {
            mistakes.add(
                name.span,
                format!("more than the limit of {MAX_TEAMS} teams"),
                "let ships share a team",
            );
        } else if index == self.teams.len() {
            self.teams.push(name.value.clone());
        }
        Team(index as u16)
    }

    fn form_alliances(&mut self, allies: &[Vec<Located<String>>], mistakes: &mut Mistakes) {
        let mut alliances = vec![None; self.teams.len()];
        for names in allies {
            let mut first = None;
            for name in names {
                let Some(team) = self.teams.iter().position(|team| *team == name.value) else {
                    mistakes.unknown("team", name, self.teams.iter().map(String::as_str));
                    continue;
                };
                if alliances[team].replace(*first.get_or_insert(Team(team as u16))).is_some() {
                    let message = format!("the team `{}` is in `allies` twice", name.value);
                    mistakes.add(
                        name.span,
                        message,
                        "a team has one alliance: put all its allies in one list",
                    );
                }
            }
            if let [alone] = &names[..] {
                let message = format!("the team `{}` has no ally in its list", alone.value);
                mistakes.add(alone.span, message, r#"put allies in one list, as in `[["blue", "green"]]`"#);
            }
        }
        for group in &mut self.groups {
            group.alliance = alliances.get(usize::from(group.team.0)).copied().flatten();
        }
    }

    fn check_size(&self, mistakes: &mut Mistakes) {
        let parts = |(class, _): (usize, _)| 1 + self.classes[class].hard_points.len() as u64;
        let ships = self.groups.iter().map(|group| (group.span, group.classes_and_trees().map(parts).sum()));
        let asteroids = self.asteroids.iter().map(|asteroid| (asteroid.span, 1));
        let fields = self.fields.iter().map(|field| (field.span, field.count as u64));
        let mut total = 0;
        for (span, count) in ships.chain(asteroids).chain(fields) {
            total += count;
            if total > MAX_BODIES as u64 {
                let message = format!("this makes {total} bodies, more than the limit of {MAX_BODIES}");
                return mistakes.add(span, message, "ships, asteroids and hard points all count");
            }
        }
    }
}
