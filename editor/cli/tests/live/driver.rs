//! A user at the editor. The battle runs on another thread, so each step waits for what it expects.

use std::time::{Duration, Instant};

use egui::{Key, Modifiers, Pos2, Role, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, Node};
use sortie_editor::{Editor, Options};
use tempfile::TempDir;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// Flies to its goal, but rests once it is low on fuel or alarmed.
pub(crate) const SENTRY: &str = r#"Tree(
    vars: { "alarm": false, "laps": 0, "mood": "calm", "post": (0, 0, 0), "foe": NoEntity },
    root: ReactiveFallback([
        ReactiveSequence(name: "Tired", children: [FuelBelow(fraction: 0.1), Idle(name: "Rest")]),
        ReactiveSequence(name: "Alarmed", children: [
            Compare(left: Var("alarm"), op: Equal, right: true),
            Idle(name: "Hide"),
        ]),
        FlyToGoal,
    ]),
)
"#;

/// Twenty seconds are 400 steps, which is just the width of the timeline.
pub(crate) const PATROL: &str = r#"Scenario(seed: 3, step: 0.05, seconds: 20, ships: [
    Ship(team: "blue", class: "fighter", tree: "sentry", at: (0, 0, 0), goal: (5000, 0, 0), fuel: 0.5),
    Ship(team: "blue", class: "fighter", tree: "sentry", at: (0, 0, 150), goal: (5000, 0, 150)),
    Ship(team: "red", class: "bomber", tree: "sentry", at: (0, 80, -150), goal: (5000, 80, -150)),
])"#;

pub(crate) struct User {
    pub(crate) harness: Harness<'static, Editor>,
    pub(crate) folder: TempDir,
    /// The time across the timeline.
    pub(crate) scenario_seconds: f64,
    _state: TempDir,
}

impl User {
    /// Opens a folder of `files`, in which `skirmish` replaces the stock scenario.
    pub(crate) fn opening(files: &[(&str, &str)]) -> Self {
        let (folder, mut options) = (TempDir::new().unwrap(), Options::default());
        for (name, text) in files {
            std::fs::write(folder.path().join(format!("{name}.ron")), text).unwrap();
        }
        options.path = Some(folder.path().to_owned());
        Self::with(options, folder)
    }

    pub(crate) fn with(mut options: Options, folder: TempDir) -> Self {
        let state = TempDir::new().unwrap();
        options.state_folder.get_or_insert_with(|| state.path().to_owned());
        let builder = Harness::builder().with_size(vec2(1600.0, 1000.0)).with_step_dt(0.5).with_max_steps(1);
        let harness =
            builder.build_ui_state(|ui, editor: &mut Editor| editor.ui(ui), Editor::new(options).unwrap());
        Self { harness, folder, scenario_seconds: 20.0, _state: state }
    }

    /// The patrol, flown to its end.
    pub(crate) fn after_patrol() -> Self {
        let mut user = Self::opening(&[("sentry", SENTRY), ("skirmish", PATROL)]);
        user.sees("The scenario is over");
        user
    }

    pub(crate) fn texts(&self) -> Vec<String> {
        let nodes = self.harness.root().children_recursive().map(|node| node.accesskit_node());
        nodes
            .filter_map(|node| if node.role() == Role::Label { node.value() } else { node.label() })
            .collect()
    }

