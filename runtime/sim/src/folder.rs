//! The files that a command works on: the user's, laid over the stock ones.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use sortie::{Manifest, Problem, Problems, Source, Sources};
use sortie_editor::tree_tests::TestFolder;
use sortie_language::folder::{TreeFolder, lay_over, needed_by, strings};
use sortie_language::wording::nearest;

use crate::console::{Failure, tell, tell_problems};
use crate::stock;

/// A tree folder that has been read.
#[derive(Clone)]
pub(crate) struct Folder {
    pub(crate) manifest: Manifest,
    /// The files that the command line stands for.
    pub(crate) named: Vec<Source>,
    /// Where trees are looked up.
    pub(crate) sources: Sources,
    /// The user's files alone. A scenario with a stock tree's name is only here, as it hides no tree.
    pub(crate) own: Sources,
    problems: OnceCell<Problems>,
    for_tests: OnceCell<TestFolder>,
    /// Which tree folder and which leaves were taken, and why.
    pub(crate) origin: String,
}

impl Folder {
    pub(crate) fn new(manifest: Manifest, named: Vec<Source>, own: Sources) -> Self {
        let sources = lay_over(stock::files(&manifest), &own);
        Self {
            manifest,
            named,
            sources,
            own,
            problems: OnceCell::new(),
            for_tests: OnceCell::new(),
            origin: String::new(),
        }
    }

    /// Reads the files that were asked for, and what they and `names` need.
    pub(crate) fn read(folder: &TreeFolder, manifest: Manifest, names: &[String]) -> Self {
        let stock = stock::files(&manifest);
        let files = folder.read(stock.iter().map(Source::name).chain(names.iter().map(String::as_str)));
        Self::new(manifest, files.asked, files.sources)
    }

    /// Takes new text for one of the user's files, which must be of the kind that it was.
    pub(crate) fn replace(&mut self, file: &Source) {
        self.own.insert(file.clone());
        self.sources = lay_over(std::mem::take(&mut self.sources), &Sources::from_iter([file.clone()]));
        (self.problems, self.for_tests) = Default::default();
    }

    /// The file of this name, where a scenario is wanted.
    #[cfg(feature = "arena")]
    pub(crate) fn scenario(&self, name: &str) -> Option<&Source> {
        self.own.get(name).or(self.sources.get(name))
    }

