//! What a game lets the editor's user do to it: orders in a menu, gauges with buttons, and edits of its scenario.

use std::any::Any;
use std::marker::PhantomData;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sortie::draw::{Point, Subject};

use crate::GameResult;

type Change = dyn Fn(&mut dyn Any) -> GameResult + Send + Sync;

/// A change to a game of any type. The timeline keeps it, and calls it again in each replay.
#[derive(Clone)]
pub(crate) struct Action {
    /// What was done, in the past tense.
    pub(crate) report: String,
    pub(crate) change: Arc<Change>,
}

impl Action {
    pub(crate) fn new<S: 'static>(
        report: String,
        change: impl Fn(&mut S) -> GameResult + Send + Sync + 'static,
    ) -> Self {
        let change = move |game: &mut dyn Any| change(game.downcast_mut().ok_or("it is for another game")?);
        Self { report, change: Arc::new(change) }
    }
}

/// What a right click was on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Aim {
    /// The point in the world. On a flat map of a 2D game, its third part is zero.
    pub point: Point,
    /// The body under the pointer.
    pub subject: Option<Subject>,
}

/// One line of the menu of orders.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MenuItem {
    /// Text that cannot be chosen.
    Heading(String),
    /// An order. Orders with one `submenu` are shown together in it.
    Order {
        /// Its text.
        label: String,
        /// The title of its submenu.
        submenu: Option<String>,
    },
}

/// The menu of a right click in the editor's view, which [`Simulation::orders`](crate::Simulation::orders) fills.
pub struct Orders<'o, S> {
    /// The selected agents and things, in order.
    pub selected: &'o [Subject],
    /// What the click was on.
    pub aim: Aim,
    pub(crate) items: Vec<(MenuItem, Option<Action>)>,
    submenu: Option<String>,
    game: PhantomData<fn(&mut S)>,
}

impl<'o, S: 'static> Orders<'o, S> {
    pub(crate) fn new(selected: &'o [Subject], aim: Aim) -> Self {
        Self { selected, aim, items: Vec::new(), submenu: None, game: PhantomData }
    }

    /// Adds an order. If the user chooses it, `give` is called between two steps, and again in each replay.
    pub fn add(&mut self, label: &str, give: impl Fn(&mut S) -> GameResult + Send + Sync + 'static) {
        self.add_with_report(label, format!("ordered: {label}"), give);
    }

    /// Adds an order as [`add`](Self::add) does, with the words that the timeline will show for it.
    pub fn add_with_report(
        &mut self,
        label: &str,
        report: String,
        give: impl Fn(&mut S) -> GameResult + Send + Sync + 'static,
    ) {
        let item = MenuItem::Order { label: label.to_owned(), submenu: self.submenu.clone() };
        self.items.push((item, Some(Action::new(report, give))));
    }

    /// Adds a line of text that cannot be chosen.
    pub fn heading(&mut self, text: impl Into<String>) {
        self.items.push((MenuItem::Heading(text.into()), None));
    }

    /// Puts the orders that `fill` adds into a submenu.
    pub fn submenu(&mut self, title: &str, fill: impl FnOnce(&mut Self)) {
        let outer = self.submenu.replace(title.to_owned());
        fill(self);
        self.submenu = outer;
    }
}

/// One reading of the selected agent, such as its hunger.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Gauge {
    /// What it measures.
    pub name: String,
    /// Its reading.
    pub text: String,
    /// How full its bar is, from 0 to 1.
    pub fraction: Option<f32>,
    /// The label of its button, and the button's tooltip.
    pub button: Option<(String, String)>,
}

/// The gauges above the selected agent's reasons, which [`Simulation::gauges`](crate::Simulation::gauges) fills.
pub struct Gauges<'g, S> {
    /// The agent or thing that the editor shows.
    pub subject: Subject,
    /// All that are selected, in order. A button may act on all of them.
    pub selected: &'g [Subject],
    pub(crate) items: Vec<(Gauge, Option<Action>)>,
    game: PhantomData<fn(&mut S)>,
}

impl<'g, S: 'static> Gauges<'g, S> {
    pub(crate) fn new(subject: Subject, selected: &'g [Subject]) -> Self {
        Self { subject, selected, items: Vec::new(), game: PhantomData }
    }

    /// Adds a gauge that shows text.
    pub fn text(&mut self, name: &str, text: impl ToString) -> &mut Self {
        let gauge = Gauge { name: name.to_owned(), text: text.to_string(), fraction: None, button: None };
        self.items.push((gauge, None));
        self
    }

    /// Adds a gauge with a bar, for a `fraction` from 0 to 1.
    pub fn bar(&mut self, name: &str, fraction: f32) -> &mut Self {
        self.text(name, format!("{:.0} %", 100.0 * fraction)).fill(fraction)
    }

    /// Gives the last gauge a bar behind its text, for a `fraction` from 0 to 1.
    pub fn fill(&mut self, fraction: f32) -> &mut Self {
        if let Some((gauge, _)) = self.items.last_mut() {
            gauge.fraction = Some(fraction);
        }
        self
    }

    /// Gives the last gauge a button. `press` is called as an [order](Orders::add) is, and the timeline then shows
    /// `report`.
    pub fn button(
        &mut self,
        label: &str,
        tooltip: impl Into<String>,
        report: impl Into<String>,
        press: impl Fn(&mut S) -> GameResult + Send + Sync + 'static,
    ) {
        if let Some((gauge, action)) = self.items.last_mut() {
            gauge.button = Some((label.to_owned(), tooltip.into()));
            *action = Some(Action::new(report.into(), press));
        }
    }
}

/// One step of the way to a value in a scenario file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FieldKey {
    /// A field of a record.
    Field(String),
    /// An item of a list. The index after the last adds an item.
    Index(usize),
}

/// One change to the text of a scenario file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ScenarioEdit {
    /// The way to the value, in the text that the edits before this one have left.
    pub path: Vec<FieldKey>,
    /// The new value as RON, or `None` to remove the value.
    pub ron: Option<String>,
}

/// An offer to give the open tree to some agents, by editing the scenario and starting again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Assignment {
    /// Who gets the tree, such as "Its squadron".
    pub label: String,
    /// The edits that do it, in order.
    pub edits: Vec<ScenarioEdit>,
}
