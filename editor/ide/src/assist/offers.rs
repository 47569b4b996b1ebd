//! Builds and ranks the completions at a cursor, from what `wanted.rs` says belongs there.

use std::collections::{BTreeSet, HashSet};

use super::cursor::{Cursor, Open, Within};
use super::wanted::{Contents, Expected, Typed, is_live, some};
use super::{Assistant, Completion, CompletionKind as Kind, Completions};
use crate::edit::identifier;
use crate::index::NODE_LISTS;
use sortie_language::declare::{Also, Declaration, SettingDeclaration, SettingType};
use sortie_language::expression::template_expressions;
use sortie_language::syntax::quote;
use sortie_language::view::{Holds, Section, Tree, each_value};
use sortie_language::wording::closeness;
use sortie_language::{Source, Span, ValueType};

impl Assistant<'_> {
    /// Returns the completions at byte `offset` of `source`, which may be half-typed and need not be in the folder.
    pub fn complete(&self, source: &Source, offset: usize) -> Completions {
        let (text, offset) = (source.text(), source.text().floor_char_boundary(offset));
        let Some(cursor) = Cursor::at(text, offset) else { return Completions::default() };
        let typed =
            Typed { assistant: *self, source, offset, tree: Tree::recovered(source, self.vocabulary) };
        let contents = typed.contents(&cursor.open);
        let wanted = cursor.open.last().map_or(Expected::File, |open| contents.value(open));
        let (span, items) = match (cursor.within, typed.tree.zip(expression_for(&wanted))) {
            (Within::String { .. }, Some((tree, setting))) => {
                super::operands::complete(tree, setting, cursor.span, offset)
            }
            (Within::String { .. }, None)
                if let (Expected::Value(setting), Some(tree)) = (&wanted, typed.tree)
                    && setting.also == Some(Also::Expressions) =>
            {
                let so_far = &text[cursor.span.start..offset];
                let open = template_expressions(so_far).find(|part| part.end == so_far.len());
                let Some(open) = open else { return Completions::default() };
                super::operands::complete(
                    tree,
                    setting,
                    Span::new(cursor.span.start + open.start, offset),
                    offset,
                )
            }
            // A name never spans lines, so this string comes from an unclosed quote on an earlier line.
            _ if text[cursor.span.range()].contains(['\n', '\r']) => return Completions::default(),
            (within, _) => {
                let labels = cursor.open.last().map(|open| typed.labels(&contents, open, cursor.span.start));
                let all = typed.values(&wanted).into_iter().chain(labels.into_iter().flatten());
                trim_to_fit(all, text, cursor.span, within)
            }
        };
        Completions { span, items: ranked(items, text[span.start..offset].trim_start_matches('\''), self) }
    }
}

/// Returns the setting, if a string in this position would be an expression.
fn expression_for(wanted: &Expected) -> Option<&SettingDeclaration> {
    match wanted {
        Expected::Expression(setting) => Some(setting),
        Expected::Value(setting) if !matches!(some(&setting.takes), SettingType::Output(_)) => {
            some(&setting.takes).value_type().filter(|&holds| holds != ValueType::Symbol).map(|_| setting)
        }
        _ => None,
    }
}

/// Trims from each completion what the text already has: the opening quote, or the `(` or `:` after the word.
fn trim_to_fit(
    items: impl Iterator<Item = Completion>,
    text: &str,
    span: Span,
    within: Within,
) -> (Span, Vec<Completion>) {
    let span = match within {
        Within::String { is_closed: true } => Span::new(span.start, span.end + 1),
        _ => span,
    };
    let next = text[span.end..].chars().next();
    let fit = |item: Completion| {
        let cut = match (next, item.kind) {
            (Some(':'), Kind::Setting) => item.text.rfind(':'),
            (Some('('), _) if item.text.starts_with(&item.label) => item.text.find('('),
            _ => None,
        };
        let item = cut.map(|cut| item.clone().writing(&item.text[..cut], "")).unwrap_or(item);
        match within {
            Within::Word => Some(item),
            Within::String { .. } => Some(Completion {
                text: item.text.strip_prefix('"')?.to_owned(),
                cursor: item.cursor - 1,
                ..item
            }),
        }
    };
    (span, items.filter_map(fit).collect())
}

