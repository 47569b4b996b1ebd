//! Finds the names that trees declare, and their uses.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::{Mention, Name, Role, Target};
use sortie_language::declare::{Also, SettingDeclaration, SettingType};
use sortie_language::expression::{ITEM, names_in, template_expressions};
use sortie_language::syntax::{self, Expr, ExprKind, Span, span_within};
use sortie_language::view::{Node, Section, Tree, each_value, entries, expressions_in, setting_named};
use sortie_language::{Sources, ValueType, limits};

/// Returns the mentions of params, vars, events and facts in `tree`, which need not be among `sources`. They include the
/// args that it passes to trees in `sources`.
pub(crate) fn mentions_in<'s>(tree: Tree<'s>, sources: &'s Sources) -> Vec<Mention<'s>> {
    let mut search = TreeSearch {
        tree,
        declared: HashMap::new(),
        targets: HashMap::new(),
        expressions: Vec::new(),
        special: HashMap::new(),
        searched_params: HashSet::new(),
        found: Vec::new(),
    };
    for section in Section::ALL {
        for (name, key, _) in entries(tree.file().field(section.field())) {
            search.declared.entry(section).or_default().insert(name);
            search.add(key.span, Name::declared(tree, section, name), Role::Definition);
        }
    }
    tree.walk(&mut |_, node| {
        search.settings(node);
        if let Some(called) =
            node.called_tree().and_then(|name| Tree::recovered(sources.get(name)?, tree.vocabulary))
        {
            search.args(node, called);
        }
    });
    each_value(tree.file().expr, &mut |value| search.value(value));
    search.operands();
    search.found
}

struct TreeSearch<'s> {
    tree: Tree<'s>,
    declared: HashMap<Section, HashSet<&'s str>>,
    /// The setting or param that receives the value at each span.
    targets: HashMap<Span, Target<'s>>,
    /// The strings that are expressions. A string may be listed more than once.
    expressions: Vec<&'s Expr>,
    /// The strings that are read in a special way: with `it`, or as text with expressions in braces.
    special: HashMap<Span, Also>,
    /// Each param's value with a type that it was searched as, so that a long list with many uses is searched
    /// once.
    searched_params: HashSet<(Span, *const SettingType)>,
    found: Vec<Mention<'s>>,
}

impl<'s> TreeSearch<'s> {
    fn add(&mut self, span: Span, name: Name<'s>, role: Role<'s>) {
        self.found.push(Mention { source: self.tree.source, span, name, role });
    }

