//! The test harness: an editor on a temporary folder, with methods that click, drag and type as a user would.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use egui::{
    Event, Key, Modifiers, OutputCommand, PointerButton, Pos2, Rect, ViewportCommand, ViewportEvent,
    ViewportId, pos2, vec2,
};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use sortie::{Condition, Context, Host, Leaf, Leaves, Manifest, Setting, Source};
use sortie_editor::{Editor, Options};
use tempfile::TempDir;

pub(crate) const GUARD: &str = r#"// Walks the round.
Tree(
    version: 1,
    params: { "patience": 4.0 },
    vars: { "alarm": false },
    root: Fallback([
        // Seen one!
        Sequence(name: "Hunt", children: [
            SeesEnemy(range: 30),
            Set(var: Var("alarm"), to: true),
            Wait(seconds: Param("patience")),
        ]),
        Chance(probability: 0.5), // a whim
        Idle,
    ]),
)
"#;

pub(crate) struct Game;

impl Host for Game {
    type Agent<'a> = ();
    type World<'w> = ();
    type Command = ();
}

#[derive(Setting)]
enum Sense {
    Sight,
    Hearing,
}

#[derive(Setting)]
#[expect(dead_code, reason = "only its declaration is used")]
struct Cone {
    #[setting(default = 45, unit = "deg")]
    angle: f32,
}

/// Succeeds when an intruder is near.
#[derive(Leaf)]
#[expect(dead_code, reason = "only its declaration is used")]
pub(crate) struct SeesEnemy {
    /// How far it looks.
    #[setting(default = 10, min = 0, max = 100, unit = "m")]
    range: f32,
    #[setting(default = Sight)]
    sense: Sense,
    #[setting(default = false)]
    blind: bool,
    #[setting(default = (0, 1, 0))]
    eye: [f32; 3],
    #[setting(default = Cone())]
    cone: Cone,
    #[setting(default = [])]
    teams: Vec<String>,
    limit: Option<u32>,
    #[setting(default = 1, min = 0, max = 1000000)]
    weight: f32,
}

impl Condition<Game> for SeesEnemy {
    fn check(&self, _: &Context<Game>) -> bool {
        false
    }
}

/// Returns the test game's nodes, read back from the manifest file that it would export.
pub(crate) fn manifest() -> Manifest {
    let exported = Leaves::<Game>::new().condition::<SeesEnemy>().manifest().to_ron();
    Manifest::from_ron(&Source::new("nodes", exported)).unwrap()
}

pub(crate) struct Desk {
    pub(crate) harness: Harness<'static, Editor>,
    options: Options,
    pub(crate) clipboard: String,
    pub(crate) window_commands: Vec<ViewportCommand>,
    pub(crate) root: TempDir,
}

fn harness(options: &Options) -> Harness<'static, Editor> {
    let builder = Harness::builder().with_size(vec2(1280.0, 720.0)).with_step_dt(0.1).allow_missing_glyphs();
    builder.build_ui_state(|ui, editor: &mut Editor| editor.ui(ui), Editor::new(options.clone()).unwrap())
}

/// Returns the events that a keyboard sends for a letter. A line feed means Enter.
pub(crate) fn key_events(letter: char) -> Vec<Event> {
    let text = (letter != '\n').then(|| letter.to_string());
    let key = text.as_deref().map_or(Some(Key::Enter), Key::from_name);
    let event = |pressed| {
        key.map(|key| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: Modifiers::NONE,
        })
    };
    [event(true), text.map(Event::Text), event(false)].into_iter().flatten().collect()
}

impl Desk {
    pub(crate) fn guard() -> Self {
        Self::with(&[("guard", GUARD)])
    }

    /// Writes a game's trees to a new folder, and opens the first.
    pub(crate) fn with(files: &[(&str, impl AsRef<[u8]>)]) -> Self {
        Self::new(|folder, options| {
            files
                .iter()
                .for_each(|(name, text)| fs::write(folder.join(format!("{name}.ron")), text).unwrap());
            options.path =
                Some(files.first().map_or(folder.to_owned(), |(name, _)| folder.join(format!("{name}.ron"))));
            options.nodes = Some(manifest());
        })
    }

    /// Opens an editor after `prepare` has filled an empty tree folder and set the options.
    pub(crate) fn new(prepare: impl FnOnce(&Path, &mut Options)) -> Self {
        let (root, mut options) = (TempDir::new().unwrap(), Options::default());
        fs::create_dir(root.path().join("trees")).unwrap();
        options.state_folder = Some(root.path().join("state"));
        prepare(&root.path().join("trees"), &mut options);
        let mut desk = Self {
            harness: harness(&options),
            options,
            clipboard: String::new(),
            window_commands: Vec::new(),
            root,
        };
        desk.settle();
        desk
    }

