//! A guard's names and values.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::{Arc, LazyLock};

use sortie_language::ValueType::{self, Bool, Entity, Number, Vector};
use sortie_language::columns::ItemBuffer;
use sortie_language::expression::{Expression, FactDeclaration, FaultSlot, Inputs, Meaning, Names, Slot};
use sortie_language::{EntityId, Symbol, Value, VarValue};

const VARS: [&str; 9] = ["a", "b", "flag", "post", "mood", "word", "intruder", "größe", "my-var"];
const LISTS: [&str; 3] = ["xs", "route", "nobody"];
const FACTS: [(&str, &[ValueType], ValueType); 12] = [
    ("health", &[], Number),
    ("distance_to", &[Entity], Number),
    ("distance", &[Entity], Number),
    ("count", &[], Number),
    ("stance", &[], ValueType::Symbol),
    ("twice", &[Number], Number),
    ("sees", &[Vector, Number, ValueType::Symbol, Bool], Bool),
    ("near", &[Number], Entity),
    ("stance", &[Entity], ValueType::Symbol),
    ("place_of", &[Entity], Vector),
    ("boss_of", &[Entity], Entity),
    ("angle", &[Vector, Vector], Number),
];

pub(crate) struct World {
    pub(crate) nerve: f64,
    /// The vars' values, in the order of `VARS`.
    pub(crate) vars: Vec<Value>,
    pub(crate) lists: Vec<VecDeque<Value>>,
    /// Each fact that was computed, with its arguments.
    pub(crate) asked: RefCell<Vec<String>>,
    pub(crate) fault: FaultSlot,
}

pub(crate) fn symbol(text: &str) -> Symbol {
    Symbol::new(text).unwrap()
}

pub(crate) fn words(texts: &[&str]) -> Arc<[Symbol]> {
    texts.iter().map(|text| symbol(text)).collect()
}

pub(crate) fn compile(text: &str) -> Expression {
    Expression::compile(text, &World::new(), None).unwrap_or_else(|error| panic!("{text}: {error:?}"))
}

/// Compiles `text`, or returns `None` if a constant part of it faults.
pub(crate) fn compile_unless_faulty(text: &str) -> Option<Expression> {
    match Expression::compile(text, &World::new(), None) {
        Err(error) if error.message.contains("not a number") => None,
        _ => Some(compile(text)),
    }
}

impl World {
    pub(crate) fn new() -> Self {
        let (calm, hello) = (symbol("calm").into(), symbol("hello").into());
        let (post, intruder) = ([3.0, 0.0, 4.0].into(), EntityId(7).into());
        let vars =
            vec![2.0.into(), 5.0.into(), true.into(), post, calm, hello, intruder, 1.5.into(), 0.0.into()];
        // Push at both ends, so that the list wraps around its ring buffer.
        let mut xs = VecDeque::with_capacity(4);
        xs.extend([20.0, 30.0].map(Value::Number));
        xs.push_front(10.0.into());
        let lists = vec![xs, [[1.0, 2.0, 3.0].into()].into(), VecDeque::new()];
        Self { nerve: 0.3, vars, lists, asked: RefCell::default(), fault: FaultSlot::default() }
    }
}

impl Names for World {
    fn meaning(&self, name: &str) -> Option<Meaning> {
        let words = (name == "mood").then(|| words(&["calm", "angry"]));
        if let Some(index) = VARS.iter().position(|var| *var == name) {
            return Some(Meaning::Var {
                slot: Slot(index as u32),
                holds: self.vars[index].value_type(),
                words,
            });
        }
        if let Some(index) = LISTS.iter().position(|list| *list == name) {
            return Some(Meaning::List { slot: Slot(index as u32), holds: [Number, Vector, Entity][index] });
        }
        Some(match name {
            "nerve" => Meaning::Constant(self.nerve.into()),
            "temper" => Meaning::Constant(symbol("angy").into()),
            "steps" => Meaning::ConstantList { holds: Number, items: [1.0.into(), self.nerve.into()].into() },
            "tempers" => {
                Meaning::ConstantList { holds: ValueType::Symbol, items: [symbol("angy").into()].into() }
            }
            "gait" => Meaning::Unusable("the param `gait` is not a value".into()),
            _ => return None,
        })
    }

    fn facts(&self) -> &[FactDeclaration] {
        static ALL: LazyLock<[FactDeclaration; FACTS.len()]> = LazyLock::new(|| {
            FACTS.map(|(name, takes, gives)| {
                let mut fact = FactDeclaration::new(name, takes.to_vec(), gives);
                fact.is_list = name == "near";
                if name == "stance" {
                    fact.words = vec!["calm".into(), "angry".into()];
                }
                fact
            })
        });
        &*ALL
    }

    fn all(&self) -> Vec<String> {
        let names = VARS.into_iter().chain(LISTS).chain(FACTS.map(|fact| fact.0));
        names.chain(["nerve", "temper", "steps", "tempers", "gait"]).map(str::to_owned).collect()
    }
}

impl Inputs for World {
    fn var<T: VarValue>(&self, slot: Slot) -> T {
        T::from_value(self.vars[slot.0 as usize])
    }

    fn list(&self, slot: Slot) -> &VecDeque<Value> {
        &self.lists[slot.0 as usize]
    }

    fn fact(&self, index: usize, args: &[Value]) -> Value {
        let name = FACTS[index].0;
        let shown: Vec<String> = args.iter().map(Value::to_string).collect();
        self.asked.borrow_mut().push(format!("{name}({})", shown.join(", ")));
        match (name, args) {
            ("health", []) => 0.25.into(),
            ("distance_to" | "distance", [Value::Entity(id)]) => (id.unwrap_or(0) as f64 * 2.0).into(),
            ("count", []) => 99.0.into(),
            ("stance", [_]) => symbol("calm").into(),
            ("place_of", [Value::Entity(id)]) => [id.unwrap_or(0) as f32, 1.0, 0.0].into(),
            ("boss_of", [Value::Entity(id)]) => id.map(|id| EntityId(id + 1)).into(),
            ("angle", _) => (-1.0).into(),
            ("stance", []) => symbol("angry").into(),
            ("twice", [Value::Number(number)]) => (number * 2.0).into(),
            ("sees", [_, _, _, last]) => *last,
            _ => panic!("{name} was given {args:?}"),
        }
    }

    /// `near(n)` is the entities from 1 to `n`.
    fn list_fact(&self, _: usize, args: &[Value], items: &mut ItemBuffer) {
        items.writer().extend((1..=u64::from_value(args[0])).map(|id| Some(EntityId(id))));
    }

    fn item(&self) -> Value {
        unreachable!("the guard has no item")
    }

    fn claims(&self, key: Value) -> u32 {
        u32::from(key == self.vars[6])
    }

    fn time(&self) -> f64 {
        12.5
    }

    fn fault(&self) -> &FaultSlot {
        &self.fault
    }
}
