//! What stands in for the parts that a build leaves out, and says how to get them.

use crate::console::Failure;

pub(crate) fn needs(what: &str, feature: &str) -> Failure {
    Failure::Input(format!("{what} needs the feature `{feature}`, which this `sortie` was built without"))
}

/// Takes any arguments, so that the answer is never about their form.
#[derive(clap::Args, Default)]
pub(crate) struct Ignored {
    #[arg(hide = true, allow_hyphen_values = true, trailing_var_arg = true)]
    _arguments: Vec<std::ffi::OsString>,
}

#[cfg(not(feature = "window"))]
pub(crate) mod edit {
    use super::{Ignored, needs};
    use crate::console::Outcome;

    #[derive(clap::Args)]
    pub(crate) struct Edit {
        #[command(flatten)]
        _ignored: Ignored,
    }

    #[derive(clap::Args)]
    pub(crate) struct Flags {}

    impl From<Flags> for Edit {
        fn from(_: Flags) -> Self {
            Self { _ignored: Ignored::default() }
        }
    }

    impl Edit {
        pub(crate) fn run(self) -> Outcome {
            Err(needs("the editor", "window"))
        }
    }
}

#[cfg(not(feature = "arena"))]
pub(crate) mod run {
    use super::{Ignored, needs};
    use crate::console::Outcome;

    #[derive(clap::Args)]
    pub(crate) struct Run {
        #[command(flatten)]
        _ignored: Ignored,
    }

    impl Run {
        pub(crate) fn run(self) -> Outcome {
            Err(needs("`sortie run`", "arena"))
        }
    }

    #[derive(clap::Args)]
    pub(crate) struct Compare {
        #[command(flatten)]
        _ignored: Ignored,
    }

    impl Compare {
        pub(crate) fn run(self) -> Outcome {
            Err(needs("`sortie compare`", "arena"))
        }
    }
}

#[cfg(not(feature = "arena"))]
pub(crate) mod init {
    use super::{Ignored, needs};
    use crate::console::Outcome;

    #[derive(clap::Args)]
    pub(crate) struct Init {
        #[command(flatten)]
        _ignored: Ignored,
    }

    impl Init {
        pub(crate) fn run(self) -> Outcome {
            Err(needs("`sortie init`", "arena"))
        }
    }
}

#[cfg(not(feature = "arena"))]
pub(crate) mod stock {
    use sortie::{Manifest, Sources};

    pub(crate) fn manifest() -> Manifest {
        Manifest::default()
    }

    pub(crate) fn files(_: &Manifest) -> Sources {
        Sources::new()
    }
}

/// A warning that `what`, such as "this scenario is", has not been checked.
#[cfg(not(feature = "arena"))]
pub(crate) fn unchecked(file: &sortie::Source, span: sortie::Span, what: &str) -> sortie::Problem {
    sortie::Problem::warning(file, span, format!("{what} not checked"))
        .with_help("that needs the feature `arena`, which this `sortie` was built without")
}

#[cfg(not(feature = "arena"))]
pub(crate) mod scenario {
    use sortie::{Problems, Source};

    use crate::folder::Folder;

    pub(crate) fn trees(_: &Source) -> Vec<String> {
        Vec::new()
    }

    pub(crate) fn check(file: &Source, _: &Folder) -> Problems {
        let unchecked = |syntax: &sortie_language::syntax::Syntax| {
            let name = syntax.root.as_call().and_then(|call| call.name.as_ref());
            super::unchecked(file, name.map(|name| name.span).unwrap_or_default(), "this scenario is")
        };
        file.whole_syntax().map_or_else(|errors| errors, |syntax| unchecked(syntax).into())
    }
}
