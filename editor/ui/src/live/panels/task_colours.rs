//! Colours the timeline's bars, so that one task has one colour and neighbours have far different ones.
//!
//! A hash of the name would give two neighbours nearly one hue now and then. So the bars are coloured as a map is:
//! each takes, in order of appearance, the hue that is farthest from those of its neighbours.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use egui::Color32;
use sortie_sim::timeline::{Activity, History};

use crate::theme;

/// From yellow to pink, as red would read as a failure.
const HUES: [f32; 7] = [0.15, 0.27, 0.42, 0.53, 0.64, 0.75, 0.87];
/// Hues this many places apart are easy to tell from one another.
const FAR_ENOUGH: usize = 2;

/// A bar's tasks and branch.
type Label<'h> = (&'h str, &'h str);

/// For each label, an index into [`HUES`].
pub(super) struct TaskColours<'h>(HashMap<Label<'h>, usize>);

impl<'h> TaskColours<'h> {
    pub(super) fn of(histories: [&'h History; 2]) -> Self {
        let labels = histories.map(|history| {
            let mut last = None;
            let activities = history.values().map(|record| &record.activity);
            let changes =
                activities.filter(move |&now| last.replace(now).is_none_or(|last| !Arc::ptr_eq(last, now)));
            changes
                .filter(|activity| !activity.tasks.is_empty())
                .map(|activity| (&*activity.tasks, &*activity.branch))
        });
        Self::of_labels(labels.into_iter().flatten())
    }

    fn of_labels(labels: impl Iterator<Item = Label<'h>>) -> Self {
        let (mut order, mut neighbours, mut last) = (HashMap::new(), Vec::<BTreeSet<usize>>::new(), None);
        for label in labels {
            let nth = *order.entry(label).or_insert(neighbours.len());
            neighbours.resize(order.len(), BTreeSet::new());
            if let Some(last) = last.replace(nth).filter(|&last| last != nth) {
                neighbours[nth.max(last)].insert(nth.min(last));
            }
        }
        let (mut hues, mut uses) = (Vec::<usize>::new(), [0; HUES.len()]);
        for earlier in neighbours {
            let gap = |hue: usize| {
                earlier.iter().map(|&other| hues[other].abs_diff(hue)).fold(FAR_ENOUGH, usize::min)
            };
            // The even places go first, as they leave room for four tasks that all meet.
            let best =
                [4, 2, 6, 0, 3, 5, 1].into_iter().min_by_key(|&hue| (FAR_ENOUGH - gap(hue), uses[hue]));
            hues.extend(best.inspect(|&hue| uses[hue] += 1));
        }
        Self(order.into_iter().map(|(label, nth)| (label, hues[nth])).collect())
    }

    pub(super) fn of_bar(&self, activity: &Activity) -> Color32 {
        let hue = self.0.get(&(&*activity.tasks, &*activity.branch));
        hue.map_or(theme::raised(), |&hue| theme::fill_of_hue(HUES[hue]))
    }
}

#[test]
fn neighbouring_tasks_get_hues_that_are_far_apart() {
    let tasks: Vec<&str> = "a b c d a c b d e f g h i a j".split(' ').collect();
    let colours = TaskColours::of_labels(tasks.iter().map(|&task| (task, "")));
    for pair in tasks.windows(2) {
        assert!(colours.0[&(pair[0], "")].abs_diff(colours.0[&(pair[1], "")]) >= FAR_ENOUGH, "{pair:?}");
    }
}
