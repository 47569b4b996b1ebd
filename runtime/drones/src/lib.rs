//! Space-fighter flight geometry, and the Sortie leaves over it.
