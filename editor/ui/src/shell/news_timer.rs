//! Takes news of what was done out of the status bar after a while. A refusal stays until the next edit.

use std::time::{Duration, Instant};

use crate::session::Notice;

const SHOWN_FOR: Duration = Duration::from_secs(20);

/// The news in the status bar, and when it came.
#[derive(Default)]
pub(super) struct NewsTimer(Option<(String, Instant)>);

impl NewsTimer {
    /// Clears `notice` if it is old news. Returns how much longer it stays, if it is news that does.
    pub(super) fn expire(&mut self, notice: &mut Option<Notice>, now: Instant) -> Option<Duration> {
        let last = self.0.take();
        let Some(Notice::Done(news)) = notice else { return None };
        let since = last.filter(|(known, _)| known == news).map_or(now, |(_, since)| since);
        let left = SHOWN_FOR.checked_sub(now - since);
        match left {
            Some(_) => self.0 = Some((news.clone(), since)),
            None => *notice = None,
        }
        left
    }
}

#[test]
fn news_goes_after_its_own_time_and_a_refusal_stays() {
    let (mut timer, start) = (NewsTimer::default(), Instant::now());
    let mut is_shown = |notice: Notice, seconds| {
        let mut notice = Some(notice);
        timer.expire(&mut notice, start + Duration::from_secs(seconds));
        notice.is_some()
    };
    assert!(is_shown(Notice::Done("Changed".into()), 0));
    assert!(is_shown(Notice::Done("Saved".into()), 15));
    assert!(is_shown(Notice::Done("Saved".into()), 30));
    assert!(!is_shown(Notice::Done("Saved".into()), 36));
    assert!(is_shown(Notice::Refused("No".into()), 40) && is_shown(Notice::Refused("No".into()), 400));
}
