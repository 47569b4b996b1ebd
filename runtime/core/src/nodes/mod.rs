//! The built-in nodes, each described in one file; and the adapter for a game's own.

mod built_in;
pub(crate) mod custom;
mod settings;
#[cfg(test)]
mod tests;
mod timer;

pub(crate) use self::built_in::Entry;
use self::built_in::entry;
use crate::Host;

mod composites {
    pub(super) mod best;
    pub(super) mod finally;
    pub(super) mod parallel;
    pub(super) mod race;
    pub(super) mod random_choice;
    pub(super) mod reactive;
    pub(super) mod sequence;
    pub(super) mod service;
    pub(super) mod switch;
}

mod decorators {
    pub(super) mod claim;
    pub(super) mod cooldown;
    pub(super) mod every;
    pub(super) mod for_each;
    pub(super) mod force;
    pub(super) mod guard;
    pub(super) mod invert;
    pub(super) mod on;
    pub(super) mod repeat;
    pub(super) mod run_limit;
    pub(super) mod timeout;
}

mod leaves {
    pub(super) mod add;
    pub(super) mod chance;
    pub(super) mod compare;
    pub(super) mod condition;
    pub(super) mod constant;
    pub(super) mod list;
    pub(super) mod log;
    pub(super) mod pick;
    pub(super) mod send;
    pub(super) mod set;
    pub(super) mod set_random;
    pub(super) mod wait;
}

pub(crate) fn built_in<H: Host>() -> Vec<Entry<H>> {
    vec![
        entry::<H, composites::best::Best>(),
        entry::<H, composites::best::Scored>(),
        entry::<H, composites::finally::Finally>(),
        entry::<H, composites::parallel::Parallel>(),
        entry::<H, composites::race::Race>(),
        entry::<H, composites::random_choice::RandomChoice>(),
        entry::<H, composites::random_choice::Weighted>(),
        entry::<H, composites::reactive::ReactiveFallback>(),
        entry::<H, composites::reactive::ReactiveSequence>(),
        entry::<H, composites::sequence::Fallback>(),
        entry::<H, composites::sequence::Sequence>(),
        entry::<H, composites::service::Service>(),
        entry::<H, composites::switch::Case>(),
        entry::<H, composites::switch::Switch>(),
        entry::<H, decorators::claim::Claim>(),
        entry::<H, decorators::cooldown::Cooldown>(),
        entry::<H, decorators::every::Every>(),
        entry::<H, decorators::every::Once>(),
        entry::<H, decorators::for_each::ForEach>(),
        entry::<H, decorators::force::ForceFailure>(),
        entry::<H, decorators::force::ForceSuccess>(),
        entry::<H, decorators::guard::While>(),
        entry::<H, decorators::invert::Invert>(),
        entry::<H, decorators::on::On>(),
        entry::<H, decorators::repeat::Repeat>(),
        entry::<H, decorators::repeat::Retry>(),
        entry::<H, decorators::run_limit::RunLimit>(),
        entry::<H, decorators::timeout::Timeout>(),
        entry::<H, leaves::add::Add>(),
        entry::<H, leaves::chance::Chance>(),
        entry::<H, leaves::compare::Compare>(),
        entry::<H, leaves::condition::If>(),
        entry::<H, leaves::constant::Fail>(),
        entry::<H, leaves::constant::Idle>(),
        entry::<H, leaves::constant::Succeed>(),
        entry::<H, leaves::list::Clear>(),
        entry::<H, leaves::list::Pop>(),
        entry::<H, leaves::list::Push>(),
        entry::<H, leaves::log::Log>(),
        entry::<H, leaves::pick::Pick>(),
        entry::<H, leaves::send::SendEvent>(),
        entry::<H, leaves::set::Set>(),
        entry::<H, leaves::set_random::SetRandom>(),
        entry::<H, leaves::wait::Wait>(),
    ]
}
