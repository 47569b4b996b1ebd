//! A game's facts and events.

use arrayvec::ArrayVec;
use sortie_language::FactArguments;
use sortie_language::declare::{EnumDeclaration, EventDeclaration, FactDeclaration};
use sortie_language::expression::{Argument, Fault, MOST_ARGS, check_word};

use crate::bindings::{self, Fact};
use crate::storage::Row;
use crate::{Host, Leaves, ListBuffer, Value, ValueType, VarValue};

/// The name, doc and unit of a fact or an event. Write it as `("health", "Its share of hit points.")`, or
/// with a unit as `("speed", "How fast it goes.", "m/s")`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct About {
    name: String,
    doc: String,
    unit: Option<String>,
}

impl From<(&str, &str)> for About {
    fn from((name, doc): (&str, &str)) -> Self {
        Self { name: name.to_owned(), doc: doc.to_owned(), unit: None }
    }
}

impl From<(&str, &str, &str)> for About {
    fn from((name, doc, unit): (&str, &str, &str)) -> Self {
        Self { unit: Some(unit.to_owned()), ..Self::from((name, doc)) }
    }
}

/// ```
/// # use sortie::EntityId;
/// # struct Guard { health: f32, at: f32 }
/// # struct Game;
/// # impl sortie::Host for Game { type Agent<'a> = &'a mut Guard; type World<'w> = [f32]; type Command = (); }
/// let leaves = sortie::Leaves::<Game>::new()
///     .fact(("health", "Its share of hit points."), |guard, _| guard.health)
///     .fact_with(("distance_to", "How far off somebody is.", "m"), |guard, places, who: Option<EntityId>| {
///         who.map_or(f32::INFINITY, |who| (places[who.0 as usize] - guard.at).abs())
///     })
///     .list_fact_with(("within", "All who are this near."), |guard, places, range: f32, list| {
///         let near = (0..).zip(places).filter(|(_, at)| (*at - guard.at).abs() <= range);
///         list.extend(near.map(|(id, _)| Some(EntityId(id))));
///     })
///     .event(("alarm", "The bell has rung."))
///     .event_with::<[f32; 3]>(("noise", "Something was heard there."));
/// ```
///
/// These methods panic on a name that a tree could not write, on a name that is taken, and on the type [`Value`].
/// Facts may share a name if they differ in the types of their arguments.
impl<H: Host> Leaves<H> {
    /// Adds a fact: something that expressions can read. It is computed only where it is read, perhaps
    /// several times in a tick, and must change nothing.
    #[must_use]
    #[track_caller]
    pub fn fact<T: VarValue>(
        self,
        about: impl Into<About>,
        compute: impl Fn(&H::Agent<'_>, &H::World<'_>) -> T + Send + Sync + 'static,
    ) -> Self {
        self.fact_with(about, move |agent, world, ()| compute(agent, world))
    }

