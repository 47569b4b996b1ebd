//! A result that a debugger gives to a node, in place of the node's own.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{NodeInfo, Place};

/// Makes a node of one agent succeed or fail without running. If the node is running, it is halted first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Force {
    /// The node's type.
    pub type_name: String,
    /// The node's place in the text that is loaded, or `None` for every node of the type. A reload moves the place
    /// with its node.
    pub place: Option<Place>,
    /// Whether the result is success.
    pub succeeds: bool,
    /// If true, the force only ends the run that is in progress, and is dropped after the agent's next tick.
    pub is_once: bool,
}

impl Force {
    /// Returns true if both forces are for the same nodes.
    pub fn has_target_of(&self, other: &Self) -> bool {
        (&self.type_name, &self.place) == (&other.type_name, &other.place)
    }

    pub(crate) fn applies_to(&self, node: &NodeInfo) -> bool {
        self.type_name == node.type_name && self.place.as_ref().is_none_or(|place| *place == node.place)
    }
}

/// Displays as "Sell to fail once".
impl fmt::Display for Force {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let result = if self.succeeds { "succeed" } else { "fail" };
        write!(f, "{} to {result}{}", self.type_name, if self.is_once { " once" } else { "" })
    }
}
