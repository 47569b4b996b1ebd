//! Renames, and edits in the form that the client takes.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use gen_lsp_types::{
    DocumentChange, Edit, OptionalVersionedTextDocumentIdentifier, PrepareRenamePlaceholder, RenameFile,
    TextDocumentEdit, TextDocumentIdentifier, TextEdit, WorkspaceEdit,
};
use sortie::{Source, Span};
use sortie_ide::edit::{self, Difference, Edited, Refusal};
use sortie_ide::index::{Index, Mention, Name};
use sortie_language::view::Tree;

use super::server::Asked;

impl Asked<'_> {
    pub(super) fn prepare_rename(&self, offset: usize) -> Edited<PrepareRenamePlaceholder> {
        let files = self.root.files();
        let index = Index::new(&files, self.root.folder.manifest.vocabulary());
        let mention = self.renamable(&index, offset)?;
        let Span { start, end } = mention.span;
        let written = &self.source.text()[start..end];
        let quotes = usize::from(written.len() > 1 && written.starts_with('"') && written.ends_with('"'));
        let range = self.lines.range(Span::new(start + quotes, end - quotes));
        Ok(PrepareRenamePlaceholder { range, placeholder: mention.name.text().to_owned() })
    }

    fn renamable<'s>(&self, index: &Index<'s>, offset: usize) -> Edited<Mention<'s>> {
        let mention = index
            .written_at(self.source, offset)
            .ok_or("Only a tree, a scenario, a param, a var or an event can be renamed.")?;
        let name = mention.name.text();
        match index.definitions(mention.name).next() {
            _ if !self.root.manifest_problems.is_empty() => {
                Err("Mend the manifest first: without it, some uses could be missed.".into())
            }
            None => Err(Refusal(format!(
                "No file here declares {name}. The game's own names are changed in its code."
            ))),
            Some(definition) if definition.source.path().is_none() => Err(in_stock(definition.source)),
            Some(_) => Ok(*mention),
        }
    }

    pub(super) fn rename(&self, offset: usize, new: &str) -> Edited<WorkspaceEdit> {
        let (files, vocabulary) = (self.root.files(), self.root.folder.manifest.vocabulary());
        let mention = self.renamable(&Index::new(&files, vocabulary), offset)?;
        let old = mention.name.text();
        if old == new {
            return Ok(WorkspaceEdit::default());
        }
        let home = match mention.name {
            Name::Param { tree, .. } | Name::Var { tree, .. } => tree,
            Name::Shared(_) | Name::Event(_) => self.source.name(),
            _ => old,
        };
        let home = files.get(home).ok_or("The file has gone.")?;
        // Symbolic links can give one file several names, and so make several trees of it.
        let real = real_path(home);
        let mut aliases = files
            .iter()
            .filter(|file| file.name() != home.name() && real.is_some() && real_path(file) == real);
        let (renamed, moved) = if let Some(section) = mention.name.section() {
            let mut renamed = files.clone();
            for name in std::iter::once(home).chain(aliases).map(Source::name) {
                let tree = renamed
                    .get(name)
                    .and_then(|file| Tree::recovered(file, vocabulary))
                    .ok_or("That is not a tree.")?;
                // A shared var is renamed in all trees at once.
                if tree.value_of(section, old).is_some() {
                    renamed =
                        edit::rewritten(&renamed, &edit::rename_entry(&renamed, tree, section, [old, new])?);
                }
            }
            (renamed, None)
        } else if let Some(alias) = aliases.next() {
            return Err(Refusal(format!(
                "{}.ron is the same file, through a link. Take that away first.",
                alias.name()
            )));
        } else {
            edit::check_new_name(&files, new, Some(old))?;
            (
                edit::rewritten(&files, &edit::rename_tree(&files, vocabulary, [old, new])?),
                Some(self.moving(home, new)?),
            )
        };
        edit::check_harmless(&files, &renamed, vocabulary)?;
        let mut edits = Vec::new();
        for after in renamed.iter() {
            let before =
                files.get(after.name()).filter(|_| moved.is_none() || after.name() != new).unwrap_or(home);
            if before.text() != after.text() {
                before.path().ok_or_else(|| in_stock(before))?;
                edits.push((before, self.differences(before.text(), after.text())));
            }
        }
        // Each file is edited once: under the name that was asked about, or else one that is open.
        let is_open =
            |file: &Source| file.path().is_some_and(|path| self.workspace.documents.contains_key(path));
        edits.sort_by_key(|(file, _)| (file.name() != self.source.name(), !is_open(file)));
        let mut edited = HashSet::new();
        edits.retain(|(file, _)| real_path(file).is_none_or(|path| edited.insert(path)));
        Ok(self.edit(edits, moved))
    }

    fn moving(&self, file: &Source, name: &str) -> Edited<RenameFile> {
        if !self.client.renames_files {
            return Err(
                "This text editor cannot rename files for a server. `sortie edit` can rename it.".into()
            );
        }
        let old = file.path().ok_or_else(|| in_stock(file))?;
        if !old.exists() {
            return Err(Refusal(format!("Save {}.ron first.", file.name())));
        }
        let top: PathBuf = old.ancestors().nth(file.name().split('/').count()).unwrap_or(old).into();
        let new = top.join(format!("{name}.ron"));
        // It may be another program's, and so not among the folder's files.
        if new.exists() && !edit::is_same_but_for_case(name, file.name()) {
            return Err(Refusal(format!("There is a {name}.ron already.")));
        }
        let uri = |path: &Path| {
            Ok::<_, Refusal>(self.workspace.uri_of(path).ok_or("That cannot be a file's name.")?.0)
        };
        Ok(RenameFile { old_uri: uri(old)?, new_uri: uri(&new)?, options: None, annotation_id: None })
    }

    /// One edit a line, so that the client's cursors and folds stay where they are.
    fn differences(&self, old: &str, new: &str) -> Vec<TextEdit> {
        let (lines, mut start) = (self.client.encoding.lines(old), 0);
        let pairs: Vec<(&str, &str)> = match [old, new].map(|text| text.split_inclusive('\n')) {
            [old, new] if old.clone().count() == new.clone().count() => old.zip(new).collect(),
            _ => vec![(old, new)],
        };
        let mut edits = Vec::new();
        for (old, new) in pairs {
            if old != new {
                let Difference { old: gone, new: come } = Difference::between(old, new);
                edits.push(lines.edit(Span::new(start + gone.start, start + gone.end), &new[come]));
            }
            start += old.len();
        }
        edits
    }

    /// Edits to files, and then the move of one.
    pub(super) fn edit(
        &self,
        edits: Vec<(&Source, Vec<TextEdit>)>,
        moved: Option<RenameFile>,
    ) -> WorkspaceEdit {
        let edits =
            edits.into_iter().filter_map(|(file, edits)| Some((self.workspace.uri_of(file.path()?)?, edits)));
        if !self.client.takes_versioned_edits {
            let changes = edits.map(|((uri, _), edits)| (uri, edits)).collect();
            return WorkspaceEdit { changes: Some(changes), ..WorkspaceEdit::default() };
        }
        let changes = edits.map(|((uri, version), edits)| {
            let text_document_identifier = TextDocumentIdentifier { uri };
            DocumentChange::TextDocumentEdit(TextDocumentEdit {
                text_document: OptionalVersionedTextDocumentIdentifier { version, text_document_identifier },
                edits: edits.into_iter().map(Edit::TextEdit).collect(),
            })
        });
        let changes = changes.chain(moved.map(DocumentChange::RenameFile)).collect();
        WorkspaceEdit { document_changes: Some(changes), ..WorkspaceEdit::default() }
    }
}

/// Where the file is, with all links followed. `None` if it is not on the disk.
fn real_path(file: &Source) -> Option<PathBuf> {
    file.path()?.canonicalize().ok()
}

fn in_stock(file: &Source) -> Refusal {
    Refusal(format!(
        "The stock {} has this name too, and is built in. `sortie init` writes it into your folder.",
        file.name()
    ))
}
