//! What goes on around each frame: hot reloads in both directions, and copies of unsaved edits.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::time::Instant;

use egui::Context;
use sortie::{AgentId, Sources};
use sortie_language::FolderWatch;
use sortie_language::view::Tree;
use sortie_sim::session::Backend;

use super::Editor;
use super::news_timer::NewsTimer;
use crate::attached::Attach;
use crate::field;
use crate::live::Live;
use crate::options::Options;
use crate::project::{Project, Recovered, Recovery, Selection};
use crate::session::Notice;

/// Unsaved edits are copied at most this many seconds apart, so a drag does not write on every frame.
const COPY_SECONDS: f64 = 1.0;

pub(super) struct Upkeep {
    watched: Option<PathBuf>,
    watch: Option<(FolderWatch, Receiver<Sources>)>,
    /// Files that have changed outside, and are yet to be read again.
    changed: Sources,
    /// The revision that is running.
    loaded: u64,
    /// The folder's manifest, as it was last taken up.
    pub(super) manifest_file: Option<sortie::Source>,
    /// Whose trees they are while they have no folder.
    owner: String,
    recovery: Option<Recovery>,
    /// The revision, and the number of unsaved files, that the copy has.
    copied: (u64, usize),
    copied_at: f64,
    /// The selected agent and its tree, as of the previous frame.
    followed: Option<(Option<AgentId>, String)>,
    /// The user's last click was among the agents, so the canvas goes where the selection does.
    pub(super) follows_agent: bool,
    is_first_frame: bool,
    notice_timer: NewsTimer<Notice>,
    report_timer: NewsTimer<String>,
}

impl Upkeep {
    pub(super) fn new(options: &Options, project: &Project) -> Self {
        let owner = match (&options.attach, &options.game, &options.nodes) {
            _ if options.recording().is_some() => {
                format!("the recording {}", options.path.clone().unwrap_or_default().display())
            }
            (Some(Attach::Named(name)), ..) => format!("the game {name}"),
            (Some(Attach::Latest), ..) => "a game".to_owned(),
            (None, Some(Backend::InProcess(Some(game))), _) => format!("the game {}", game.info().name),
            (None, Some(Backend::Program(path)), _) => format!("the game {}", path.display()),
            (None, _, Some(_)) => "a game's nodes".to_owned(),
            (None, _, None) => "the stock trees".to_owned(),
        };
        Self {
            watched: None,
            watch: None,
            changed: Sources::new(),
            loaded: project.revision(),
            manifest_file: project.manifest_file().cloned(),
            recovery: options.state_folder().map(|folder| Recovery::new(&folder, owner.clone())),
            owner,
            copied: (project.revision(), 0),
            copied_at: f64::NEG_INFINITY,
            followed: None,
            follows_agent: false,
            is_first_frame: true,
            notice_timer: NewsTimer::default(),
            report_timer: NewsTimer::default(),
        }
    }

    pub(super) fn subject(&self, project: &Project) -> String {
        project.subject(&self.owner)
    }

    pub(super) fn find_lost_edits(&self, project: &Project) -> Option<Recovered> {
        self.recovery.as_ref()?.find(project)
    }

    /// Stops keeping copies, as the user has chosen to lose the edits.
    pub(super) fn forget_edits(&mut self) {
        self.recovery.take().into_iter().for_each(|mut recovery| recovery.forget());
    }

    pub(super) fn copy_edits(&mut self, project: &Project) -> std::io::Result<()> {
        self.copied = (project.revision(), project.unsaved().len());
        self.recovery.as_mut().map_or(Ok(()), |recovery| recovery.keep(project))
    }

    fn watch(&mut self, project: &Project, ctx: &Context) -> std::io::Result<()> {
        let Some(folder) = project.folder().filter(|&folder| Some(folder) != self.watched.as_deref()) else {
            return Ok(());
        };
        self.watched = Some(folder.to_owned());
        let ((sender, receiver), ctx) = (mpsc::channel(), ctx.clone());
        let watch = FolderWatch::start(folder, project.on_disk().clone(), move |changes| {
            // The editor has gone if this fails.
            _ = sender.send(changes);
            ctx.request_repaint();
        })?;
        self.watch = Some((watch, receiver));
        Ok(())
    }
}

