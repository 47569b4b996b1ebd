//! A game's own types as vars.

use sortie::{Action, Context, Input, Leaf, Leaves, Manifest, Source, Var, VarValue};

use crate::support::{Game, Solo, sources};

#[derive(Clone, Copy, Debug, VarValue)]
enum Mood {
    Calm,
    OnEdge,
}

#[derive(Clone, Copy, VarValue)]
enum Trade {
    Smith,
}

#[derive(Clone, Copy, Debug, VarValue)]
struct Coins(u16);

#[derive(Clone, Copy, Debug, VarValue)]
struct Home {
    place: glam::Vec2,
}

#[derive(Leaf)]
struct Pay {
    purse: Var<Coins>,
    #[setting(default = 2)]
    price: Input<Coins>,
    #[setting(default = (1, 2))]
    home: Input<Home>,
    mood: Option<Var<Mood>>,
}

impl Action<Game> for Pay {
    fn act(&self, cx: &mut Context<Game>) -> bool {
        cx.set(self.purse, Coins(cx.get(self.purse).0 - cx.get(self.price).0));
        let entry = format!("{} {:?}", cx.get(self.home).place, self.mood.map(|mood| cx.get(mood)));
        cx.agent.push(entry);
        true
    }
}

fn leaves() -> Leaves<Game> {
    crate::support::leaves().action::<Pay>().var_type::<Trade>()
}

fn errors(manifest: &Manifest, tree: &str) -> String {
    let problems = sortie::check(&sources(&[("main", tree)]), manifest);
    problems.errors().map(ToString::to_string).collect()
}

#[test]
fn newtypes_pairs_and_enums_are_read_as_the_games_types() {
    let tree = r#"Tree(vars: {"purse": 5, "mood": Mood("on_edge"), "home": (3, 4), "trade": Trade("smith")}, root: Sequence([
        Pay(purse: Var("purse")),
        Pay(purse: Var("purse"), price: 1, home: Var("home"), mood: Var("mood")),
        Pay(purse: Var("purse"), home: (5, 6, 0)),
    ]))"#;
    let mut solo = Solo::with(leaves(), tree);
    assert_eq!(
        (solo.tick(""), solo.var("purse")),
        ("[1, 2] None, [3, 4] Some(OnEdge), [5, 6] None".into(), "0".into())
    );
    assert!(solo.engine.set_var(solo.id, "mood", sortie::Symbol::new("smith").unwrap()).is_err());
    solo.engine.set_var(solo.id, "mood", Mood::Calm).unwrap();
    solo.engine.set_var(solo.id, "trade", Trade::Smith).unwrap();

    let read = Manifest::from_ron(&Source::new("nodes", leaves().manifest().to_ron())).unwrap();
    assert_eq!((&read, errors(&read, tree)), (leaves().manifest(), String::new()));
}

#[test]
fn mistakes_name_the_type() {
    for (vars, root, words) in [
        (r#""m": Mood("clam")"#, "Idle", "did you mean `calm`?"),
        (r#""m": Mod("calm")"#, "Idle", "did you mean `Mood`?"),
        (r#""m": OnEdge"#, "Idle", r#"write `Mood("on_edge")`"#),
        (r#""m": Mood("calm")"#, r#"If("m == 'smith'")"#, "is not one of 'calm', 'on_edge'"),
        (r#""purse": 1"#, r#"Pay(purse: Var("purse"), price: -1)"#, "at least 0"),
        ("", "Go(to: (1, 2))", "a vector `(x, y, z)`"),
    ] {
        let found = errors(leaves().manifest(), &format!("Tree(vars: {{{vars}}}, root: {root})"));
        assert!(found.contains(words), "{words} in {found}");
    }
}

#[test]
fn two_enums_of_one_name_are_an_error_only_where_a_tree_names_them() {
    #[derive(Clone, Copy, VarValue)]
    enum Mood {
        Glum,
    }
    let leaves = leaves().fact(("glum", ""), |_, _| Mood::Glum);
    assert_eq!(errors(leaves.manifest(), r#"If("glum == 'glum'")"#), "");
    assert!(
        errors(leaves.manifest(), r#"Tree(vars: {"m": Mood("calm")}, root: Idle)"#).contains("two enums")
    );
}
