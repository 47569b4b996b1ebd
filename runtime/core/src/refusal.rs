//! A node's own objection to its settings.

use sortie_language::declare::{Part, Remark};

use crate::Severity;

/// Why a node cannot work with its settings. The tree does not load, and the message is shown at the
/// node's place in the file.
#[derive(Clone, Debug, PartialEq)]
pub struct Refusal(pub(crate) Remark);

impl Refusal {
    /// Creates a refusal. `message` is the cause, on one line.
    pub fn new(message: impl Into<String>) -> Self {
        Self(Remark { severity: Severity::Error, part: Part::Node, message: message.into(), help: None })
    }

    /// Points at the value of this setting.
    #[must_use]
    pub fn at(self, setting: impl Into<String>) -> Self {
        Self(Remark { part: Part::Setting(setting.into()), ..self.0 })
    }

    /// Adds the likely fix.
    #[must_use]
    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self(Remark { help: Some(help.into()), ..self.0 })
    }
}
