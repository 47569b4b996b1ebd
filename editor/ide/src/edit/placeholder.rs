//! Chooses placeholder values for the required settings of a new node.

use super::values::identifier;
use super::{Draft, Edited, Fragment, Spot};
use sortie_language::ValueType;
use sortie_language::declare::{Bounds, Declaration, SettingDeclaration, SettingType};
use sortie_language::syntax::{Expr, quote};
use sortie_language::view::{Node, NodePath, Section, Tree};

impl Draft<'_> {
    /// Adds a node with only its required settings, and returns its path.
    pub fn add(&mut self, spot: &Spot, declaration: &Declaration) -> Edited<Vec<NodePath>> {
        let paths = self.insert(spot, &[Fragment::new(&declaration.name)])?;
        paths.iter().try_for_each(|path| self.give_required_settings(path))?;
        Ok(paths)
    }

    /// Adds the required settings that a node lacks. Each value is chosen to agree in type with the earlier settings.
    pub(crate) fn give_required_settings(&mut self, path: &[usize]) -> Edited {
        let vocabulary = self.vocabulary;
        let Some(declaration) = vocabulary.get(self.node(path)?.type_name()) else { return Ok(()) };
        for setting in &declaration.settings {
            let (node, parent) = (self.node(path)?, self.node(&Spot::of(path).parent)?);
            if node.given(setting).is_some() {
                continue;
            }
            let takes_any = setting.takes == SettingType::Optional(Box::new(SettingType::Input(None)));
            let carried = carried_by_event(node).filter(|_| takes_any);
            if setting.default.is_none() || carried.is_some() {
                let placeholders = Placeholders::within(node, parent);
                let ron = Placeholders { settled: carried.or(placeholders.settled), ..placeholders }
                    .for_setting(setting);
                self.set_field(path, &setting.name, Some(ron))?;
            }
        }
        Ok(())
    }
}

/// Returns the type of value carried by the event that `node` names. A node that sends the event must give a value.
fn carried_by_event(node: Node) -> Option<ValueType> {
    let setting = node.declaration()?.settings.iter().find(|setting| setting.takes == SettingType::Event)?;
    node.tree.event(node.tree.resolve(node.given(setting)?.1).as_text()?)?.carries
}

/// Returns the simplest RON value of the type `takes` within `bounds`, other than `None`.
pub fn placeholder_of_type(takes: &SettingType, bounds: Bounds, tree: Tree) -> String {
    Placeholders { tree, settled: None, word: None }.of_type(takes, bounds)
}

#[derive(Clone, Copy)]
struct Placeholders<'t> {
    tree: Tree<'t>,
    /// The type inferred for the node's settings that accept any type.
    settled: Option<ValueType>,
    /// The word to use where a symbol is needed.
    word: Option<&'t str>,
}

impl<'t> Placeholders<'t> {
    /// Prepares the placeholders for `node`. A `Case` takes its type from its `Switch`, and prefers a word that no
    /// sibling uses.
    fn within(node: Node<'t>, parent: Node<'t>) -> Self {
        let tree = node.tree;
        let reader = node.shape().and_then(|shape| shape.node_type?.rules.parent);
        let is_read = reader.is_some() && reader == parent.built_in();
        let leader = if is_read { parent } else { node };
        let mut settings = leader.declaration().into_iter().flat_map(|node| &node.settings);
        let first = settings.find_map(|setting| {
            let is_open = matches!(
                setting.takes,
                SettingType::Input(None)
                    | SettingType::Output(None)
                    | SettingType::ListInput(None)
                    | SettingType::ListOutput(None)
            );
            let (_, given) = leader.given(setting).filter(|_| is_open)?;
            tree.referred(given).map_or(Some(given), |(section, name)| tree.value_of(section, name))
        });
        let siblings = parent.children().filter(|_| is_read).flat_map(Node::settings);
        let taken: Vec<&str> = siblings.filter_map(|(_, value)| value.as_text()).collect();
        let words = first.into_iter().flat_map(|first| tree.words_of(first));
        Self {
            tree,
            settled: first.and_then(|first| tree.type_of(first).or(tree.item_type_of(first))),
            word: words.min_by_key(|word| taken.contains(word)),
        }
    }

