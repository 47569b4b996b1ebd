//! A leaf that precomputes data when its tree loads, and can reject its settings.

use sortie::{Action, Context, Leaf, Refusal};

use crate::Game;

/// Says a verse, line by line.
#[derive(Leaf)]
#[leaf(prepare = Self::split)]
pub(crate) struct Recite {
    /// Its lines, with a `/` between them.
    verse: String,
    #[setting(skip)]
    lines: Vec<String>,
}

impl Recite {
    fn split(&mut self) -> Result<(), Refusal> {
        self.lines = self.verse.split('/').map(|line| line.trim().to_owned()).collect();
        if self.lines.iter().any(String::is_empty) {
            return Err(Refusal::new("a line is empty").at("verse").with_help("delete the extra `/`"));
        }
        Ok(())
    }
}

impl Action<Game> for Recite {
    fn act(&self, cx: &mut Context<Game>) -> bool {
        cx.agent.extend_from_slice(&self.lines);
        true
    }
}

#[test]
fn verse_with_an_empty_line_is_refused_at_its_place_and_the_old_one_stays() {
    let (mut engine, mut said) = (sortie::Engine::new(crate::leaves().unwrap()), Vec::new());
    let tree = |verse| sortie::Sources::new().with("poet", format!("Tree(root: Recite(verse: {verse:?}))"));
    assert!(!engine.load(&tree("up / down")).problems.has_errors());
    let report = engine.load(&tree("up // down"));
    println!("{report}");
    assert_eq!((report.problems[0].message.as_str(), report.problems[0].column()), ("a line is empty", 26));
    let id = engine.spawn("poet").unwrap();
    engine.tick(id, &mut said, &crate::Yard::default(), 0.1);
    assert_eq!(said, ["up", "down"]);
}
