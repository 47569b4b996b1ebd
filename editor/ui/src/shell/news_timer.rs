//! Takes each line out of the status bar after a while, as an old line reads as if it were about the latest edit.

use std::time::{Duration, Instant};

const SHOWN_FOR: Duration = Duration::from_secs(15);

/// A line of the status bar, and when it came.
pub(super) struct NewsTimer<Line>(Option<(Line, Instant)>);

impl<Line> Default for NewsTimer<Line> {
    fn default() -> Self {
        Self(None)
    }
}

impl<Line: Clone + PartialEq> NewsTimer<Line> {
    /// Clears `line` if it is old. Returns how much longer it stays, if it does.
    pub(super) fn expire(&mut self, line: &mut Option<Line>, now: Instant) -> Option<Duration> {
        let since =
            self.0.take().filter(|(known, _)| Some(known) == line.as_ref()).map_or(now, |(_, since)| since);
        let left = SHOWN_FOR.checked_sub(now - since);
        line.take_if(|_| left.is_none());
        self.0 = Some((line.clone()?, since));
        left
    }
}

#[test]
fn each_line_goes_after_its_own_time() {
    use crate::session::Notice;

    let (mut timer, start) = (NewsTimer::default(), Instant::now());
    let mut is_shown = |notice: Notice, seconds| {
        let mut notice = Some(notice);
        timer.expire(&mut notice, start + Duration::from_secs(seconds));
        notice.is_some()
    };
    assert!(is_shown(Notice::Done("Changed".into()), 0));
    assert!(is_shown(Notice::Done("Saved".into()), 10) && is_shown(Notice::Done("Saved".into()), 24));
    assert!(!is_shown(Notice::Done("Saved".into()), 26));
    assert!(is_shown(Notice::Refused("No".into()), 40) && !is_shown(Notice::Refused("No".into()), 56));
}
