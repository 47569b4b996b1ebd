//! What a game's trees may use, without the game's code.

use sortie_language::check::survey;
use sortie_language::declare::Vocabulary;

use crate::{Declaration, Host, Problems, Source, Sources, nodes};

/// Every node that a game's trees may use: the built-in ones and its own.
///
/// Get it from [`Leaves::manifest`](crate::Leaves::manifest). Saved with [`to_ron`](Self::to_ron), it lets
/// the editor and the `sortie` command work with that game's trees. The default has only the built-in nodes.
#[derive(Clone, Debug, PartialEq)]
pub struct Manifest(pub(crate) Vocabulary);

/// A host for when only declarations matter.
pub(crate) enum NoGame {}

impl Host for NoGame {
    type Agent<'a> = ();
    type World<'w> = ();
    type Command = ();
}

impl Default for Manifest {
    fn default() -> Self {
        let mut vocabulary = Vocabulary::default();
        for node in nodes::built_in::<NoGame>() {
            vocabulary.add(node.declaration, node.rules).expect("built-in nodes are not checked");
        }
        Self(vocabulary)
    }
}

impl Manifest {
    /// Returns the node with this name.
    pub fn get(&self, name: &str) -> Option<&Declaration> {
        self.0.get(name)
    }

    /// Returns every node, in order of name.
    pub fn nodes(&self) -> impl Iterator<Item = &Declaration> + Clone {
        self.0.nodes()
    }

    /// Writes what the game has added as a versioned RON file, for `sortie --nodes`.
    pub fn to_ron(&self) -> String {
        self.0.to_ron()
    }

    /// Reads what [`to_ron`](Self::to_ron) wrote.
    ///
    /// # Errors
    /// If the file is not a manifest, is damaged, or comes from a newer release.
    pub fn from_ron(source: &Source) -> Result<Self, Problems> {
        Self::default().0.with_ron(source).map(Self)
    }

    /// For tools: adds the type of the game's scenario files. Any sketches are dropped.
    #[doc(hidden)]
    #[must_use]
    pub fn with_scenario_type(mut self, scenario: crate::SettingType) -> Self {
        self.0 = self.0.unsketched().clone();
        self.0.scenario = Some(scenario);
        self
    }

    /// For tools: returns the game's manifest with the sketches among `files`, in place of any earlier sketches.
    #[doc(hidden)]
    #[must_use]
    pub fn with_sketches(&self, files: &Sources) -> Self {
        Self(self.0.with_sketches(files).0)
    }

    /// Returns the manifest in the form that the `sortie-language` crate takes.
    #[doc(hidden)]
    pub fn vocabulary(&self) -> &Vocabulary {
        &self.0
    }
}

/// Returns every mistake in the trees among `sources`, for a game with the nodes in `manifest`.
///
/// ```
/// use sortie::{Manifest, Sources};
///
/// let sources = Sources::new().with("rest", "Tree(root: Wiat(seconds: 2))");
/// let problems = sortie::check(&sources, &Manifest::default());
/// assert_eq!(problems[0].help.as_deref(), Some("did you mean `Wait`?"));
/// ```
pub fn check(sources: &Sources, manifest: &Manifest) -> Problems {
    survey(sources, &manifest.0, &[]).0
}