    /// Adds a fact that takes an argument, or a tuple of up to four.
    #[must_use]
    #[track_caller]
    pub fn fact_with<A: FactArguments + 'static, T: VarValue>(
        self,
        about: impl Into<About>,
        compute: impl Fn(&H::Agent<'_>, &H::World<'_>, A) -> T + Send + Sync + 'static,
    ) -> Self {
        let compute =
            bindings::fact::<H, _>(move |agent, world, args| Ok(compute(agent, world, args).into_operand()));
        self.with_fact::<A, T>(about.into(), false, compute)
    }

    /// Adds a fact that is a list, which serves wherever a list is read. `fill` adds the items to an empty buffer, in
    /// an order that is the same from run to run.
    #[must_use]
    #[track_caller]
    pub fn list_fact<T: VarValue>(
        self,
        about: impl Into<About>,
        fill: impl Fn(&H::Agent<'_>, &H::World<'_>, &mut ListBuffer<T>) + Send + Sync + 'static,
    ) -> Self {
        self.list_fact_with(about, move |agent, world, (), list| fill(agent, world, list))
    }

    /// Adds a [list fact](Self::list_fact) that takes an argument, or a tuple of up to four.
    #[must_use]
    #[track_caller]
    pub fn list_fact_with<A: FactArguments + 'static, T: VarValue>(
        self,
        about: impl Into<About>,
        fill: impl Fn(&H::Agent<'_>, &H::World<'_>, A, &mut ListBuffer<T>) + Send + Sync + 'static,
    ) -> Self {
        let fill = bindings::list_fact::<H, _>(move |agent, world, args, items| {
            fill(agent, world, args, &mut items.writer());
            Ok(())
        });
        self.with_fact::<A, T>(about.into(), true, fill)
    }

    #[track_caller]
    fn with_fact<A: FactArguments, T: VarValue>(
        mut self,
        About { name, doc, unit }: About,
        is_list: bool,
        compute: Fact<H>,
    ) -> Self {
        let takes = A::types().into_iter().map(|takes| fixed(takes, &name)).collect();
        let mut fact = FactDeclaration::new(&name, takes, fixed(T::TYPE, &name));
        (fact.doc, fact.unit, fact.words, fact.is_list) = (doc, unit, owned(T::WORDS), is_list);
        let enums = A::enums();
        if enums.iter().any(Option::is_some) {
            fact.takes_words =
                enums.iter().map(|of| of.as_ref().map(|of| of.words.clone()).unwrap_or_default()).collect();
        }
        enums
            .into_iter()
            .chain([EnumDeclaration::of::<T>()])
            .flatten()
            .for_each(|of| self.manifest.0.add_enum(of));
        if let Err(cause) = self.add_fact(fact, compute) {
            panic!("cannot register a fact: {cause}");
        }
        self
    }

    /// Adds an event that has no value. The game sends it with [`Engine::send`](crate::Engine::send), and
    /// a tree with `Send`; `On` takes it.
    #[must_use]
    #[track_caller]
    pub fn event(self, about: impl Into<About>) -> Self {
        self.with_event(about.into(), None, &[])
    }

    /// Adds an event that carries a `T`.
    #[must_use]
    #[track_caller]
    pub fn event_with<T: VarValue>(self, about: impl Into<About>) -> Self {
        let about = about.into();
        let carries = fixed(T::TYPE, &about.name);
        self.var_type::<T>().with_event(about, Some(carries), T::WORDS)
    }

    /// Lets trees declare a var of the enum `T` by its name, as `Mood("calm")`. This is needed only if no node, fact or
    /// event uses `T`.
    #[must_use]
    pub fn var_type<T: VarValue>(mut self) -> Self {
        EnumDeclaration::of::<T>().into_iter().for_each(|of| self.manifest.0.add_enum(of));
        self
    }

    #[track_caller]
    fn with_event(
        mut self,
        About { name, doc, unit }: About,
        carries: Option<ValueType>,
        words: &[&str],
    ) -> Self {
        let mut event = EventDeclaration::new(name, carries);
        (event.doc, event.unit, event.words) = (doc, unit, owned(words));
        if let Err(cause) = self.declare_event(event) {
            panic!("cannot register an event: {cause}");
        }
        self
    }

    /// Adds a fact whose types are known only at run time. A result of another type, or a word that the declaration
    /// lacks, is a [fault](crate::Fault).
    ///
    /// # Errors
    /// If the declaration is wrong.
    pub fn declare_fact(
        &mut self,
        fact: FactDeclaration,
        compute: impl Fn(&H::Agent<'_>, &H::World<'_>, &[Value]) -> Value + Send + Sync + 'static,
    ) -> Result<(), crate::dynamic::DeclarationError> {
        if fact.is_list {
            let message = format!("`{}` is a list, so add it with `declare_list_fact`", fact.name);
            return Err(crate::dynamic::DeclarationError(message));
        }
        self.declare_fallible_fact(fact, move |agent, world, args, give| {
            give(compute(agent, world, args));
            true
        })
    }

    /// Adds a [list fact](Self::list_fact) whose types are known only at run time. `fill` gets a function that adds an
    /// item, and each item is checked as the result of [`declare_fact`](Self::declare_fact) is.
    ///
    /// # Errors
    /// If the declaration is wrong.
    pub fn declare_list_fact(
        &mut self,
        mut fact: FactDeclaration,
        fill: impl Fn(&H::Agent<'_>, &H::World<'_>, &[Value], &mut dyn FnMut(Value)) + Send + Sync + 'static,
    ) -> Result<(), crate::dynamic::DeclarationError> {
        fact.is_list = true;
        self.declare_fallible_fact(fact, move |agent, world, args, add| {
            fill(agent, world, args, add);
            true
        })
    }

    /// Adds a fact or a list fact whose code can fail, as a script's can. `compute` passes the value, or each item of a
    /// list, to the function that it gets, and returns true. Returning false, or giving no value, is a
    /// [fault](crate::Fault). Values are checked as for [`declare_fact`](Self::declare_fact).
    ///
    /// # Errors
    /// If the declaration is wrong.
    pub fn declare_fallible_fact(
        &mut self,
        fact: FactDeclaration,
        compute: impl Fn(&H::Agent<'_>, &H::World<'_>, &[Value], &mut dyn FnMut(Value)) -> bool
        + Send
        + Sync
        + 'static,
    ) -> Result<(), crate::dynamic::DeclarationError> {
        let declared = fact.clone();
        let checked = if fact.is_list {
            bindings::list_fact::<H, _>(move |agent, world, Untyped(args), items| {
                check_arguments(&declared, &args)?;
                let mut result = Ok(());
                let has_succeeded = compute(agent, world, &args, &mut |item| {
                    let checked = result.and_then(|()| check_result(&declared, item));
                    result = checked.map(|item| items.writer().push(item));
                });
                if has_succeeded { result } else { Err(Fault::FactFailed) }
            })
        } else {
            bindings::fact::<H, _>(move |agent, world, Untyped(args)| {
                check_arguments(&declared, &args)?;
                let mut given = None;
                let has_succeeded = compute(agent, world, &args, &mut |value| given = Some(value));
                check_result(&declared, given.filter(|_| has_succeeded).ok_or(Fault::FactFailed)?)
            })
        };
        self.add_fact(fact, checked)
    }

    fn add_fact(
        &mut self,
        fact: FactDeclaration,
        compute: Fact<H>,
    ) -> Result<(), crate::dynamic::DeclarationError> {
        self.manifest.0.add_fact(fact)?;
        self.code.facts = self.code.facts.iter().cloned().chain([compute]).collect();
        Ok(())
    }

    /// Adds an event whose type is known only at run time.
    ///
    /// # Errors
    /// If the declaration is wrong.
    pub fn declare_event(&mut self, event: EventDeclaration) -> Result<(), crate::dynamic::DeclarationError> {
        self.manifest.0.add_event(event)
    }
}

