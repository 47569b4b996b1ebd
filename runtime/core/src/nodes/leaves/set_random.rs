//! `SetRandom`

use crate::nodes::built_in::*;
use crate::nodes::timer::rounded;
use crate::{Action, Var};

/// Sets a var to an even draw from the agent's stream, and succeeds.
#[derive(Leaf)]
pub(crate) struct SetRandom {
    /// The var to set.
    var: Var<f64>,
    /// The least that it can get.
    #[setting(default = 0)]
    min: Input<f64>,
    /// It gets less than this.
    #[setting(default = 1)]
    max: Input<f64>,
}

impl BuiltIn for SetRandom {
    const KIND: NodeKind = NodeKind::Action;

    fn inspect(&self, node: &mut Inspection) -> Flow {
        if let (Input::Constant(min), Input::Constant(max)) = (self.min, self.max)
            && max < min
        {
            node.error(
                Part::Setting("max".into()),
                format!("`max` is out of range: it must be at least {min}"),
                None,
            );
        }
        SUCCEEDS
    }

    fn compile<H: Host>(self, _: &[Child]) -> Op<H> {
        Op::action(self)
    }
}

impl<H: Host> Action<H> for SetRandom {
    fn act(&self, cx: &mut Context<H>) -> bool {
        let (min, max) = (cx.read(self.min), cx.read(self.max));
        let drawn = min + (max - min) * cx.random();
        cx.explain(|| format!("drew {} between {min} and {max}", rounded(drawn)));
        cx.set(self.var, drawn);
        true
    }
}
