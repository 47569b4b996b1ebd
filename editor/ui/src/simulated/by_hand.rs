//! A try-out: the simulation [`TryOut`], with controls in place of a view of the world.
//!
//! Its leaves are made from the editor's manifest, so an edit to a sketch needs a new server. The facts and results
//! that the user has chosen are given again after each start.

use std::collections::BTreeMap;

use egui::{Align, ComboBox, Frame, Label, Layout, Margin, RichText, Ui};
use sortie::tools::{AgentInput, Force};
use sortie::{AgentId, Manifest, Source, Sources, Value};
use sortie_language::wording::count;
use sortie_sim::TryOut;
use sortie_sim::session::{Backend, Request};

use super::{Connection, Motion, SimulatedGame, trouble};
use crate::icons::Icon;
use crate::live::HandPanel;
use crate::live::game::LiveGame;
use crate::theme;

/// What each fact gives, by label.
type Facts = Vec<(String, Vec<Value>)>;

pub(super) struct ByHand {
    pub(super) tree: String,
    agents: u32,
    /// The facts of the agent that is shown.
    facts: Facts,
    /// The facts and the forces that each agent was last seen with.
    given: BTreeMap<AgentId, (Facts, Vec<Force>)>,
    panel: HandPanel,
}

impl ByHand {
    pub(super) fn scenario(&self) -> Source {
        TryOut::scenario(&self.tree, self.agents)
    }
}

fn backend_for(manifest: &Manifest) -> Backend {
    Backend::InProcess(Some(TryOut::game(manifest)))
}

impl SimulatedGame {
    /// Starts one agent on `tree`, with stand-ins for all that `manifest` declares.
    pub(crate) fn by_hand(manifest: &Manifest, files: &Sources, tree: &str) -> Self {
        let by_hand = ByHand {
            tree: tree.to_owned(),
            agents: 1,
            facts: Vec::new(),
            given: BTreeMap::new(),
            panel: HandPanel::default(),
        };
        let mut game =
            Self::paused(Connection::open(backend_for(manifest)), manifest.clone(), Sources::new());
        (game.scenario, game.motion) = (Some(by_hand.scenario().name().to_owned()), Motion::Playing);
        (game.by_hand, game.overview.is_by_hand) = (Some(by_hand), true);
        game.load(files.clone());
        game.restart();
        game
    }

    /// Starts again if the sketches have changed, or the tree has been renamed.
    pub(super) fn follow_edits(&mut self, manifest: &Manifest) {
        let Some(by_hand) = &mut self.by_hand else { return };
        let renamed = self.open_tree.clone().filter(|_| self.files.get(&by_hand.tree).is_none());
        if *manifest != self.manifest || renamed.is_some() {
            renamed.into_iter().for_each(|tree| by_hand.tree = tree);
            self.files.insert(by_hand.scenario());
            self.manifest = manifest.clone();
            self.start_with(
                backend_for(manifest),
                Request::Start { scenario: self.scenario.clone(), seed: self.seed },
            );
        }
    }

    /// Takes in the `facts` of a frame. After a start, these are the defaults, and the user's choices are made again.
    pub(super) fn take_given(&mut self, facts: Facts, has_begun: bool) {
        let Some(by_hand) = &mut self.by_hand else { return };
        (self.overview.is_by_hand, by_hand.facts) = (true, facts);
        if !has_begun {
            let is_settled = !self.is_starting && !self.connection.is_waiting();
            if let Some(watched) = self.overview.watched.as_ref().filter(|_| is_settled) {
                by_hand.given.insert(watched.agent, (by_hand.facts.clone(), watched.forces.clone()));
            }
            return;
        }
        let is_wanted = |given: &&(String, Vec<Value>)| {
            let (label, values) = given;
            let fits = self.manifest.vocabulary().fact(label).is_some_and(|(_, fact)| {
                (fact.is_list || values.len() == 1)
                    && values.iter().all(|value| value.value_type() == fact.gives)
            });
            fits && !by_hand.facts.contains(given)
        };
        let present = by_hand.given.iter().filter(|(agent, _)| self.moment.listed_for(**agent).is_some());
        for (&agent, (facts, forces)) in present {
            self.connection.send(Request::Select(vec![agent.into()]));
            for (label, values) in facts.iter().filter(is_wanted) {
                self.connection.send(Request::SetFact(label.clone(), values.clone()));
            }
            for force in forces.iter().filter(|force| force.place.is_none() && !force.is_once) {
                self.connection.send(Request::Tell(AgentInput::Force(force.clone())));
            }
        }
        self.ask(Request::Select(self.moment.selection()));
    }

    pub(super) fn by_hand_ui(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.y = 0.0;
        Frame::new()
            .inner_margin(Margin::symmetric(8, 5))
            .show(ui, |ui| ui.horizontal(|ui| self.hand_bar_ui(ui)));
        ui.scope(|ui| self.warnings_ui(ui));
        let Some(by_hand) = &mut self.by_hand else { return };
        if let Some(trouble) = &self.trouble {
            return trouble::cannot_start_ui(ui, &by_hand.tree, trouble);
        }
        let controls = |ui: &mut Ui| by_hand.panel.ui(ui, &self.overview, &self.manifest, &by_hand.facts);
        let orders = Frame::new().inner_margin(Margin::symmetric(10, 2)).show(ui, controls).inner;
        orders.into_iter().for_each(|order| self.order(order));
    }

    fn hand_bar_ui(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            self.notices.wants_close |= Icon::CROSS.button(ui, "Stop trying").clicked();
            self.speed_ui(ui);
            let wants_restart =
                ui.button("Restart").on_hover_text("Starts again, with the same facts and results").clicked();
            let Some(by_hand) = &mut self.by_hand else { return };
            let before = by_hand.agents;
            let menu =
                ComboBox::from_id_salt("agents").width(70.0).selected_text(count(before as usize, "agent"));
            let menu = menu.show_ui(ui, |ui| {
                for agents in 1..=TryOut::MOST_AGENTS {
                    ui.selectable_value(&mut by_hand.agents, agents, count(agents as usize, "agent"));
                }
            });
            menu.response.accessible_name("Number of agents");
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(
                    Label::new(RichText::new(format!("Trying {}", by_hand.tree)).color(theme::text()))
                        .truncate(),
                );
            });
            if wants_restart || by_hand.agents != before {
                self.load(self.files.clone());
                self.restart();
            }
        });
    }
}
