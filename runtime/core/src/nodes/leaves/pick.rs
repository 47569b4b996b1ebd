//! `Pick`

use std::cell::Cell;
use std::cmp::Ordering;

use sortie_language::columns::ValueSlice;
use sortie_language::declare::DataKind;
use sortie_language::expression::{MAX_TOLERANCE, ShortValue, compare};
use sortie_language::wording::count;

use crate::draw::{Anchor, Color, Form, Shape};
use crate::nodes::built_in::*;
use crate::nodes::settings::{AnyVar, ForItem};
use crate::storage::{PAGE_ROWS, Row};
use crate::{Action, EntityId, ListInput, Note, Value};

/// The most items that an explanation lists, of the best and again of those that were left out.
const MOST_SHOWN: usize = 16;

/// Picks the best item of a list. Fails, and writes nothing, if no item is left.
#[derive(Leaf)]
pub(crate) struct Pick {
    /// The items: a constant, a var, or a fact such as `Expr("enemies(900)")`.
    list: ListInput<Value>,
    /// Gets the item. A list var gets the best `top` in order, with no draw.
    into: AnyVar,
    /// Items for which this is false are left out. `it` is the item.
    #[setting(default = true)]
    when: ForItem<bool>,
    /// The highest wins, and the earliest of equals. `it` is the item.
    #[setting(default = 0)]
    score: ForItem<f64>,
    /// Draws among the best k, up to this many, at odds of k, k - 1, .. 1.
    #[setting(default = 1, min = 1)]
    top: Input<u32>,
}

impl BuiltIn for Pick {
    const KIND: NodeKind = NodeKind::Action;

    fn inspect(&self, node: &mut Inspection) -> Flow {
        for (index, name, cure) in
            [(2, "when", ", or move the test to an `If` before the `Pick`"), (3, "score", "")]
        {
            if matches!(&node.settings.item(index).kind, DataKind::Expression(given) if !given.reads_item()) {
                node.warn(
                    Part::Setting(name.into()),
                    format!("`{name}` is the same for every item, as it does not read `it`"),
                    &format!("write `it` for the item{cure}"),
                );
            }
        }
        EITHER
    }

    fn compile<H: Host>(self, _: &[Child]) -> Op<H> {
        Op::action(self)
    }
}

/// An item that `when` has let through.
#[derive(Clone, Copy)]
struct Candidate {
    /// Its position in the list.
    index: usize,
    score: f64,
}

thread_local! {
    /// The memory of the last ranking, which the next one uses again.
    static SPARE: Cell<Vec<Candidate>> = const { Cell::new(Vec::new()) };
}

impl<H: Host> Action<H> for Pick {
    fn act(&self, cx: &mut Context<H>) -> bool {
        let (buffer, top) = (cx.read_whole_list(self.list), cx.read(self.top).max(1) as usize);
        let (items, mut best) = (buffer.as_slice(), SPARE.take());
        self.rank(items, top, &mut best, cx);
        if !cx.has_faulted() {
            let picked = match self.into {
                AnyVar::One(_) if best.len() > 1 => {
                    std::slice::from_ref(&best[draw(best.len(), cx.random())])
                }
                _ => &best,
            };
            if cx.is_watched() {
                self.explain(items, picked, cx);
            }
            let item = |candidate: &Candidate| items.get(candidate.index, None);
            match (self.into, picked.first()) {
                (_, None) => {}
                (AnyVar::One(var), Some(first)) => cx.set(var, item(first)),
                (AnyVar::List(list), _) => cx.set_list(list, picked.iter().map(item)),
            }
        }
        let has_picked = !best.is_empty();
        SPARE.set(best);
        has_picked
    }
}

impl Pick {
    /// Replaces `best` with the best `top` of `items`, in order.
    #[inline]
    fn rank<H: Host>(&self, items: ValueSlice, top: usize, best: &mut Vec<Candidate>, cx: &Context<H>) {
        best.clear();
        let mut scores = [0.0; PAGE_ROWS];
        for start in (0..items.len()).step_by(PAGE_ROWS).take_while(|_| !cx.has_faulted()) {
            let (some, rows) = self.admitted(items, start, cx);
            if rows.is_empty() || cx.has_faulted() {
                continue;
            }
            cx.item_numbers(self.score.0, some, rows, &mut scores);
            for row in if top == 1 { highest(&scores, rows) } else { rows } {
                best.push(Candidate { index: start + row.index(), score: scores[row.index()] });
            }
        }
        if best.len() > 1 {
            keep_best(best, top);
        }
    }