    pub(crate) fn until<T>(&mut self, what: &str, mut found: impl FnMut(&mut Self) -> Option<T>) -> T {
        let began = Instant::now();
        loop {
            self.harness.step();
            if let Some(found) = found(self) {
                return found;
            }
            assert!(began.elapsed() < PATIENCE, "never saw {what:?} among {:?}", self.texts());
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    /// Waits for a text with `part` in it, and returns all of that.
    pub(crate) fn sees(&mut self, part: &str) -> String {
        self.until(part, |user| user.texts().into_iter().find(|text| text.contains(part)))
    }

    pub(crate) fn sees_all(&mut self, parts: &[&str]) {
        parts.iter().for_each(|part| _ = self.sees(part));
    }

    /// The time that the timeline shows.
    pub(crate) fn time(&self) -> Option<f64> {
        self.texts().iter().find_map(|text| text.strip_suffix(" s")?.trim().parse().ok())
    }

    pub(crate) fn sees_no(&mut self, part: &str) {
        self.until(&format!("the end of {part}"), |user| {
            user.texts().iter().all(|text| !text.contains(part)).then_some(())
        });
    }

    pub(crate) fn sees_time(&mut self, seconds: f64) {
        let text = format!("{seconds:6.2} s");
        self.until(&text, |user| user.texts().contains(&text).then_some(()));
    }

    /// Waits for the canvas to mark the node with `state`.
    pub(crate) fn sees_node(&mut self, name: &str, state: &str) {
        let label = format!("{name} node");
        self.until(&format!("{name} {state}"), |user| {
            user.harness
                .query_all_by_label(&label)
                .find_map(|node| node.value().filter(|value| value.contains(state)))
        });
    }

    /// The last widget of this label, once there is one. That is the one on top.
    pub(crate) fn find<'u>(&'u mut self, label: &'u str) -> Node<'u> {
        self.until(label, |user| user.harness.query_all_by_label(label).next().map(drop));
        // A popup finds its place in its second frame.
        self.harness.step();
        self.harness.get_all_by_label(label).next_back().unwrap()
    }

    pub(crate) fn clicks(&mut self, label: &str) {
        self.find(label).click();
        self.harness.run_steps(2);
    }

    pub(crate) fn clicks_at(&mut self, at: Pos2) {
        self.presses_at(at, egui::PointerButton::Primary);
    }

    pub(crate) fn presses_at(&mut self, at: Pos2, button: egui::PointerButton) {
        self.harness.hover_at(at);
        for pressed in [true, false] {
            let modifiers = Modifiers::NONE;
            self.harness.event(egui::Event::PointerButton { pos: at, button, pressed, modifiers });
        }
        self.harness.run_steps(2);
    }

    pub(crate) fn presses(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.harness.run_steps(2);
    }

    /// Gives a field the keyboard, with all its text selected.
    pub(crate) fn focuses(&mut self, label: &str) {
        self.find(label);
        self.harness
            .get_all_by_label(label)
            .find(|node| node.accesskit_node().role() != Role::Label)
            .unwrap()
            .focus();
        self.harness.run_steps(2);
        self.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
    }

    pub(crate) fn types(&mut self, label: &str, text: &str) {
        self.focuses(label);
        self.harness.event(egui::Event::Text(text.to_owned()));
        self.harness.key_press(Key::Enter);
        self.harness.run_steps(2);
    }

    /// Picks from a setting's list.
    pub(crate) fn chooses(&mut self, label: &str, choice: &str) {
        self.harness.get_by_role_and_label(Role::ComboBox, label).click();
        self.clicks(choice);
    }

    /// Selects a node on the canvas, and types one of its settings into the inspector.
    pub(crate) fn sets(&mut self, node: &str, setting: &str, text: &str) {
        self.clicks(&format!("{node} node"));
        self.types(setting, text);
    }

    /// `whom` is "any" or "this".
    pub(crate) fn toggles_breakpoint(&mut self, node: &str, whom: &str, trigger: &str) {
        self.find(&format!("{node} node")).click_secondary();
        let submenu = self.sees(&format!("Break for {whom} agent"));
        self.clicks(&submenu);
        self.clicks(&if trigger == "run" {
            "When it begins to run".to_owned()
        } else {
            format!("On {trigger}")
        });
    }

    /// Clicks the timeline.
    pub(crate) fn goes_to(&mut self, seconds: f64) {
        let strip = self.find("Timeline").rect().shrink(5.0);
        self.clicks_at(strip.lerp_inside(vec2((seconds / self.scenario_seconds) as f32, 0.5)));
        self.sees_time(seconds);
    }

    pub(crate) fn hash(&mut self) -> String {
        self.until("a hash", |user| user.hash_now())
    }

    /// It ends the description of the time.
    pub(crate) fn hash_now(&self) -> Option<String> {
        let mut texts =
            self.harness.root().children_recursive().filter_map(|node| node.accesskit_node().description());
        texts.find_map(|text| Some(text[text.rfind("has hash ")? + 4..].to_owned()))
    }

    pub(crate) fn text_of(&self, file: &str) -> String {
        self.harness.state().sources().get(file).unwrap().text().to_owned()
    }

    pub(crate) fn opens(&mut self, file: &str) {
        self.clicks("Files");
        self.clicks(&format!("Open {file}"));
        self.clicks("Inspector");
    }

    /// The hash at the scenario's end.
    pub(crate) fn goes_on_to_the_end(&mut self) -> String {
        self.clicks("Go on from here");
        self.sees("The scenario is over");
        self.hash()
    }
}
