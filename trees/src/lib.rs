//! Sortie's stock trees and scenarios, built in.
//!
//! ```
//! let stock = sortie_trees::sources();
//! assert!(stock.get("drone").is_some());
//! ```

use sortie::{Source, Sources};

/// The scenario that is flown when none is named.
pub const DEFAULT_SCENARIO: &str = "skirmish";

macro_rules! embed {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../", $name, ".ron")))),*]
    };
}

const FILES: &[(&str, &str)] = embed![
    "armada",
    "attack_runs",
    "bomber",
    "capital",
    "courier",
    "drills/asteroid_field",
    "drills/attack_runs",
    "drills/battle_500",
    "drills/carrier_lost",
    "drills/crossing_200",
    "drills/crossing_812",
    "drills/dead_ends",
    "drills/escort",
    "drills/fleet_turn",
    "drills/gunnery",
    "drills/landing",
    "drills/landing_rush",
    "drills/mirror",
    "drills/mothership",
    "drills/overlapped",
    "drills/pairs",
    "drills/recovery",
    "drills/target_choice",
    "drills/vee",
    "drone",
    "escort",
    "fighter",
    "fleet_action",
    "formation",
    "interceptor",
    "kamikaze",
    "land",
    "parts/follow_orders",
    "parts/shoot_down",
    "parts/stay_fit",
    "prowl",
    "return_to_base",
    "scrambler",
    "skirmish",
    "skirmisher",
    "stay_alive",
    "tree_tests",
    "wingman",
];

/// Returns every stock file, trees and scenarios alike, named as in a tree folder.
pub fn sources() -> Sources {
    FILES.iter().map(|&(name, text)| Source::new(name, text)).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_file_in_the_folder_is_built_in() {
        let folder = sortie::Sources::read(env!("CARGO_MANIFEST_DIR")).unwrap();
        let names =
            |sources: sortie::Sources| sources.iter().map(|file| file.name().to_owned()).collect::<Vec<_>>();
        assert_eq!(names(folder), names(super::sources()));
    }
}
