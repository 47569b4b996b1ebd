//! The vars, facts and events that a test or `sortie trace` gives to a dry run.

use sortie::tools::DryRun;
use sortie::{EventDeclaration, FactDeclaration, Manifest, Source, Symbol, Value};
use sortie_language::check::{Contents, VarType, Wanted, read_contents};
use sortie_language::expression::{is_name, tokens};
use sortie_language::folder::strings;
use sortie_language::view::{Section, Tree};
use sortie_language::wording::{abridge, nearest};

use super::Mistake;

/// Something to do before a tick, as it was typed. The values are RON.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Typed {
    Set { name: String, ron: String },
    Send { name: String, ron: Option<String> },
}

/// A [`Typed`] input that has been checked against a tree.
#[derive(Clone, Debug, PartialEq)]
pub enum CheckedInput {
    Set(String, Contents),
    Send(String, Option<Value>),
}

impl Typed {
    pub fn name(&self) -> &str {
        let (Self::Set { name, .. } | Self::Send { name, .. }) = self;
        name
    }

    /// Whether the manifest has a fact or an event of this name.
    pub fn is_in(&self, manifest: &Manifest) -> bool {
        match self {
            Self::Set { name, .. } => manifest.vocabulary().fact(fact_name(name)).is_some(),
            Self::Send { name, .. } => manifest.vocabulary().event(name).is_some(),
        }
    }

    /// Adds the fact or the event to `manifest`, with the type of the value, unless it has one of that name and type.
    /// A var of that name still comes first.
    ///
    /// # Errors
    /// If the value cannot be read.
    pub fn declare(&self, manifest: &mut Manifest) -> Result<(), Mistake> {
        let declared = match self {
            Self::Set { name, ron } => {
                let (name, is_list) =
                    (fact_name(name), ron.trim_start().starts_with('[') || ron.starts_with("ListOf"));
                let holds = match read_contents(name, ron, None) {
                    _ if !is_name(name) => return Ok(()),
                    // A list such as `[]` has no type of its own, but may fit a var or a fact that has.
                    Err(_) if is_list => return Ok(()),
                    contents => contents?.var_type().holds,
                };
                let mut fact = FactDeclaration::new(name, Vec::new(), holds);
                (fact.is_list, fact.takes_any) = (is_list, true);
                if manifest.vocabulary().facts_named(name).any(|(_, known)| known.result() == fact.result()) {
                    return Ok(());
                }
                manifest.remove_fact(name);
                manifest.add_fact(fact)
            }
            Self::Send { name, ron } => {
                let value = ron.as_ref().map(|ron| single(name, ron, None)).transpose()?;
                manifest.remove_event(name);
                manifest.add_event(EventDeclaration::new(name, value.map(|value| value.value_type())))
            }
        };
        declared.map_err(|cause| Mistake::new(cause.to_string()))
    }

    /// # Errors
    /// If the run has nothing of this name, or the value does not fit it.
    pub fn read(&self, run: &DryRun) -> Result<CheckedInput, Mistake> {
        match self {
            Self::Set { name, ron } => {
                let wanted = run.wanted_by(name).ok_or_else(|| self.unknown(run, run.manifest()))?;
                Ok(CheckedInput::Set(name.clone(), read_contents(name, ron, Some(&wanted))?))
            }
            Self::Send { name, ron } => {
                // Trees may declare one name with several types, of which the value picks one.
                let given =
                    ron.as_ref().and_then(|ron| single(name, ron, None).ok()).map(|value| value.value_type());
                let named = run.events().filter(|event| event.name == *name);
                let event = named
                    .min_by_key(|event| event.carries != given)
                    .ok_or_else(|| self.unknown(run, run.manifest()))?;
                let value = match (event.carries, ron) {
                    (None, None) => None,
                    (Some(holds), Some(ron)) => {
                        let words = event.words.iter().flat_map(|word| Symbol::new(word)).collect();
                        let wanted = Wanted { var_type: VarType { holds, is_list: false }, words };
                        Some(single(name, ron, Some(&wanted))?)
                    }
                    (None, Some(_)) => {
                        return Err(Mistake::new(format!("the event `{name}` carries no value")));
                    }
                    (Some(holds), None) => {
                        return Err(Mistake::new(format!(
                            "the event `{name}` needs a value of type {holds}"
                        )));
                    }
                };
                Ok(CheckedInput::Send(name.clone(), value))
            }
        }
    }

