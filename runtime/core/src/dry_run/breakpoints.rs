//! Moves breakpoints from one version of the trees to another, without the game.

use super::scripted_nodes::stand_ins;
use crate::{Breakpoint, Engine, Manifest, Sources};

/// Returns `breakpoints`, which are places in `from`, at the places that their nodes have in `to`.
///
/// The nodes are matched as in a hot reload. A breakpoint is left out if its node is gone, or if its tree has
/// errors in `to`.
pub fn follow_breakpoints(
    breakpoints: &[Breakpoint],
    from: &Sources,
    to: &Sources,
    manifest: &Manifest,
) -> Vec<Breakpoint> {
    if breakpoints.is_empty() || from == to {
        return breakpoints.to_vec();
    }
    let mut engine = Engine::new(stand_ins(manifest, &[], |leaves| leaves));
    _ = engine.load(from);
    engine.set_breakpoints(breakpoints.to_vec());
    _ = engine.load(to);
    let has_loaded = |tree: &str| engine.trees().get(tree) == to.get(tree);
    engine.breakpoints().iter().filter(|breakpoint| has_loaded(&breakpoint.place.tree)).cloned().collect()
}
