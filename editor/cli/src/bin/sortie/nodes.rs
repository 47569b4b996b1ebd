//! `sortie nodes`: the reference, as Markdown made from the declarations.

use clap::{Args, ValueEnum};
use sortie::{Declaration, EventDeclaration, FactDeclaration, Manifest, SettingDeclaration, SettingType};
use sortie_ide::sketch::{rust, rust_for};
use sortie_language::wording::nearest;

use sortie_sim::command::BuiltIn;
use sortie_sim::command::console::{CommandResult, Failure, print_lines};
use sortie_sim::command::flags::FolderFlags;

const INTRODUCTION: &str =
    "`sortie nodes` writes this page from the nodes' declarations. Every node also takes `name:` and
`enabled:`, and `Param(\"..\")` may stand for any setting. A setting with no default is required.";

/// The built-in groups come first, in this order.
const FIRST_GROUPS: [&str; 3] = ["Composites", "Decorators", "Basics"];

#[derive(Args)]
pub(crate) struct Nodes {
    /// Print just this node, fact or event
    name: Option<String>,
    /// Print just one part of the reference
    #[arg(long, value_name = "PART", conflicts_with = "name")]
    only: Option<Part>,
    /// Print Rust code to start from, for the sketches that the game does not have yet
    #[arg(long, conflicts_with = "only")]
    rust: bool,
    #[command(flatten)]
    folder: FolderFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    /// The nodes that every game has
    BuiltIn,
    /// The game's own nodes, facts and events
    Game,
}

impl Nodes {
    pub(crate) fn run(self, built_in: &BuiltIn) -> CommandResult {
        let finder = self.folder.finder(built_in);
        let folder = finder.default_folder()?;
        let files = folder.as_ref().map(|folder| folder.read([]).sources).unwrap_or_default();
        let game = finder.manifest(folder.as_ref())?;
        let manifest = game.with_sketches(&files);
        if self.rust {
            // A file whose kind cannot be told may be the sketches, damaged.
            let damage =
                files.iter().filter(|file| file.kind().is_none()).flat_map(|file| file.syntax_problems());
            let problems: sortie::Problems =
                game.vocabulary().with_sketches(&files).1.into_iter().chain(damage).collect();
            if problems.has_errors() {
                return Err(problems.into());
            }
            let mut sketches = manifest.vocabulary().sketches();
            sketches.retain(|sketch| Some(sketch.name()) == self.name.as_deref());
            let code = match (&self.name, &folder) {
                (None, Some(folder)) => rust_for(manifest.vocabulary(), &folder.read_all()?, folder.path()),
                _ => (!sketches.is_empty()).then(|| rust(&sketches, None)),
            };
            let name = self.name.map(|name| format!(" of `{name}`")).unwrap_or_default();
            let failure = || {
                Failure::Noted(
                    format!("there is no sketch{name} that the game lacks"),
                    finder.origin(folder.as_ref()),
                )
            };
            return print_lines(code.ok_or_else(failure)?.lines());
        }
        let Some(name) = self.name else { return print_lines(reference(&manifest, self.only).lines()) };
        let vocabulary = manifest.vocabulary();
        let found = [
            manifest.get(&name).map(entry),
            facts(&Vec::from_iter(vocabulary.facts_named(&name).map(|(_, fact)| fact.clone()))),
            vocabulary.event(&name).and_then(|(_, event)| events(std::slice::from_ref(event))),
        ];
        let found: Vec<String> = found.into_iter().flatten().collect();
        if found.is_empty() {
            let known = (manifest.nodes().map(|node| &node.name))
                .chain(vocabulary.facts().iter().map(|fact| &fact.name))
                .chain(vocabulary.events().iter().map(|event| &event.name));
            let near = nearest(&name, known.map(String::as_str));
            let help =
                near.map_or("`sortie nodes` lists them all".into(), |near| format!("did you mean `{near}`?"));
            return Err(Failure::Noted(
                format!("unknown node `{name}`; {help}"),
                finder.origin(folder.as_ref()),
            ));
        }
        print_lines(found.join("\n\n").lines())
    }
}

fn reference(manifest: &Manifest, only: Option<Part>) -> String {
    let built_in = Manifest::default();
    let (title, manifest, mut nodes): (_, _, Vec<&Declaration>) = match only {
        None => ("Nodes", manifest, manifest.nodes().collect()),
        Some(Part::BuiltIn) => ("Built-in nodes", &built_in, built_in.nodes().collect()),
        Some(Part::Game) => ("The game's nodes", manifest, manifest.vocabulary().own_nodes().collect()),
    };
    nodes.sort_by_key(|node| {
        (
            FIRST_GROUPS.iter().position(|&group| group == node.group).unwrap_or(FIRST_GROUPS.len()),
            &node.group,
        )
    });
    let heading =
        |node: &Declaration| if node.group.is_empty() { "Leaves".to_owned() } else { node.group.clone() };
    let groups = nodes.chunk_by(|a, b| a.group == b.group).flat_map(|group| {
        std::iter::once(format!("## {}", heading(group[0]))).chain(group.iter().map(|node| entry(node)))
    });
    let of_game = [facts(manifest.vocabulary().facts()), events(manifest.vocabulary().events())];
    std::iter::once(format!("# {title}\n\n{INTRODUCTION}"))
        .chain(groups)
        .chain(of_game.into_iter().flatten())
        .collect::<Vec<_>>()
        .join("\n\n")
}

fn facts(facts: &[FactDeclaration]) -> Option<String> {
    let rows = facts.iter().map(|fact| {
        let gives = if fact.words.is_empty() {
            fact.result()
        } else {
            format!("{} of `'{}'`", if fact.is_list { "list" } else { "one" }, fact.words.join("'`, `'"))
        };
        row([format!("`{}`", fact.signature()), gives + &in_unit(fact.unit.as_deref()), fact.doc.clone()])
    });
    table("## Facts\n\nExpressions can read these.\n\n| Fact | Gives | Meaning |", rows.collect())
}

fn events(events: &[EventDeclaration]) -> Option<String> {
    let rows = events.iter().map(|event| {
        let carries = event.carries.map_or("nothing".to_owned(), |carries| carries.to_string());
        row([format!("`{}`", event.name), carries + &in_unit(event.unit.as_deref()), event.doc.clone()])
    });
    table(
        "## Events\n\n`On` takes these, and `Send` sends them.\n\n| Event | Carries | Meaning |",
        rows.collect(),
    )
}

fn table(heading: &str, rows: String) -> Option<String> {
    (!rows.is_empty()).then(|| format!("{heading}\n|---|---|---|{rows}"))
}

fn row<const N: usize>(cells: [String; N]) -> String {
    format!("\n| {} |", cells.map(|cell| cell.replace('|', "\\|").replace('\n', " ")).join(" | "))
}

fn in_unit(unit: Option<&str>) -> String {
    unit.map(|unit| format!(", in {unit}")).unwrap_or_default()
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
        let unit = in_unit(setting.unit.as_deref());
        let bounds = if setting.bounds.is_open() { String::new() } else { format!(", {}", setting.bounds) };
        let default = setting.default.as_ref().map(|default| format!("`{default}`")).unwrap_or_default();
        let cells =
            [format!("`{name}`"), format!("{}{unit}{bounds}", setting.takes), default, setting.doc.clone()];
        *table += &row(cells);
        let mut inner = &setting.takes;
        while let SettingType::Optional(item) | SettingType::List(item) | SettingType::Map(item) = inner {
            inner = item;
        }
        if let SettingType::Record { fields, .. } = inner {
            add_rows(table, &format!("{name}."), fields);
        }
    }
}
