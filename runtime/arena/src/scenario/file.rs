//! A scenario file, field by field. The ranges keep every sum and square in the arena finite.

use sortie::Setting;
use sortie_drones::Stance;
use sortie_language::declare::Located;

/// The fields of a scenario file, as they are written.
#[derive(Clone, Debug, Setting)]
pub struct Scenario {
    #[setting(default = 1, min = 1, max = 1)]
    #[expect(dead_code, reason = "the checker reads it")]
    pub(crate) version: u32,
    /// Another seed gives another battle.
    #[setting(default = 0)]
    pub(crate) seed: u64,
    /// The length of a step of flight.
    #[setting(default = 0.05, min = 0.001, max = 10, unit = "s")]
    pub(crate) step: f64,
    #[setting(default = 120, min = 0, max = 1000000, unit = "s")]
    pub(crate) seconds: Located<f64>,
    /// The time between ticks of each tree. 0 is every step.
    #[setting(default = 0, min = 0, max = 10, unit = "s")]
    pub(crate) think: f64,
    /// Ends when only one side has big ships left.
    #[setting(default = false)]
    pub(crate) decisive: bool,
    /// Plays the battle in the plane y = 0. Every y in the file is taken as 0.
    #[setting(default = false)]
    pub(crate) flat: bool,
    /// Who shares vars, claims and `Send`.
    #[setting(default = Team)]
    pub(crate) groups: Grouping,
    /// Lists of teams that treat each other as friends, and win together.
    #[setting(default = [])]
    pub(crate) allies: Vec<Vec<Located<String>>>,
    #[setting(default = [])]
    pub(crate) classes: Vec<Class>,
    #[setting(default = [])]
    pub(crate) ships: Vec<Located<Ship>>,
    #[setting(default = [])]
    pub(crate) squadrons: Vec<Located<Squadron>>,
    #[setting(default = [])]
    pub(crate) swarms: Vec<Located<Swarm>>,
    #[setting(default = [])]
    pub(crate) wings: Vec<Wing>,
    #[setting(default = [])]
    pub(crate) asteroids: Vec<Located<Asteroid>>,
    #[setting(default = [])]
    pub(crate) fields: Vec<Located<Field>>,
    #[setting(default = [])]
    pub(crate) script: Vec<Cue>,
}

/// Which ships are in one group of the engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Setting)]
pub(crate) enum Grouping {
    /// The ships of a team.
    Team,
    /// The ships of a squadron or swarm. A single ship is alone in its group.
    Squadron,
}

/// A record's order fields, borrowed.
pub(crate) struct Orders<'a> {
    pub(crate) goal: &'a Option<Located<[f32; 3]>>,
    pub(crate) route: &'a Option<Located<Vec<[f32; 3]>>>,
    pub(crate) mission: &'a Option<Located<String>>,
    pub(crate) stance: Option<Stance>,
    pub(crate) recall: &'a Option<Located<bool>>,
}

/// Declares a record that takes orders beside its own fields.
macro_rules! with_orders {
    ($record:ident { $($own:tt)* }) => {
        #[derive(Clone, Debug, Setting)]
        pub(crate) struct $record {
            $($own)*
            /// Fly there and come to rest.
            #[setting(min = -1000000, max = 1000000, unit = "m")]
            pub(crate) goal: Option<Located<[f32; 3]>>,
            /// Patrol these points, round and round.
            #[setting(min = -1000000, max = 1000000, unit = "m")]
            pub(crate) route: Option<Located<Vec<[f32; 3]>>>,
            /// The name of an enemy to attack, or of a friend to escort.
            pub(crate) mission: Option<Located<String>>,
            pub(crate) stance: Option<Stance>,
            /// Go home and land.
            pub(crate) recall: Option<Located<bool>>,
        }

        impl $record {
            #[allow(dead_code, reason = "squadrons and swarms give theirs as a ship's")]
            pub(crate) fn orders(&self) -> Orders<'_> {
                let Self { goal, route, mission, stance, recall, .. } = self;
                Orders { goal, route, mission, stance: *stance, recall }
            }
        }
    };
}

