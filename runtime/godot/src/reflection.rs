//! Reads what a script declares: its members from Godot, and their `##` comments from its text.

use std::collections::BTreeMap;

use godot::builtin::{AnyArray, AnyDictionary, VarDictionary};
use godot::classes::Script;
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyUsageFlags};

use crate::output::Line;
use crate::values::{Type, name_of};

/// A property, an argument or a return value.
pub(crate) struct Property {
    pub(crate) name: String,
    pub(crate) godot_type: VariantType,
    pub(crate) hint: PropertyHint,
    pub(crate) hint_text: String,
    class: String,
    usage: u64,
}

impl Property {
    fn of(info: &Variant) -> Self {
        let number = |key| field(info, key).try_to::<i64>().unwrap_or_default();
        Self {
            name: field(info, "name").to_string(),
            godot_type: VariantType::try_from_ord(number("type") as i32).unwrap_or(VariantType::NIL),
            hint: PropertyHint::try_from_ord(number("hint") as i32).unwrap_or(PropertyHint::NONE),
            hint_text: field(info, "hint_string").to_string(),
            class: field(info, "class_name").to_string(),
            usage: number("usage") as u64,
        }
    }

    pub(crate) fn is(&self, usage: PropertyUsageFlags) -> bool {
        self.usage & usage.ord() != 0
    }

    /// Returns the type, or says why a tree cannot have it.
    pub(crate) fn value_type(&self) -> Result<Type, String> {
        match self.godot_type {
            VariantType::NIL => Err("it needs a type, such as `float`, `Vector2` or `Node`".into()),
            VariantType::ARRAY => match self.item_type().and_then(Type::of) {
                Some(item) if !item.is_list => Ok(Type { is_list: true, ..item }),
                _ => Err("its items need a type that a tree can hold, as in `Array[Vector2]`".into()),
            },
            other => Type::of(other).ok_or_else(|| format!("a tree cannot hold a {}", name_of(other))),
        }
    }

    /// Godot gives an array's items by their type's name, or for an export as `TYPE/HINT:DETAIL` in numbers.
    fn item_type(&self) -> Option<VariantType> {
        let mut parts = self.hint_text.split(['/', ':']);
        let first = parts.next().filter(|first| !["", "Variant"].contains(first))?;
        if let Ok(number) = first.parse() {
            let is_resource = parts.next() == Some(&PropertyHint::RESOURCE_TYPE.ord().to_string());
            return VariantType::try_from_ord(number).filter(|_| !is_resource);
        }
        let mut all = (1..VariantType::MAX.ord()).filter_map(VariantType::try_from_ord);
        let enum_or_class = if first.contains('.') { VariantType::INT } else { VariantType::OBJECT };
        Some(all.find(|&known| name_of(known) == first).unwrap_or(enum_or_class))
    }
}

/// A method or a signal.
pub(crate) struct Method {
    pub(crate) name: String,
    pub(crate) arguments: Vec<Property>,
    pub(crate) returns: Property,
}

impl Method {
    fn of(info: &Variant) -> Self {
        let arguments = field(info, "args").try_to::<AnyArray>();
        Self {
            name: field(info, "name").to_string(),
            arguments: arguments
                .iter()
                .flat_map(AnyArray::iter_shared)
                .map(|info| Property::of(&info))
                .collect(),
            returns: Property::of(&field(info, "return")),
        }
    }
}

/// Returns the arguments of a method of a node's script, as in `agent: Node2D, delta: float`.
pub(crate) fn signature(node: &Gd<Node>, method: &str) -> String {
    let script = node.is_instance_valid().then(|| node.get("script").try_to::<Gd<Script>>().ok()).flatten();
    let list = script.map(|mut script| script.call("get_script_method_list", &[]).to::<AnyArray>());
    let mut methods = list.iter().flat_map(AnyArray::iter_shared).map(|info| Method::of(&info));
    let arguments =
        methods.find(|found| found.name == method).map(|found| found.arguments).unwrap_or_default();
    let each = arguments.into_iter().map(|Property { name, godot_type, class, .. }| match godot_type {
        VariantType::NIL => name,
        _ if class.is_empty() => format!("{name}: {}", name_of(godot_type)),
        _ => format!("{name}: {class}"),
    });
    each.collect::<Vec<_>>().join(", ")
}

fn field(dictionary: &Variant, key: &str) -> Variant {
    entry(dictionary, key).unwrap_or_default()
}

/// Returns an entry of a `Dictionary` of any type.
pub(crate) fn entry(dictionary: &Variant, key: &str) -> Option<Variant> {
    let dictionary = dictionary.try_to::<AnyDictionary>().ok()?;
    dictionary.iter_shared().find(|(found, _)| found.to_string() == key).map(|(_, value)| value)
}

