//! Resolves the names in a scenario, and builds its wings.
//!
//! A wing may name another wing that is written later, so one pass in file order would not do. Wings are resolved
//! in rounds, innermost first. A wing that is still unresolved after the last round is in a cycle or is nested too
//! deeply.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use sortie_drones::{BodyId, Wing};
use sortie_language::declare::Located;

use super::file;
use super::mistakes::Mistakes;
use super::plan::{Pattern, ShipGroup};
use crate::limits::{MAX_DEPTH, MAX_MEMBERS, MAX_WINGS};
use crate::world::{Formation, Member, Unit};

/// What a name stands for.
#[derive(Clone, Debug)]
pub(super) struct NamedUnit {
    pub(super) unit: Unit,
    /// The indices of its ships, squadrons and swarms among the plan's groups, with the leader first.
    pub(super) groups: Vec<usize>,
    /// The unit as a wing member. `None` for a swarm, which cannot join a wing.
    member: Option<Member>,
}

/// Every name of a scenario, and its wings with the inner ones first.
#[derive(Debug, Default)]
pub(super) struct NameTable {
    names: BTreeMap<String, NamedUnit>,
    pub(super) wings: Vec<Formation>,
}

impl NameTable {
    pub(super) fn new(groups: &[ShipGroup], wings: &[file::Wing], mistakes: &mut Mistakes) -> Self {
        let (mut name_table, mut squadrons) = (Self::default(), 0..);
        for (index, group) in groups.iter().enumerate() {
            let member = match group.pattern {
                Pattern::Alone => Some(Member::Ship(BodyId(group.ids.start))),
                Pattern::Squadron { .. } => squadrons.next().map(Member::Squadron),
                Pattern::Swarm { .. } => None,
            };
            if let Some(name) = &group.ship.name {
                name_table.add(
                    name,
                    NamedUnit { unit: Unit::Ships(group.ids.clone()), groups: vec![index], member },
                    mistakes,
                );
            }
        }
        if let Some(extra) = wings.get(MAX_WINGS) {
            mistakes.add(extra.name.span, format!("more than the limit of {MAX_WINGS} wings"), "use fewer");
            return name_table;
        }

        // Each round takes the wings whose inner wings are done, so a wing may name one that is written later.
        let (mut waiting, mut joined): (Vec<_>, _) = (wings.iter().collect(), BTreeSet::new());
        for _ in 0..MAX_DEPTH {
            let undone: BTreeSet<_> = waiting.iter().map(|wing| wing.name.as_str()).collect();
            let is_ready =
                |wing: &mut &file::Wing| wing.members.iter().all(|name| !undone.contains(name.as_str()));
            for wing in waiting.extract_if(.., is_ready) {
                name_table.add_wing(wing, groups, &mut joined, mistakes);
            }
        }
        for wing in waiting {
            let message = format!(
                "`{}` lies within itself, or holds more than {MAX_DEPTH} tiers of wings",
                wing.name.value
            );
            mistakes.add(wing.name.span, message, "take a wing out of its members");
        }
        for index in (0..name_table.wings.len()).rev() {
            for member in name_table.wings[index].members.clone() {
                if let Member::Wing(inner) = member {
                    name_table.wings[inner].depth = name_table.wings[index].depth + 1;
                }
            }
        }
        name_table
    }

    pub(super) fn get(&self, name: &str) -> Option<&NamedUnit> {
        self.names.get(name)
    }

    pub(super) fn find(
        &self,
        what: &str,
        name: &Located<String>,
        mistakes: &mut Mistakes,
    ) -> Option<&NamedUnit> {
        let named = self.get(name);
        if named.is_none() {
            mistakes.unknown(what, name, self.names.keys().map(String::as_str));
        }
        named
    }

    fn add(&mut self, name: &Located<String>, named: NamedUnit, mistakes: &mut Mistakes) {
        if self.names.insert(name.value.clone(), named).is_some() {
            mistakes.add(name.span, format!("the name `{}` is used twice", name.value), "rename one of them");
        }
    }

    fn add_wing(
        &mut self,
        wing: &file::Wing,
        all: &[ShipGroup],
        joined: &mut BTreeSet<Member>,
        mistakes: &mut Mistakes,
    ) {
        if !(1..=MAX_MEMBERS).contains(&wing.members.len()) {
            let message = format!("a wing has 1 to {MAX_MEMBERS} members, not {}", wing.members.len());
            mistakes.add(wing.members.span, message, "name squadrons, ships or other wings");
        }
        let (mut members, mut groups) = (Vec::new(), Vec::<usize>::new());
        for name in wing.members.iter().take(MAX_MEMBERS) {
            let Some(named) = self.find("member", name, mistakes) else { continue };
            let team = |groups: &[usize]| groups.first().map(|&group| all[group].team);
            let (problem, help) = match named.member {
                None => ("is a swarm, which flies in no formation", "make it a squadron"),
                _ if team(&groups).zip(team(&named.groups)).is_some_and(|(ours, theirs)| ours != theirs) => {
                    ("is of another team than the wing's first member", "give each team its own wings")
                }
                Some(member) if !joined.insert(member) => ("is already in a wing", "name that wing instead"),
                Some(member) => {
                    members.push(member);
                    groups.extend(&named.groups);
                    continue;
                }
            };
            mistakes.add(name.span, format!("`{}` {problem}", name.value), help);
        }
        let (index, vee) = (self.wings.len(), Wing::new(members.len()));
        self.wings.push(Formation { name: wing.name.value.clone(), members, depth: 0, vee });
        self.add(
            &wing.name,
            NamedUnit { unit: Unit::Wing(index), groups, member: Some(Member::Wing(index)) },
            mistakes,
        );
    }
}

impl NamedUnit {
    pub(super) fn ids<'a>(&'a self, groups: &'a [ShipGroup]) -> impl Iterator<Item = Range<u64>> + Clone {
        self.groups.iter().map(|&group| groups[group].ids.clone())
    }
}
