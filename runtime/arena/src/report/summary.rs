//! The outcome of one battle.

use std::collections::BTreeMap;
use std::io;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

use crate::{Arena, Body, Fate, Team};

/// The outcome of a battle so far.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// The seed.
    pub seed: u64,
    /// Steps flown.
    pub steps: u64,
    /// Seconds flown.
    pub seconds: f64,
    /// [`Arena::hash`], in hexadecimal.
    pub hash: String,
    /// Contacts between bodies.
    pub collisions: u64,
    /// Ships destroyed by a collision.
    pub crashed: u64,
    /// Shots fired from guns.
    pub shots: u64,
    /// Missiles launched.
    pub missiles: u64,
    /// Shots and missiles that struck a ship or hard point.
    pub hits: u64,
    /// The mean wall-clock time of a step. This is the only field that differs between runs of one seed.
    pub ms_per_step: f64,
    /// Each team by name.
    pub teams: BTreeMap<String, TeamSummary>,
}

/// What became of one team's ships. Hard points, and ships yet to appear, are not counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TeamSummary {
    /// Still flying.
    pub alive: u64,
    /// Shot down or crashed.
    pub destroyed: u64,
    /// Landed.
    pub recovered: u64,
}

impl Arena {
    /// Returns the outcome so far. This computes the [`hash`](Self::hash), which is too slow for every frame; use
    /// [`team_summaries`](Self::team_summaries) there.
    pub fn summary(&self) -> Summary {
        let (totals, (elapsed, timed_steps)) = (self.world.totals, self.step_timing);
        Summary {
            seed: self.seed(),
            steps: self.steps(),
            seconds: self.time(),
            hash: format!("{:016x}", self.hash()),
            collisions: totals.collisions,
            crashed: totals.crashed,
            shots: totals.shots,
            missiles: totals.missiles,
            hits: totals.hits,
            ms_per_step: elapsed.as_secs_f64() * 1e3 / timed_steps.max(1) as f64,
            teams: self.teams().iter().cloned().zip(self.team_summaries()).collect(),
        }
    }

    /// Counts each team's living, destroyed and landed ships, in the order of [`teams`](Self::teams).
    pub fn team_summaries(&self) -> Vec<TeamSummary> {
        let mut teams = vec![TeamSummary::default(); self.teams().len()];
        for body in self.bodies().iter().filter(|body| body.is_ship()) {
            let Some(team) = body.contact().team.map(|team| &mut teams[usize::from(team.0)]) else {
                continue;
            };
            match body.fate() {
                Fate::Expected => {}
                Fate::Alive => team.alive += 1,
                Fate::Destroyed => team.destroyed += 1,
                Fate::Recovered => team.recovered += 1,
            }
        }
        teams
    }

    /// Returns the team that has won, if the battle ends now. That is the [`victor`](Self::victor), or else the
    /// team that has lost the smallest share of its ships. A tie has no winner, and nor has a lone team.
    ///
    /// Allies count as one team, and the one that `allies` lists first stands for them. Use
    /// [`winners`](Self::winners) to get them all.
    pub fn winner(&self) -> Option<Team> {
        if let Some(victor) = self.victor() {
            return Some(victor);
        }
        let mut sides = BTreeMap::<Team, (u64, u64)>::new();
        for (side, team) in self.sides().into_iter().zip(self.team_summaries()) {
            let (lost, all) = sides.entry(side).or_default();
            (*lost, *all) = (*lost + team.destroyed, *all + team.alive + team.destroyed + team.recovered);
        }
        let shares = sides.iter().map(|(&side, &(lost, all))| (side, lost as f64 / all as f64));
        let least = shares.clone().map(|(_, share)| share).reduce(f64::min)?;
        let mut best = shares.filter(|&(_, share)| share == least);
        let (first, _) = best.next()?;
        (best.next().is_none() && sides.len() > 1).then_some(first)
    }

    /// Returns the [`winner`](Self::winner) and its allies, in the order of [`teams`](Self::teams).
    pub fn winners(&self) -> Vec<Team> {
        let winner = self.winner();
        (0..)
            .map(Team)
            .zip(self.sides())
            .filter(|&(_, side)| Some(side) == winner)
            .map(|(team, _)| team)
            .collect()
    }

    /// Returns the side of each team.
    fn sides(&self) -> Vec<Team> {
        let mut sides: Vec<Team> = (0..).map(Team).take(self.teams().len()).collect();
        for contact in self.bodies().iter().map(Body::contact) {
            if let (Some(team), Some(alliance)) = (contact.team, contact.alliance) {
                sides[usize::from(team.0)] = alliance;
            }
        }
        sides
    }

    /// Returns a hash of every body, pilot, squadron and projectile, and of each ship's place in its tree. The hash
    /// is the same on any number of threads.
    pub fn hash(&self) -> u64 {
        let (world, engine) = (&self.world, self.engine.snapshot());
        let state = (
            world.steps,
            &world.bodies,
            &world.pilots,
            &world.squadrons,
            &world.projectiles,
            &world.touching,
            world.totals,
            (&world.wings, &world.patrols, &world.missions, &world.hangar),
            engine.agents(),
        );
        let mut hasher = Hasher(Xxh3Default::new());
        serde_json::to_writer(&mut hasher, &state).expect("the world is plain data, and hashing cannot fail");
        hasher.0.digest()
    }
}

struct Hasher(Xxh3Default);

impl io::Write for Hasher {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
