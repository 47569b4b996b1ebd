//! Sortie's stock trees and scenarios.
