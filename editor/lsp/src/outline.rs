//! The outline of a file.

use gen_lsp_types::{DocumentSymbol, SymbolKind};
use serde_json::{Value, json};
use sortie::Span;
use sortie_language::syntax::{Expr, ExprKind};
use sortie_language::view::{Label, Node, Section, Tree};

use super::names::name_of;
use super::server::Asked;

impl Asked<'_> {
    /// Nested symbols, or a flat list in which each names its container.
    pub(super) fn outline(&self) -> Value {
        let symbols = self.symbols();
        if self.client.takes_nested_symbols {
            return json!(symbols);
        }
        let uri = self.source.path().and_then(|path| self.workspace.uri_of(path)).map(|(uri, _)| uri);
        let mut flat = Vec::new();
        flatten(&symbols, None, &json!(uri), &mut flat);
        flat.into()
    }

    fn symbols(&self) -> Vec<DocumentSymbol> {
        let file = &self.source.recovered_syntax().root;
        let Some((tree, call)) =
            Tree::recovered(self.source, self.root.folder.manifest.vocabulary()).zip(file.as_call())
        else {
            return self.records(file);
        };
        let declared = Section::ALL.into_iter().flat_map(|section| {
            let kind = match section {
                Section::Params => SymbolKind::Constant,
                Section::Vars | Section::Shared => SymbolKind::Variable,
                Section::Events => SymbolKind::Event,
            };
            section.declared(call).map(move |(name, key, value)| {
                let whole = Span::new(key.span.start, value.span.end);
                self.symbol([name, &tree.describe(section, value)], kind, [whole, key.span], Vec::new())
            })
        });
        declared.chain(self.nodes(tree.file())).collect()
    }

    fn nodes(&self, parent: Node) -> Vec<DocumentSymbol> {
        let symbol = |node: Node| {
            let (Label { title, detail, .. }, word) = (Label::of(node), name_of(node.expr)?);
            let kind = if node.child_count() == 0 { SymbolKind::Function } else { SymbolKind::Class };
            Some(self.symbol([&title, &detail], kind, [node.expr.span, word], self.nodes(node)))
        };
        parent.children().filter_map(symbol).collect()
    }

    /// The records in the lists within `value`, such as the tests of a file, each called by its first string.
    fn records(&self, value: &Expr) -> Vec<DocumentSymbol> {
        let symbol = |item: &Expr| {
            let call = item.as_call().filter(|call| call.args.iter().any(|arg| arg.name.is_some()))?;
            let text = call
                .field("name")
                .into_iter()
                .chain(call.args.iter().map(|arg| &arg.value))
                .find_map(Expr::as_text);
            let (name, detail) =
                (text.or(call.name())?, call.name().filter(|_| text.is_some()).unwrap_or_default());
            let spans = [item.span, name_of(item).unwrap_or(item.span)];
            let kind = if self.client.takes_any_symbol_kind { SymbolKind::Struct } else { SymbolKind::Class };
            Some(self.symbol([name, detail], kind, spans, self.records(item)))
        };
        match &value.kind {
            ExprKind::Call(call) => call.args.iter().flat_map(|arg| self.records(&arg.value)).collect(),
            ExprKind::List(items) => items.iter().filter_map(symbol).collect(),
            _ => Vec::new(),
        }
    }

    fn symbol(
        &self,
        [name, detail]: [&str; 2],
        kind: SymbolKind,
        [whole, word]: [Span; 2],
        children: Vec<DocumentSymbol>,
    ) -> DocumentSymbol {
        // Clients refuse a whole outline for one blank name, or for a word that is not within its range.
        let name = if name.trim().is_empty() { "?" } else { name };
        let whole = Span::new(whole.start.min(word.start), whole.end.max(word.end));
        let [whole, word] = [whole, word].map(|span| self.lines.range(span));
        DocumentSymbol::new(name.into(), Some(detail.into()), kind, None, None, whole, word, Some(children))
    }
}

fn flatten(symbols: &[DocumentSymbol], container: Option<&str>, uri: &Value, flat: &mut Vec<Value>) {
    for DocumentSymbol { name, kind, range, children, .. } in symbols {
        let mut symbol = json!({"name": name, "kind": kind, "location": {"uri": uri, "range": range}});
        if let Some(container) = container {
            symbol["containerName"] = container.into();
        }
        flat.push(symbol);
        flatten(children.as_deref().unwrap_or_default(), Some(name), uri, flat);
    }
}