fn check_arguments(fact: &FactDeclaration, args: &[Value]) -> Result<(), Fault> {
    std::iter::zip(&fact.takes_words, args).try_for_each(|(words, &arg)| check_word(words, arg))
}

fn check_result(fact: &FactDeclaration, value: Value) -> Result<Value, Fault> {
    match value.value_type() {
        found if found == fact.gives => check_word(&fact.words, value).map(|()| value),
        found => Err(Fault::WrongType { expected: fact.gives, found }),
    }
}

fn owned(words: &[&str]) -> Vec<String> {
    words.iter().map(|&word| word.to_owned()).collect()
}

/// The arguments of a fact that is declared at run time.
struct Untyped(ArrayVec<Value, MOST_ARGS>);

impl FactArguments for Untyped {
    fn types() -> Vec<Option<ValueType>> {
        vec![None; MOST_ARGS]
    }

    fn from_values(values: &[Value]) -> Self {
        Self(values.iter().copied().collect())
    }

    fn from_columns(args: &[Argument], row: Row) -> Self {
        Self(args.iter().map(|arg| arg.get(row)).collect())
    }

    fn check_words(_: impl Fn(usize) -> Value) -> Result<(), Fault> {
        Ok(())
    }
}

#[track_caller]
fn fixed(declared: Option<ValueType>, name: &str) -> ValueType {
    declared.unwrap_or_else(|| panic!("`{name}` needs one fixed type in place of `Value`"))
}
