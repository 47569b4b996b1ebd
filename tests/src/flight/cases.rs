//! Scenarios in which the drones could look silly. Each file in `cases` opens with what is expected of it.

use sortie::Sources;
use sortie_arena::{Arena, Options};

use super::Variant;
use super::probe::Probe;
use super::variant::scenario;

macro_rules! embed {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("cases/", $name, ".ron")))),*]
    };
}

const CASES: &[(&str, &str)] = embed![
    "arm",
    "arm_enemy",
    "arm_left",
    "arm_right",
    "blind_astern",
    "bombers_park",
    "claim_spans_teams",
    "claimer",
    "dogpile",
    "duel_crabs",
    "endless_chase",
    "escort_leaves_strike",
    "escort_loop",
    "fast_route_sideways",
    "flat_leaves_plane",
    "flyaway_nose_wag",
    "mission_first_ship_only",
    "allies",
    "recall_under_fire",
    "retreat_tows_fleet",
    "shared_spans_teams",
    "sitting_ducks",
    "unarmed_loop",
];

/// How far a variant moves each ship or squadron along each axis, in metres at most.
const SHIFT: f32 = 80.0;

impl Variant {
    /// Starts a case. Every variant but the first also moves its ships about.
    pub(super) fn case(self, name: &str) -> Probe {
        self.edited_case(name, &[])
    }

    /// Starts a case with some of its text replaced.
    pub(super) fn edited_case(self, name: &str, changes: &[(&str, &str)]) -> Probe {
        self.case_with(name, changes, &self.options())
    }

    pub(super) fn case_with(self, name: &str, changes: &[(&str, &str)], options: &Options) -> Probe {
        let files = files();
        let mut text = files.get(name).expect("a case or a stock scenario").text().to_owned();
        for (from, to) in changes {
            assert!(text.contains(from), "{name} no longer says {from}");
            text = text.replace(from, to);
        }
        let files = files.with(name, self.moved_about(&text));
        Probe::new(
            Arena::new(&scenario(name, &files), &files, options).unwrap_or_else(|error| panic!("{error}")),
        )
    }

    /// Returns `text` with a shift added to the `at` of each ship and squadron.
    fn moved_about(self, text: &str) -> String {
        let mut shifts = (1u32..).map(|count| {
            let scrambled =
                (count * count + 7919 * count).wrapping_mul(self.0 as u32).wrapping_mul(0x9e37_79b9);
            SHIFT * scrambled.cast_signed() as f32 / i32::MAX as f32
        });
        let lines = text.lines().map(|line| {
            let record = line.split_once(" at: (").filter(|(before, _)| before.contains("team: "));
            let Some((before, rest)) = record else { return line.to_owned() };
            let (point, after) = rest.split_once(')').expect("a point");
            let numbers = point.split(", ").map(|number| number.parse::<f32>().expect("a number"));
            let moved = numbers.zip(&mut shifts).map(|(number, shift)| (number + shift).to_string());
            format!("{before} at: ({}){after}", Vec::from_iter(moved).join(", "))
        });
        Vec::from_iter(lines).join("\n")
    }
}

fn files() -> Sources {
    CASES.iter().fold(sortie_trees::sources(), |files, &(name, text)| files.with(name, text))
}
