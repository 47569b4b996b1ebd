//! The built-in nodes, each described in one file; and the adapter for a game's own.

mod built_in;
pub(crate) mod custom;
#[cfg(test)]
mod tests;
mod timer;

pub(crate) use self::built_in::Entry;
use self::built_in::entry;
use crate::Host;

mod composites {
    pub(super) mod parallel;
    pub(super) mod race;
    pub(super) mod random_choice;
    pub(super) mod reactive;
    pub(super) mod sequence;
}

mod decorators {
    pub(super) mod cooldown;
    pub(super) mod every;
    pub(super) mod force;
    pub(super) mod invert;
    pub(super) mod repeat;
    pub(super) mod timeout;
}

mod leaves {
    pub(super) mod add;
    pub(super) mod chance;
    pub(super) mod compare;
    pub(super) mod constant;
    pub(super) mod set;
    pub(super) mod wait;
}

pub(crate) fn built_in<H: Host>() -> Vec<Entry<H>> {
    vec![
        entry::<H, composites::parallel::Parallel>(),
        entry::<H, composites::race::Race>(),
        entry::<H, composites::random_choice::RandomChoice>(),
        entry::<H, composites::random_choice::Weighted>(),
        entry::<H, composites::reactive::ReactiveSequence>(),
        entry::<H, composites::reactive::ReactiveFallback>(),
        entry::<H, composites::sequence::Sequence>(),
        entry::<H, composites::sequence::Fallback>(),
        entry::<H, decorators::cooldown::Cooldown>(),
        entry::<H, decorators::every::Every>(),
        entry::<H, decorators::every::Once>(),
        entry::<H, decorators::force::ForceSuccess>(),
        entry::<H, decorators::force::ForceFailure>(),
        entry::<H, decorators::invert::Invert>(),
        entry::<H, decorators::repeat::Repeat>(),
        entry::<H, decorators::repeat::Retry>(),
        entry::<H, decorators::timeout::Timeout>(),
        entry::<H, leaves::add::Add>(),
        entry::<H, leaves::chance::Chance>(),
        entry::<H, leaves::compare::Compare>(),
        entry::<H, leaves::constant::Succeed>(),
        entry::<H, leaves::constant::Fail>(),
        entry::<H, leaves::constant::Idle>(),
        entry::<H, leaves::set::Set>(),
        entry::<H, leaves::wait::Wait>(),
    ]
}
