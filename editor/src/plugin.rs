//! What a game that is built into the editor supplies. An attached game sends its own over the link.

use sortie::{Manifest, Sources};

use crate::live::game::LiveGame;
use crate::project::FileCheck;

pub(crate) struct Plugin {
    /// Its nodes, which are used when the user gives none.
    pub(crate) manifest: fn() -> Manifest,
    /// The files that it brings to a project with these nodes.
    pub(crate) files: fn(&Manifest) -> Sources,
    pub(crate) check: FileCheck,
    /// The records that its own kinds of file are.
    pub(crate) file_types: fn() -> Vec<sortie::SettingType>,
    /// The fields of one of its own files, among these others, for the inspector.
    pub(crate) fields_of: fn(&sortie::Source, &Sources) -> Option<Vec<sortie::SettingDeclaration>>,
    /// Starts it on a project's files.
    pub(crate) start: fn(&Sources) -> Option<Box<dyn LiveGame>>,
}

impl Plugin {
    /// For a build with no game in it.
    #[cfg(not(feature = "arena"))]
    pub(crate) const NONE: Self = Self {
        manifest: Manifest::default,
        files: |_| Sources::new(),
        check: |_| Vec::new(),
        file_types: Vec::new,
        fields_of: |_, _| None,
        start: |_| None,
    };
}