    /// Opens a second editor on the same folder, while the first stays open.
    pub(crate) fn second_editor(&self) -> Harness<'static, Editor> {
        harness(&self.options)
    }

    /// Drops the editor, and opens another on the same folder.
    pub(crate) fn reopen(self) -> Self {
        let Self { harness: old, options, clipboard, root, .. } = self;
        drop(old);
        let mut desk =
            Self { harness: harness(&options), options, clipboard, window_commands: Vec::new(), root };
        desk.settle();
        desk
    }

    /// Reopens like [`Self::reopen`], but on the folder. Use this when the file first opened no longer exists.
    pub(crate) fn reopen_folder(mut self) -> Self {
        self.options.path = Some(self.root.path().join("trees"));
        self.reopen()
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(format!("trees/{name}.ron"))
    }

    pub(crate) fn on_disk(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn text(&self, name: &str) -> &str {
        self.harness.state().sources().get(name).map_or("(no such file)", Source::text)
    }

    /// Asserts that `guard` is [`GUARD`] with these replacements.
    #[track_caller]
    pub(crate) fn assert_guard(&self, replacements: &[(&str, &str)]) {
        let expected = replacements.iter().fold(GUARD.to_owned(), |text, (old, new)| {
            assert!(text.contains(old), "{old} is not in the text");
            text.replacen(old, new, 1)
        });
        assert!(self.text("guard") == expected, "expected:\n{expected}\nfound:\n{}", self.text("guard"));
    }

    /// Runs one frame with these events.
    pub(crate) fn frame(&mut self, events: impl IntoIterator<Item = Event>) {
        self.harness.input_mut().events.extend(events);
        self.harness.step();
        let output = self.harness.output();
        for command in &output.platform_output.commands {
            if let OutputCommand::CopyText(text) = command {
                self.clipboard.clone_from(text);
            }
        }
        self.window_commands
            .extend(output.viewport_output.values().flat_map(|viewport| viewport.commands.clone()));
    }

    /// Runs a few frames, so that popups open and cards finish moving.
    pub(crate) fn settle(&mut self) {
        (0..4).for_each(|_| self.frame([]));
    }

    /// Runs frames until `is_done`, to wait for another thread. Panics after 1,000 frames.
    #[track_caller]
    pub(crate) fn wait_for(&mut self, is_done: impl Fn(&Self) -> bool) {
        for _ in 0..1000 {
            if is_done(self) {
                return self.settle();
            }
            std::thread::sleep(Duration::from_millis(10));
            self.frame([]);
        }
        panic!("it never happened");
    }

    pub(crate) fn has(&self, label: &str) -> bool {
        self.harness.query_all_by_label(label).next().is_some()
    }

    pub(crate) fn says(&self, words: &str) -> bool {
        self.harness.query_all_by_label_contains(words).next().is_some()
    }

    /// Returns the bounds of the last widget with this label, so an open menu's entry wins over other widgets.
    #[track_caller]
    pub(crate) fn rect(&self, label: &str) -> Rect {
        let is_widget =
            |node: &egui_kittest::Node| node.accesskit_node().role() != egui::accesskit::Role::Label;
        self.harness
            .query_all_by_label(label)
            .rfind(is_widget)
            .unwrap_or_else(|| panic!("nothing is labelled {label}"))
            .rect()
    }

    /// Returns a card's state as a screen reader gets it, such as "disabled".
    #[track_caller]
    pub(crate) fn state_of(&self, title: &str) -> String {
        self.harness.get_by_label(&format!("{title} node")).value().unwrap_or_default()
    }

    /// Returns the text on a card.
    #[track_caller]
    pub(crate) fn words_on(&self, title: &str) -> String {
        self.harness.get_by_label(&format!("{title} node")).accesskit_node().description().unwrap_or_default()
    }

    #[track_caller]
    pub(crate) fn is_selected(&self, title: &str) -> bool {
        let label = format!("{title} node");
        let card = self.harness.get_by_label(&label);
        card.accesskit_node().is_selected() == Some(true)
            || card.accesskit_node().toggled() == Some(egui::accesskit::Toggled::True)
    }

    pub(crate) fn press_button(
        &mut self,
        pos: Pos2,
        button: PointerButton,
        pressed: bool,
        modifiers: Modifiers,
    ) {
        self.frame([
            Event::ModifiersChanged(modifiers),
            Event::PointerButton { pos, button, pressed, modifiers },
        ]);
    }

    pub(crate) fn click_at(&mut self, pos: Pos2, button: PointerButton, modifiers: Modifiers) {
        self.frame([Event::PointerMoved(pos)]);
        [true, false].into_iter().for_each(|pressed| self.press_button(pos, button, pressed, modifiers));
        self.frame([Event::ModifiersChanged(Modifiers::NONE)]);
        self.settle();
    }

    #[track_caller]
    pub(crate) fn click(&mut self, label: &str) {
        self.click_at(self.rect(label).center(), PointerButton::Primary, Modifiers::NONE);
    }

    #[track_caller]
    pub(crate) fn select(&mut self, title: &str) {
        self.click(&format!("{title} node"));
    }

    #[track_caller]
    pub(crate) fn double_click(&mut self, label: &str) {
        let pos = self.rect(label).center();
        self.frame([Event::PointerMoved(pos)]);
        [true, false, true, false]
            .into_iter()
            .for_each(|pressed| self.press_button(pos, PointerButton::Primary, pressed, Modifiers::NONE));
        self.settle();
    }

    /// Clicks an entry of a node's context menu.
    #[track_caller]
    pub(crate) fn on_node(&mut self, title: &str, entry: &str) {
        self.click_at(
            self.rect(&format!("{title} node")).center(),
            PointerButton::Secondary,
            Modifiers::NONE,
        );
        self.click(entry);
    }

    /// Presses at `from` and moves to `to`, without letting go.
    pub(crate) fn hold(&mut self, from: Pos2, to: Pos2) {
        self.frame([Event::PointerMoved(from)]);
        self.press_button(from, PointerButton::Primary, true, Modifiers::NONE);
        [0.4, 0.7, 1.0].into_iter().for_each(|share| self.frame([Event::PointerMoved(from.lerp(to, share))]));
    }

    pub(crate) fn drag(&mut self, from: Pos2, to: Pos2) {
        self.hold(from, to);
        self.press_button(to, PointerButton::Primary, false, Modifiers::NONE);
        self.settle();
    }

    /// Drags a widget to a card, `height` of the way from its top to its bottom.
    #[track_caller]
    pub(crate) fn drag_to_card(&mut self, label: &str, title: &str, height: f32) {
        let card = self.rect(&format!("{title} node"));
        self.drag(self.rect(label).center(), pos2(card.center().x, card.top() + height * card.height()));
    }

    pub(crate) fn tap(&mut self, modifiers: Modifiers, key: Key) {
        let event = |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        self.frame([event(true), event(false)]);
    }

    pub(crate) fn keys(&mut self, modifiers: Modifiers, key: Key) {
        self.tap(modifiers, key);
        self.settle();
    }

    pub(crate) fn key(&mut self, key: Key) {
        self.keys(Modifiers::NONE, key);
    }

    pub(crate) fn command(&mut self, key: Key) {
        self.keys(Modifiers::COMMAND, key);
    }

    pub(crate) fn send(&mut self, event: Event) {
        self.frame([event]);
        self.settle();
    }

    pub(crate) fn write(&mut self, text: &str) {
        self.send(Event::Text(text.to_owned()));
    }

    /// Types as a keyboard does, with a key and its text in each frame.
    pub(crate) fn type_keys(&mut self, text: &str) {
        text.chars().for_each(|letter| self.frame(key_events(letter)));
    }

    /// Puts the cursor of the source pane at the end of a line, counted from 1.
    pub(crate) fn go_to_line(&mut self, line: usize) {
        let pane = self.rect("Source text").intersect(self.harness.ctx.content_rect());
        self.click_at(pane.left_top() + vec2(200.0, 12.0), PointerButton::Primary, Modifiers::NONE);
        self.tap(Modifiers::COMMAND, Key::Home);
        (1..line).for_each(|_| self.tap(Modifiers::NONE, Key::ArrowDown));
        self.key(Key::End);
    }

    pub(crate) fn ask_to_close(&mut self) {
        self.window_commands.clear();
        self.harness
            .input_mut()
            .viewports
            .entry(ViewportId::ROOT)
            .or_default()
            .events
            .push(ViewportEvent::Close);
        self.settle();
    }

    /// Types a line into the focused widget, and presses Enter.
    pub(crate) fn enter(&mut self, text: &str) {
        self.write(text);
        self.key(Key::Enter);
    }

    /// Replaces the text in a field, and presses Enter.
    #[track_caller]
    pub(crate) fn fill(&mut self, label: &str, text: &str) {
        self.click(label);
        self.tap(Modifiers::COMMAND, Key::A);
        self.enter(text);
    }

    pub(crate) fn open(&mut self, name: &str) {
        self.command(Key::P);
        self.enter(name);
    }
}
