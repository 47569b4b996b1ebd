//! Facts that are lists or share a name, and copies of lists.

use sortie::tools::DryRun;
use sortie::{
    Action, Context, Engine, FactDeclaration, Leaf, Leaves, ListInput, Manifest, Source, Status, Value,
    ValueType,
};
use sortie_language::check::read_contents;

use crate::random_trees;
use crate::support::{Game, Solo, sources};

/// Writes its items down, last first.
#[derive(Leaf)]
struct Recite {
    items: ListInput<u32>,
}

impl Action<Game> for Recite {
    fn act(&self, cx: &mut Context<Game>) -> bool {
        let items: Vec<u32> = cx.items(self.items).rev().collect();
        cx.agent.push(format!("{items:?}"));
        true
    }
}

fn leaves() -> Leaves<Game> {
    random_trees::leaves()
        .action::<Recite>()
        .list_fact(("codes", "The letters that are on."), |_, on, list| list.extend(on.bytes()))
        .list_fact_with(("many", "So many halves."), |_, _, (count, of): (usize, f64), list| {
            list.extend(std::iter::repeat_n(of.sqrt(), count));
        })
        .fact(("size", "Its own."), |_, _| 1)
        .fact_with(("size", "Of a number."), |_, _, of: f64| 10.0 * of)
        .fact_with(("size", "Of a flag."), |_, _, _: bool| 100)
}

