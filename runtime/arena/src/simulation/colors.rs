//! The colours of a battle. They suit the dark background of the editor's view.

use sortie::draw::Color;

pub(super) const TEXT: Color = Color::rgb(228, 233, 241);
pub(super) const MUTED: Color = Color::rgb(154, 165, 182);
pub(super) const ROCK: Color = Color::rgb(132, 122, 114);

pub(super) const FIRE: Color = Color::rgb(255, 150, 60);
pub(super) const FLAME: Color = Color::rgb(255, 236, 190);
pub(super) const SCRAMBLER: Color = Color::rgb(150, 255, 230);

pub(super) const GOOD: Color = Color::rgb(98, 211, 148);
pub(super) const HURT: Color = Color::rgb(224, 116, 124);
pub(super) const WARNING: Color = Color::rgb(240, 169, 82);
pub(super) const THREAT: Color = Color::rgb(255, 85, 96);
pub(super) const TARGET: Color = Color::rgb(255, 203, 87);
pub(super) const ACCENT: Color = Color::rgb(108, 178, 255);

const TEAMS: [(&str, Color); 6] = [
    ("blue", Color::BLUE),
    ("red", Color::RED),
    ("green", Color::GREEN),
    ("yellow", Color::YELLOW),
    ("purple", Color::PURPLE),
    ("cyan", Color::CYAN),
];

/// Returns each team's colour. A team that is named for a colour gets it, and the others share out the rest.
pub(super) fn of_teams(teams: &[String]) -> Vec<Color> {
    let is_taken = |color: &str| teams.iter().any(|team| team == color);
    let mut spare = TEAMS.iter().filter(|(name, _)| !is_taken(name)).chain(&TEAMS).cycle();
    let chosen =
        teams.iter().filter_map(|team| TEAMS.iter().find(|(name, _)| name == team).or_else(|| spare.next()));
    chosen.map(|&(_, color)| color).collect()
}

/// Returns the colour that is the fraction `share` of the way from `base` to `tint`.
pub(super) fn mix(base: Color, tint: Color, share: f32) -> Color {
    Color(std::array::from_fn(|part| {
        let (from, to) = (f32::from(base.0[part]), f32::from(tint.0[part]));
        (from + (to - from) * share).round() as u8
    }))
}
