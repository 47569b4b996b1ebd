//! A name, and one place where it is written.

use crate::Source;
use crate::declare::SettingDeclaration;
use crate::syntax::Span;
use crate::view::{Section, Tree};

/// Something that files name. It need not be defined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Name<'s> {
    /// A tree, by its file's name.
    Tree(&'s str),
    /// A scenario, by its file's name.
    Scenario(&'s str),
    /// A param.
    Param {
        /// The tree that has it.
        tree: &'s str,
        /// What that calls it.
        name: &'s str,
    },
    /// A var of one agent.
    Var {
        /// The tree that has it.
        tree: &'s str,
        /// What that calls it.
        name: &'s str,
    },
    /// A shared var, which is the same in all trees that declare it.
    Shared(&'s str),
    /// A name in an expression that its tree does not declare: a fact, `time`, or a mistake.
    Fact(&'s str),
}

impl<'s> Name<'s> {
    /// What `tree` declares as `name` in `section`.
    pub fn declared(tree: Tree<'s>, section: Section, name: &'s str) -> Self {
        let tree = tree.source.name();
        match section {
            Section::Params => Self::Param { tree, name },
            Section::Vars => Self::Var { tree, name },
            Section::Shared => Self::Shared(name),
        }
    }

    /// How it is spelt.
    pub fn text(self) -> &'s str {
        match self {
            Self::Tree(name)
            | Self::Scenario(name)
            | Self::Shared(name)
            | Self::Fact(name)
            | Self::Param { name, .. }
            | Self::Var { name, .. } => name,
        }
    }

    /// Where a tree declares it, if it is of that kind.
    pub fn section(self) -> Option<Section> {
        match self {
            Self::Param { .. } => Some(Section::Params),
            Self::Var { .. } => Some(Section::Vars),
            Self::Shared(_) => Some(Section::Shared),
            Self::Tree(_) | Self::Scenario(_) | Self::Fact(_) => None,
        }
    }
}

/// One place where a name is defined or used.
#[derive(Clone, Copy, Debug)]
pub struct Mention<'s> {
    /// The file.
    pub source: &'s Source,
    /// The name, with its quotes unless it is within an expression. A file is defined by its first word, such as `Tree`.
    pub span: Span,
    /// What is meant.
    pub name: Name<'s>,
    /// How it is meant.
    pub role: Role<'s>,
}

/// What a [`Mention`] does with its name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role<'s> {
    /// Declares it.
    Definition,
    /// `Param("name")` or `Var("name")`.
    Reference {
        /// All of that.
        whole: Span,
        /// What it is given to.
        target: Target<'s>,
    },
    /// A name within an expression.
    Operand,
    /// A node leaves out this setting, whose default has the name. The span is that of the node's type.
    Default(&'s SettingDeclaration),
    /// A key in a caller's `args`.
    Arg,
    /// A test names it, as a string or a part of one. The span has no quotes.
    Tested,
    /// A string that names a file.
    Path,
    /// The same, given to this param, which is used as a plain value too.
    PathAndValue {
        /// The tree that has the param.
        tree: &'s str,
        /// The param.
        param: &'s str,
    },
    /// A symbol in an expression that chooses a tree. It may be a result, or only be compared.
    Symbol,
}

/// What a [reference](Role::Reference) is given to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target<'s> {
    /// A whole setting of a node, or a field of one.
    Setting(&'s SettingDeclaration),
    /// A param of a subtree.
    Param {
        /// The subtree.
        tree: &'s str,
        /// Its param.
        name: &'s str,
    },
    /// Anything else, such as an item of a list.
    Other,
}