impl Editor {
    pub(super) fn before_panels(&mut self, ctx: &Context) {
        self.keep_try_out_up(ctx);
        let (session, upkeep) = (&mut self.session, &mut self.upkeep);
        let now = Instant::now();
        let left = [
            upkeep.notice_timer.expire(&mut session.notice, now),
            upkeep.report_timer.expire(&mut self.report, now),
        ];
        left.into_iter().flatten().for_each(|left| ctx.request_repaint_after(left));
        if let Err(cause) = upkeep.watch(&session.project, ctx) {
            session.notice =
                Some(Notice::Refused(format!("Changes made outside will not be noticed: {cause}.")));
        }
        upkeep.changed.extend(upkeep.watch.iter().flat_map(|(_, changes)| changes.try_iter()).flatten());
        // A reload could take away the field that is being typed in, so that file waits.
        let waiting = field::has_typing(ctx).then(|| upkeep.changed.remove(&session.selection().tree));
        session.reread(&std::mem::replace(&mut upkeep.changed, waiting.flatten().into_iter().collect()));
        if let Some(live) = &mut self.live {
            live.frame(ctx);
            if let Some((manifest, trees)) = live.take_remote_trees() {
                session.take_game(manifest, trees);
            }
            if let Some(calls) = live.take_remote_calls() {
                session.project.set_game_calls(calls);
            }
            if let Some(errors) = live.take_remote_errors() {
                session.project.set_game_errors(errors);
            }
        }
        session.project.set_faults(self.live.as_ref().map(Live::faults).unwrap_or_default());
        self.reopen_tabs();
        // Turning to another node or tab would leave the rest of a word to act as shortcuts.
        if !ctx.text_edit_focused() || self.session.tabs().is_empty() {
            self.follow_live();
        }
        if std::mem::take(&mut self.upkeep.is_first_frame) && self.session.tabs().is_empty() {
            let scenario = self.live.as_ref().and_then(Live::runnable).and_then(|game| game.scenario);
            self.session.open_first(scenario.as_deref());
        }
    }

    /// Brings the selected agent's tree to the canvas, or a node that the debugger points at.
    fn follow_live(&mut self) {
        let (Some(live), session) = (&mut self.live, &mut self.session) else { return };
        if let Some(chosen) = live.take_chosen_agent() {
            self.upkeep.follows_agent = true;
            self.upkeep.followed.take_if(|(agent, _)| *agent == Some(chosen));
        }
        let agent = live.overview().watched.as_ref().map(|watched| watched.agent);
        if let Some(tree) = live.selected_tree()
            && self.upkeep.followed.as_ref().is_none_or(|old| (old.0, &*old.1) != (agent, tree))
        {
            self.upkeep.followed = Some((agent, tree.to_owned()));
            let project = &session.project;
            let is_shown = project.calls().called_from([tree]).contains(session.tab());
            let is_wanted = session.tabs().is_empty() || (self.upkeep.follows_agent && !is_shown);
            if is_wanted && project.sources().get(tree).is_some() {
                session.open_body_of(tree);
            }
        }
        if let Some(place) =
            live.take_focus().filter(|place| session.project.sources().get(&place.tree).is_some())
        {
            let running = live
                .overlay()
                .text(&place.tree)
                .and_then(|source| Tree::of(source, session.project.manifest().vocabulary()));
            let path = running.map(|tree| tree.path_at(place.offset)).filter(|path| !path.is_empty());
            if !self.canvas.shows(&place.tree, session) {
                session.open(&place.tree);
            }
            session.select(Selection::new(&place.tree, Vec::from_iter(path)));
        }
    }

    pub(super) fn after_panels(&mut self, ctx: &Context) {
        self.remember_soon(ctx);
        if self.upkeep.loaded != self.session.project.revision() {
            self.follow_manifest();
        }
        if let Some(mistake) = field::take_mistake(ctx) {
            self.session.notice = Some(Notice::Refused(mistake));
            ctx.request_repaint();
        }
        let (project, upkeep) = (&mut self.session.project, &mut self.upkeep);
        let focused = ctx.memory(egui::Memory::focused);
        if std::mem::replace(&mut self.focused, focused) != focused {
            project.end_gesture();
            ctx.request_repaint();
        }
        if std::mem::replace(&mut upkeep.loaded, project.revision()) != project.revision() {
            // A file that is mended to what was running brings no new report, and the old one is then untrue.
            self.report = None;
            self.live.iter_mut().for_each(|live| live.load(project));
            ctx.request_repaint();
        }
        if let Some(report) = self.live.as_mut().and_then(Live::take_report) {
            self.report = Some(report);
            ctx.request_repaint();
        }
        if upkeep.copied != (project.revision(), project.unsaved().len()) {
            let now = ctx.time();
            if now - upkeep.copied_at < COPY_SECONDS && upkeep.copied.1 == project.unsaved().len() {
                return ctx.request_repaint_after_secs((upkeep.copied_at + COPY_SECONDS - now) as f32);
            }
            upkeep.copied_at = now;
            if let Err(cause) = upkeep.copy_edits(project) {
                self.session.notice =
                    Some(Notice::Refused(format!("Unsaved edits will not survive a crash: {cause}.")));
            }
        }
    }
}

/// An editor that is dropped with unsaved edits, by a panic or by a host app, offers them next time.
impl Drop for Editor {
    fn drop(&mut self) {
        // Nobody is left to tell of a failure.
        _ = self.upkeep.copy_edits(&self.session.project);
        self.remember();
    }
}