/// Declares a record that takes a ship's fields beside its own.
macro_rules! with_ship_fields {
    ($record:ident { $($own:tt)* }) => {
        with_orders!($record {
            /// For missions, wings and cues.
            pub(crate) name: Option<Located<String>>,
            pub(crate) team: Located<String>,
            pub(crate) class: Located<String>,
            pub(crate) tree: Option<Located<String>>,
            #[setting(min = -1000000, max = 1000000, unit = "m")]
            pub(crate) at: [f32; 3],
            #[setting(min = -1000000, max = 1000000)]
            pub(crate) heading: Option<Located<[f32; 3]>>,
            #[setting(default = 0, min = 0, max = 10000, unit = "m/s")]
            pub(crate) speed: Located<f32>,
            #[setting(default = 1, min = 0, max = 1)]
            pub(crate) fuel: f32,
            #[setting(default = 1, above = 0, max = 1)]
            pub(crate) structure: f32,
            pub(crate) ammo: Option<u32>,
            pub(crate) missiles: Option<u32>,
            /// When it enters the game.
            #[setting(default = 0, min = 0, max = 1000000, unit = "s")]
            pub(crate) appears: Located<f64>,
            $($own)*
        });

        impl $record {
            /// Returns the fields that all ships of this record share.
            pub(crate) fn ship(&self) -> Ship {
                let Self {
                    name, team, class, tree, at, heading, speed, fuel, structure, ammo, missiles, appears,
                    goal, route, mission, stance, recall, ..
                } = self.clone();
                Ship {
                    name, team, class, tree, at, heading, speed, fuel, structure, ammo, missiles, appears,
                    goal, route, mission, stance, recall,
                }
            }
        }
    };
}

with_ship_fields!(Ship {});

with_ship_fields!(Squadron {
    #[setting(default = 1, min = 1, max = 1000)]
    pub(crate) flights: usize,
    #[setting(default = 5, min = 1, max = 1000)]
    pub(crate) flight_size: usize,
    /// It starts at random within this distance. At 0 it starts in formation.
    #[setting(default = 0, min = 0, max = 1000000, unit = "m")]
    pub(crate) scatter: Located<f32>,
    /// Members of another class or tree, counted from 0.
    #[setting(default = [])]
    pub(crate) mix: Vec<Mix>,
});

/// Some of a squadron's ships that differ from the rest.
#[derive(Clone, Debug, Setting)]
pub(crate) struct Mix {
    pub(crate) members: Vec<Located<usize>>,
    pub(crate) class: Located<String>,
    pub(crate) tree: Option<Located<String>>,
}

with_orders!(Wing {
    pub(crate) name: Located<String>,
    pub(crate) members: Located<Vec<Located<String>>>,
});

with_ship_fields!(Swarm {
    #[setting(min = 1, max = 250000)]
    pub(crate) count: usize,
    #[setting(above = 0, max = 1000000, unit = "m")]
    pub(crate) radius: f32,
});

#[derive(Clone, Debug, Setting)]
pub(crate) struct Asteroid {
    #[setting(min = -1000000, max = 1000000, unit = "m")]
    pub(crate) at: [f32; 3],
    #[setting(above = 0, max = 10000, unit = "m")]
    pub(crate) radius: f32,
    #[setting(default = (0, 0, 0), min = -10000, max = 10000, unit = "m/s")]
    pub(crate) velocity: [f32; 3],
}

#[derive(Clone, Debug, Setting)]
pub(crate) struct Field {
    #[setting(min = -1000000, max = 1000000, unit = "m")]
    pub(crate) at: [f32; 3],
    #[setting(min = 0, max = 1000000, unit = "m")]
    pub(crate) half: [f32; 3],
    #[setting(min = 1, max = 250000)]
    pub(crate) count: usize,
    #[setting(default = 10, above = 0, max = 10000, unit = "m")]
    pub(crate) min_radius: f32,
    #[setting(default = 40, above = 0, max = 10000, unit = "m")]
    pub(crate) max_radius: Located<f32>,
    #[setting(default = 0, min = 0, max = 10000, unit = "m/s")]
    pub(crate) max_speed: f32,
}

