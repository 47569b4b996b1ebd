//! The sizes past which input is refused.

/// Bytes in one file.
pub const FILE_BYTES: usize = 16 << 20;
/// Syntax errors that are reported for one file.
pub const SYNTAX_ERRORS: usize = 20;
/// Bytes in one expression.
pub const EXPRESSION_BYTES: usize = 4096;
/// Brackets, signs and `?` branches around any part of an expression.
pub const EXPRESSION_DEPTH: usize = 64;
/// Nodes from the root to a leaf, subtrees included.
pub const DEPTH: usize = 128;
/// Nodes in one tree, subtrees included.
pub const NODES: usize = 100_000;
/// Values of settings, params and vars in one tree. Params and subtrees can repeat a large value
/// many times, so the size of the files does not bound this.
pub const VALUES: usize = 4_000_000;
/// Values in a declared default, with the defaults of the records within it filled in.
pub const DEFAULT_VALUES: usize = 50_000;
/// How many values a var counts as towards [`VALUES`], since every agent has its own copy.
pub const VALUES_A_VAR: usize = 40;
/// Open brackets: two for each level of nodes, and room for a leaf's settings.
pub const BRACKETS: usize = 2 * DEPTH + 32;
/// Items in a list var, and words in a `OneOf`.
pub const LIST_ITEMS: usize = 4096;
