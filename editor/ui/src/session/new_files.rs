//! Gestures that make a tree, a scenario, a file of tests, or a copy of a file.

use sortie::tools::{DryRun, Script};
use sortie::{Source, Status};
use sortie_ide::edit::{Edited, free_name};
use sortie_ide::sketch::NEW_TREE;
use sortie_language::syntax::quote;

use super::Session;
use crate::project::Selection;

impl Session {
    pub(crate) fn new_tree(&mut self, name: &str) -> Edited {
        self.add_file("new tree", Source::new(name, NEW_TREE))
    }

    /// Makes a scenario. If the game has a template, some agents in it run the open tree.
    pub(crate) fn new_scenario(&mut self, name: &str) -> Edited {
        let text = self.project.scenario_template(self.default_tree());
        self.add_file("new scenario", Source::new(name, text))
    }

    /// Makes a file of tests, whose first test expects the open tree's current result.
    pub(crate) fn new_tests(&mut self, name: &str) -> Edited {
        let (project, tree) = (&self.project, self.default_tree().unwrap_or_default());
        let start =
            |scripts: &[Script]| DryRun::new(tree, project.resolved(), project.manifest(), scripts, 0).ok();
        // The game's own decorators and composites need a script, so each is told to tick its first child.
        let scripts: Vec<Script> = start(&[]).map_or_else(Vec::new, |run| {
            let nodes = run.unscripted().into_iter().filter_map(|name| project.manifest().get(name));
            let branches = nodes.filter(|node| !node.kind.is_leaf());
            branches.filter_map(|node| Script::new(node.kind, &node.name, "1").ok()).collect()
        });
        let status = start(&scripts)
            .and_then(|mut run| run.tick(0.1).ok())
            .map_or(Status::Running, |tick| tick.status);
        let entries: Vec<String> =
            scripts.iter().map(|script| format!("{}: \"1\"", quote(script.name()))).collect();
        let script = if entries.is_empty() {
            String::new()
        } else {
            format!("script: {{ {} }}, ", entries.join(", "))
        };
        let tree = quote(tree);
        let text = format!(
            r#"Tests(
    version: 1,
    traces: [
        Trace(
            name: "the first tick gives {status}",
            tree: {tree},
            steps: [
                // A step can also `set` vars and facts, `send` events, `script` nodes, and say which are
                // `running`.
                At(tick: 0, {script}result: {status:?}),
            ],
        ),
    ],
)
"#
        );
        self.add_file("new tests", Source::new(name, text))
    }

    /// Copies the file in the open tab, with its unsaved edits.
    pub(crate) fn duplicate_file(&mut self, name: &str) -> Edited {
        let file = self.project.sources().get(&self.tab).ok_or("No file is open.")?;
        self.add_file("duplicate file", Source::new(name, file.text()))
    }

    /// Returns `stem`, or `stem_2` and so on if a file already has that name.
    pub(crate) fn free_name(&self, stem: &str) -> String {
        free_name(stem, self.project.sources().iter().map(Source::name))
    }

    /// Returns the tree that a new file should refer to: the open tree, else a tree in another tab, else any
    /// tree.
    fn default_tree(&self) -> Option<&str> {
        let files = self.project.sources();
        let open = [&self.tab].into_iter().chain(self.tabs.iter().rev()).filter_map(|name| files.get(name));
        open.chain(files.iter()).find(|file| file.is_tree()).map(Source::name)
    }

    fn add_file(&mut self, label: &str, file: Source) -> Edited {
        let name = file.name().to_owned();
        self.project.check_new_name(&name, None)?;
        self.open(&name);
        self.commit(label, None, vec![(name.clone(), Some(file))], Selection::new(&name, Vec::new()));
        Ok(())
    }
}