    fn for_setting(self, setting: &'t SettingDeclaration) -> String {
        let ron = Self { word: setting.words.first().map(String::as_str).or(self.word), ..self }
            .of_type(&setting.takes, setting.bounds);
        match ron.rsplit_once(", ") {
            Some((x_and_y, _)) if setting.is_flat && ron.starts_with('(') => format!("{x_and_y})"),
            _ => ron,
        }
    }

    fn of_type(self, takes: &SettingType, bounds: Bounds) -> String {
        let tree = self.tree;
        let between = bounds.above.map(|above| bounds.max.map_or(above + 1.0, |max| above.midpoint(max)));
        let candidates = [Some(0.0), Some(1.0), bounds.min, bounds.max, between];
        let number =
            candidates.into_iter().flatten().find(|&number| bounds.contains(number)).unwrap_or_default();
        match takes {
            SettingType::Input(None) if self.settled.is_some() => {
                self.of_type(&SettingType::Input(self.settled), bounds)
            }
            SettingType::Bool | SettingType::Input(Some(ValueType::Bool)) => "false".into(),
            SettingType::Vector | SettingType::Input(Some(ValueType::Vector)) => {
                format!("({number}, {number}, {number})")
            }
            SettingType::Input(Some(ValueType::Entity)) => "NoEntity".into(),
            SettingType::Symbol | SettingType::Input(Some(ValueType::Symbol)) => {
                quote(self.word.unwrap_or_default())
            }
            SettingType::Text | SettingType::TreeName => quote(""),
            SettingType::Event => {
                let plainest = tree.events().min_by_key(|event| event.carries.is_some());
                quote(&plainest.map(|event| event.name).unwrap_or_default())
            }
            SettingType::Whole { .. } => number.ceil().to_string(),
            SettingType::Count(_) => "1".into(),
            SettingType::Choice(names) => names.first().map_or("()".into(), |name| identifier(name)),
            SettingType::Optional(inner) => self.of_type(inner, bounds),
            SettingType::List(_) => "[]".into(),
            SettingType::Map(_) | SettingType::Args => "{}".into(),
            SettingType::Record { name, fields } => {
                let required = fields.iter().filter(|field| field.default.is_none());
                let given =
                    required.map(|field| format!("{}: {}", identifier(&field.name), self.for_setting(field)));
                format!("{}({})", identifier(name), given.collect::<Vec<_>>().join(", "))
            }
            SettingType::Output(wanted) => {
                Section::Vars.reference(self.var(*wanted, Tree::type_of).unwrap_or_default())
            }
            SettingType::ListOutput(wanted) => {
                Section::Vars.reference(self.var(*wanted, Tree::item_type_of).unwrap_or_default())
            }
            SettingType::ListInput(wanted) => match self.var(*wanted, Tree::item_type_of) {
                Some(name) => Section::Vars.reference(name),
                None => format!("[{}]", self.of_type(&SettingType::Input(*wanted), bounds)),
            },
            // The remaining types take a number.
            _ => number.to_string(),
        }
    }

    /// Returns the first var of the type `wanted`.
    fn var(
        self,
        wanted: Option<ValueType>,
        type_of: fn(Tree<'t>, &'t Expr) -> Option<ValueType>,
    ) -> Option<&'t str> {
        let (tree, wanted) = (self.tree, wanted.or(self.settled));
        let fits =
            |value| type_of(tree, value).is_some_and(|found| wanted.is_none_or(|wanted| wanted == found));
        let mut vars = tree.declared(Section::Vars).chain(tree.declared(Section::Shared));
        vars.find(|(_, value)| fits(value)).map(|(name, _)| name)
    }
}
