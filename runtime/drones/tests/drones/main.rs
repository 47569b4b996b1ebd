//! Each drone leaf alone, and the geometry under them.

#![allow(clippy::disallowed_methods, reason = "these tests compare within a margin")]

/// A leaf with its defaults, but for these settings.
macro_rules! leaf {
    ($leaf:ident { $($setting:ident $(: $value:expr)?),* }) => {{
        let mut leaf = <$leaf as sortie::Leaf>::defaults();
        $(leaf.$setting = leaf!($setting $(: $value)?);)*
        leaf
    }};
    ($setting:ident) => { $setting };
    ($setting:ident: $value:expr) => { $value };
}

mod attack;
mod flight;
mod formation;
mod geometry;
mod landing;
mod odd_input;
mod space;
mod stay_alive;
mod targets;
mod weapons;

use sortie::kit::Rig;
use sortie::{Action, Condition, Note, Status};
use sortie_drones::kit::{Scene, SceneHost};

fn check(scene: &mut Scene, leaf: impl Condition<SceneHost>) -> bool {
    scene.tick(&mut Rig::condition(leaf)) == Status::Success
}

fn act(scene: &mut Scene, leaf: impl Action<SceneHost>) -> bool {
    scene.tick(&mut Rig::action(leaf)) == Status::Success
}

fn explanation(rig: &Rig<SceneHost>) -> &Note {
    rig.notes().last().expect("an explanation")
}