    /// The mistake, if neither the `game` nor the run's tree knows this name, so that it would change nothing.
    pub fn if_unheard(&self, run: &DryRun, game: &Manifest) -> Option<Mistake> {
        let mut files = run.outline().sources.trees();
        let is_heard = match self {
            Self::Set { name, .. } => {
                let fact = fact_name(name);
                let means_it = |word: &str| word == fact || fact.strip_suffix("_of") == Some(word);
                let reads =
                    |(text, _): (String, _)| tokens(&text).any(|token| means_it(&text[token.span.range()]));
                run.contents(name).is_some()
                    || files.any(|file| section_of(name, file, game).is_none() && strings(file).any(reads))
            }
            Self::Send { name, .. } => files.flat_map(strings).any(|(text, _)| text == *name),
        };
        (!is_heard && !self.is_in(game)).then(|| self.unknown(run, game))
    }

    fn unknown(&self, run: &DryRun, manifest: &Manifest) -> Mistake {
        let (name, vocabulary) = (self.name(), manifest.vocabulary());
        if let Self::Send { .. } = self {
            let of_trees = run.events().skip(run.manifest().vocabulary().events().len());
            let known = vocabulary.events().iter().chain(of_trees);
            return Mistake::unknown("event", name, known.map(|event| event.name.as_str()));
        }
        let root = run.outline().sources.get(run.outline().call.tree());
        if root.and_then(|root| section_of(name, root, manifest)) == Some(Section::Params) {
            return Mistake::new(format!("`{}` is a param, which is fixed at load", abridge(name)))
                .with_help("a test gives it in `args`");
        }
        let shapes = vocabulary.facts_named(fact_name(name)).map(|(_, fact)| fact.signature());
        if let shapes @ [_, ..] = &Vec::from_iter(shapes)[..] {
            return Mistake::new(format!("`{}` does not fit the fact's arguments", abridge(name)))
                .with_help(format!("give constants for `{}`", shapes.join("` or `")));
        }
        let vars = run.var_names();
        let known = vars.iter().chain(vocabulary.facts().iter().map(|fact| &fact.name)).map(String::as_str);
        let mistake = Mistake::new(format!("unknown var or fact `{}`", abridge(name)));
        Mistake { help: nearest(name, known).map(|near| format!("did you mean `{near}`?")), ..mistake }
    }
}

/// Returns the name in a key such as `health_of(Entity(3))`.
fn fact_name(key: &str) -> &str {
    key.split_once('(').map_or(key, |(name, _)| name)
}

fn section_of(name: &str, file: &Source, manifest: &Manifest) -> Option<Section> {
    Tree::of(file, manifest.vocabulary())?.section_of(name)
}

fn single(name: &str, ron: &str, wanted: Option<&Wanted>) -> Result<Value, Mistake> {
    match read_contents(name, ron, wanted)? {
        Contents::Value(value) => Ok(value),
        Contents::List { .. } => Err(Mistake::new(format!("`{name}` takes one value, not a list"))),
    }
}

impl CheckedInput {
    /// # Errors
    /// If the run has changed its tree since this was read.
    pub fn apply(&self, run: &mut DryRun) -> Result<(), sortie::Error> {
        match self {
            Self::Set(name, contents) => run.put(name, contents),
            Self::Send(name, value) => run.send(name, *value),
        }
    }
}