/// The members of a script, with those of the scripts that it extends.
pub(crate) struct Members {
    /// Groups of exports are among these, each before its properties.
    pub(crate) properties: Vec<Property>,
    pub(crate) methods: Vec<Method>,
    pub(crate) signals: Vec<Method>,
    constants: Vec<VarDictionary>,
    /// The place and the comment of each member, and under no name those of the script. An exported game has no text.
    comments: BTreeMap<String, (Line, String)>,
    text: String,
}

impl Members {
    pub(crate) fn of(script: &Gd<Script>) -> Self {
        let (mut comments, mut constants, mut text) = (BTreeMap::new(), Vec::new(), String::new());
        for script in std::iter::successors(Some(script.clone()), |script| script.get_base_script()) {
            constants.push(script.clone().get_script_constant_map());
            let own = script.get_source_code().to_string();
            text.extend([&own, "\n"]);
            for (name, number, doc) in read_comments(&own) {
                comments.entry(name).or_insert((Line { file: script.get_path().to_string(), number }, doc));
            }
        }
        let mut script = script.clone();
        let mut list = |method| script.call(method, &[]).to::<AnyArray>().iter_shared().collect::<Vec<_>>();
        let mut methods: Vec<Method> = list("get_script_method_list").iter().map(Method::of).collect();
        // An overriding method is listed before the one that it overrides, and the sort is stable.
        methods.sort_by(|a, b| a.name.cmp(&b.name));
        methods.dedup_by(|a, b| a.name == b.name);
        let mut signals: Vec<Method> = list("get_script_signal_list").iter().map(Method::of).collect();
        signals.sort_by(|a, b| a.name.cmp(&b.name));
        let properties = list("get_script_property_list").iter().map(Property::of).collect();
        Self { properties, methods, signals, constants, comments, text }
    }

    /// Returns the value of a constant, or `null`.
    pub(crate) fn constant(&self, name: &str) -> Variant {
        self.constants.iter().find_map(|constants| constants.get(name)).unwrap_or_default()
    }

    pub(crate) fn method(&self, name: &str) -> Option<&Method> {
        self.methods.iter().find(|method| method.name == name)
    }

    /// Returns a member's comment as Markdown. The script's own is under `""`.
    pub(crate) fn doc(&self, member: &str) -> String {
        self.comments.get(member).map(|(_, doc)| markdown(doc)).unwrap_or_default()
    }

    /// Prints an error at a member's line.
    pub(crate) fn error(&self, member: &str, message: impl std::fmt::Display) {
        self.line(member).error(message);
    }

    pub(crate) fn line(&self, member: &str) -> &Line {
        &self.comments.get(member).unwrap_or(&self.comments[""]).0
    }

    /// Whether the script has this method, and names it nowhere else.
    pub(crate) fn has_unused(&self, method: &str) -> bool {
        let code = self.text.lines().filter(|line| !line.trim_start().starts_with('#'));
        let words =
            code.flat_map(|line| line.split(|letter: char| !letter.is_alphanumeric() && letter != '_'));
        self.method(method).is_some() && words.filter(|word| *word == method).count() == 1
    }
}

/// Returns the name, the line and the comment of the script itself, and then of each member.
fn read_comments(text: &str) -> Vec<(String, usize, String)> {
    let (mut found, mut block) = (vec![(String::new(), 1, String::new())], Vec::new());
    for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
        let (code, comment) = line.split_once("##").map_or((line, None), |(code, rest)| (code, Some(rest)));
        if code.starts_with([' ', '\t', '#']) && !line.trim().is_empty() {
            continue;
        }
        block.extend(comment.map(str::trim));
        let mut words = code.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        if words.any(|word| ["var", "func", "signal", "const", "enum"].contains(&word)) {
            let name = words.find(|word| !word.is_empty()).unwrap_or("_");
            found.push((name.to_owned(), number, std::mem::take(&mut block).join("\n")));
        } else if !code.starts_with('@') && (comment.is_none() || !code.is_empty()) {
            let block = std::mem::take(&mut block).join("\n");
            if let [(_, _, own)] = &mut found[..]
                && own.is_empty()
            {
                *own = block;
            }
        }
    }
    found
}

/// Converts the commonest tags of Godot's comments.
fn markdown(doc: &str) -> String {
    let tags = [("[code]", "`"), ("[/code]", "`"), ("[b]", "**"), ("[/b]", "**"), ("[br]", "\n\n")];
    let mut doc = tags.iter().fold(doc.to_owned(), |doc, (tag, mark)| doc.replace(tag, mark));
    for link in ["[param ", "[member ", "[method ", "[constant ", "[signal "] {
        while let Some((before, rest)) = doc.split_once(link) {
            doc = format!("{before}`{}", rest.replacen(']', "`", 1));
        }
    }
    doc
}
