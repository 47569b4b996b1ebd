//! Changes trees by splicing their text, so that all other bytes stay as they are.

mod bringing;
mod declaring;
mod draft;
mod extracting;
mod file_names;
mod fragment;
mod grouping;
mod layout;
mod moving;
mod parents;
mod placeholder;
mod renaming;
mod reverting;
mod rewrites;
mod splices;
mod structure;
mod values;
mod words;

pub use bringing::used_by;
pub use declaring::{free_name, free_name_in};
pub use draft::Draft;
pub use extracting::extract;
pub use file_names::{check_new_name, is_same_but_for_case};
pub use fragment::Fragment;
pub use layout::{Difference, indent_at, line_break};
pub use moving::move_between;
pub use placeholder::placeholder_of_type;
pub use renaming::{rename_entry, rename_tree};
pub use rewrites::{Rewrites, check_harmless, rewritten};
pub use structure::Spot;
pub use values::{Change, Key, identifier};

/// Why an edit was not made, as a sentence for the user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

impl From<&str> for Refusal {
    fn from(reason: &str) -> Self {
        Self(reason.to_owned())
    }
}

/// The result of an edit, or the reason why it was refused.
pub type Edited<T = ()> = Result<T, Refusal>;
