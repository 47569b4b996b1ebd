//! Fuzzes expressions. A batch of agents, which is evaluated column by column, must get the same result as a single
//! observed agent.

#![no_main]

use libfuzzer_sys::fuzz_target;
use sortie::AgentId;
use sortie_fuzz::squad;
use sortie_language::syntax::quote;

const DECLARED: &str = r#"params: {"pause": 2}, vars: {"n": -2.5, "far": inf, "on": true, "xs": [1, 2, 3],
    "mood": OneOf(["calm", "cross"]), "word": "a", "at": (1, 0, -3), "foe": NoEntity, "foes": ListOf(Entity)}"#;

fuzz_target!(|text: &str| {
    let var = ["n", "on", "at", "word"][text.len() % 4];
    let tree = format!(r#"Tree({DECLARED}, root: Set(var: Var("{var}"), to: Expr({})))"#, quote(text));
    let mut crowd = squad(&tree);
    _ = crowd.problems().to_string();
    let agents: Vec<AgentId> = crowd.agents().collect();
    let Some(&first) = agents.first() else { return };
    let mut observed = squad(&tree);
    observed.observe([first]);
    for _ in 0..3 {
        crowd.tick_all(agents.iter().map(|&id| (id, ())), &(), 0.5);
        observed.tick(first, (), &(), 0.5);
        assert_eq!(crowd.vars(first), observed.vars(first));
    }
});
