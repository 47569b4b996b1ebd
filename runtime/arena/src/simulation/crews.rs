//! Which ships fly which trees in a scenario file, and the edits that give some of them another tree.

use std::ops::Range;

use sortie_language::syntax::quote;
use sortie_sim::FieldKey::{self, Field, Index};
use sortie_sim::{Assignment, ScenarioEdit};

use super::Battle;
use crate::{Body, Kind, ScenarioFile};

/// Returns each team with the trees that its ships are given, in the order of the text.
pub(super) fn trees_by_team(file: &ScenarioFile) -> Vec<(String, Vec<String>)> {
    let mut written = Vec::from_iter(file.ships.iter().map(|ship| (&ship.team, &ship.tree)));
    written.extend(file.swarms.iter().map(|swarm| (&swarm.team, &swarm.tree)));
    for squadron in &file.squadrons {
        written.push((&squadron.team, &squadron.tree));
        written.extend(squadron.mix.iter().map(|mix| (&squadron.team, &mix.tree)));
    }
    written.sort_by_key(|(team, _)| team.span.start);

    let mut teams: Vec<(String, Vec<String>)> = Vec::new();
    for (team, tree) in written {
        let index = teams.iter().position(|(name, _)| *name == team.value).unwrap_or_else(|| {
            teams.push((team.value.clone(), Vec::new()));
            teams.len() - 1
        });
        let trees = &mut teams[index].1;
        if let Some(tree) = tree.as_ref().filter(|tree| !trees.contains(&tree.value)) {
            trees.push(tree.value.clone());
        }
    }
    teams
}

/// A ship, a squadron or a swarm, as it is written.
#[derive(Debug)]
pub(super) struct Record {
    /// The field of the scenario that lists it.
    list: &'static str,
    index: usize,
    /// The ids of its ships.
    ids: Range<usize>,
    mixes: Vec<Mix>,
}

/// Some members of a squadron that differ from the rest.
#[derive(Clone, Debug)]
struct Mix {
    members: Vec<usize>,
    has_tree: bool,
}

/// Returns the records in the order in which their ships get ids.
pub(super) fn records(file: &ScenarioFile) -> Vec<Record> {
    let mut records: Vec<Record> = Vec::new();
    let mut add = |list, index, count: usize, mixes| {
        let first = records.last().map_or(0, |record| record.ids.end);
        records.push(Record { list, index, ids: first..first + count, mixes });
    };
    for index in 0..file.ships.len() {
        add("ships", index, 1, Vec::new());
    }
    for (index, squadron) in file.squadrons.iter().enumerate() {
        let mixes = squadron.mix.iter().map(|mix| Mix {
            members: mix.members.iter().map(|member| member.value).collect(),
            has_tree: mix.tree.is_some(),
        });
        add("squadrons", index, squadron.flights * squadron.flight_size, mixes.collect());
    }
    for (index, swarm) in file.swarms.iter().enumerate() {
        add("swarms", index, swarm.count, Vec::new());
    }
    records
}

impl Battle {
    pub(super) fn assignments_of(&self, ship: &Body, tree: &str) -> Vec<Assignment> {
        let (id, contact) = (ship.id().0 as usize, ship.contact());
        let Some(record) = self.records.iter().find(|record| record.ids.contains(&id)) else {
            return Vec::new();
        };
        let mut offers = Vec::new();
        let mut offer = |label: &str, edits| offers.push(Assignment { label: label.to_owned(), edits });
        if record.list == "swarms" {
            // The ships of a swarm all fly one tree.
            offer("Its swarm", record.give_all(tree));
        } else {
            offer(&format!("Only {}", self.name_of(ship)), record.give(&[ship], tree));
        }
        if record.list == "squadrons" {
            offer("Its squadron", record.give_all(tree));
        }
        // No tree suits both drones and big ships.
        let is_alike =
            |other: &&Body| (other.contact().team, other.contact().kind) == (contact.team, contact.kind);
        let edits = self.records.iter().flat_map(|record| {
            let ships = &self.arena.bodies()[record.ids.clone()];
            record.give(&Vec::from_iter(ships.iter().filter(is_alike)), tree)
        });
        let team = contact.team.and_then(|team| self.arena.team_name(team)).unwrap_or_default();
        let sort = if contact.kind == Kind::BigShip { "big ships" } else { "drones" };
        offer(&format!("All {team} {sort}"), edits.collect());
        offers
    }
}

impl Record {
    /// Returns the edits that give `tree` to `ships`, which are some or all of this record's.
    fn give(&self, ships: &[&Body], tree: &str) -> Vec<ScenarioEdit> {
        if ships.len() == self.ids.len() {
            return self.give_all(tree);
        }
        // Each edit applies to the text that the last one left, so `mixes` follows the changes.
        let (mut mixes, mut edits) = (self.mixes.clone(), Vec::new());
        for ship in ships {
            let member = ship.id().0 as usize - self.ids.start;
            if let Some(index) = mixes.iter().position(|mix| mix.members.contains(&member)) {
                let members = &mut mixes[index].members;
                if members.len() == 1 {
                    edits.push(self.edit(&[field("mix"), Index(index), field("tree")], Some(quote(tree))));
                    continue;
                }
                let place = members.iter().take_while(|&&other| other != member).count();
                members.remove(place);
                edits.push(self.edit(&[field("mix"), Index(index), field("members"), Index(place)], None));
            }
            let class = quote(ship.contact().class.as_str());
            let mix = format!("Mix(members: [{member}], class: {class}, tree: {})", quote(tree));
            edits.push(if mixes.is_empty() {
                self.edit(&[field("mix")], Some(format!("[{mix}]")))
            } else {
                self.edit(&[field("mix"), Index(mixes.len())], Some(mix))
            });
            mixes.push(Mix { members: vec![member], has_tree: true });
        }
        edits
    }

    fn give_all(&self, tree: &str) -> Vec<ScenarioEdit> {
        let with_trees = (0..self.mixes.len()).filter(|&index| self.mixes[index].has_tree);
        let removals = with_trees.map(|index| self.edit(&[field("mix"), Index(index), field("tree")], None));
        removals.chain([self.edit(&[field("tree")], Some(quote(tree)))]).collect()
    }

    fn edit(&self, path: &[FieldKey], ron: Option<String>) -> ScenarioEdit {
        ScenarioEdit { path: [&[field(self.list), Index(self.index)], path].concat(), ron }
    }
}

fn field(name: &str) -> FieldKey {
    Field(name.to_owned())
}