    /// Resolves `name` in the first of `sections` that declares it.
    fn look_up(&self, name: &str, sections: &[Section]) -> Option<Name<'s>> {
        sections.iter().find_map(|section| {
            self.declared.get(section)?.get(name).map(|name| Name::declared(self.tree, *section, name))
        })
    }

    fn settings(&mut self, node: Node<'s>) {
        let Some(shape) = node.shape() else { return };
        self.expressions.extend(shape.expressions());
        if let Some(enabled) = node.field("enabled") {
            self.typed_value(&SettingType::Bool, enabled);
        }
        for setting in node.declaration().into_iter().flat_map(|node| &node.settings) {
            match node.given(setting) {
                Some((_, value)) => self.setting(setting, value),
                None => self.default(setting, shape.type_name.span),
            }
        }
    }

    fn setting(&mut self, setting: &'s SettingDeclaration, mut value: &'s Expr) {
        let mut takes = &setting.takes;
        while let SettingType::Optional(inner) = takes {
            (takes, value) = (inner, value.unwrap_call("Some").unwrap_or(value));
        }
        self.targets.insert(value.span, Target::Setting(setting));
        self.typed_value(&setting.takes, value);
        let given = self.tree.resolve(value);
        match (setting.also, given.as_text()) {
            (Some(Also::Item), _) => {
                _ = self.special.insert(given.unwrap_call("Expr").unwrap_or(given).span, Also::Item)
            }
            (Some(Also::Expressions), Some(_)) => {
                self.special.insert(given.span, Also::Expressions);
                self.expressions.push(given);
            }
            (_, Some(name)) if *takes == SettingType::Event => {
                self.look_up(name, &[Section::Events])
                    .into_iter()
                    .for_each(|event| self.add(given.span, event, Role::Event));
            }
            _ => {}
        }
    }

    /// Follows the type `takes` down through `value`, to the fields of its records and the params that it
    /// uses.
    fn typed_value(&mut self, takes: &'s SettingType, value: &'s Expr) {
        if Section::Params.named_by(value).is_some() {
            // A string in a param is an expression if the type that receives it treats a string as an
            // expression.
            let default = self.tree.resolve(value);
            if self.searched_params.insert((default.span, takes)) {
                expressions_in(default, Some(takes), &mut self.expressions);
            }
            return;
        }
        match (takes, &value.kind) {
            (SettingType::Optional(inner), _) => {
                self.typed_value(inner, value.unwrap_call("Some").unwrap_or(value));
            }
            (SettingType::List(of), ExprKind::List(items)) => {
                items.iter().for_each(|item| self.typed_value(of, item));
            }
            (SettingType::Map(of), ExprKind::Map(entries)) => {
                entries.iter().for_each(|(_, item)| self.typed_value(of, item));
            }
            (SettingType::Record { fields, .. }, ExprKind::Call(record)) => {
                for arg in &record.args {
                    if let Some(field) = arg.name.as_ref().and_then(|name| setting_named(fields, &name.text))
                    {
                        self.setting(field, &arg.value);
                    }
                }
            }
            (_, ExprKind::Call(vector)) if takes.value_type() == Some(ValueType::Vector) => {
                vector.args.iter().for_each(|arg| self.typed_value(&SettingType::Number, &arg.value));
            }
            _ => {}
        }
    }

    fn default(&mut self, setting: &'s SettingDeclaration, span: Span) {
        let default = setting.default.as_deref().filter(|default| default.contains("Var"));
        let Some(Ok(default)) = default.map(syntax::parse) else { return };
        for var in Section::Vars.references(&default.root).into_iter().filter_map(Expr::as_text) {
            if let Some(name) = self.look_up(var, &[Section::Vars, Section::Shared]) {
                self.add(span, name, Role::Default(setting));
            }
        }
    }

    fn args(&mut self, call: Node<'s>, called: Tree<'s>) {
        for (name, key, value) in call.args() {
            let meant = Name::declared(called, called.section_of_arg(name, value), name);
            self.add(key.span, meant, Role::Arg);
            if let Name::Param { tree, name } = meant {
                self.targets.insert(value.span, Target::Param { tree, name });
            } else {
                let holds = called.value_of(Section::Vars, name).and_then(|var| called.type_of(var));
                expressions_in(
                    self.tree.resolve(value),
                    Some(&SettingType::Input(holds)),
                    &mut self.expressions,
                );
            }
        }
    }

    fn value(&mut self, value: &'s Expr) {
        self.expressions.extend(value.unwrap_call("Expr"));
        if let Some((section, name)) = self.tree.referred(value)
            && let Some(quoted) = value.unwrap_call(section.wrapper())
        {
            let target = self.targets.get(&value.span).copied().unwrap_or(Target::Other);
            self.add(
                quoted.span,
                Name::declared(self.tree, section, name),
                Role::Reference { whole: value.span, target },
            );
        }
    }

    fn operands(&mut self) {
        let root = self.tree.file().field("root").map(|root| root.span).unwrap_or_default();
        let texts = self.expressions.iter().filter_map(|literal| Some((literal.span, literal.as_text()?)));
        let texts = texts.filter(|(_, text)| text.len() <= limits::EXPRESSION_BYTES);
        for (literal, text) in texts.collect::<BTreeMap<_, _>>() {
            // Declarations are evaluated before the vars exist, so there a param wins over a var of the same name.
            let sections = if root.range().contains(&literal.start) {
                [Section::Vars, Section::Shared, Section::Params]
            } else {
                Section::OF_VALUES
            };
            let special = self.special.get(&literal).copied();
            let parts = match special {
                Some(Also::Expressions) => template_expressions(text).collect(),
                _ => vec![Span::new(0, text.len())],
            };
            let names_of = |part: Span| {
                let names = names_in(&text[part.range()]).into_iter();
                names.map(move |name| Span::new(part.start + name.start, part.start + name.end))
            };
            for inner in parts.into_iter().flat_map(names_of) {
                let name = &text[inner.range()];
                // A call means a fact, whatever the tree declares.
                let is_free = text[inner.end..].trim_start().starts_with('(')
                    || (special == Some(Also::Item) && name == ITEM);
                let meant = self.look_up(name, &sections).filter(|_| !is_free).unwrap_or(Name::Fact(name));
                self.add(span_within(self.tree.source.text(), literal, inner), meant, Role::Operand);
            }
        }
    }
}
