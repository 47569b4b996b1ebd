//! Where the names in a tree folder are defined and used, in half-typed files too.
//!
//! ```
//! use sortie_ide::index::Index;
//! use sortie_language::{Sources, declare::Vocabulary};
//!
//! let call = r#"Tree(root: Subtree(tree: "rest", args: {"pause": 3}))"#;
//! let sources = Sources::new().with("guard", call).with("rest", r#"Tree(params: {"pause": 1}, root: "#);
//! let vocabulary = Vocabulary::default();
//! let index = Index::new(&sources, &vocabulary);
//! let name = index.at("guard", call.find("pause").unwrap()).unwrap().name;
//! assert_eq!(index.definitions(name).next().unwrap().source.name(), "rest");
//! ```

mod declared;
mod files;
mod mention;
mod tests_file;

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

pub(crate) use declared::mentions_in;
pub use mention::{Mention, Name, Role, Target};
pub(crate) use tests_file::NODE_LISTS;

use sortie_language::declare::{SettingDeclaration, Vocabulary};
use sortie_language::view::Tree;
use sortie_language::{Source, Sources};

/// An index of the names in a folder. Creating it is cheap, because each file is searched only when first needed.
pub struct Index<'s> {
    sources: &'s Sources,
    vocabulary: &'s Vocabulary,
    files: BTreeMap<&'s str, File<'s>>,
}

/// A file's cached mentions. There are two caches, because finding the strings that name files needs the mentions
/// of params first.
struct File<'s> {
    source: &'s Source,
    declared_mentions: OnceCell<Vec<Mention<'s>>>,
    file_mentions: OnceCell<Vec<Mention<'s>>>,
}

impl<'s> Index<'s> {
    /// Creates the index of `sources`, whose nodes are declared in `vocabulary`.
    pub fn new(sources: &'s Sources, vocabulary: &'s Vocabulary) -> Self {
        let file =
            |source| File { source, declared_mentions: OnceCell::new(), file_mentions: OnceCell::new() };
        Self {
            sources,
            vocabulary,
            files: sources.iter().map(|source| (source.name(), file(source))).collect(),
        }
    }

    /// Returns the mention that contains byte `offset` of `file`, or ends there, as when the cursor is at the end
    /// of a word.
    pub fn at(&self, file: &str, offset: usize) -> Option<&Mention<'s>> {
        let touching =
            self.in_file(file).filter(|mention| (mention.span.start..=mention.span.end).contains(&offset));
        touching.max_by_key(|mention| mention.span.start)
    }

    /// Returns the mention like [`at`](Self::at), but only if `source` equals the indexed file, and the name is
    /// really written there and not implied by a default.
    pub fn written_at(&self, source: &Source, offset: usize) -> Option<&Mention<'s>> {
        let found = self.at(source.name(), offset).filter(|found| found.source == source);
        found.filter(|found| !matches!(found.role, Role::Default(_)))
    }

    /// Returns every name in one file.
    pub fn in_file(&self, file: &str) -> impl Iterator<Item = &Mention<'s>> {
        self.files
            .get(file)
            .into_iter()
            .flat_map(|file| self.declared_mentions(file).iter().chain(self.file_mentions(file)))
    }

    /// Returns every definition and use of `name`, ordered by file and then by position.
    pub fn mentions(&self, name: Name<'s>) -> impl Iterator<Item = &Mention<'s>> {
        let all = self.files.values().flat_map(move |file| match name {
            Name::Tree(_) | Name::Scenario(_) => self.file_mentions(file),
            _ => self.declared_mentions(file),
        });
        all.filter(move |mention| mention.name == name)
    }

    /// Returns the definitions of `name`. A shared var has a definition in each tree that declares it.
    pub fn definitions(&self, name: Name<'s>) -> impl Iterator<Item = &Mention<'s>> {
        self.mentions(name).filter(|mention| mention.role == Role::Definition)
    }

    /// Returns a setting that receives `param` of `tree`, directly or in a subtree. The setting gives the param's
    /// type, unit and range.
    pub fn setting_of_param(&self, tree: &'s str, param: &'s str) -> Option<&'s SettingDeclaration> {
        self.final_uses_of_param(tree, param).into_iter().flatten().next()
    }

    /// Follows a param through subtree calls to its final uses. Each is the setting that receives it, or `None` for
    /// any other use, such as in an expression.
    fn final_uses_of_param(&self, tree: &'s str, param: &'s str) -> Vec<Option<&'s SettingDeclaration>> {
        let (mut open, mut seen, mut ends) = (vec![(tree, param)], BTreeSet::new(), Vec::new());
        while let Some((tree, name)) = open.pop() {
            let Some(file) = self.files.get(tree).filter(|_| seen.insert((tree, name))) else { continue };
            for mention in
                self.declared_mentions(file).iter().filter(|used| used.name == Name::Param { tree, name })
            {
                match mention.role {
                    Role::Reference { target: Target::Setting(setting), .. } => ends.push(Some(setting)),
                    Role::Reference { target: Target::Param { tree, name }, .. } => open.push((tree, name)),
                    Role::Definition | Role::Arg => {}
                    _ => ends.push(None),
                }
            }
        }
        ends
    }

    fn tree(&self, name: &str) -> Option<Tree<'s>> {
        Tree::recovered(self.sources.get(name)?, self.vocabulary)
    }

    fn declared_mentions<'i>(&self, file: &'i File<'s>) -> &'i [Mention<'s>] {
        file.declared_mentions.get_or_init(|| {
            in_order(match Tree::recovered(file.source, self.vocabulary) {
                Some(tree) => mentions_in(tree, self.sources),
                None => self.in_tests(file.source, false).collect(),
            })
        })
    }

    fn file_mentions<'i>(&self, file: &'i File<'s>) -> &'i [Mention<'s>] {
        file.file_mentions.get_or_init(|| {
            in_order(
                files::mentions(self, file.source)
                    .into_iter()
                    .chain(self.in_tests(file.source, true))
                    .collect(),
            )
        })
    }

    fn in_tests(&self, file: &'s Source, of_trees: bool) -> impl Iterator<Item = Mention<'s>> {
        let all = if file.kind() == Some("Tests") { tests_file::mentions(self, file) } else { Vec::new() };
        all.into_iter().filter(move |mention| matches!(mention.name, Name::Tree(_)) == of_trees)
    }
}

/// Sorts `mentions` and removes duplicates, which arise when several calls take a value from the same param.
fn in_order(mut mentions: Vec<Mention>) -> Vec<Mention> {
    mentions.sort_by_key(|mention| (mention.span, mention.name));
    mentions.dedup_by(|a, b| (a.span, a.name, a.role) == (b.span, b.name, b.role));
    mentions
}
