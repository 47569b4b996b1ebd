//! The built-in leaves and files. The command compiles this file too, so that it need not be public.

use sortie::{Manifest, Sources};
use sortie_drones::kit::SceneHost;

/// The drones' leaves, which are used when a game gives none.
pub(crate) fn manifest() -> Manifest {
    sortie_drones::leaves::<SceneHost>().manifest().clone()
}

/// The stock files, unless the game lacks the leaves for them.
pub(crate) fn files(game: &Manifest) -> Sources {
    let has_drones = manifest().nodes().all(|node| game.get(&node.name).is_some());
    if has_drones { sortie_trees::sources() } else { Sources::new() }
}
