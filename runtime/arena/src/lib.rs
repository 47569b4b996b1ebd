//! A small deterministic space battle, flown by Sortie trees.