fn solo(root: &str) -> Solo {
    Solo::with(leaves(), &format!(r#"Tree(vars: {{"n": 0, "xs": [7], "ys": [1, 2]}}, root: {root})"#))
}

pub(crate) fn list(solo: &Solo, name: &str) -> String {
    let (_, items) = solo.engine.lists(solo.id).into_iter().find(|(known, _)| known == name).unwrap();
    items.iter().map(Value::to_string).collect::<Vec<_>>().join(" ")
}

pub(crate) fn fault(solo: &Solo) -> &str {
    &solo.engine.faults().next().unwrap().message
}

#[test]
fn leaf_reads_a_list_fact() {
    assert_eq!(solo(r#"Recite(items: Expr("codes"))"#).tick("ab"), "[98, 97]");
    assert_eq!(solo(r#"Recite(items: Expr("ys"))"#).tick(""), "[2, 1]");
}

#[test]
fn fault_in_a_list_abandons_the_leaf() {
    let mut solo = solo(r#"Recite(items: Expr("many(2, n - 1)"))"#);
    assert_eq!((solo.tick(""), solo.status), (String::new(), Status::Failure));
    assert_eq!(fault(&solo), "the value is not a number (NaN), in `many(2, n (0) - 1)`");
}

#[test]
fn for_each_keeps_the_items_that_the_fact_had_at_its_start() {
    let mut solo = solo(
        r#"ForEach(list: Expr("codes"), item: Var("n"), child: Sequence([Push(list: Var("xs"), value: Var("n")), Wait]))"#,
    );
    solo.tick("abc");
    let saved = ron::from_str(&ron::to_string(&solo.engine.snapshot()).unwrap()).unwrap();
    _ = solo.engine.restore(&saved).unwrap();
    assert_eq!((solo.statuses(3), list(&solo, "xs")), ("RRS".into(), "7 97 98 99".into()));
    solo.tick("d");
    assert_eq!(list(&solo, "xs"), "7 97 98 99 100");
}

#[test]
fn set_copies_a_list() {
    for (to, copied) in
        [(r#"Var("ys")"#, "1 2"), (r#"Expr("upto(3)")"#, "1 2 3"), ("[]", ""), (r#"Var("xs")"#, "7")]
    {
        let mut solo = solo(&format!(r#"Sequence([Set(var: Var("xs"), to: {to}), Clear(list: Var("ys"))])"#));
        assert_eq!((solo.statuses(1), list(&solo, "xs")), ("S".into(), copied.into()));
    }
}

#[test]
fn list_that_is_too_long_to_copy_is_a_fault() {
    let mut solo = solo(r#"Set(var: Var("xs"), to: Expr("many(4097, 1)"))"#);
    assert_eq!((solo.statuses(1), list(&solo, "xs")), ("F".into(), "7".into()));
    assert_eq!(fault(&solo), "cannot write `xs`: a list holds at most 4,096 items, not 4,097");
}

#[test]
fn expression_in_args_gives_a_fresh_copy_at_each_start() {
    let part = r#"Tree(vars: {"todo": ListOf(Number)}, root: Sequence([Pop(list: Var("todo")), Recite(items: Var("todo"))]))"#;
    let main = r#"Tree(vars: {"xs": [1, 2, 3]}, root: Subtree(tree: "part", args: {"todo": Expr("xs")}))"#;
    let mut engine = Engine::new(leaves());
    assert!(engine.load(&sources(&[("main", main), ("part", part)])).problems.is_empty());
    let mut solo = Solo { id: engine.spawn("main").unwrap(), engine, status: Status::Running };
    assert_eq!([solo.tick(""), solo.tick(""), list(&solo, "xs")], ["[3, 2]", "[3, 2]", "1 2 3"]);
}

#[test]
fn facts_of_one_name_differ_by_their_arguments() {
    let mut solo = solo(r#"Set(var: Var("n"), to: Expr("size + size(2) + true.size"))"#);
    solo.engine.observe([solo.id]);
    solo.tick("");
    assert_eq!(solo.var("n"), "121");
    let facts = solo.engine.take_traces().next().unwrap().facts;
    assert_eq!(Vec::from_iter(facts.iter().map(|(name, _)| name)), ["size", "size(number)", "size(bool)"]);
}

#[test]
#[should_panic = "there is a fact called `size(number)` already"]
fn second_fact_of_one_name_and_shape_is_refused() {
    _ = leaves().list_fact_with(("size", ""), |_, _, _: u8, list| list.push(true));
}

#[test]
fn var_does_not_hide_a_fact_that_takes_arguments() {
    let tree = r#"Tree(vars: {"upto": 2}, root: If("count(upto(upto)) == 2"))"#;
    assert!(sortie::check(&sources(&[("main", tree)]), leaves().manifest()).is_empty());
    assert_eq!(Solo::with(leaves(), tree).statuses(1), "S");
}

#[test]
fn item_of_another_type_than_was_declared_is_a_fault() {
    let (mut leaves, odd) = (leaves(), FactDeclaration::new("odd", Vec::new(), ValueType::Number));
    leaves.declare_list_fact(odd, |_, _, _, add| [1.into(), true.into()].into_iter().for_each(add)).unwrap();
    let mut solo = Solo::with(leaves, r#"If("count(odd) > 0")"#);
    assert_eq!(solo.statuses(1), "F");
    assert!(fault(&solo).starts_with("the value is of type bool, not number"));
}

#[test]
fn dry_run_scripts_list_facts_and_single_calls_from_a_manifest() {
    let manifest = Manifest::from_ron(&Source::new("nodes", leaves().manifest().to_ron())).unwrap();
    let tree = r#"Tree(vars: {"n": 0}, root: Pick(list: Expr("codes"), into: Var("n"), score: "it.size"))"#;
    let mut run = DryRun::new("main", &sources(&[("main", tree)]), &manifest, &[], 0).unwrap();
    assert_eq!(run.tick(1.0).unwrap().status, Status::Failure);
    for (name, ron, picked) in
        [("codes", "[4, 5, 6]", 4), ("size(5)", "1", 5), ("size(number)", "2", 4), ("size(5)", "3", 5)]
    {
        run.put(name, &read_contents(name, ron, run.wanted_by(name).as_ref()).unwrap()).unwrap();
        run.tick(1.0).unwrap();
        assert_eq!(run.vars()[0].1, picked.into(), "{name}");
    }
}
