//! A scenario with its names resolved. Nothing here depends on the seed.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::Vec3;
use sortie::Span;
use sortie_drones::{BodyId, Team};
use sortie_language::declare::Located;

use super::mistakes::Mistakes;
use super::{classes, file};
use crate::Intervention;
use crate::class::Class;
use crate::limits::{MAX_BODIES, MAX_STEPS, MAX_TEAMS};

#[derive(Debug)]
pub(super) struct Plan {
    pub(super) seed: u64,
    pub(super) step: f64,
    pub(super) seconds: f64,
    pub(super) classes: Vec<Class>,
    pub(super) teams: Vec<String>,
    pub(super) groups: Vec<Group>,
    pub(super) asteroids: Vec<Located<file::Asteroid>>,
    pub(super) fields: Vec<Located<file::Field>>,
    /// When, to which ids, and what.
    pub(super) script: Vec<(f64, Range<u64>, Intervention)>,
}

/// One ship, squadron or swarm.
#[derive(Debug)]
pub(super) struct Group {
    pub(super) span: Span,
    pub(super) ship: file::Ship,
    pub(super) pattern: Pattern,
    pub(super) ids: Range<u64>,
    pub(super) class: usize,
    pub(super) team: Team,
    pub(super) heading: Vec3,
    pub(super) mission: Option<BodyId>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Pattern {
    Alone,
    Squadron { flight_size: usize, scatter: Located<f32> },
    Swarm { radius: f32 },
}

type Names = BTreeMap<String, Range<u64>>;

impl Plan {
    pub(super) fn new(file: file::Scenario, mistakes: &mut Mistakes) -> Self {
        if *file.seconds / file.step > MAX_STEPS as f64 {
            let message = format!(
                "{} s in steps of {} s is more than the limit of {MAX_STEPS} steps",
                *file.seconds, file.step
            );
            mistakes.add(file.seconds.span, message, "shorten the scenario, or lengthen its step");
        }
        let mut plan = Self {
            seed: file.seed,
            step: file.step,
            seconds: *file.seconds,
            classes: classes::resolve(&file.classes, mistakes),
            teams: Vec::new(),
            groups: Vec::new(),
            asteroids: file.asteroids,
            fields: file.fields,
            script: Vec::new(),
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
        }
        for swarm in &file.swarms {
            if swarm.goal.is_some() || swarm.heading.is_some() {
                let help = "each ship heads for the point opposite its own; leave them out";
                mistakes.add(swarm.span, "a swarm takes no `goal` or `heading`".into(), help);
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

        let names = plan.names(mistakes);
        for group in &mut plan.groups {
            let mission =
                group.ship.mission.as_ref().and_then(|name| find(&names, "mission target", name, mistakes));
            if let (Some(ids), Some(name)) = (&mission, &group.ship.mission)
                && *ids == group.ids
            {
                mistakes.add(
                    name.span,
                    format!("`{}` is its own mission target", name.value),
                    "name another ship",
                );
            }
            group.mission = mission.map(|ids| BodyId(ids.start));
        }
        for cue in &file.script {
            plan.add_cue(cue, &names, mistakes);
        }
        plan.script.sort_by(|a, b| a.0.total_cmp(&b.0));
        plan
    }

    pub(super) fn trees(&self) -> impl Iterator<Item = &Located<String>> {
        self.groups.iter().filter_map(|group| group.ship.tree.as_ref())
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
        if let Some(class) =
            class.map(|index| &self.classes[index]).filter(|class| *ship.speed > class.specs.top_speed)
        {
            let message = format!(
                "{} m/s is above the top speed of `{}`, {} m/s",
                *ship.speed, class.name, class.specs.top_speed
            );
            let help = format!(
                "lower it, or add `classes: [Class(name: {:?}, top_speed: {})]`",
                class.name, *ship.speed
            );
            mistakes.add(ship.speed.span, message, help);
        }
        let towards_goal =
            ship.goal.and_then(|goal| (Vec3::from(goal) - Vec3::from(ship.at)).try_normalize());
        let heading =
            ship.heading.as_ref().map(|heading| mistakes.direction("heading", heading)).or(towards_goal);
        let first = self.groups.last().map_or(0, |group| group.ids.end);
        let team = self.team(&ship.team, mistakes);
        self.groups.push(Group {
            span,
            ship,
            pattern,
            ids: first..first + count as u64,
            class: class.unwrap_or(0),
            team,
            heading: heading.unwrap_or(Vec3::X),
            mission: None,
        });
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

    fn check_size(&self, mistakes: &mut Mistakes) {
        let parts = |group: &Group| 1 + self.classes[group.class].hard_points.len() as u64;
        let ships =
            self.groups.iter().map(|group| (group.span, (group.ids.end - group.ids.start) * parts(group)));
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

    fn names(&self, mistakes: &mut Mistakes) -> Names {
        let mut names = Names::new();
        for group in &self.groups {
            if let Some(name) = &group.ship.name
                && names.insert(name.value.clone(), group.ids.clone()).is_some()
            {
                mistakes.add(
                    name.span,
                    format!("the name `{}` is used twice", name.value),
                    "rename one of them",
                );
            }
        }
        names
    }

    fn add_cue(&mut self, cue: &file::Cue, names: &Names, mistakes: &mut Mistakes) {
        let Some(mut ids) = find(names, "ship", &cue.ship, mistakes) else { return };
        if let Some(member) = cue.member {
            let Some(id) = ids.clone().nth(*member) else {
                let message = format!("`{}` has no member {}", cue.ship.value, *member);
                return mistakes.add(
                    member.span,
                    message,
                    format!("its members are 0 to {}", ids.end - ids.start - 1),
                );
            };
            ids = id..id + 1;
        }
        let changes = [
            cue.goal.map(|goal| Intervention::Goal(goal.into())),
            cue.fuel.map(Intervention::Fuel),
            cue.structure.map(Intervention::Structure),
            cue.ammo.map(Intervention::Ammo),
            cue.missiles.map(Intervention::Missiles),
        ];
        if changes.iter().all(Option::is_none) {
            let help = "give it a `goal`, `fuel`, `structure`, `ammo` or `missiles`";
            mistakes.add(cue.ship.span, "this cue changes nothing".into(), help);
        }
        self.script.extend(changes.into_iter().flatten().map(|change| (*cue.after, ids.clone(), change)));
    }
}

fn find(names: &Names, what: &str, name: &Located<String>, mistakes: &mut Mistakes) -> Option<Range<u64>> {
    let ids = names.get(name.as_str()).cloned();
    if ids.is_none() {
        mistakes.unknown(what, name, names.keys().map(String::as_str));
    }
    ids
}
