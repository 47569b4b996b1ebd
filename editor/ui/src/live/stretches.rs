//! Where a stretch of work begins in an agent's history.

pub(super) use sortie_sim::timeline::beginning;
