//! A name, and one place where it is written.

use sortie_language::Source;
use sortie_language::declare::SettingDeclaration;
use sortie_language::syntax::Span;
use sortie_language::view::{Section, Tree};

/// Something that files name. It need not be defined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Name<'s> {
    /// A tree, by its file's name.
    Tree(&'s str),
    /// A scenario, by its file's name.
    Scenario(&'s str),
    /// A param.
    Param {
        /// The tree that declares the param.
        tree: &'s str,
        /// The param's name.
        name: &'s str,
    },
    /// A var of one agent.
    Var {
        /// The tree that declares the var.
        tree: &'s str,
        /// The var's name.
        name: &'s str,
    },
    /// A shared var, which is the same in all trees that declare it.
    Shared(&'s str),
    /// An event that trees declare, which is the same in all of them.
    Event(&'s str),
    /// A name in an expression that its tree does not declare: a fact, `time`, `it`, or a mistake.
    Fact(&'s str),
}

impl<'s> Name<'s> {
    /// Returns the name that `tree` declares as `name` in `section`.
    pub fn declared(tree: Tree<'s>, section: Section, name: &'s str) -> Self {
        let tree = tree.source.name();
        match section {
            Section::Params => Self::Param { tree, name },
            Section::Vars => Self::Var { tree, name },
            Section::Shared => Self::Shared(name),
            Section::Events => Self::Event(name),
        }
    }

    /// Returns the name's text.
    pub fn text(self) -> &'s str {
        match self {
            Self::Tree(name)
            | Self::Scenario(name)
            | Self::Shared(name)
            | Self::Event(name)
            | Self::Fact(name)
            | Self::Param { name, .. }
            | Self::Var { name, .. } => name,
        }
    }

    /// Returns the section that declares the name, if it is a param, a var, a shared var or an event.
    pub fn section(self) -> Option<Section> {
        match self {
            Self::Param { .. } => Some(Section::Params),
            Self::Var { .. } => Some(Section::Vars),
            Self::Shared(_) => Some(Section::Shared),
            Self::Event(_) => Some(Section::Events),
            Self::Tree(_) | Self::Scenario(_) | Self::Fact(_) => None,
        }
    }
}

/// One place where a name is defined or used.
#[derive(Clone, Copy, Debug)]
pub struct Mention<'s> {
    /// The file.
    pub source: &'s Source,
    /// The name's span, with its quotes unless it is within an expression. A file's definition is its first word,
    /// such as `Tree`.
    pub span: Span,
    /// The thing that is named.
    pub name: Name<'s>,
    /// How the name is used here.
    pub role: Role<'s>,
}

/// What a [`Mention`] does with its name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role<'s> {
    /// The declaration of the name.
    Definition,
    /// `Param("name")` or `Var("name")`.
    Reference {
        /// The span of the whole `Param(..)` or `Var(..)`.
        whole: Span,
        /// What receives the value.
        target: Target<'s>,
    },
    /// A name within an expression.
    Operand,
    /// A node leaves out this setting, whose default uses the name. The span is the node's type name.
    Default(&'s SettingDeclaration),
    /// A key in a caller's `args`.
    Arg,
    /// A test uses the name, as a string or a part of a string. The span has no quotes.
    Tested,
    /// A string that names an event.
    Event,
    /// A string that names a file.
    Path,
    /// A string that names a file, and is given to a param that is also used as a plain value.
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
        /// The name of the subtree's param.
        name: &'s str,
    },
    /// Anything else, such as an item of a list.
    Other,
}
