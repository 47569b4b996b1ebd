//! A game's own decorators and composites, and leaves without a Rust type.

use sortie::control::{Children, Composite, Decorator, Next};
use sortie::dynamic::Behaviour;
use sortie::kit::Rig;
use sortie::{
    Condition, Context, Declaration, Engine, Happening, Leaf, Leaves, Manifest, NodeKind, Refusal,
    SettingDeclaration, Source, Status,
};

use crate::support::{Game, Solo, leaves, sources};

/// Ticks the children that are on, by their digits, and runs for ever.
#[derive(Leaf)]
struct Pick;

impl Composite<Game> for Pick {
    /// The digits done in this visit, and all visits so far.
    type State = (usize, u32);

    fn next(&self, (done, visits): &mut (usize, u32), children: &Children, cx: &mut Context<Game>) -> Next {
        if children.last().is_none() {
            (*done, *visits) = (0, *visits + 1);
            cx.explain(|| format!("visit {visits}"));
        }
        *done += 1;
        cx.world
            .chars()
            .nth(*done - 1)
            .and_then(|digit| digit.to_digit(10))
            .map_or(Next::Return(Status::Running), |child| Next::Tick(child as usize))
    }

    fn halt(&self, (_, visits): &mut (usize, u32), cx: &mut Context<Game>) {
        cx.agent.push(format!("halt pick after {visits}"));
    }
}

/// Asks for its first child, whatever happens.
#[derive(Leaf)]
struct Stubborn;

impl Composite<Game> for Stubborn {
    type State = ();

    const CHILDREN: Option<usize> = Some(1);

    fn next(&self, (): &mut (), _: &Children, _: &mut Context<Game>) -> Next {
        Next::Tick(0)
    }
}

#[derive(Leaf)]
struct Plain;

impl Decorator<Game> for Plain {
    type State = ();
}

fn all() -> Leaves<Game> {
    leaves().composite::<Pick>().composite::<Stubborn>().decorator::<Plain>()
}

fn solo(root: &str) -> Solo {
    Solo::with(all(), root)
}

const PICK: &str = r#"Pick([Job(id: "a"), Say(text: "x"), Job(id: "b")])"#;

#[test]
fn running_child_is_halted_before_another_task_starts_but_not_for_an_action() {
    let mut solo = solo(PICK);
    let ticks = ["2", "12", "", "0", "02"].map(|on| solo.tick(on));
    assert_eq!(
        ticks,
        ["start b, b 1", "say x, b 2", "", "halt b, start a, a 1", "a 2, halt a, start b, b 1"]
    );
}

#[test]
fn asking_for_one_child_for_ever_ticks_it_once_a_start() {
    let mut solo = solo("Stubborn([Job(ticks: 2)])");
    assert_eq!([solo.tick(""), solo.tick("")], ["start job, job 1", "end job, start job, job 1"]);
    assert_eq!(solo.status, Status::Running);
}

#[test]
fn child_that_is_not_there_fails_the_node_and_says_so() {
    let mut rig = Rig::composite(Pick, ["R"]);
    rig.tick(&mut Vec::new(), "0", 1.0);
    assert_eq!(rig.tick(&mut Vec::new(), "7", 1.0), Status::Failure);
    assert_eq!(rig.children_events(), "0 halt");
    let notes = Vec::from_iter(rig.notes().iter().map(ToString::to_string));
    assert_eq!(notes, ["visit 2", "fault: it asked for child 7, but the last is 0"]);
}

#[test]
fn state_goes_through_a_reload_and_a_snapshot_and_a_removed_node_is_halted_after_its_child() {
    let mut solo = solo(PICK);
    solo.tick("0");
    _ = solo.reload(&PICK.replace("\"x\"", "\"y\""));
    solo.tick("0");
    _ = solo.reload("Idle");
    let saved = serde_json::to_string(&solo.engine.snapshot()).unwrap();
    solo.engine = Engine::new(all());
    _ = solo.engine.restore(&serde_json::from_str(&saved).unwrap()).unwrap();
    assert_eq!(solo.tick(""), "halt a, halt pick after 2");
}

#[test]
fn explanation_belongs_to_the_node_and_not_to_its_child() {
    let mut solo = solo(PICK);
    solo.engine.observe([solo.id]);
    solo.tick("0");
    let trace = solo.engine.take_traces().next().unwrap();
    let noted: Vec<_> = trace
        .events
        .iter()
        .filter(|event| !event.notes.is_empty())
        .map(|event| (event.node, event.what))
        .collect();
    assert_eq!(noted, [(0, Happening::Result(Status::Running))]);
}

