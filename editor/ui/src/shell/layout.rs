//! Where each panel goes: a sidebar, the canvas over a drawer, and the live game over its timeline.

use std::collections::BTreeMap;

use egui::{Align, CentralPanel, Frame, Id, Layout, Margin, Panel, RichText, Ui, UiBuilder};
use serde::{Deserialize, Serialize};

use super::Editor;
use super::dialogs::Leaving;
use crate::commands::Command;
use crate::icons::Icon;
use crate::panels::{files, inspector, problems, status_bar, tabs, top_bar};
use crate::project::Direction;
use crate::theme;
use crate::widgets::{doc_label, problem_label};

const TIMELINE_HEIGHT: f32 = 98.0;
/// The canvas is never squeezed below this width by the panels beside it.
const MIN_CANVAS: f32 = 240.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Sidebar {
    #[default]
    Inspector,
    Palette,
    Files,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Drawer {
    Source,
    Problems,
    Tests,
    Compare,
    Changes,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Panes {
    pub(super) sidebar: Sidebar,
    pub(super) drawer: Option<Drawer>,
    pub(super) hides_live: bool,
    pub(super) shows_outline: bool,
    /// For each pane that the user has resized, its fraction of the available space.
    shares: BTreeMap<String, f32>,
    /// True if the last frame showed text in place of the canvas.
    #[serde(skip)]
    was_text: bool,
}

impl Panes {
    pub(super) fn toggle(&mut self, drawer: Drawer) {
        self.drawer = (self.drawer != Some(drawer)).then_some(drawer);
    }

    /// Returns a pane's initial size: as the user left it, or else `usual`.
    fn size(&self, pane: &str, room: f32, usual: f32) -> f32 {
        self.shares.get(pane).filter(|share| (0.0..=1.0).contains(*share)).map_or(usual, |share| share * room)
    }

    /// Records a pane's size if a drag has just ended and the size differs from the initial size.
    fn note_size(&mut self, ui: &Ui, pane: &str, room: f32, [start, now]: [f32; 2]) {
        if ui.ctx().drag_stopped_id().is_some() && (now - start).abs() > 2.0 {
            self.shares.insert(pane.to_owned(), now / room);
        }
    }
}

fn frame(x: i8, y: i8) -> Frame {
    Frame::NONE.fill(theme::panel()).inner_margin(Margin::symmetric(x, y))
}

/// Shows contents that cannot make their panel grow, however wide they are.
///
/// Their ids derive from `id` alone, so a field keeps focus when other widgets appear or disappear around it.
fn confined(ui: &mut Ui, id: Id, contents: impl FnOnce(&mut Ui)) {
    let rect = ui.available_rect_before_wrap();
    let mut inner = ui.new_child(UiBuilder::new().scope_id(id).max_rect(rect));
    inner.shrink_clip_rect(rect.expand(2.0));
    contents(&mut inner);
    ui.advance_cursor_after_rect(rect);
}

impl Editor {
    pub(super) fn panels_ui(&mut self, ui: &mut Ui) {
        let (size, id) = (ui.available_size(), ui.scope_id());
        // egui remembers panel sizes by id. With a size class in the id, a very different window gets fresh
        // defaults.
        let class = ((size.x / 200.0) as u32, (size.y / 200.0) as u32);
        Panel::top("top bar").frame(frame(8, 5)).show(ui, |ui| {
            top_bar::ui(
                ui,
                &self.session,
                &mut self.commands,
                self.live
                    .as_ref()
                    .filter(|live| !live.overview().is_read_only)
                    .map(|_| &mut self.canvas.metric),
            );
        });
        Panel::bottom("status bar").frame(frame(10, 1)).exact_size(24.0).show(ui, |ui| {
            status_bar::ui(ui, &self.session, self.report.as_deref().unwrap_or_default(), &mut self.commands);
        });
        let start = self.panes.size("sidebar", size.x, (size.x * 0.17).clamp(256.0, 320.0));
        let sidebar = Panel::left(("sidebar", class)).frame(frame(10, 0)).resizable(true).default_size(start);
        let sidebar = sidebar
            .size_range(220.0..=(size.x * 0.4).max(256.0))
            .show(ui, |ui| confined(ui, id.with("sidebar pane"), |ui| self.sidebar_ui(ui, class)));
        self.panes.note_size(ui, "sidebar", size.x, [start, sidebar.response.rect.width()]);
        self.live_ui(ui, id, size, class);
        CentralPanel::no_frame().show(ui, |ui| self.document_ui(ui, id, class));
    }

    /// Shows the outline above the sidebar's tabs, so that the selected node can be edited beside it.
    fn outline_ui(&mut self, ui: &mut Ui, class: (u32, u32)) {
        let (height, id) = (ui.available_height(), ui.scope_id().with("outline pane"));
        let start = self.panes.size("outline", height, height * 0.45);
        let panel = Panel::top(("outline", class)).frame(frame(0, 3)).resizable(true).default_size(start);
        let panel = panel.size_range(80.0..=(height - 100.0).max(80.0)).show(ui, |ui| {
            confined(ui, id, |ui| {
                self.canvas.outline_ui(ui, &mut self.session, self.live.as_ref(), &mut self.commands)
            });
        });
        self.panes.note_size(ui, "outline", height, [start, panel.response.rect.height()]);
    }

    fn sidebar_ui(&mut self, ui: &mut Ui, class: (u32, u32)) {
        let id = ui.scope_id().with("tabs");
        if self.panes.shows_outline && self.session.project.tree_to_show(self.session.tab()).is_some() {
            self.outline_ui(ui, class);
        }
        confined(ui, id, |ui| self.sidebar_tabs_ui(ui));
    }

    fn sidebar_tabs_ui(&mut self, ui: &mut Ui) {
        let all = [Sidebar::Inspector, Sidebar::Palette, Sidebar::Files];
        let clicked = ui.horizontal(|ui| {
            tabs::strip(ui, &["Inspector", "Palette", "Files"], Some(self.panes.sidebar as usize))
        });
        ui.add_space(4.0);
        let has_scenario = self.panes.sidebar == Sidebar::Inspector && self.scenario_ui(ui);
        match self.panes.sidebar {
            Sidebar::Inspector if has_scenario => {}
            Sidebar::Inspector => inspector::ui(
                ui,
                &mut self.session,
                &mut self.commands,
                self.wanted_field.take(),
                self.live.as_ref(),
            ),
            Sidebar::Palette => self.palette.ui(ui, &mut self.session),
            Sidebar::Files => files::ui(ui, &mut self.session, &mut self.commands),
        }
        // Switch tabs last, so that an inspector field can first apply what was typed.
        self.panes.sidebar = clicked.inner.map_or(self.panes.sidebar, |index| all[index]);
    }

    fn live_ui(&mut self, ui: &mut Ui, id: Id, size: egui::Vec2, class: (u32, u32)) {
        let Some(live) = self.live.as_mut().filter(|_| !self.panes.hides_live) else { return };
        let timeline = Panel::bottom("timeline").frame(frame(8, 1)).exact_size(TIMELINE_HEIGHT);
        timeline.show(ui, |ui| confined(ui, id.with("timeline pane"), |ui| live.timeline_ui(ui)));
        let (widest, height) = ((ui.available_width() - MIN_CANVAS).max(380.0), ui.available_height());
        let start = self.panes.size("live", size.x, size.x * 0.38);
        let column = Panel::right(("live", class))
            .frame(frame(0, 0))
            .resizable(true)
            .default_size(start)
            .size_range(380.0..=widest);
        let column = column.show(ui, |ui| {
            let start = self.panes.size("agent", height, (height * 0.36).min(300.0));
            let agent =
                Panel::bottom(("agent", class)).frame(frame(8, 6)).resizable(true).default_size(start);
            let agent = agent.size_range(60.0..=(height - 240.0).max(60.0)).show(ui, |ui| {
                confined(ui, id.with("agent pane"), |ui| live.agent_ui(ui, self.session.project.manifest()))
            });
            self.panes.note_size(ui, "agent", height, [start, agent.response.rect.height()]);
            confined(ui, id.with("view pane"), |ui| live.view_ui(ui));
        });
        self.panes.note_size(ui, "live", size.x, [start, column.response.rect.width()]);
        if let Some(pressed) = ui.input(|input| input.pointer.press_origin()) {
            self.upkeep.follows_agent = column.response.rect.contains(pressed);
        }
    }

    fn document_ui(&mut self, ui: &mut Ui, id: Id, class: (u32, u32)) {
        self.inner_folder_ui(ui);
        Panel::top("tabs").frame(frame(0, 0)).show_separator_line(false).exact_size(tabs::HEIGHT).show(
            ui,
            |ui| {
                confined(ui, id.with("tab strip"), |ui| tabs::ui(ui, &mut self.session));
            },
        );
        let (project, tab) = (&self.session.project, self.session.tab());
        // Scenarios, and trees that have never parsed, have only their text to show.
        let is_text = project.sources().get(tab).is_some() && project.tree_to_show(tab).is_none();
        // When typed text first parses as a tree, the canvas replaces it, so the typing continues in the
        // drawer.
        if std::mem::replace(&mut self.panes.was_text, is_text) && !is_text && self.source.has_keyboard(ui) {
            self.panes.drawer = Some(Drawer::Source);
        }
        self.drawer_ui(ui, id, is_text, class);
        self.banner_ui(ui);
        if is_text {
            return confined(ui, id.with("source pane"), |ui| self.source.ui(ui, &mut self.session));
        }
        let (area, before) = (ui.available_rect_before_wrap(), self.session.selection().clone());
        self.canvas.untested = self.untested();
        self.canvas.offers_outline = !self.panes.shows_outline;
        let is_reviewing = self.panes.drawer == Some(Drawer::Changes);
        self.canvas.mark_changes(is_reviewing.then(|| self.review.files(&self.session.project, ui.ctx())));
        self.canvas.ui(ui, &mut self.session, self.live.as_mut(), &mut self.commands);
        self.older_text_ui(&mut ui.new_child(UiBuilder::new().max_rect(area.shrink(8.0))));
        let is_click = ui.input(|input| {
            input.pointer.primary_clicked()
                && input.pointer.interact_pos().is_some_and(|at| area.contains(at))
        });
        if is_click && (self.session.node().is_some() || *self.session.selection() != before) {
            self.panes.sidebar = Sidebar::Inspector;
        }
        self.empty_canvas_ui(
            &mut ui.new_child(UiBuilder::new().max_rect(area).layout(Layout::top_down(Align::Center))),
        );
    }

    fn drawer_ui(&mut self, ui: &mut Ui, id: Id, is_text: bool, class: (u32, u32)) {
        let (height, open) =
            (ui.available_height(), self.panes.drawer.filter(|&drawer| !is_text || drawer != Drawer::Source));
        let (pane, share) = (
            format!("{open:?}"),
            match open {
                Some(Drawer::Problems) => 0.28,
                Some(Drawer::Changes) => 0.36,
                _ => 0.45,
            },
        );
        let start = self.panes.size(&pane, height, height * share);
        let panel = match open {
            Some(drawer) => Panel::bottom((drawer as u8, class))
                .resizable(true)
                .default_size(start)
                .size_range(90.0..=(height - 60.0).max(90.0)),
            None => Panel::bottom("shut drawer").exact_size(tabs::HEIGHT - 1.0),
        };
        let panel = panel.frame(frame(0, 0)).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.horizontal(|ui| {
                ui.add_space(6.0);
                let (drawers, titles): (Vec<_>, Vec<_>) = self.drawers(open.is_some()).into_iter().unzip();
                if let Some(index) =
                    tabs::strip(ui, &titles, drawers.iter().position(|&drawer| Some(drawer) == open))
                {
                    self.panes.toggle(drawers[index]);
                }
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    ui.add_space(6.0);
                    if open.is_some() && Icon::MORE.button(ui, "Hide this pane").clicked() {
                        self.panes.drawer = None;
                    }
                    if open == Some(Drawer::Source) && !self.session.tab().is_empty() {
                        ui.add(
                            egui::Label::new(
                                RichText::new(format!("{}.ron", self.session.selection().tree)).weak(),
                            )
                            .truncate(),
                        );
                    }
                });
            });
            match open {
                Some(Drawer::Source) => {
                    confined(ui, id.with("source pane"), |ui| self.source.ui(ui, &mut self.session))
                }
                Some(Drawer::Problems) => confined(ui, id.with("problem list"), |ui| {
                    let needs_source =
                        Frame::NONE.inner_margin(4).show(ui, |ui| problems::ui(ui, &mut self.session)).inner;
                    if needs_source && self.session.project.tree_to_show(self.session.tab()).is_some() {
                        self.panes.drawer = Some(Drawer::Source);
                    }
                }),
                Some(Drawer::Tests) => confined(ui, id.with("tests pane"), |ui| self.tests_ui(ui)),
                Some(Drawer::Compare) => confined(ui, id.with("compare pane"), |ui| self.compare_ui(ui)),
                Some(Drawer::Changes) => confined(ui, id.with("changes pane"), |ui| self.changes_ui(ui)),
                None => {}
            }
        });
        if open.is_some() {
            self.panes.note_size(ui, &pane, height, [start, panel.response.rect.height()]);
        }
    }

    /// Shows a banner if the open file belongs to another tree folder nested inside this one.
    fn inner_folder_ui(&mut self, ui: &mut Ui) {
        let project = &self.session.project;
        let Some(path) = project.inner_folder_of(self.session.tab()).map(ToOwned::to_owned) else { return };
        let inner = project.folder().and_then(|outer| path.strip_prefix(outer).ok()).unwrap_or(&path);
        let words = format!("This file is checked in its own tree folder, {}.", inner.display());
        let banner = Panel::bottom("inner folder").frame(frame(10, 6).fill(theme::raised()));
        let offer = |ui: &mut Ui| {
            ui.label(words);
            ui.button("Open that folder").clicked()
        };
        if banner.show(ui, |ui| ui.horizontal_wrapped(offer).inner).inner {
            self.ask_to_leave(Leaving::Open { path, is_chosen: true }, ui.ctx());
        }
    }

    /// Shows a warning if the timeline is at a past moment that ran a different text of this tree.
    fn older_text_ui(&self, ui: &mut Ui) {
        let (Some(live), tab) = (&self.live, self.session.tab()) else { return };
        let texts = live.overlay().text(tab).zip(self.session.project.sources().get(tab));
        let is_over = live.overview().is_in_past() || live.overview().is_read_only;
        if is_over && texts.is_some_and(|(then, now)| then.text() != now.text()) {
            frame(6, 3).show(ui, |ui| {
                ui.colored_label(theme::warning(), "This moment ran an earlier text of this tree.")
            });
        }
    }

    /// Shows a banner that says why the open file cannot be edited on the canvas.
    fn banner_ui(&mut self, ui: &mut Ui) {
        let (project, tab) = (&self.session.project, self.session.tab());
        let Some(source) = project.sources().get(tab).filter(|_| project.tree(tab).is_none()) else { return };
        let Some(problem) = project.problems().errors().find(|problem| problem.source.name() == tab).cloned()
        else {
            return;
        };
        let (is_readable, has_canvas) = (source.is_readable(), project.tree_to_show(tab).is_some());
        // The banner goes below the text, so that the lines being typed do not jump when it appears.
        let banner =
            Panel::bottom("banner").frame(frame(10, 6).fill(theme::mix(theme::panel(), theme::error(), 0.1)));
        banner.resizable(false).show(ui, |ui| {
            problem_label(ui, &problem);
            ui.horizontal_wrapped(|ui| {
                if is_readable && ui.button(format!("Go to line {}", problem.line())).clicked() {
                    self.session.show_bytes(problem.source.name(), problem.span.range());
                    self.panes.drawer = if has_canvas { Some(Drawer::Source) } else { self.panes.drawer };
                }
                doc_label(
                    ui,
                    if !is_readable {
                        "It cannot be edited here, and is never saved over."
                    } else if has_canvas {
                        "The canvas shows the last text that could be read."
                    } else {
                        ""
                    },
                );
            });
        });
    }

    /// Suggests what to do next when there are no cards to show.
    fn empty_canvas_ui(&mut self, ui: &mut Ui) {
        let (session, tab) = (&self.session, self.session.tab());
        let (words, offers): (String, &[(&str, Command)]) = match session.project.tree_to_show(tab) {
            Some(tree) if tree.node(&[0]).is_some() => return,
            Some(_) => (
                "This tree is empty. A composite, such as Sequence, makes a good root.".into(),
                &[("Add the first node", Command::Add)],
            ),
            None if tab.is_empty() => (
                "No file is open.".into(),
                &[("Make a new tree", Command::NewTree), ("Go to a file", Command::GoToFile)],
            ),
            None => (
                format!("There is no {tab}.ron now."),
                &[
                    ("Undo", Command::History(Direction::Undo)),
                    ("Redo", Command::History(Direction::Redo)),
                    ("Close tab", Command::CloseTab),
                ],
            ),
        };
        ui.add_space((ui.available_height() / 2.0 - 50.0).max(0.0));
        ui.weak(words);
        ui.add_space(4.0);
        for &(title, command) in offers.iter().filter(|(_, command)| command.is_possible(session)) {
            self.commands.ask_if_clicked(ui.button(title), command);
        }
    }
}
