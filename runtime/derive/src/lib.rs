//! Derive macros for Sortie's leaves and settings.
