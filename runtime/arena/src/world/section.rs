//! Splits the world into sections that threads can update in parallel.
//!
//! A section is a run of consecutive bodies, so it can be borrowed mutably as a slice, without locks. Equal chunks
//! would not do, because updating a squadron writes to all its ships. So a section grows until it ends on a whole
//! squadron. Each section has its own output buffers, which are merged in order, so the thread count does not
//! affect the result.

use sortie::AgentId;
use sortie_drones::{BodyId, Pilot, Squadron};

use super::{Body, Event, Projectile, World};
use crate::sense::SensedBody;

/// A section has at least this many bodies, unless it is the last.
const MIN_BODIES: usize = 128;

/// A run of consecutive bodies that splits no squadron, and the buffers that a step fills for them.
#[derive(Debug, Default)]
pub(crate) struct Section {
    /// The id of its first body.
    pub(crate) first: usize,
    bodies: usize,
    squadrons: usize,
    /// For each body, its agent if it is in the game.
    pub(crate) agents: Vec<Option<AgentId>>,
    /// The ships that have chosen a landing zone.
    pub(crate) landing: Vec<BodyId>,
    pub(crate) big_ships: Vec<BodyId>,
    pub(crate) fired: Vec<Projectile>,
    pub(crate) events: Vec<Event>,
    /// The bodies that [`World::finish_step`] must examine.
    pub(crate) to_check: Vec<BodyId>,
}

/// The mutably borrowed part of the world that belongs to one or more sections.
pub(crate) struct WorldSlice<'a> {
    pub(crate) bodies: &'a mut [Body],
    pub(crate) pilots: &'a mut [Pilot],
    pub(crate) sensed_bodies: &'a mut [SensedBody],
    pub(crate) squadrons: &'a mut [Squadron],
}

impl Section {
    pub(crate) fn ids(&self) -> std::ops::Range<usize> {
        self.first..self.first + self.bodies
    }
}

impl World {
    /// Splits the world into sections. The squadrons must be sorted by their ships' ids.
    pub(crate) fn sections(&self) -> Vec<Section> {
        let spans = self.squadrons.iter().map(|squadron| {
            let id = |id: Option<BodyId>| id.map_or(0, |id| id.0 as usize);
            id(squadron.roster().next())..id(squadron.roster().last()) + 1
        });
        let (mut spans, mut sections, mut first) = (spans.peekable(), Vec::new(), 0);
        while first < self.bodies.len() {
            let (mut end, mut squadrons) = (self.bodies.len().min(first + MIN_BODIES), 0);
            while let Some(span) = spans.next_if(|span| span.start < end) {
                (end, squadrons) = (end.max(span.end), squadrons + 1);
            }
            sections.push(Section { first, bodies: end - first, squadrons, ..Section::default() });
            first = end;
        }
        sections
    }
}

impl<'a> WorldSlice<'a> {
    /// Calls `work` with each section and its slice of the world. With `parallel`, uses the current rayon pool.
    pub(crate) fn for_each_section(
        self,
        sections: &mut [Section],
        parallel: bool,
        work: &(impl Fn(&mut Section, WorldSlice) + Sync),
    ) {
        match sections {
            [] => {}
            [section] => work(section, self),
            _ => {
                let (earlier, later) = sections.split_at_mut(sections.len() / 2);
                let (ours, theirs) = self.split_after(earlier);
                let halves = (
                    || ours.for_each_section(earlier, parallel, work),
                    || theirs.for_each_section(later, parallel, work),
                );
                if parallel {
                    rayon::join(halves.0, halves.1);
                } else {
                    halves.0();
                    halves.1();
                }
            }
        }
    }

    fn split_after(self, sections: &[Section]) -> (Self, Self) {
        let count = sections.iter().map(|section| section.bodies).sum();
        let bodies = self.bodies.split_at_mut(count);
        let pilots = self.pilots.split_at_mut(count);
        let sensed_bodies = self.sensed_bodies.split_at_mut(count);
        let squadrons = self.squadrons.split_at_mut(sections.iter().map(|section| section.squadrons).sum());
        (
            Self {
                bodies: bodies.0,
                pilots: pilots.0,
                sensed_bodies: sensed_bodies.0,
                squadrons: squadrons.0,
            },
            Self {
                bodies: bodies.1,
                pilots: pilots.1,
                sensed_bodies: sensed_bodies.1,
                squadrons: squadrons.1,
            },
        )
    }
}
