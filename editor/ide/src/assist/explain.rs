//! Explains the word at a cursor, as hover text.

use super::wanted::summary;
use super::{Assistant, CompletionKind as Kind};
use crate::index::{Index, Mention, Name, Role};
use sortie_language::view::{Section, Tree};
use sortie_language::{Source, Span};

/// A word in a file, and its meaning.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    /// The word's place in the file.
    pub span: Span,
    /// The word, without quotes.
    pub name: String,
    /// The kind of thing that the word names.
    pub kind: Kind,
    /// The word's type, unit and default on the first line, and then its docs.
    pub text: String,
}

impl Assistant<'_> {
    /// Explains the word at byte `offset` of `source`. Returns `None` for an unknown word.
    pub fn explain(&self, source: &Source, offset: usize) -> Option<Explanation> {
        let index = Index::new(self.sources, self.vocabulary);
        let declared = || self.explain_declared(&index, index.written_at(source, offset)?);
        declared().or_else(|| self.explain_known(source, offset))
    }

    /// Explains a tree, a param or a var that the folder's files declare.
    fn explain_declared<'s>(&self, index: &Index<'s>, mention: &Mention<'s>) -> Option<Explanation> {
        let name = mention.name.text();
        let home = match mention.name {
            Name::Tree(tree) | Name::Param { tree, .. } | Name::Var { tree, .. } => self.sources.get(tree)?,
            Name::Shared(_) | Name::Event(_) => mention.source,
            Name::Scenario(_) | Name::Fact(_) => return None,
        };
        let tree = Tree::recovered(home, self.vocabulary)?;
        let entry = |section: Section, name: &str| {
            let value = tree.value_of(section, name)?;
            let comment = tree.comment_on(section, name);
            Some((tree.describe(section, value), tree.text_of(value), comment))
        };
        let (kind, text) = match mention.name.section() {
            Some(section) => {
                let (detail, value, comment) = entry(section, name)?;
                let setting = match mention.name {
                    Name::Param { tree, name } => index.setting_of_param(tree, name),
                    _ => None,
                };
                let unit = setting.and_then(|setting| Some(format!(", in {}", setting.unit.as_ref()?)));
                let title = format!("{name}: {detail}{}, declared as {value}", unit.unwrap_or_default());
                (Kind::Declared(section), paragraphs([title, comment]))
            }
            None if mention.role == Role::Definition => return None,
            None => {
                let params = tree.declared(Section::Params).filter_map(|(param, _)| {
                    let (detail, value, comment) = entry(Section::Params, param)?;
                    Some(item(param, &format!("{detail}, default {value}"), &comment))
                });
                let params = params.collect::<Vec<_>>().join("\n");
                (Kind::File, paragraphs([format!("{name}: tree"), tree.file().comment(), params]))
            }
        };
        Some(Explanation { span: mention.span, name: name.to_owned(), kind, text })
    }

    /// Explains any other word, by finding it among the completions at `offset`.
    fn explain_known(&self, source: &Source, offset: usize) -> Option<Explanation> {
        let found = self.complete(source, offset);
        let word = source.text()[found.span.range()].trim_matches(['"', '\'']);
        let is_key = source.text()[found.span.end..].trim_start().starts_with(':');
        let same = found.items.into_iter().filter(|item| item.label == word);
        let known = same.min_by_key(|item| (item.kind == Kind::Setting) != is_key)?;
        let node = self.vocabulary.get(word).filter(|_| matches!(known.kind, Kind::Node(_)));
        let settings = node.iter().flat_map(|node| &node.settings);
        let settings: Vec<String> =
            settings.map(|setting| item(&setting.name, &summary(setting), &setting.doc)).collect();
        let title = match known.detail.as_str() {
            "" if known.doc.is_empty() => return None,
            "" => word.to_owned(),
            detail => format!("{word}: {detail}"),
        };
        let text = paragraphs([title, known.doc, settings.join("\n")]);
        Some(Explanation { span: found.span, name: known.label, kind: known.kind, text })
    }
}

fn item(name: &str, detail: &str, doc: &str) -> String {
    format!("- {name}: {detail}. {}", doc.replace('\n', " ")).trim_end().to_owned()
}

fn paragraphs(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}
