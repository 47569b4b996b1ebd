//! Completion, hover and fixes. Docs go as plain text, since a user's comments are not Markdown.

use std::sync::LazyLock;

use gen_lsp_types::{
    CodeAction, CodeActionKind, CompletionItem, CompletionItemKind as Kind, CompletionItemTextEdit,
    CompletionList, Contents, CreateFile, DocumentChange, Documentation, Hover, InsertTextFormat,
    MarkupContent, MarkupKind, Range, WorkspaceEdit,
};
use serde_json::{Value, json};
use sortie::{Problem, SettingType, Source};
use sortie_ide::assist::{Assistant, Completion, CompletionKind, Explanation, Fix};
use sortie_language::view::Section;
use sortie_sim::tree_tests::TestFile;

use super::diagnostics::diagnostic;
use super::server::Asked;

/// The command that stands for a fix, for a client that takes no action with an edit in it.
pub(super) const APPLY_FIX: &str = "sortie.applyFix";

/// Each fix is tried on a copy of the file, and a selection may hold every problem in it.
const MOST_PROBLEMS_FIXED: usize = 20;

static FILE_TYPES: LazyLock<Vec<SettingType>> = LazyLock::new(|| vec![TestFile::file_type()]);

impl Asked<'_> {
    fn assistant(&self) -> Assistant<'_> {
        let folder = &self.root.folder;
        Assistant::new(&folder.sources, folder.manifest.vocabulary()).with_file_types(&FILE_TYPES)
    }

    pub(super) fn completion(&self, offset: usize) -> CompletionList {
        let found = self.assistant().complete(self.source, offset);
        let typed = self.source.text().get(found.span.start..offset).unwrap_or_default();
        let item = |(rank, item): (usize, Completion)| {
            let is_snippet = self.client.takes_snippets && item.cursor < item.text.len();
            let text = if is_snippet { snippet(&item) } else { item.text };
            CompletionItem {
                kind: Some(kind(item.kind, self.client.takes_any_completion_kind)),
                detail: Some(item.detail),
                documentation: Some(Documentation::MarkupContent(plain(item.doc))),
                // The list is filtered and ranked already, by other tools' words for a node too.
                filter_text: Some(if typed.is_empty() { item.label.clone() } else { typed.to_owned() }),
                sort_text: Some(format!("{rank:05}")),
                insert_text_format: is_snippet.then_some(InsertTextFormat::Snippet),
                text_edit: Some(CompletionItemTextEdit::TextEdit(self.lines.edit(found.span, &text))),
                label: item.label,
                ..CompletionItem::default()
            }
        };
        let items = found.items.into_iter().enumerate().map(item).collect();
        CompletionList { is_incomplete: true, items, ..CompletionList::default() }
    }

    pub(super) fn explain(&self, offset: usize) -> Option<Explanation> {
        self.assistant().explain(self.source, offset)
    }

    pub(super) fn hover(&self, offset: usize) -> Option<Hover> {
        let Explanation { span, text, .. } = self.explain(offset)?;
        Some(Hover { contents: Contents::MarkupContent(plain(text)), range: Some(self.lines.range(span)) })
    }

    /// The fixes, if they are asked for, in the form that the client takes.
    pub(super) fn code_actions(&self, range: Range, only: Option<Vec<String>>) -> Value {
        // The empty kind is the root of all others.
        let is_asked =
            only.is_none_or(|kinds| kinds.iter().any(|kind| kind == "quickfix" || kind.is_empty()));
        let can_apply = self.client.takes_action_literals || self.client.applies_edits;
        let fixes = if is_asked && can_apply { self.fixes(range) } else { Vec::new() };
        if self.client.takes_action_literals {
            return json!(fixes);
        }
        fixes
            .iter()
            .map(|fix| json!({"title": fix.title, "command": APPLY_FIX, "arguments": [fix.edit]}))
            .collect()
    }

    /// For the problems on the lines of `range`, as a cursor is seldom just on one.
    fn fixes(&self, range: Range) -> Vec<CodeAction> {
        let is_there = |problem: &&Problem| {
            let own = self.lines.range(problem.span);
            problem.source == *self.source
                && own.start.line <= range.end.line
                && range.start.line <= own.end.line
        };
        let action = |problem: &Problem, fix: Fix| {
            Some(CodeAction {
                edit: Some(self.edit_of(&fix)?),
                title: fix.title,
                kind: Some(CodeActionKind::QuickFix),
                diagnostics: Some(vec![diagnostic(problem, &self.lines)]),
                is_preferred: Some(fix.is_preferred),
                ..CodeAction::default()
            })
        };
        let problems = self.root.problems.iter().filter(is_there).take(MOST_PROBLEMS_FIXED);
        let actions = problems.flat_map(|problem| {
            let fixes =
                self.assistant().fixes(problem).into_iter().chain(self.assistant().sketch_fixes(problem));
            fixes.filter_map(move |fix| action(problem, fix))
        });
        actions.collect()
    }

    /// Returns the edit that applies `fix`, unless that needs a new file and the client cannot make one.
    fn edit_of(&self, fix: &Fix) -> Option<WorkspaceEdit> {
        let file = fix.file.as_ref().unwrap_or(self.source);
        let lines = self.client.encoding.lines(file.text());
        let edits = fix.edits.iter().map(|edit| lines.edit(edit.span, &edit.text)).collect();
        if file.path().is_some() {
            return Some(self.edit(vec![(file, edits)], None));
        }
        let folder = self.source.path()?.ancestors().nth(self.source.name().split('/').count())?;
        let path = folder.join(format!("{}.ron", file.name()));
        let (uri, _) =
            self.workspace.uri_of(&path).filter(|_| self.client.creates_files && !path.exists())?;
        let mut edit = self.edit(vec![(&Source::from_file(file.name(), path), edits)], None);
        let create = CreateFile { uri, options: None, annotation_id: None };
        edit.document_changes.as_mut()?.insert(0, DocumentChange::CreateFile(create));
        Some(edit)
    }
}

fn plain(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::PlainText, value }
}

fn snippet(item: &Completion) -> String {
    let escape = |text: &str| text.replace('\\', "\\\\").replace('$', "\\$").replace('}', "\\}");
    let (before, after) = item.text.split_at(item.cursor);
    format!("{}$0{}", escape(before), escape(after))
}

fn kind(kind: CompletionKind, takes_any: bool) -> Kind {
    match kind {
        CompletionKind::Value | CompletionKind::Declared(Section::Params) | CompletionKind::Event
            if !takes_any =>
        {
            Kind::Value
        }
        CompletionKind::Node(_) => Kind::Class,
        CompletionKind::Setting => Kind::Field,
        CompletionKind::Value => Kind::EnumMember,
        CompletionKind::File => Kind::File,
        CompletionKind::Declared(Section::Params) => Kind::Constant,
        CompletionKind::Declared(_) => Kind::Variable,
        CompletionKind::Fact => Kind::Property,
        CompletionKind::Event => Kind::Event,
        CompletionKind::Function => Kind::Function,
    }
}
