//! The Sortie editor as an egui library, and the sortie command.
