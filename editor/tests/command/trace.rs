use crate::Shell;

const GUARD: &str =
    r#"Tree(root: ReactiveFallback([Sequence([SeesEnemy(range: 30), Chase]), Subtree(tree: "patrol")]))"#;
const SCRIPTS: &str = "--condition SeesEnemy=FFFS --task Chase=R --task Walk=R";

fn guard() -> Shell {
    Shell::with(&[("guard.ron", GUARD), ("patrol.ron", "Tree(root: Walk)")])
}

#[test]
fn json_has_a_line_a_tick_with_the_events_in_order() {
    let out = guard().ok(&format!("trace guard.ron --ticks 4 --json {SCRIPTS}")).out;
    let last = r#"{"tick":3,"status":"running","events":[["SeesEnemy","success"],["Walk","halt"],["Chase","start"],["Chase","running"]]}"#;
    assert_eq!(out.lines().skip(3).collect::<Vec<_>>(), [last]);
}

#[test]
fn swap_halts_first_and_a_broken_one_is_reported_and_passed_over() {
    let shell = guard();
    shell.write("edits/broken.txt", "Tree(root: Sequnce([Walk]))");
    shell.write("edits/new.txt", "Tree(root: Sequence([SeesEnemy]))");
    let ran = shell
        .ok(&format!("trace guard.ron --ticks 3 {SCRIPTS} --swap 1=edits/broken.txt --swap 2=edits/new.txt"));
    let rows: Vec<&str> = ran.out.lines().skip(2).collect();
    assert_eq!(
        rows,
        [
            "   1     0.20  running: SeesEnemy failure, Walk running",
            "   2     0.30  failure: Walk halt, SeesEnemy failure"
        ]
    );
    assert!(ran.err.contains("edits/broken.txt:1:12") && ran.err.contains("reloaded guard"), "{}", ran.err);
}

#[test]
fn script_replaces_a_stock_leaf_and_the_rest_are_named() {
    let ran = guard().ok("trace fighter --ticks 1 --condition FuelBelow=S");
    assert!(ran.out.contains("FuelBelow success") && ran.err.contains("IsDisabled"));
}

#[test]
fn wrong_scripts_and_trees_are_refused() {
    let shell = guard();
    shell.fails("trace guard.ron", 1, "unknown node `SeesEnemy`");
    shell.fails("trace guard.ron --condition SeesEnemy=SR", 2, "`R` is not a result");
    shell.fails("trace guard.ron --task Sequence=R", 2, "built in");
    shell.fails("trace guard.ron --task Walk", 2, "NAME=LETTERS");
    shell.fails("trace guard.ron --task Walk=R --action Walk=S", 2, "scripted twice");
    shell.fails("trace guard.ron --dt -1", 2, "at least 0");
    shell.fails("trace guard.ron --swap soon=x", 2, "`soon`");
    shell.fails("trace figther", 1, "did you mean `fighter`?");
}
