//! A decorator that holds a game resource for as long as its child runs.

use sortie::control::Decorator;
use sortie::{Context, Leaf, Status};

use crate::Game;

/// Holds one of the yard's tokens while its child runs. Fails if none is free.
#[derive(Leaf)]
pub(crate) struct WithToken;

impl Decorator<Game> for WithToken {
    /// Whether this agent has one.
    type State = bool;

    fn start(&self, has_token: &mut bool, cx: &mut Context<Game>) {
        *has_token = cx.world.free_tokens.get() > 0;
        cx.world.free_tokens.update(|free| free.saturating_sub(1));
    }

    fn before(&self, has_token: &mut bool, _: &mut Context<Game>) -> Option<Status> {
        (!*has_token).then_some(Status::Failure)
    }

    fn finish(&self, has_token: &mut bool, _: Status, cx: &mut Context<Game>) {
        self.halt(has_token, cx);
    }

    fn halt(&self, has_token: &mut bool, cx: &mut Context<Game>) {
        cx.world.free_tokens.update(|free| free + u32::from(*has_token));
    }
}

#[test]
fn token_comes_back_after_a_halt_and_after_a_finish() {
    let yard = crate::Yard { free_tokens: 1.into() };
    let [mut first, mut second] = ["R", "RS"].map(|child| sortie::kit::Rig::decorator(WithToken, child));
    assert_eq!(first.tick(&mut vec![], &yard, 0.1), Status::Running);
    assert_eq!(second.tick(&mut vec![], &yard, 0.1), Status::Failure);
    assert_eq!(yard.free_tokens.get(), 0);
    first.halt(&mut vec![], &yard);
    assert_eq!(second.tick(&mut vec![], &yard, 0.1), Status::Running);
    assert_eq!(second.tick(&mut vec![], &yard, 0.1), Status::Success);
    assert_eq!(yard.free_tokens.get(), 1);
}