fn ranked(items: Vec<Completion>, typed: &str, assistant: &Assistant) -> Vec<Completion> {
    let mut seen = HashSet::new();
    let rank = |item: &Completion| match item.kind {
        Kind::Node(_) => assistant.vocabulary.closeness(typed, &item.label),
        _ => closeness(typed, &item.label),
    };
    let items = items.into_iter().filter(|item| seen.insert(item.text.clone()));
    let mut ranked: Vec<_> = items.filter_map(|item| Some((rank(&item)?, item))).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, item)| item).collect()
}

fn word(word: &str) -> Completion {
    Completion::new(Kind::Value, word)
}

fn quoted(kind: Kind, name: &str) -> Completion {
    Completion::new(kind, name).writing(quote(name), "")
}

/// Returns the completion for an empty record, such as `Scenario()`.
fn record(name: &str) -> Completion {
    word(name).writing(format!("{}(", identifier(name)), ")")
}

impl Typed<'_> {
    fn labels(self, contents: &Contents, open: &Open, typing: usize) -> Vec<Completion> {
        let given = self.given(open, typing);
        let left =
            contents.labels.iter().filter(|label| open.label.is_none() && !given.contains(&&*label.name));
        left.map(|label| {
            let name = if open.bracket == '{' { quote(&label.name) } else { identifier(&label.name) };
            let (opening, closing) = match label.value {
                Expected::Nodes => ("[", "]"),
                Expected::Section(_) => ("{", "}"),
                _ => ("", ""),
            };
            Completion::new(Kind::Setting, &label.name)
                .about(&label.detail, &label.doc)
                .writing(format!("{name}: {opening}"), closing)
        })
        .collect()
    }

    fn values(self, wanted: &Expected) -> Vec<Completion> {
        match wanted {
            Expected::Nothing | Expected::Nodes | Expected::Section(_) | Expected::Expression(_) => {
                Vec::new()
            }
            Expected::File => {
                let others = self.assistant.types_by_kind().into_keys().map(record);
                [word("Tree").writing("Tree(root: ", ")")].into_iter().chain(others).collect()
            }
            Expected::Node => self.assistant.vocabulary.nodes().map(|node| self.node(node)).collect(),
            Expected::ItemType => ValueType::ALL.iter().map(|holds| word(&format!("{holds:?}"))).collect(),
            Expected::Declared(section) => {
                let of_vars = [
                    word("OneOf")
                        .about("", "A symbol that is always one of these words, and starts as the first.")
                        .writing("OneOf([\"", "\"])"),
                    record("ListOf").about("", "An empty list, of items of this type."),
                ];
                let enums = self.assistant.vocabulary.enums().iter().map(|known| {
                    let doc = format!("A symbol that is always one of {}.", known.words.join(", "));
                    word(&known.name).about("enum", &doc).writing(format!("{}(\"", known.name), "\")")
                });
                let of_vars = of_vars.into_iter().chain(enums).filter(|item| match section {
                    Section::Params => false,
                    Section::Events => item.label != "ListOf",
                    Section::Vars | Section::Shared => true,
                });
                ["true", "false", "NoEntity"].map(word).into_iter().chain(of_vars).collect()
            }
            Expected::Reference(section, setting) => {
                let names = self.declared(setting).filter(|(found, _)| found.wrapper() == section.wrapper());
                names.map(|(_, item)| item.clone().writing(quote(&item.label), "")).collect()
            }
            Expected::Value(setting) => {
                let references = self
                    .declared(setting)
                    .map(|(section, item)| item.clone().writing(section.reference(&item.label), ""));
                let is_read = is_live(setting) && setting.also != Some(Also::Expressions);
                let expression = word("Expr")
                    .about("", "An expression over vars, params and facts.")
                    .writing("Expr(\"", "\")");
                let none = matches!(setting.takes, SettingType::Optional(_)).then(|| word("None"));
                let expression = Some(expression).filter(|_| is_read && self.tree.is_some());
                self.constants(setting).into_iter().chain(references).chain(expression).chain(none).collect()
            }
        }
    }

    /// Returns the completion for `node`, with the cursor at its first required setting or its children.
    fn node(self, node: &Declaration) -> Completion {
        let (name, holds) = (&node.name, Holds::of(node.kind));
        let item = Completion::new(Kind::Node(node.kind), name).about(node.kind, &node.doc);
        let is_short =
            self.assistant.vocabulary.node(name).is_some_and(|node| node.rules.short_setting.is_some());
        match (node.settings.iter().find(|setting| setting.default.is_none()), holds) {
            (Some(_), _) if is_short => item.writing(format!("{name}(\""), "\")"),
            (Some(first), _) => item.writing(format!("{name}({}: ", identifier(&first.name)), ")"),
            (None, Holds::Many) => item.writing(format!("{name}(["), "])"),
            (None, Holds::One) => item.writing(format!("{name}("), ")"),
            (None, Holds::Nothing) => item,
        }
    }

    /// Returns the tree's params and vars whose type suits `setting`.
    fn declared<'s>(
        &'s self,
        setting: &'s SettingDeclaration,
    ) -> impl Iterator<Item = (Section, Completion)> + 's {
        self.tree.into_iter().flat_map(move |tree| {
            let all = Section::OF_VALUES
                .into_iter()
                .flat_map(move |section| tree.declared(section).map(move |entry| (section, entry)));
            all.filter(move |(section, (_, value))| {
                tree.suits(*section, value, &setting.takes, (setting.reads_vars, setting.also))
            })
            .map(move |(section, (name, value))| {
                (section, super::operands::declared(tree, section, name, value))
            })
        })
    }

    fn constants(self, setting: &SettingDeclaration) -> Vec<Completion> {
        let Assistant { sources, vocabulary, .. } = self.assistant;
        let files = |is_wanted: &dyn Fn(&Source) -> bool| {
            let others = sources.iter().filter(|file| is_wanted(file) && file.name() != self.source.name());
            others
                .map(|file| {
                    let doc =
                        Tree::of(file, vocabulary).map(|tree| tree.file().comment()).unwrap_or_default();
                    quoted(Kind::File, file.name())
                        .about(file.kind().unwrap_or_default().to_lowercase(), &doc)
                })
                .collect()
        };
        match (some(&setting.takes), setting.name.as_str()) {
            (SettingType::TreeName, _) => files(&Source::is_tree),
            (SettingType::Text, "tree") if self.tree.is_none() => files(&Source::is_tree),
            (SettingType::Text, "scenario") if self.tree.is_none() => {
                files(&|file| file.kind() == Some("Scenario"))
            }
            (SettingType::Text, field) if self.tree.is_none() && NODE_LISTS.contains(&field) => {
                let nodes = self.tested_nodes().into_iter();
                nodes.map(|(name, detail)| quoted(Kind::Value, name).about(detail, "")).collect()
            }
            (SettingType::Text, field) if self.tree.is_none() && field != "name" => {
                self.texts_given_to(field)
            }
            (SettingType::Event, _) => {
                let events = self.tree.into_iter().flat_map(Tree::events).map(|event| {
                    let detail =
                        event.carries.map_or("event".to_owned(), |holds| format!("event, with its {holds}"));
                    quoted(Kind::Event, &event.name).about(detail, &event.doc)
                });
                events.collect()
            }
            (SettingType::Choice(names), _) => {
                names.iter().map(|name| word(name).writing(identifier(name), "")).collect()
            }
            (SettingType::Count(all), _) => vec![word(all)],
            (SettingType::Record { name, .. }, _) => vec![record(name)],
            (SettingType::Output(_) | SettingType::ListOutput(_), _) => Vec::new(),
            _ if !setting.words.is_empty() => {
                setting.words.iter().map(|word| quoted(Kind::Value, word)).collect()
            }
            (takes, _) => match takes.value_type() {
                Some(ValueType::Bool) => vec![word("true"), word("false")],
                Some(ValueType::Entity) => vec![word("NoEntity")],
                _ => Vec::new(),
            },
        }
    }

    /// Returns the strings that files of this kind give to a field, such as the teams and classes of scenarios.
    fn texts_given_to(self, field: &str) -> Vec<Completion> {
        let mut texts = BTreeSet::new();
        let others = self.assistant.sources.iter().filter(|file| file.name() != self.source.name());
        for file in others.filter(|file| file.kind() == self.source.kind()).chain([self.source]) {
            each_value(&file.recovered_syntax().root, &mut |value| {
                texts.extend(value.as_call().and_then(|call| call.field(field)?.as_text()));
            });
        }
        texts.into_iter().filter(|text| !text.is_empty()).map(|text| quoted(Kind::Value, text)).collect()
    }
}
