//! The village's tree tests, which need only its manifest.

use crate::{Shell, repository};

#[test]
fn village_passes_its_tree_tests_which_reach_every_node() {
    let (shell, trees) = (Shell::with(&[]), repository().join("examples/village/trees"));
    let ran = shell.run_in(trees.to_str().unwrap(), "test . --coverage");
    let said = ran.out + &ran.err;
    assert!(ran.status == 0 && said.contains("reached") && !said.contains("not reached"), "{said}");
}
