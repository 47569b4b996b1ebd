//! Nodes of the game's own that choose their children at whim.

use sortie::control::{Children, Composite, Decorator, Next};
use sortie::{Context, Leaf, Status};

use crate::support::Game;

fn any_status(cx: &Context<Game>) -> Status {
    [Status::Running, Status::Running, Status::Success, Status::Failure][(cx.random() * 4.0) as usize]
}

/// Asks for any child, again and again, and now and then for one that is not there.
#[derive(Leaf)]
#[leaf(name = if CONCURRENT { "WhimAtOnce" } else { "Whim" })]
pub(crate) struct Whim<const CONCURRENT: bool>;

impl<const CONCURRENT: bool> Composite<Game> for Whim<CONCURRENT> {
    /// Its choices so far, which sway the later ones.
    type State = u64;

    const CONCURRENT: bool = CONCURRENT;

    fn start(&self, choices: &mut u64, cx: &mut Context<Game>) {
        cx.agent.push(format!("open after {choices}"));
    }

    fn next(&self, choices: &mut u64, children: &Children, cx: &mut Context<Game>) -> Next {
        *choices += 1;
        assert!(CONCURRENT || children.running().count() <= 1);
        match (cx.random(), children.running().next()) {
            (..0.25, _) => Next::Return(children.last().map_or(any_status(cx), |(_, result)| result)),
            (..0.27, _) => Next::Tick(children.count()),
            (..0.5, Some(running)) => Next::Tick(running),
            (draw, _) => Next::Tick((*choices as usize + (draw * 100.0) as usize) % children.count()),
        }
    }

    fn finish(&self, _: &mut u64, result: Status, cx: &mut Context<Game>) {
        cx.agent.push(format!("close with {result}"));
    }

    fn halt(&self, _: &mut u64, cx: &mut Context<Game>) {
        cx.agent.push("close by halt".into());
    }
}

/// Skips its child, or overrules it.
#[derive(Leaf)]
pub(crate) struct Moody;

impl Decorator<Game> for Moody {
    type State = ();

    fn start(&self, (): &mut (), cx: &mut Context<Game>) {
        cx.agent.push("open".into());
    }

    fn before(&self, (): &mut (), cx: &mut Context<Game>) -> Option<Status> {
        (cx.random() < 0.2).then(|| any_status(cx))
    }

    fn after(&self, (): &mut (), result: Status, cx: &mut Context<Game>) -> Status {
        if cx.random() < 0.3 { any_status(cx) } else { result }
    }

    fn finish(&self, (): &mut (), _: Status, cx: &mut Context<Game>) {
        cx.agent.push("close".into());
    }

    fn halt(&self, (): &mut (), cx: &mut Context<Game>) {
        cx.agent.push("close by halt".into());
    }
}

/// Writes down that it has started.
#[derive(Leaf)]
pub(crate) struct Try;

impl Decorator<Game> for Try {
    type State = ();

    fn start(&self, (): &mut (), cx: &mut Context<Game>) {
        cx.agent.push("try".into());
    }
}