#[test]
fn own_nodes_reach_the_checker_through_the_manifest() {
    let text = all().manifest().to_ron();
    let manifest = Manifest::from_ron(&Source::new("nodes", text)).unwrap();
    let message = |root: &str| {
        sortie::check(&sources(&[("main", root)]), &manifest).first().map(|problem| problem.message.clone())
    };
    assert_eq!(message("Plain(Pick([Idle, Idle]))"), None);
    assert_eq!(
        message("Stubborn([Idle, Idle])").unwrap(),
        "`Stubborn` takes 1 child, but the enabled ones number 2"
    );
    assert_eq!(message("Plain").unwrap(), "`Plain` is empty: it needs a `child`");
}

/// Succeeds if a digit is on.
#[derive(Leaf)]
#[leaf(prepare = Self::parse)]
struct Digit {
    #[setting(default = "1")]
    text: String,
    #[setting(skip)]
    digit: char,
}

impl Digit {
    fn parse(&mut self) -> Result<(), Refusal> {
        let digit = self.text.parse().ok().filter(char::is_ascii_digit);
        self.digit =
            digit.ok_or_else(|| Refusal::new("that is no digit").at("text").with_help("use 0 to 9"))?;
        Ok(())
    }
}

impl Condition<Game> for Digit {
    fn check(&self, cx: &Context<Game>) -> bool {
        cx.world.contains(self.digit)
    }
}

#[test]
fn leaf_prepares_itself_and_its_refusal_holds_a_reload_back() {
    assert_eq!(Digit::defaults().digit, '1');
    let mut solo = Solo::with(leaves().condition::<Digit>(), r#"Digit(text: "4")"#);
    let report = solo.reload(r#"Digit(text: "four")"#);
    let problem = &report.problems[0];
    assert_eq!(
        (problem.message.as_str(), problem.column(), problem.help.as_deref()),
        ("that is no digit", 24, Some("use 0 to 9"))
    );
    solo.tick("4");
    assert_eq!((report.held, solo.status), (vec!["main".to_owned()], Status::Success));
}

fn counter() -> Leaves<Game> {
    let declaration =
        Declaration::new("Count", NodeKind::Task).with_setting(SettingDeclaration::of::<String>("in"));
    let mut leaves = leaves();
    let halt = |cx: &mut Context<Game>| cx.agent.push("halt".into());
    let made = leaves.declare(declaration, move |settings| match settings.get::<String>("in")?.as_str() {
        "numbers" => Ok(Behaviour::<Game>::task(
            |_| 0,
            |n: &mut u8, cx| {
                *n += 1;
                cx.agent.push(n.to_string());
                Status::Running
            },
            move |_, cx| halt(cx),
        )),
        "strokes" => Ok(Behaviour::<Game>::task(
            |_| String::new(),
            |n, cx| {
                n.push('|');
                cx.agent.push(n.clone());
                Status::Running
            },
            move |_, cx| halt(cx),
        )),
        "type" => settings.get::<f32>("in").map(|_| Behaviour::action(|_| true)),
        _ => Ok(Behaviour::action(|_| true)),
    });
    made.unwrap();
    leaves
}

#[test]
fn declared_task_whose_state_changes_its_type_is_halted_by_the_reload() {
    let mut solo = Solo::with(counter(), r#"Count(in: "numbers")"#);
    solo.tick("");
    _ = solo.reload(r#"Count(in: "numbers") /* */"#);
    assert_eq!(solo.tick(""), "2");
    _ = solo.reload(r#"Count(in: "strokes")"#);
    assert_eq!(solo.tick(""), "halt, |");
}

#[test]
fn factory_that_contradicts_its_declaration_is_an_error_in_the_file() {
    let message =
        |root: &str| sortie::check(&sources(&[("main", root)]), counter().manifest())[0].message.clone();
    assert_eq!(
        message(r#"Count(in: "type")"#),
        "`Count` reads `in` as a number, but declares it as a string"
    );
    assert_eq!(message(r#"Count(in: "kind")"#), "`Count` is declared as task, but made as action");
}

#[test]
fn wrong_declaration_is_refused_without_a_panic() {
    let with = |name: &str| {
        Declaration::new("Fine", NodeKind::Action).with_setting(SettingDeclaration::of::<f32>(name))
    };
    let cases = [
        (Declaration::new("Sequence", NodeKind::Action), "built in"),
        (Declaration::new("two words", NodeKind::Action), "cannot be the name"),
        (Declaration::new("Fine", NodeKind::Composite), "must be a condition"),
        (with("name"), "belongs to the engine"),
        (with("child"), "belongs to the engine"),
    ];
    for (declaration, cause) in cases {
        let error = leaves().declare(declaration, |_| Ok(Behaviour::action(|_| true))).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[derive(Leaf)]
struct Has<const DIGIT: u8>;

impl<const DIGIT: u8> Condition<Game> for Has<DIGIT> {
    fn check(&self, cx: &Context<Game>) -> bool {
        cx.world.contains(&DIGIT.to_string())
    }
}

#[test]
#[should_panic(expected = "are both called `Has`")]
fn instances_of_a_generic_leaf_cannot_share_a_name() {
    let _ = leaves().condition::<Has<0>>().condition::<Has<1>>();
}
