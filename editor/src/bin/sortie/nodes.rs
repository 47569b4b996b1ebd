//! `sortie nodes`: the reference, as Markdown made from the declarations.

use clap::Args;
use sortie::{Declaration, Manifest, SettingDeclaration, SettingType};
use sortie_language::wording::nearest;

use crate::console::{Failure, Outcome, print_lines};
use crate::flags::FolderFlags;

const INTRODUCTION: &str = "# Nodes

`sortie nodes` writes this page from the nodes' declarations. Every node also takes `name:` and
`enabled:`, and `Param(\"..\")` may stand for any setting. A setting with no default is required.";

/// The built-in groups come first, in this order.
const FIRST_GROUPS: [&str; 3] = ["Composites", "Decorators", "Basics"];

#[derive(Args)]
pub(crate) struct Nodes {
    /// Print just this node
    name: Option<String>,
    #[command(flatten)]
    folder: FolderFlags,
}

impl Nodes {
    pub(crate) fn run(self) -> Outcome {
        let manifest = self.folder.manifest(self.folder.trees.or_default()?.as_ref())?;
        let Some(name) = self.name else { return print_lines(reference(&manifest).lines()) };
        let node = manifest.get(&name).ok_or_else(|| {
            let near = nearest(&name, manifest.nodes().map(|node| node.name.as_str()));
            let help =
                near.map_or("`sortie nodes` lists them all".into(), |near| format!("did you mean `{near}`?"));
            Failure::Input(format!("unknown node `{name}`; {help}"))
        })?;
        print_lines(entry(node).lines())
    }
}

fn reference(manifest: &Manifest) -> String {
    let mut nodes: Vec<&Declaration> = manifest.nodes().collect();
    nodes.sort_by_key(|node| {
        (
            FIRST_GROUPS.iter().position(|&group| group == node.group).unwrap_or(FIRST_GROUPS.len()),
            &node.group,
        )
    });
    let groups = nodes.chunk_by(|a, b| a.group == b.group).flat_map(|group| {
        std::iter::once(format!("## {}", group[0].group)).chain(group.iter().map(|node| entry(node)))
    });
    std::iter::once(INTRODUCTION.to_owned()).chain(groups).collect::<Vec<_>>().join("\n\n")
}

fn entry(node: &Declaration) -> String {
    let mut text = format!("### {} ({})\n\n{}", node.name, node.kind, node.doc).trim_end().to_owned();
    if !node.settings.is_empty() {
        text += "\n\n| Setting | Takes | Default | Meaning |\n|---|---|---|---|";
        add_rows(&mut text, "", &node.settings);
    }
    text
}

fn add_rows(table: &mut String, prefix: &str, settings: &[SettingDeclaration]) {
    for setting in settings {
        let name = format!("{prefix}{}", setting.name);
        let unit = setting.unit.as_ref().map(|unit| format!(", in {unit}")).unwrap_or_default();
        let bounds = if setting.bounds.is_open() { String::new() } else { format!(", {}", setting.bounds) };
        let default = setting.default.as_ref().map(|default| format!("`{default}`")).unwrap_or_default();
        let cells =
            [format!("`{name}`"), format!("{}{unit}{bounds}", setting.takes), default, setting.doc.clone()];
        *table +=
            &format!("\n| {} |", cells.map(|cell| cell.replace('|', "\\|").replace('\n', " ")).join(" | "));
        let mut inner = &setting.takes;
        while let SettingType::Optional(item) | SettingType::List(item) | SettingType::Map(item) = inner {
            inner = item;
        }
        if let SettingType::Record { fields, .. } = inner {
            add_rows(table, &format!("{name}."), fields);
        }
    }
}
