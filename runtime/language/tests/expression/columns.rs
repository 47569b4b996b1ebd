//! Checks that the fast ways to evaluate agree with the general one: many rows at once, and simple conditions.

use std::collections::VecDeque;

use proptest::prelude::*;
use sortie_language::columns::{ItemBuffer, PAGE_ROWS, Row, Rows, ValueColumn, ValueSliceMut};
use sortie_language::expression::{Argument, ColumnInputs, FaultSlot, Inputs, Slot};
use sortie_language::{EntityId, Value, ValueType, VarValue};

use crate::seeded::seeded;
use crate::world::{World, compile, compile_unless_faulty, symbol};

const NUMBERS: [f64; 9] =
    [0.0, 1.0, 5.0, 0.7, 0.7_f32 as f64, 16_777_216.0, 16_777_217.0, f64::INFINITY, f64::NAN];

struct Page {
    worlds: Vec<World>,
    columns: Vec<ValueColumn>,
    fault: FaultSlot,
}

impl Page {
    fn new(rows: usize) -> Self {
        let mut columns: Vec<_> =
            World::new().vars.iter().map(|var| ValueColumn::new(var.value_type())).collect();
        let world = |nth: usize| {
            let mut world = World::new();
            (world.vars[0], world.vars[2]) = (NUMBERS[nth % 9].into(), nth.is_multiple_of(2).into());
            world.vars[4] = symbol(["calm", "angry"][nth / 3 % 2]).into();
            world.vars[6] = (nth % 5 > 1).then_some(EntityId(nth as u64)).into();
            for (column, &value) in columns.iter_mut().zip(&world.vars) {
                column.make_room(Row::of(nth as u32));
                column.set(Row::of(nth as u32), value);
            }
            world
        };
        Self { worlds: (0..rows).map(world).collect(), columns, fault: FaultSlot::default() }
    }

    fn fact_in(&self, index: usize, args: &[Argument], row: Row) -> Value {
        self.worlds[row.index()].fact(index, &args.iter().map(|arg| arg.get(row)).collect::<Vec<Value>>())
    }

    fn take_asked(&self) -> Vec<Vec<String>> {
        self.worlds.iter().map(|world| world.asked.take()).collect()
    }
}

struct Alone<'w>(&'w World, &'w FaultSlot);

impl Inputs for Alone<'_> {
    fn var<T: VarValue>(&self, slot: Slot) -> T {
        self.0.var(slot)
    }

    fn list(&self, slot: Slot) -> &VecDeque<Value> {
        self.0.list(slot)
    }

    fn fact(&self, index: usize, args: &[Value]) -> Value {
        self.0.fact(index, args)
    }

    fn list_fact(&self, index: usize, args: &[Value], items: &mut ItemBuffer) {
        self.0.list_fact(index, args, items);
    }

    fn item(&self) -> Value {
        self.0.item()
    }

    fn claims(&self, key: Value) -> u32 {
        self.0.claims(key)
    }

    fn time(&self) -> f64 {
        self.0.time()
    }

    fn fault(&self) -> &FaultSlot {
        self.1
    }
}

impl ColumnInputs for Page {
    fn var(&self, slot: Slot) -> Argument<'_> {
        Argument::Var(&self.columns[slot.0 as usize])
    }

    fn item(&self) -> Argument<'_> {
        unreachable!("a page has no item")
    }

    fn time(&self) -> Argument<'_> {
        Argument::Constant(12.5.into())
    }

    fn fact(&self, index: usize, args: &[Argument], rows: Rows, mut out: ValueSliceMut) {
        rows.into_iter().for_each(|row| out.set(row, self.fact_in(index, args, row)));
    }

    fn fact_holding(&self, index: usize, args: &[Argument], rows: Rows) -> Rows {
        rows.keep(|row| self.fact_in(index, args, row) == Value::Bool(true))
    }

    fn row(&self, row: Row) -> impl Inputs {
        Alone(&self.worlds[row.index()], &self.fault)
    }

    fn fault(&self) -> &FaultSlot {
        &self.fault
    }
}

fn assert_agree(text: &str, count: usize) {
    let (Some(expression), page) = (compile_unless_faulty(text), Page::new(count)) else { return };
    let together = |rows: Rows| -> Option<Vec<Value>> {
        if expression.value_type() == ValueType::Bool {
            let holding = expression.holding(&page, rows).ok()?;
            assert_eq!(holding - rows, Rows::NONE, "{text}");
            return Some(rows.into_iter().map(|row| holding.has(row).into()).collect());
        }
        let mut numbers = [f64::NAN; PAGE_ROWS];
        expression.numbers(&page, rows, &mut numbers).ok()?;
        Some(rows.into_iter().map(|row| numbers[row.index()].into()).collect())
    };
    if !matches!(expression.value_type(), ValueType::Bool | ValueType::Number) {
        return;
    }
    let alone = |row: Row| expression.evaluate(&page.worlds[row.index()]);
    let all = Rows::where_true(|row| row < count && row % 7 != 3);
    let sound = all.keep(|row| alone(row).is_ok());
    assert_eq!(together(all).is_some(), sound == all, "{text}");
    page.take_asked();
    let expected: Vec<Value> = sound.into_iter().map(|row| alone(row).unwrap()).collect();
    let asked = page.take_asked();
    assert_eq!((together(sound), page.take_asked()), (Some(expected), asked), "{text}");
}

#[test]
fn words_entities_and_arguments_agree() {
    for text in [
        "mood == 'calm' || intruder != NoEntity && distance_to(intruder) < 20",
        "mood != 'calm' && intruder == NoEntity",
        "sees(post, a, mood, flag) ? twice(a) : twice(b)",
        "intruder.stance == mood || intruder.boss.boss == intruder",
        "-distance(post, intruder.place) + length(normalize(intruder.place - post) * a) + intruder.place.y",
        "twice(twice(a) + 1) + count(near(b)) + claims(intruder.boss) + claims(intruder)",
        "sees(flag ? post : intruder.place, a + 1, stance, a > 1)",
        "a != 16777216 && a >= 0.7",
    ] {
        assert_agree(text, PAGE_ROWS);
    }
}

#[test]
fn simple_conditions_give_the_same_results_and_fact_calls() {
    let simple =
        ["flag", "!flag", "a < 5", "0.7 >= a", "a != b", "health > a", "time > b", "intruder == NoEntity"];
    let others = ["!(a < 5)", "!(intruder != NoEntity)", "xs[a] > 10", "twice(a) > 1", "(flag || a > 1)"];
    let (page, operands) = (Page::new(18), || simple.iter().chain(&others));
    for (first, second) in operands().flat_map(|first| operands().map(move |second| (first, second))) {
        for text in [format!("{first} && {second}"), format!("{first} || {second}")] {
            let expression = compile(&text);
            for world in &page.worlds {
                let expected = (expression.holds(world).ok(), world.asked.take());
                let simply = expression.holds_simply(world);
                assert!(simply.is_some() || !(simple.contains(first) && simple.contains(second)), "{text}");
                assert_eq!(
                    (simply.or_else(|| expression.holds(world).ok()), world.asked.take()),
                    expected,
                    "{text}"
                );
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn columns_give_the_same_values_and_fact_calls_as_single_rows((text, ..) in crate::plain::sample(), count in prop::sample::select(&[11, PAGE_ROWS][..])) {
        assert_agree(&text, count);
    }
}