    /// Returns the items from `start` on, and those among the first 64 of them that `when` lets through.
    #[inline]
    fn admitted<'i, H: Host>(
        &self,
        items: ValueSlice<'i>,
        start: usize,
        cx: &Context<H>,
    ) -> (ValueSlice<'i>, Rows) {
        let some = items.part(start, PAGE_ROWS);
        (some, cx.items_holding(self.when.0, some, Rows::first(some.len())))
    }

    /// Adds a sentence, a table of the items, and a pin for each scored item that has a place.
    #[cold]
    fn explain<H: Host>(&self, items: ValueSlice, picked: &[Candidate], cx: &Context<H>) {
        let item = |index: usize| items.get(index, None);
        let short = |value: Value| ShortValue(Some(value)).to_string();
        let is_picked = |index: usize| picked.iter().any(|candidate| candidate.index == index);
        let (mut best, mut left_out) = (Vec::new(), Vec::new());
        // The settings are read again as part of a note, where they cannot affect the tick.
        cx.explain(|| {
            self.rank(items, MOST_SHOWN, &mut best, cx);
            // A draw may have gone further down than the table does.
            best.extend(picked.first().filter(|first| best.iter().all(|shown| shown.index != first.index)));
            for start in (0..items.len()).step_by(PAGE_ROWS) {
                let (some, rows) = self.admitted(items, start, cx);
                left_out.extend((Rows::first(some.len()) - rows).into_iter().map(|row| start + row.index()));
            }
            let (all, left) = (count(items.len(), "item"), items.len() - left_out.len());
            match picked {
                [] if items.is_empty() => "the list is empty".to_owned(),
                [] => format!("`when` leaves none of {all}"),
                [one] => format!("picked {}, with {left} of {all} left", in_sentence(item(one.index))),
                some => format!("picked the best {}, with {left} of {all} left", some.len()),
            }
        });
        if items.is_empty() {
            return;
        }
        cx.explain(|| {
            let scored = best.iter().map(|&Candidate { index, score }| {
                let (verdict, from) = (if is_picked(index) { "picked" } else { "" }, self.score.0);
                let from = cx.explain_for_item(from, item(index)).unwrap_or_default();
                vec![short(item(index)), short(score.into()), verdict.to_owned(), from]
            });
            let unscored = left_out.iter().take(MOST_SHOWN).map(|&index| {
                let from = cx.explain_for_item(self.when.0, item(index)).unwrap_or_default();
                vec![short(item(index)), String::new(), "left out".to_owned(), from]
            });
            let columns = ["item", "score", "result", "from"].map(String::from).into();
            Note::Table { columns, rows: scored.chain(unscored).collect() }
        });
        for &Candidate { index, score } in &best {
            let on = match item(index) {
                Value::Vector(point) => Anchor::Point(point),
                Value::Entity(Some(id)) => Anchor::Entity(EntityId(id)),
                _ => continue,
            };
            let (is_tethered, color) =
                if is_picked(index) { (true, Color::GREEN) } else { (false, Color::GRAY) };
            cx.draw(|| {
                Shape::from(Form::Pin { on, corners: 6, is_tethered }).color(color).label(short(score.into()))
            });
        }
    }
}

fn in_sentence(item: Value) -> String {
    let short = ShortValue(Some(item));
    if matches!(item, Value::Vector(_)) { format!("({short})") } else { short.to_string() }
}

/// Returns the earliest of `rows` whose score equals the highest. Unlike a sort, this takes almost no
/// branch that the processor cannot predict.
#[inline]
fn highest(scores: &[f64; PAGE_ROWS], rows: Rows) -> Rows {
    let score = |row: Row| scores[row.index()];
    let most = rows.into_iter().map(score).fold(f64::NEG_INFINITY, |a, b| if a > b { a } else { b });
    let [near] = Rows::passing(&scores[..rows.end()], |score| [score >= most - MAX_TOLERANCE]);
    let first = (near & rows).into_iter().find(|&row| compare(score(row), most).is_some_and(Ordering::is_eq));
    first.map_or(Rows::NONE, Rows::only)
}

/// Keeps the best `top` of `candidates`, in order. Scores are compared as by `==` in an expression, so a later item
/// does not win by a rounding error.
fn keep_best(candidates: &mut Vec<Candidate>, top: usize) {
    // That comparison is not transitive, so it cannot drive the sort.
    candidates.sort_unstable_by(|a, b| b.score.total_cmp(&a.score));
    let mut settled = 0;
    while settled < top.min(candidates.len()) {
        let rest = &mut candidates[settled..];
        let is_tied = |other: &&Candidate| compare(other.score, rest[0].score).is_some_and(Ordering::is_eq);
        let tied = 1 + rest[1..].iter().take_while(is_tied).count();
        rest[..tied].sort_unstable_by_key(|candidate| candidate.index);
        settled += tied;
    }
    candidates.truncate(top);
}

/// Returns one of `ranks` places at odds of `ranks`, `ranks - 1`, .. 1, for a `fraction` from 0 up to 1.
fn draw(ranks: usize, fraction: f64) -> usize {
    let mut ticket = fraction * ranks as f64 * (ranks + 1) as f64 / 2.0;
    let holds_ticket = |&rank: &usize| {
        ticket -= (ranks - rank) as f64;
        ticket < 0.0
    };
    (0..ranks).find(holds_ticket).unwrap_or(ranks - 1)
}
