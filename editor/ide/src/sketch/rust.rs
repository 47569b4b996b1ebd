//! Prints Rust code for sketches. The code declares just what they do, so the game's manifest then replaces them.

use std::collections::BTreeSet;
use std::path::Path;

use sortie_language::check::survey;
use sortie_language::declare::{
    Declaration, EventDeclaration, FactDeclaration, NodeKind, SettingDeclaration, SettingType, Vocabulary,
};
use sortie_language::sketches::Sketch;
use sortie_language::syntax::{self, TokenKind, tokens};
use sortie_language::{Source, Sources, ValueType};

use super::manifest_name;

const KEYWORDS: &str = "Self abstract as async await become box break const continue crate do dyn else enum extern \
    false final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self static \
    struct super trait true try type typeof unsafe unsized use virtual where while yield _";
/// The types and traits that the code names, and so that a leaf's struct must not hide.
const TAKEN: &str = "Action Agent Box Clone Condition Context Copy Default Engine EntityId Err Game Host Input Leaf \
    Leaves ListInput ListVar None Ok Option Result Setting Some Status String Symbol Task Value Var Vec";

/// What the `main` of a new game needs to know.
#[derive(Clone, Copy, Debug)]
pub struct Program<'p> {
    /// The path of the tree folder.
    pub folder: &'p str,
    /// The path of the manifest, which the program writes.
    pub manifest: &'p str,
    /// The tree to run.
    pub tree: &'p str,
}

/// Returns the code for all the sketches of `vocabulary`, or `None` if it has none. `sources` are the files of the tree
/// `folder`. For a game that has declared nothing yet, the code is a whole program.
pub fn rust_for(vocabulary: &Vocabulary, sources: &Sources, folder: &Path) -> Option<String> {
    let (sketches, game) = (vocabulary.sketches(), vocabulary.unsketched());
    let is_new = game.own_nodes().next().is_none() && game.facts().is_empty() && game.events().is_empty();
    let calls = survey(sources, vocabulary, &[]).1;
    let tree = sources.trees().min_by_key(|tree| std::cmp::Reverse(calls.called_from([tree.name()]).len()));
    let manifest = sources.iter().find(|file| file.kind() == Some("Manifest") && !file.name().contains('/'));
    let name = manifest
        .map_or_else(|| manifest_name(sources.iter().map(Source::name)), |file| file.name().to_owned());
    let folder = std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned());
    let [manifest, folder] = [&folder.join(name + ".ron"), &folder].map(|path| path.display().to_string());
    let program = tree.filter(|_| is_new).map(|tree| Program {
        folder: &folder,
        manifest: &manifest,
        tree: tree.name(),
    });
    (!sketches.is_empty()).then(|| rust(&sketches, program))
}

/// Returns a Rust file with a host, and code for each of `sketches`. With a `program`, the file has a `main` too.
pub fn rust(sketches: &[Sketch], program: Option<Program>) -> String {
    let taken = TAKEN.split(' ').chain(KEYWORDS.split(' ')).map(str::to_owned).collect();
    let mut code = Code { taken, imports: ["Host", "Leaves"].into(), ..Code::default() };
    for sketch in sketches {
        match sketch {
            Sketch::Leaf(leaf) => code.leaf(leaf),
            Sketch::Fact(fact) => code.fact(fact),
            Sketch::Event(event) => code.event(event),
        }
    }
    let first_event =
        sketches.iter().find_map(|sketch| if let Sketch::Event(event) = sketch { Some(event) } else { None });
    let main = program.map(|program| code.main(program, first_event)).unwrap_or_default();
    let Code { imports, fields, items, registrations, .. } = code;
    let imports = Vec::from_iter(imports).join(", ");
    let fields = if fields.is_empty() { fields } else { format!("\n{fields}") };
    format!(
        "// Code to start from. Each TODO marks a place for the game's own logic.

use sortie::{{{imports}}};

/// What the game keeps for one agent.
#[derive(Default)]
struct Agent {{{fields}}}

struct Game;

impl Host for Game {{
    type Agent<'a> = &'a mut Agent;
    type World<'w> = ();
    type Command = ();
}}
{items}
fn leaves() -> Leaves<Game> {{
    Leaves::<Game>::new(){registrations}
}}
{main}"
    )
}

