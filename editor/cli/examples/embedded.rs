//! The editor inside another egui app: `cargo run -p sortie-editor --example embedded [FOLDER]`.

use sortie_editor::{Editor, Options};

struct Toolbox {
    editor: Editor,
    shows_trees: bool,
}

impl eframe::App for Toolbox {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        egui::Panel::top("tools").show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.selectable_value(&mut self.shows_trees, true, "Behaviour");
                ui.selectable_value(&mut self.shows_trees, false, "Levels");
            });
        });
        egui::CentralPanel::default().show(ui, |ui| {
            if self.shows_trees {
                self.editor.ui(ui);
            } else {
                ui.label("Your other tools go here.");
            }
        });
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // A game's tools would add `.with_game(sortie_sim::Game::<MyGame>::new())`.
    let options = std::env::args_os().nth(1).into_iter().fold(Options::default(), Options::with_path);
    let toolbox = Toolbox { editor: Editor::new(options)?, shows_trees: true };
    Ok(eframe::run_native("Toolbox", eframe::NativeOptions::default(), Box::new(|_| Ok(Box::new(toolbox))))?)
}