    /// The trees of `names` with all that they may call. Loading no more keeps a test's cost apart
    /// from the size of its folder.
    pub(crate) fn needed_by<'n>(&self, names: impl IntoIterator<Item = &'n str>) -> Sources {
        needed_by(&self.sources, names)
    }

    /// Problems that were found among a few trees, with suggestions of names from among all.
    pub(crate) fn with_full_help(&self, problems: Problems) -> Problems {
        let in_full = |problem: &Problem| {
            problem.source.text().get(problem.span.range()).filter(|text| text.ends_with('"'))?;
            let all = self.problems.get_or_init(|| sortie::check(&self.sources, &self.manifest));
            let is_same = |other: &&Problem| {
                (other.span, &other.message, &other.source)
                    == (problem.span, &problem.message, &problem.source)
            };
            all.errors().find(is_same).cloned()
        };
        let is_error = |problem: &&Problem| problem.severity == sortie::Severity::Error;
        let help = |problem: Problem| Some(&problem).filter(is_error).and_then(in_full).unwrap_or(problem);
        problems.into_iter().map(help).collect()
    }

    pub(crate) fn for_tests(&self) -> &TestFolder {
        self.for_tests
            .get_or_init(|| TestFolder::new(self.manifest.clone(), self.sources.clone(), self.own.clone()))
    }

    /// Says where names were looked up, if any of `problems` may come of that.
    pub(crate) fn explain(&self, problems: &Problems) {
        let starts = [
            "unknown tree",
            "unknown node",
            "unknown scenario",
            "unknown event",
            "unknown name",
            "unknown function",
        ];
        if problems.errors().any(|problem| starts.iter().any(|start| problem.message.starts_with(start))) {
            tell(format_args!("note: {}", self.origin));
        }
    }

    /// Shows a failure's problems now, and [explains](Self::explain) them.
    pub(crate) fn refuse(&self, failure: impl Into<Failure>) -> Failure {
        match failure.into() {
            Failure::Problems(problems) => {
                tell_problems(&problems);
                self.explain(&problems);
                Failure::Shown
            }
            other => other,
        }
    }

    pub(crate) fn with_origin(self, origin: String) -> Self {
        Self { origin, ..self }
    }

    /// The same folder with those of `names` that it lacks, but that lie beside `file`, if any do.
    ///
    /// Release 0.1 looked there first, so scenarios and tests that rely on it still run, with a warning.
    pub(crate) fn with_files_beside(&self, file: &Source, names: &[&str]) -> Option<Self> {
        let is_missing = |name: &&str| self.sources.get(name).is_none();
        let missing: Vec<&str> = names.iter().copied().filter(is_missing).collect();
        let parent = file.path()?.parent().filter(|_| !missing.is_empty())?;
        let beside = TreeFolder::at(parent).read(missing.iter().copied()).sources;
        let found: BTreeSet<&str> = missing.into_iter().filter(|name| beside.get(name).is_some()).collect();
        let called: Vec<String> = found
            .iter()
            .filter_map(|name| beside.get(name))
            .flat_map(strings)
            .map(|(name, _)| name)
            .collect();
        let needed = needed_by(&beside, found.iter().copied().chain(called.iter().map(String::as_str)));
        let prefix = file.name().trim_end_matches(|letter| letter != '/');
        for name in &found {
            let (_, span) = strings(file).find(|(text, _)| text == name).unwrap_or_default();
            let message = format!("the tree folder has no `{name}`, so the one beside this file is used");
            let help = match prefix {
                "" => "move it into the tree folder".to_owned(),
                _ => format!("write `{prefix}{name}`, which `sortie check` and the editor also find"),
            };
            tell_problems(&Problem::warning(file, span, message).with_help(help).into());
        }
        let mut own = self.own.clone();
        own.extend(needed.into_iter().filter(|file| is_missing(&file.name())));
        (!found.is_empty()).then(|| {
            Self::new(self.manifest.clone(), self.named.clone(), own).with_origin(self.origin.clone())
        })
    }

    /// Warns of each stock tree that `names` need while the user has another of its name near `file`.
    pub(crate) fn warn_of_trees_passed_over(&self, file: &Source, names: &[&str]) {
        let Some(own) = file.path().and_then(Path::parent) else { return };
        let above = own.parent().filter(|_| own.file_name().is_some()).map_or(own.join(".."), Path::to_owned);
        let near = [own.to_owned(), above, PathBuf::from("trees")];
        for stock in self.needed_by(names.iter().copied()).trees().filter(|tree| tree.path().is_none()) {
            let name = stock.name();
            let differs = |path: &PathBuf| {
                let other = Source::from_file(name, path);
                other.kind() == Some("Tree") && other != *stock
            };
            if let Some(path) = near.iter().map(|folder| folder.join(format!("{name}.ron"))).find(differs) {
                tell(format_args!(
                    "warning: the stock `{name}` is used, not {}; `--trees` chooses the tree folder",
                    path.display()
                ));
            }
        }
    }
}

/// The error for a `name` that is neither a file nor among `known`.
pub(crate) fn unknown<'s>(
    what: &str,
    name: &str,
    known: impl Iterator<Item = &'s Source> + Clone,
    folder: &Folder,
) -> Failure {
    let names = known.map(Source::name);
    let help = match nearest(name, names.clone()) {
        Some(near) => format!("; did you mean `{near}`?"),
        None if names.clone().next().is_none() => String::new(),
        None => format!("; the {what}s are: {}", names.collect::<Vec<_>>().join(", ")),
    };
    Failure::Noted(format!("`{name}` is neither a file nor a known {what}{help}"), folder.origin.clone())
}
