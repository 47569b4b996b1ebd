//! `sortie graph`

use std::path::PathBuf;

use clap::Args;
use sortie::{Manifest, NodeKind, Source};
use sortie_language::check::CallGraph;
use sortie_language::syntax::on_one_line;
use sortie_language::view::{Node, Shape, Tree};

use sortie_sim::command::BuiltIn;
use sortie_sim::command::check::problems_of;
use sortie_sim::command::console::{CommandResult, Failure, print_lines, tell_problems};
use sortie_sim::command::flags::FolderFlags;
use sortie_sim::command::folder::Folder;

#[derive(Args)]
pub(crate) struct Graph {
    /// A tree, by path or stock name, or a folder
    path: PathBuf,
    /// Print the tree as SVG, as the editor's canvas draws it
    #[arg(long)]
    svg: bool,
    /// Draw the SVG in the dark theme
    #[arg(long, requires = "svg")]
    dark: bool,
    /// Mark in the SVG what has changed since the last git commit
    #[arg(long, requires = "svg")]
    changes: bool,
    #[command(flatten)]
    folder: FolderFlags,
}

impl Graph {
    pub(crate) fn run(self, built_in: &BuiltIn) -> CommandResult {
        let finder = self.folder.finder(built_in);
        let mut lines = Vec::new();
        if self.path.is_dir() {
            if self.svg {
                return Err(Failure::Usage("--svg draws one tree, and this is a folder".into()));
            }
            let folders = finder.locate(std::slice::from_ref(&self.path))?;
            for located in &folders {
                // Trees of two tree folders may share a name.
                let prefix =
                    if folders.len() > 1 { format!("{}/", located.path().display()) } else { String::new() };
                let mut folder = finder.read(located)?;
                folder.named.retain(Source::is_tree);
                lines.extend(calls(&folder, &checked(&folder)?, &prefix));
            }
        } else {
            let (folder, source) = finder.tree(&self.path, &[])?;
            checked(&folder)?;
            if self.svg {
                return print_lines(self.draw(folder, &source)?.lines());
            }
            lines = tree(&source, &folder.manifest);
        }
        let body =
            ["ordering=out", "node [fontname=\"sans-serif\"]"].map(String::from).into_iter().chain(lines);
        let indented = body.map(|line| format!("    {line}"));
        print_lines(["digraph {".to_owned()].into_iter().chain(indented).chain(["}".to_owned()]))
    }

    #[cfg(feature = "window")]
    fn draw(&self, folder: Folder, tree: &Source) -> CommandResult<String> {
        let tree_folder = tree.path().and_then(|path| path.ancestors().nth(tree.name().split('/').count()));
        if self.changes && tree_folder.is_none() {
            return Err(Failure::Input(format!("{} is a stock tree, so it is in no commit", tree.name())));
        }
        let tree_folder = tree_folder.filter(|_| self.changes);
        sortie_ui::tree_as_svg(folder.manifest, folder.sources, tree.name(), self.dark, tree_folder)
            .map_err(Failure::Input)
    }

    /// The layout needs the editor's fonts and text shaping, though it opens no window.
    #[cfg(not(feature = "window"))]
    fn draw(&self, _: Folder, _: &Source) -> CommandResult<String> {
        Err(Failure::needs_feature("--svg", "window"))
    }
}

fn checked(folder: &Folder) -> CommandResult<CallGraph> {
    let (problems, graph) = problems_of(folder);
    tell_problems(&problems);
    folder.explain(&problems);
    if problems.has_errors() { Err(Failure::Shown) } else { Ok(graph) }
}

fn calls(folder: &Folder, graph: &CallGraph, prefix: &str) -> Vec<String> {
    let id = |name: &str| quoted([format!("{prefix}{name}")]);
    let shown = graph.called_from(folder.named.iter().map(Source::name));
    let trees = shown.iter().map(|name| format!("{} [shape=folder]", id(name)));
    let calls = graph.calls().into_iter().filter(|(caller, _)| shown.contains(caller));
    trees.chain(calls.map(|(caller, called)| format!("{} -> {}", id(caller), id(called)))).collect()
}

fn tree(source: &Source, manifest: &Manifest) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(root) = Tree::of(source, manifest.vocabulary()).and_then(|tree| tree.node(&[0])) {
        add_node(&mut lines, root, false);
    }
    lines
}

/// A node is named for the line that declares it.
fn add_node(lines: &mut Vec<String>, node: Node, in_disabled: bool) {
    let is_disabled = in_disabled || !node.is_enabled();
    let common = [("name", node.shape().and_then(Shape::name)), ("enabled", node.field("enabled"))];
    let mut settings: Vec<_> =
        node.settings().chain(common.into_iter().filter_map(|(name, value)| Some((name, value?)))).collect();
    settings.sort_by_key(|(_, value)| value.span);
    let settings =
        settings.iter().map(|(name, value)| format!("{name}: {}", on_one_line(node.tree.text_of(value))));
    let shape = match node.kind() {
        Some(NodeKind::Condition) => "ellipse",
        Some(NodeKind::Decorator) => "hexagon",
        Some(NodeKind::Subtree) => "folder",
        Some(NodeKind::Composite) => "box, peripheries=2",
        _ => "box",
    };
    let (label, style) = (
        quoted(std::iter::once(node.type_name().to_owned()).chain(settings)),
        if is_disabled { ", style=dashed" } else { "" },
    );
    let id = lines.len();
    lines.push(format!("n{id} [label={label}, shape={shape}{style}]"));
    for child in node.children() {
        lines.push(format!("n{id} -> n{}", lines.len() + 1));
        add_node(lines, child, is_disabled);
    }
}

/// Lines as one DOT string, in which no character keeps a special meaning.
fn quoted(lines: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let escaped = lines.into_iter().map(|line| {
        line.as_ref()
            .replace('\\', "\\\\")
            .replace('"', "\\\"")
            .replace('&', "&amp;")
            .replace(char::is_control, " ")
    });
    format!("\"{}\"", escaped.collect::<Vec<_>>().join("\\n"))
}
