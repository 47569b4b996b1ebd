//! Where a name is defined, and where it is used.

use gen_lsp_types::Location;
use sortie::{SettingType, Source, Span};
use sortie_ide::assist::CompletionKind;
use sortie_ide::index::{Index, Name, Role};
use sortie_language::syntax::{Expr, ExprKind};
use sortie_language::view::{Node, Tree};

use super::server::Asked;

/// One place where a name is written.
struct Place {
    source: Source,
    span: Span,
    is_definition: bool,
}

/// Such as the `Tree` that a file starts with.
pub(super) fn first_word(file: &Source) -> Span {
    name_of(&file.recovered_syntax().root).unwrap_or_default()
}

pub(super) fn name_of(value: &Expr) -> Option<Span> {
    Some(value.as_call()?.name.as_ref()?.span)
}

impl Asked<'_> {
    pub(super) fn definitions(&self, offset: usize) -> Vec<Location> {
        self.locations(self.places(offset).into_iter().filter(|place| place.is_definition).collect())
    }

    pub(super) fn references(&self, offset: usize, with_definitions: bool) -> Vec<Location> {
        self.locations(
            self.places(offset)
                .into_iter()
                .filter(|place| with_definitions || !place.is_definition)
                .collect(),
        )
    }

    /// Those in stock files are left out, as the client could not open them.
    fn locations(&self, places: Vec<Place>) -> Vec<Location> {
        let in_file = |places: &[Place]| {
            let (uri, _) = self.workspace.uri_of(places[0].source.path()?)?;
            let lines = self.client.encoding.lines(places[0].source.text());
            Some(
                places
                    .iter()
                    .map(|place| Location { uri: uri.clone(), range: lines.range(place.span) })
                    .collect::<Vec<_>>(),
            )
        };
        places.chunk_by(|a, b| a.source.name() == b.source.name()).filter_map(in_file).flatten().collect()
    }

    /// Everywhere that the name at `offset` is written.
    fn places(&self, offset: usize) -> Vec<Place> {
        let files = self.root.files();
        let index = Index::new(&files, self.root.folder.manifest.vocabulary());
        if let Some(name) = index.written_at(self.source, offset).map(|mention| mention.name) {
            let in_manifest = matches!(name, Name::Fact(_)).then(|| self.in_manifest("facts", name.text()));
            let in_files = index.mentions(name).map(|mention| Place {
                source: mention.source.clone(),
                span: mention.span,
                is_definition: mention.role == Role::Definition,
            });
            return in_manifest.flatten().into_iter().chain(in_files).collect();
        }
        let Some(word) = self.explain(offset) else { return Vec::new() };
        let name = word.name.as_str();
        let (list, uses) = match word.kind {
            CompletionKind::Node(_) => {
                ("nodes", self.in_nodes(|node| name_of(node.expr).filter(|_| node.type_name() == name)))
            }
            CompletionKind::Event => ("events", self.in_nodes(|node| event_of(node, name))),
            // A key of a test's `send` or `script`.
            CompletionKind::Setting if self.source.kind() == Some("Tests") => {
                return ["events", "nodes"]
                    .into_iter()
                    .filter_map(|list| self.in_manifest(list, name))
                    .collect();
            }
            _ => return Vec::new(),
        };
        self.in_manifest(list, name).into_iter().chain(uses).collect()
    }

    /// The entry of one of the manifest's lists, or else of the same list of sketches.
    fn in_manifest(&self, list: &str, name: &str) -> Option<Place> {
        let own = &self.root.folder.own;
        let manifest = own.iter().find(|file| file.kind() == Some("Manifest"));
        manifest.into_iter().chain(sortie_language::sketches::files_in(own)).find_map(|file| {
            let ExprKind::List(entries) = &file.recovered_syntax().root.as_call()?.field(list)?.kind else {
                return None;
            };
            let mut names = entries.iter().filter_map(|entry| entry.as_call()?.field("name"));
            let span = names.find(|given| given.as_text() == Some(name))?.span;
            Some(Place { source: file.clone(), span, is_definition: true })
        })
    }

    fn in_nodes(&self, find: impl Fn(Node) -> Option<Span>) -> Vec<Place> {
        let (folder, mut places) = (&self.root.folder, Vec::new());
        for tree in folder.own.trees().filter_map(|file| Tree::recovered(file, folder.manifest.vocabulary()))
        {
            let place = |span| Place { source: tree.source.clone(), span, is_definition: false };
            tree.walk(&mut |_, node| places.extend(find(node).map(place)));
        }
        places
    }
}

/// Where a node names this event, if it does.
fn event_of(node: Node, event: &str) -> Option<Span> {
    let settings = node.declaration()?.settings.iter().filter(|setting| setting.takes == SettingType::Event);
    let mut given = settings.filter_map(|setting| Some(node.given(setting)?.1));
    given.find(|value| node.tree.resolve(value).as_text() == Some(event)).map(|value| value.span)
}
