//! Reads trees from their text, and changes them by splicing that text. There is no UI here.

mod draft;
mod fragment;
mod grouping;
mod items;
mod label;
mod layout;
mod moving;
mod placeholder;
#[cfg(test)]
mod property;
mod references;
mod renaming;
mod structure;
#[cfg(test)]
mod tests;
mod tree;
mod values;

pub(crate) use draft::Draft;
pub(crate) use fragment::Fragment;
pub(crate) use label::{Label, unit_suffix, words};
pub(crate) use layout::{Difference, indent_at, line_break};
pub(crate) use moving::{extract, move_between};
pub(crate) use placeholder::{new_node, placeholder_of_type, value_type};
pub(crate) use references::{Section, free_name, use_of_param};
pub(crate) use renaming::{rename_entry, rename_tree};
pub(crate) use structure::Spot;
pub(crate) use tree::{Holds, Node, NodePath, Tree, entries};
pub(crate) use values::{Change, Key, identifier};

/// Why an edit was not made, as a sentence for the user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Refusal(pub(crate) String);

impl From<&str> for Refusal {
    fn from(reason: &str) -> Self {
        Self(reason.to_owned())
    }
}

pub(crate) type Edited<T = ()> = Result<T, Refusal>;

/// Files by name with their new text, or `None` for one that goes.
pub(crate) type Rewrites = Vec<(String, Option<sortie::Source>)>;