#[derive(Default)]
struct Code {
    /// The identifiers that are in use.
    taken: BTreeSet<String>,
    imports: BTreeSet<&'static str>,
    /// The fields of `Agent`.
    fields: String,
    items: String,
    /// The calls that follow `Leaves::new()`.
    registrations: String,
}

impl Code {
    /// Returns an identifier like `stem` that is not in use yet.
    fn unique(&mut self, stem: &str) -> String {
        let stem =
            if stem.starts_with(unicode_ident::is_xid_start) { stem.to_owned() } else { format!("N{stem}") };
        let mut names = std::iter::once(stem.clone()).chain((2_u64..).map(|nth| format!("{stem}{nth}")));
        names.find(|name| self.taken.insert(name.clone())).unwrap_or(stem)
    }

    fn import(&mut self, name: &'static str) -> &'static str {
        self.imports.insert(name);
        name
    }

    fn value_type(&mut self, holds: Option<ValueType>) -> String {
        match holds {
            Some(ValueType::Bool) => "bool".to_owned(),
            Some(ValueType::Number) => "f32".to_owned(),
            Some(ValueType::Vector) => "[f32; 3]".to_owned(),
            Some(ValueType::Symbol) => self.import("Symbol").to_owned(),
            Some(ValueType::Entity) => format!("Option<{}>", self.import("EntityId")),
            _ => self.import("Value").to_owned(),
        }
    }

    /// Returns the Rust type for `takes`. A choice gets an enum that is named after `owner`.
    fn setting_type(&mut self, takes: &SettingType, owner: &str) -> String {
        let mut handle = |name, holds| format!("{}<{}>", self.import(name), self.value_type(holds));
        match takes {
            &SettingType::Input(holds) => handle("Input", holds),
            &SettingType::Output(holds) => handle("Var", holds),
            &SettingType::ListInput(holds) => handle("ListInput", holds),
            &SettingType::ListOutput(holds) => handle("ListVar", holds),
            SettingType::Whole { min, .. } => if *min < 0 { "i64" } else { "u64" }.to_owned(),
            SettingType::Text => "String".to_owned(),
            SettingType::Optional(inner) => format!("Option<{}>", self.setting_type(inner, owner)),
            SettingType::List(inner) => format!("Vec<{}>", self.setting_type(inner, owner)),
            SettingType::Map(inner) => {
                format!("std::collections::BTreeMap<String, {}>", self.setting_type(inner, owner))
            }
            SettingType::Choice(words) => {
                let (name, derive) = (self.unique(owner), self.import("Setting"));
                let variants: String = words.iter().map(|word| format!("    {},\n", raw(word))).collect();
                self.items += &format!("\n#[derive(Clone, Copy, {derive})]\nenum {name} {{\n{variants}}}\n");
                name
            }
            other => self.value_type(other.value_type()),
        }
    }

    fn leaf(&mut self, leaf: &Declaration) {
        let name = self.unique(&camel_case(&leaf.name));
        let (mut fields, mut reads) = (String::new(), String::new());
        for setting in &leaf.settings {
            let field = raw(&setting.name);
            let rust_type = self.setting_type(&setting.takes, &(name.clone() + &camel_case(&setting.name)));
            fields +=
                &format!("{}{}    {field}: {rust_type},\n", doc(&setting.doc, "    "), options(setting));
            let value = match setting.takes {
                SettingType::Input(_) | SettingType::Output(_) => format!("cx.get(self.{field})"),
                _ => format!("&self.{field}"),
            };
            reads += &format!("        let _{} = {value};\n", setting.name);
        }
        // The compiler normalises an identifier that is not ASCII, which could change the name.
        let is_renamed = name != leaf.name || !name.is_ascii();
        let own_name = is_renamed.then(|| format!("name = {:?}", leaf.name));
        let group = (!matches!(&*leaf.group, "" | "Game")).then(|| format!("group = {:?}", leaf.group));
        let was = leaf.was.iter().map(|was| format!("was = {was:?}"));
        let attribute = attribute("leaf", own_name.into_iter().chain(group).chain(was), "");
        let body = if fields.is_empty() { ";".to_owned() } else { format!(" {{\n{fields}}}") };
        let cx = if reads.contains("= cx.get(") { "cx" } else { "_cx" };
        let (kind, method) = match leaf.kind {
            NodeKind::Condition => (
                "Condition",
                format!(
                    "fn check(&self, {cx}: &Context<Game>) -> bool {{\n{reads}        // TODO: look at `cx.agent` or `cx.world`.\n        false"
                ),
            ),
            NodeKind::Action => (
                "Action",
                format!(
                    "fn act(&self, {cx}: &mut Context<Game>) -> bool {{\n{reads}        // TODO: do it, and say whether it worked.\n        println!({:?});\n        true",
                    leaf.name
                ),
            ),
            _ => (
                "Task",
                format!(
                    "/// The seconds since the task started.\n    type State = f32;\n\n    \
                    fn tick(&self, seconds: &mut f32, cx: &mut Context<Game>) -> {} {{\n{reads}        \
                    // TODO: do one tick of the work. For now it takes a second.\n        *seconds += cx.dt();\n        \
                    if *seconds < 1.0 {{ Status::Running }} else {{ Status::Success }}",
                    self.import("Status")
                ),
            ),
        };
        self.imports.extend(["Context", "Leaf", kind]);
        self.items += &format!(
            "\n{}#[derive(Leaf)]\n{attribute}struct {name}{body}\n\nimpl {kind}<Game> for {name} {{\n    {method}\n    }}\n}}\n",
            doc(&leaf.doc, "")
        );
        self.registrations += &format!("\n        .{}::<{name}>()", leaf.kind);
    }

    /// A fact with no arguments reads a field of the agent.
    fn fact(&mut self, fact: &FactDeclaration) {
        let (about, gives) = (about(&fact.name, &fact.doc, &fact.unit), self.value_type(Some(fact.gives)));
        let call = if fact.takes.is_empty() {
            let letters = fact.name.chars().filter(|&letter| unicode_ident::is_xid_continue(letter));
            let field = self.unique(&letters.collect::<String>().to_lowercase());
            if fact.is_list {
                self.fields += &format!("    {field}: Vec<{gives}>,\n");
                format!(
                    "list_fact::<{gives}>({about}, |agent, _world, list| list.extend(agent.{field}.iter().copied()))"
                )
            } else {
                self.fields += &format!("    {field}: {gives},\n");
                format!("fact({about}, |agent, _world| agent.{field})")
            }
        } else {
            let takes: Vec<String> = fact.takes.iter().map(|&takes| self.value_type(Some(takes))).collect();
            let takes =
                if let [only] = &takes[..] { only.clone() } else { format!("({})", takes.join(", ")) };
            self.registrations += "\n        // TODO: work it out from the arguments.";
            match fact.is_list {
                true => format!(
                    "list_fact_with::<{takes}, {gives}>({about}, |_agent, _world, _args, _list| {{}})"
                ),
                false => format!(
                    "fact_with::<{takes}, {gives}>({about}, |_agent, _world, _args| Default::default())"
                ),
            }
        };
        self.registrations += &format!("\n        .{call}");
    }

    fn event(&mut self, event: &EventDeclaration) {
        let method = match event.carries {
            Some(carries) => format!("event_with::<{}>", self.value_type(Some(carries))),
            None => "event".to_owned(),
        };
        self.registrations +=
            &format!("\n        .{method}({})", about(&event.name, &event.doc, &event.unit));
    }

    fn main(
        &mut self,
        Program { folder, manifest, tree }: Program,
        event: Option<&EventDeclaration>,
    ) -> String {
        self.import("Engine");
        let send = event.map(|EventDeclaration { name, carries, .. }| {
            let call = match carries {
                Some(_) => format!("send_with(id, {name:?}, <{}>::default())", self.value_type(*carries)),
                None => format!("send(id, {name:?})"),
            };
            format!("        if step == 10 {{\n            engine.{call}?;\n        }}\n")
        });
        format!(
            r#"
fn main() -> Result<(), Box<dyn std::error::Error>> {{
    let mut engine = Engine::new(leaves());
    // From this manifest the editor learns that the sketches are real now.
    std::fs::write({manifest:?}, engine.leaves().manifest().to_ron())?;
    eprintln!("{{}}", engine.watch({folder:?})?);

    // Every fact starts as zero or false. Set the fields of `Agent` to see the other branches run.
    let (id, mut agent) = (engine.spawn({tree:?})?, Agent::default());
    for step in 0..30 {{
{}        if let Some(report) = engine.update() {{
            eprintln!("{{report}}");
        }}
        engine.tick(id, &mut agent, &(), 0.1);
        println!("step {{step}}: running {{:?}}", engine.running_tasks(id).collect::<Vec<_>>());
    }}
    Ok(())
}}
"#,
            send.unwrap_or_default()
        )
    }
}

fn camel_case(name: &str) -> String {
    let word = |word: &str| {
        let mut letters = word.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
    };
    name.split('_').map(word).collect()
}

fn raw(name: &str) -> String {
    if KEYWORDS.split(' ').any(|keyword| keyword == name) { format!("r#{name}") } else { name.to_owned() }
}

/// Returns doc comments for `text`. A line with a character that Rust refuses in a comment becomes an attribute.
fn doc(text: &str, indent: &str) -> String {
    let is_plain = |letter: char| "'\"\\".contains(letter) || letter.escape_debug().len() == 1;
    let line = |line: &str| match line.chars().all(is_plain) {
        true => format!("{indent}/// {line}").trim_end().to_owned() + "\n",
        false => format!("{indent}#[doc = {line:?}]\n"),
    };
    text.lines().map(line).collect()
}

fn about(name: &str, doc: &str, unit: &Option<String>) -> String {
    format!("({name:?}, {doc:?}{})", unit.as_ref().map(|unit| format!(", {unit:?}")).unwrap_or_default())
}

fn attribute(name: &str, options: impl Iterator<Item = String>, indent: &str) -> String {
    let options = Vec::from_iter(options).join(", ");
    if options.is_empty() { options } else { format!("{indent}#[{name}({options})]\n") }
}

/// Returns the `#[setting(..)]` line of a field, if it needs one.
fn options(SettingDeclaration { default, unit, bounds, was, .. }: &SettingDeclaration) -> String {
    let default =
        default.iter().filter(|ron| *ron != "None").map(|ron| format!("default = {}", as_tokens(ron)));
    let unit = unit.iter().map(|unit| format!("unit = {unit:?}"));
    let limits = [("min", bounds.min), ("above", bounds.above), ("max", bounds.max)].into_iter();
    let limits = limits
        .filter_map(|(name, limit)| Some(format!("{name} = {:?}", limit.filter(|limit| limit.is_finite())?)));
    let was = was.iter().map(|was| format!("was = {was:?}"));
    attribute("setting", default.chain(unit).chain(limits).chain(was), "    ")
}

/// Writes RON on one line, with no comments and with strings as Rust spells them.
fn as_tokens(ron: &str) -> String {
    let token = |token: syntax::Token| {
        let text = &ron[token.span.range()];
        match (token.kind, syntax::parse(text).ok().as_ref().and_then(|parsed| parsed.root.as_text())) {
            (TokenKind::Comment, _) => String::new(),
            (TokenKind::Mark(',' | ':'), _) => format!("{text} "),
            (_, Some(string)) => format!("{string:?}"),
            _ => text.to_owned(),
        }
    };
    tokens(ron).map(token).collect()
}
