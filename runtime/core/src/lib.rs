//! Data-driven behaviour trees for games, with hot reload that keeps each agent's place.