with_orders!(Cue {
    #[setting(min = 0, max = 1000000, unit = "s")]
    pub(crate) after: Located<f64>,
    pub(crate) ship: Located<String>,
    pub(crate) member: Option<Located<usize>>,
    #[setting(min = 0, max = 1)]
    pub(crate) fuel: Option<f32>,
    #[setting(min = 0, max = 1)]
    pub(crate) structure: Option<f32>,
    pub(crate) ammo: Option<u32>,
    pub(crate) missiles: Option<u32>,
});

#[derive(Clone, Debug, Setting)]
pub(crate) struct Class {
    pub(crate) name: Located<String>,
    pub(crate) like: Option<Located<String>>,
    #[setting(min = 0.01, max = 10000, unit = "m")]
    pub(crate) radius: Option<f32>,
    #[setting(min = 0, max = 10000, unit = "m/s")]
    pub(crate) cruise: Option<f32>,
    #[setting(min = 0.01, max = 10000, unit = "m/s")]
    pub(crate) top_speed: Option<f32>,
    #[setting(min = 0, max = 100000, unit = "m/s²")]
    pub(crate) acceleration: Option<f32>,
    #[setting(min = 0, max = 100000, unit = "°/s")]
    pub(crate) turn_rate: Option<f32>,
    #[setting(min = 0, max = 1000000, unit = "m")]
    pub(crate) sight: Option<f32>,
    #[setting(min = 0.01, max = 1000000000)]
    pub(crate) strength: Option<f32>,
    #[setting(min = 0.01, max = 1000000000, unit = "s")]
    pub(crate) endurance: Option<f32>,
    #[setting(min = 0, max = 100000, unit = "m")]
    pub(crate) gun_range: Option<f32>,
    #[setting(min = 1, max = 100000, unit = "m/s")]
    pub(crate) shot_speed: Option<f32>,
    pub(crate) ammo: Option<u32>,
    #[setting(min = 0, max = 1000000, unit = "s")]
    pub(crate) reload: Option<f64>,
    #[setting(min = 0, max = 1000000000)]
    pub(crate) damage: Option<f32>,
    #[setting(min = 0, max = 1000000, unit = "s")]
    pub(crate) disables: Option<f64>,
    pub(crate) missiles: Option<u32>,
    #[setting(min = 0, max = 1000000, unit = "s")]
    pub(crate) missile_reload: Option<f64>,
    #[setting(min = 0, max = 1000000000)]
    pub(crate) missile_damage: Option<f32>,
    #[setting(min = 0, max = 1000000000)]
    pub(crate) warhead: Option<f32>,
    /// A ship that has landed launches again after this long.
    #[setting(min = 0, max = 1000000, unit = "s")]
    pub(crate) rearm: Option<f64>,
    pub(crate) hull: Option<Located<Vec<HullBox>>>,
    pub(crate) zones: Option<Located<Vec<Zone>>>,
    pub(crate) hard_points: Option<Located<Vec<HardPoint>>>,
}

#[derive(Clone, Debug, Setting)]
pub(crate) struct HullBox {
    #[setting(default = (0, 0, 0), min = -10000, max = 10000, unit = "m")]
    pub(crate) centre: [f32; 3],
    #[setting(above = 0, max = 10000, unit = "m")]
    pub(crate) half: [f32; 3],
}

#[derive(Clone, Debug, Setting)]
pub(crate) struct Zone {
    #[setting(min = -100000, max = 100000, unit = "m")]
    pub(crate) approach: [f32; 3],
    #[setting(min = -100000, max = 100000, unit = "m")]
    pub(crate) touchdown: [f32; 3],
}

#[derive(Clone, Debug, Setting)]
pub(crate) struct HardPoint {
    #[setting(min = -10000, max = 10000, unit = "m")]
    pub(crate) at: [f32; 3],
    #[setting(default = (0, 1, 0), min = -10000, max = 10000)]
    pub(crate) outward: Located<[f32; 3]>,
    #[setting(default = 8, above = 0, max = 1000, unit = "m")]
    pub(crate) radius: f32,
    #[setting(default = 300, min = 0.01, max = 1000000000)]
    pub(crate) strength: f32,
}
