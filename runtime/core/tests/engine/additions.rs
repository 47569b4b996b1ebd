//! Files that are loaded one by one.

use proptest::prelude::*;
use sortie::Engine;

use crate::support::{leaves, seeded, sources};

const FILES: [(&str, &str); 12] = [
    ("part", r#"Tree(params: {"wait": 1}, root: Wait(seconds: Param("wait")))"#),
    ("caller", r#"Subtree(tree: "part")"#),
    ("top", r#"Subtree(tree: "caller")"#),
    ("bad_args", r#"Subtree(tree: "part", args: {"wait": -1})"#),
    ("broken", "Sequence(["),
    ("calls_broken", r#"Subtree(tree: "broken")"#),
    ("disabled", r#"Sequence([Subtree(tree: "top", enabled: false), Idle])"#),
    ("one", r#"Tree(shared: {"n": 1}, root: Wait(seconds: Var("n")))"#),
    ("one_too", r#"Tree(shared: {"n": 1}, root: Wait(seconds: Var("n")))"#),
    ("two", r#"Tree(shared: {"n": 2}, root: Wait(seconds: Var("n")))"#),
    ("unused", r#"Tree(vars: {"x": 1}, root: Idle)"#),
    ("part", r#"Tree(root: Wait(seconds: 1))"#),
];

proptest! {
    #![proptest_config(seeded(32))]

    /// A snapshot shares the engine's library, which makes the second engine check all its trees on each load.
    #[test]
    fn checking_only_the_new_file_gives_what_checking_all_does(files in Just(FILES.to_vec()).prop_shuffle()) {
        let [mut quick, mut thorough] = [(); 2].map(|()| Engine::new(leaves()));
        let told = |problems: &sortie::Problems| -> Vec<_> {
            problems.iter().map(|problem| (problem.file(), problem.span, problem.message.clone())).collect()
        };
        for file in files {
            let _snapshot = thorough.snapshot();
            let [found, expected] = [&mut quick, &mut thorough].map(|engine| engine.load(&sources(&[file])));
            prop_assert_eq!(found.summary(), expected.summary());
            prop_assert_eq!(told(&found.problems), told(&expected.problems));
            prop_assert_eq!(told(quick.problems()), told(thorough.problems()));
            prop_assert_eq!(quick.trees(), thorough.trees());
        }
    }
}
