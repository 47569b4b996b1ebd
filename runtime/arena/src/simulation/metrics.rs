//! The numbers by which a battle is judged.

use sortie_sim::Metric;

use crate::{Arena, Team};

pub(super) fn of(arena: &Arena) -> Vec<Metric> {
    let (totals, winners) = (arena.world.totals, arena.winners());
    let mut metrics = vec![
        Metric::lower("collisions", totals.collisions),
        Metric::lower("crashed", totals.crashed),
        Metric::higher("shots", totals.shots),
        Metric::higher("missiles", totals.missiles),
        Metric::higher("hits", totals.hits),
    ];
    for (index, (name, team)) in arena.teams().iter().zip(arena.team_summaries()).enumerate() {
        metrics.extend([
            Metric::higher(format!("{name}.won"), winners.contains(&Team(index as u16))).headline(),
            Metric::higher(format!("{name}.alive"), team.alive),
            Metric::lower(format!("{name}.destroyed"), team.destroyed).headline(),
            Metric::higher(format!("{name}.recovered"), team.recovered),
            Metric::higher(format!("{name}.damage"), arena.world.damage[index]),
        ]);
    }
    metrics
}
