//! `sortie lsp`. `.ci/neovim` drives it through a real client.

mod capabilities;
mod client;
mod help;
mod problems;
mod protocol;
mod renames;

/// The village's nodes, facts and events.
const MANIFEST: (&str, &str) =
    ("ai/nodes.ron", include_str!("../../../../../examples/village/trees/nodes.ron"));

/// As Windows saves it.
const REST: (&str, &str) = (
    "ai/rest.ron",
    "\u{feff}Tree(params: {\"pause\": 2}, // How long.\r\n root: Wait(seconds: Param(\"pause\")))\r\n",
);

const GUARD: (&str, &str) =
    ("ai/guard.ron", r#"Tree(root: Subtree(name: "é😀", tree: "rest", args: {"pause": 3}))"#);

const TESTS: (&str, &str) = (
    "ai/tests.ron",
    r#"Tests(traces: [Trace(name: "rests", tree: "rest", steps: [At(tick: 0, running: ["Wait"])])])"#,
);
