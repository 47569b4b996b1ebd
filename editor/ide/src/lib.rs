//! What an editor needs to know about Sortie's files, and that no game runs. The window and the language server are
//! both built on it. It knows no screen and no protocol, and it may change from one release to the next.
//!
//! | Module | Answers |
//! |---|---|
//! | [`index`] | Where is this name defined, and where is it used? |
//! | [`assist`] | What may be typed here, what does this mean, and how is this problem mended? |
//! | [`changes`] | Which nodes were added, removed, moved or edited between two versions of a tree? |
//! | [`edit`] | What is the file's text after this change, with its comments and layout kept? |
//! | [`sketch`] | What would the game have to declare for this use, and what is the code for it? |

pub mod assist;
pub mod changes;
pub mod edit;
pub mod index;
pub mod sketch;
