//! The SVG of `run --picture`, for drawings that are hard to show.

use clap::Parser;
use sortie_sim::command::{BuiltIn, SharedCommand};

use crate::files::{LAPS, folder};
use crate::game;

#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    command: SharedCommand,
}

/// What a picture holds.
struct Picture {
    texts: Vec<String>,
    /// The names of its elements.
    elements: Vec<String>,
}

impl Picture {
    /// Runs a scenario, and checks that its picture is well-formed, has a modest size and has only finite numbers.
    fn of(fields: &str) -> Self {
        let scenario = format!("Scenario({fields})");
        let (trees, out) = (folder(&[("walker", LAPS), ("a&b", &scenario)]), folder(&[]));
        let file = out.path().join("run.svg");
        let line =
            ["toy", "run", "--trees", trees.path().to_str().unwrap(), "--picture", file.to_str().unwrap()];
        assert!(Arguments::parse_from(line).command.run(&BuiltIn::Own(game())).is_ok());

        let svg = std::fs::read_to_string(file).unwrap();
        assert!(!svg.contains("NaN") && !svg.contains("inf"), "{svg}");
        let document = roxmltree::Document::parse(&svg).unwrap();
        let height: f32 = document.root_element().attribute("height").unwrap().parse().unwrap();
        assert!((100.0..2000.0).contains(&height), "{height}");
        let texts =
            document.descendants().filter(|node| node.has_tag_name("text")).filter_map(|node| node.text());
        Self {
            texts: texts.map(str::to_owned).collect(),
            elements: document.descendants().map(|node| node.tag_name().name().to_owned()).collect(),
        }
    }

    fn count(&self, element: &str) -> usize {
        self.elements.iter().filter(|name| *name == element).count()
    }

    #[track_caller]
    fn assert_says(&self, texts: &[&str]) {
        for text in texts {
            assert!(self.texts.iter().any(|own| own == text), "{text:?} is not among {:?}", self.texts);
        }
    }
}

#[test]
fn a_picture_has_tracks_names_scenery_and_marks() {
    let picture = Picture::of("seconds: 7, has_visitors: true");
    picture.assert_says(&["a&b: 7 s, seed 0", "Ann", "Bob", "Visitor 2", "goal", "died"]);
    // The first visitor has left only a track, and the goal is a circle too.
    assert_eq!((picture.count("polyline"), picture.count("circle")), (4, 4));
}

#[test]
fn an_empty_drawing_gives_an_empty_picture() {
    for fields in ["scenery: Empty", "scenery: Empty, seconds: 0"] {
        let picture = Picture::of(fields);
        assert_eq!((picture.count("polyline"), picture.count("circle")), (0, 0));
    }
}

#[test]
fn numbers_that_cannot_be_drawn_do_not_spoil_the_rest() {
    for fields in ["scenery: NotANumber", "scenery: Huge"] {
        Picture::of(fields).assert_says(&["Ann", "Bob"]);
    }
}

#[test]
fn text_is_escaped() {
    Picture::of("scenery: Markup").assert_says(&["</text> & <b>\u{fffd}", "R&D <1>", "a < b"]);
}

#[test]
fn fifteen_bodies_are_named_and_one_without_a_name_has_its_agents() {
    Picture::of("scenery: Tables").assert_says(&["table 0", "table 12", "Ann", "Bob"]);
}

#[test]
fn labels_are_drawn_over_all_else() {
    let picture = Picture::of("");
    assert_eq!(picture.texts[picture.texts.len() - 3..], ["goal", "Ann", "Bob"]);
    let drawn = Vec::from_iter(picture.elements.iter().filter(|name| !name.is_empty()));
    assert_eq!(drawn[drawn.len() - 4..], ["circle", "text", "text", "text"]);
}

#[test]
fn a_line_of_the_legend_has_no_symbol() {
    let picture = Picture::of("scenery: Markup");
    picture.assert_says(&["a < b"]);
    // The one path is the scale bar.
    assert_eq!(picture.count("path"), 1);
}
