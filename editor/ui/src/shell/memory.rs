//! Stores each folder's tabs, panes and window, and the user's theme, between runs of the editor.
//!
//! These files live in the user's state folder, never in the tree folder. They hold none of the user's work, so
//! read and write errors are ignored.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use egui::Context;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Editor;
use super::appearance::ThemeChoice;
use super::layout::Panes;
use crate::canvas::ViewMemory;
use crate::window::Placement;

/// The longest delay, in seconds, between the user's input and storing the workspace.
const STORE_DELAY_SECONDS: f64 = 2.0;

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Workspace {
    /// The tree folder, or the owner of trees that have no folder. It is stored only for people who read the file.
    subject: String,
    tabs: Vec<String>,
    tab: String,
    views: BTreeMap<String, ViewMemory>,
    panes: Panes,
    window: Option<Placement>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Preferences {
    theme: ThemeChoice,
}

pub(super) struct Memory {
    state_folder: Option<PathBuf>,
    /// The workspace as it was last written.
    stored: Workspace,
    /// The tabs to open once there are files. The last name is the tab to show.
    awaited_tabs: Vec<String>,
    /// The time at which to store the workspace, if there has been input since it was last stored.
    due: Option<f64>,
}

fn read<T: DeserializeOwned + Default>(path: Option<PathBuf>) -> T {
    // Opening a pipe could block for ever.
    let text = path.filter(|path| path.is_file()).and_then(|path| fs::read_to_string(path).ok());
    text.and_then(|text| ron::from_str(&text).ok()).unwrap_or_default()
}

fn write(path: &Path, value: &impl Serialize) -> Option<()> {
    let folder = path.parent()?;
    fs::create_dir_all(folder).ok()?;
    sortie_language::atomic::write(path, ron::to_string(value).ok()?.as_bytes()).ok()
}

impl Memory {
    pub(super) fn new(state_folder: Option<PathBuf>) -> Self {
        Self { state_folder, stored: Workspace::default(), awaited_tabs: Vec::new(), due: None }
    }

    fn workspace_path(&self, subject: &str) -> Option<PathBuf> {
        // FNV-1a, which unlike the standard hasher is the same in every build.
        let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        let hash = subject.bytes().fold(0xcbf2_9ce4_8422_2325, step);
        Some(self.state_folder.as_ref()?.join(format!("workspaces/{hash:016x}.ron")))
    }

    fn preferences_path(&self) -> Option<PathBuf> {
        Some(self.state_folder.as_ref()?.join("preferences.ron"))
    }

    pub(super) fn theme(&self) -> ThemeChoice {
        read::<Preferences>(self.preferences_path()).theme
    }

    pub(super) fn keep_theme(&self, theme: ThemeChoice) {
        self.preferences_path().and_then(|path| write(&path, &Preferences { theme }));
    }
}

impl Editor {
    /// Restores the tabs and panes as they were left. Files that no longer exist are skipped.
    pub(super) fn recall(&mut self) {
        let last: Workspace = read(self.memory.workspace_path(&self.upkeep.subject(&self.session.project)));
        self.memory.awaited_tabs = [last.tabs, vec![last.tab]].concat();
        self.reopen_tabs();
        self.canvas.recall(last.views);
        (self.panes, self.placement) = (last.panes, last.window);
    }

    /// Opens the restored tabs once there are files. An attached game's files arrive after the editor has opened.
    pub(super) fn reopen_tabs(&mut self) {
        if self.has_files() {
            for name in std::mem::take(&mut self.memory.awaited_tabs) {
                if self.session.project.sources().get(&name).is_some() {
                    self.session.open(&name);
                }
            }
        }
    }

    fn has_files(&self) -> bool {
        self.sources().iter().next().is_some()
    }

    /// Stores the workspace now, if it has changed.
    pub(super) fn remember(&mut self) {
        if !self.has_files() {
            return;
        }
        let exists = |name: &str| self.session.project.sources().get(name).is_some();
        let now = Workspace {
            subject: self.upkeep.subject(&self.session.project),
            tabs: self.session.tabs().to_vec(),
            tab: self.session.tab().to_owned(),
            views: self.canvas.memories().filter(|(name, _)| exists(name)).collect(),
            panes: self.panes.clone(),
            window: self.placement,
        };
        if now != self.memory.stored {
            self.memory.workspace_path(&now.subject).and_then(|path| write(&path, &now));
            self.memory.stored = now;
        }
    }

    /// Stores the workspace shortly after any input. The delay stops a drag from writing on every frame.
    pub(super) fn remember_soon(&mut self, ctx: &Context) {
        let now = ctx.time();
        if ctx.input(|input| !input.raw.events.is_empty()) {
            self.memory.due.get_or_insert(now + STORE_DELAY_SECONDS);
        }
        match self.memory.due {
            Some(due) if due > now => ctx.request_repaint_after_secs((due - now) as f32),
            Some(_) => {
                self.memory.due = None;
                self.remember();
            }
            None => {}
        }
    }
}
