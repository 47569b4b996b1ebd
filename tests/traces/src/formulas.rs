//! Random expressions, over the numbers on which processors and maths libraries are apt to disagree.

use sortie::{AgentOptions, Engine, Leaves, Sources};
use sortie_language::expression::FUNCTIONS;

use crate::dice::{Dice, Rule};
use crate::games::Game;
use crate::record::{Recorder, print};

/// In any tree of [`VARS`], `#` stands for a number.
pub(crate) const NUMBER: Rule = Rule {
    mark: '#',
    nestings: &[
        "(# + #)",
        "(# - #)",
        "(# * #)",
        "(# / #)",
        "(# % #)",
        "(# < # ? # : #)",
        "(# == # ? # : #)",
        "(-#)",
        "min(#, #)",
        "max(#, #)",
        "abs(#)",
        "clamp(#, #, #)",
        "floor(#)",
        "ceil(#)",
        "round(#)",
        "sqrt(#)",
        "pow(#, #)",
        "lerp(#, #, #)",
        "ramp(#, #, #)",
        "sin(#)",
        "cos(#)",
        "length($)",
        "distance($, $)",
        "dot($, $)",
        "angle($, $)",
        "$.y",
        "items[#]",
        "(count(items) * #)",
        "(contains(items, #) ? # : #)",
        "(claims(#) + #)",
    ],
    ends: &["n", "n", "m", "m", "(-n)", "(-m)", "time"],
};

/// In any tree of [`VARS`], `$` stands for a vector.
pub(crate) const VECTOR: Rule = Rule {
    mark: '$',
    nestings: &["($ + $)", "($ * #)", "($ / #)", "vec(#, #)", "lerp($, $, #)", "normalize($)", "cross($, $)"],
    ends: &["at", "vec(n, m, 1)", "vec(m, time, n)"],
};

pub(crate) const VARS: &str = r#""n": 1, "m": 0.7, "at": (1, 0, 0), "items": [1, 2]"#;

const AWKWARD: [f64; 10] = [0.0, -0.0, 0.5, -2.5, 90.0, 1e-310, 1e-40, 5e9, 1e300, f64::INFINITY];

/// Works out each form, with random arguments, for a page of agents with random vars.
pub(crate) fn work_out(seed: u64, record: &mut Recorder) {
    let forms = || {
        [NUMBER, VECTOR].into_iter().flat_map(|rule| rule.nestings.iter().map(move |form| (rule.mark, form)))
    };
    for function in FUNCTIONS {
        let call = format!("{}(", function.name);
        assert!(forms().any(|(_, form)| form.contains(&call)), "no form calls `{}`", function.name);
    }
    let mut dice = Dice::new(seed);
    for (mark, form) in forms() {
        let formula = dice.expand(form, &[NUMBER, VECTOR], seed as usize % 3);
        let initial = if mark == NUMBER.mark { "0" } else { "(0, 0, 0)" };
        let root = format!(r#"Set(var: Var("result"), to: Expr("{formula}"))"#);
        let tree = format!(r#"Tree(vars: {{{VARS}, "result": {initial}}}, root: {root})"#);
        let mut engine = Engine::new(Leaves::<Game>::new());
        let report = engine.load(&Sources::new().with("main", tree));
        let mut number = || match AWKWARD.get(dice.below(2 * AWKWARD.len())) {
            Some(&awkward) => awkward,
            None => dice.below(1_000_000) as f64 / 7919.0 - 40.0,
        };
        let mut spawn = |_| {
            let options = AgentOptions::new().with_var("n", number()).with_var("m", number());
            engine.spawn_with("main", &options).unwrap_or_else(|_| panic!("{report}"))
        };
        let agents: Vec<_> = (0..64).map(&mut spawn).collect();
        // A crowd works an expression out by columns, and an observed agent works it out alone.
        engine.tick_all(agents.iter().map(|&agent| (agent, ())), &0.0, 0.05);
        let results: Vec<_> = agents.iter().filter_map(|&agent| engine.var(agent, "result")).collect();
        print(&format!("{formula}: {results:?}"));
        engine.observe(agents[..4].to_vec());
        agents[..4].iter().for_each(|&agent| _ = engine.tick(agent, (), &0.0, 0.05));
        record.traces(&mut engine);
    }
}
