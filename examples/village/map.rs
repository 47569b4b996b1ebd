//! The village's buildings, and how to see past them and walk round them. All lengths are in metres.

use glam::{Vec2, vec2};

/// Where the chest stands in the hall.
pub(crate) const CHEST: Vec2 = vec2(1.5, 42.0);
/// Where the thief starts, and where the chest is lost.
pub(crate) const WOODS: Vec2 = vec2(0.0, -25.0);

/// The barrels round the square, behind which a guard can take cover.
pub(crate) const BARRELS: [Vec2; 6] =
    [vec2(-6.0, -2.0), vec2(-3.0, 3.0), vec2(3.0, 3.0), vec2(6.0, -2.0), vec2(3.0, -7.0), vec2(-3.0, -7.0)];

/// The distance that walkers keep from walls. Paths turn at twice this distance.
const CLEARANCE: f32 = 0.3;

/// A building or a stretch of wall, which blocks walking and sight.
pub(crate) struct Wall {
    pub(crate) name: Option<&'static str>,
    pub(crate) min: Vec2,
    pub(crate) max: Vec2,
}

const fn wall(name: Option<&'static str>, min: [f32; 2], max: [f32; 2]) -> Wall {
    Wall { name, min: Vec2::from_array(min), max: Vec2::from_array(max) }
}

pub(crate) const VILLAGE: Map = Map {
    walls: &[
        wall(Some("cottage"), [-22.0, -18.5], [-15.0, -15.0]),
        wall(Some("mill"), [-27.0, -11.0], [-21.0, -5.0]),
        wall(Some("barracks"), [-43.0, 6.0], [-36.0, 14.0]),
        wall(Some("store"), [-15.0, 10.0], [-8.0, 16.0]),
        wall(Some("smithy"), [17.0, -4.0], [24.0, 3.0]),
        wall(Some("barn"), [-18.0, 23.0], [-9.0, 31.0]),
        wall(Some("chapel"), [9.0, 24.0], [18.0, 32.0]),
        wall(Some("tower"), [21.0, 57.0], [26.0, 62.0]),
        // The palisade, with a gate in the middle.
        wall(None, [-30.0, -21.0], [-3.0, -20.0]),
        wall(None, [3.0, -21.0], [28.0, -20.0]),
        // The hall, with a front door and a back door.
        wall(None, [-8.0, 36.0], [-2.0, 37.0]),
        wall(None, [2.0, 36.0], [8.0, 37.0]),
        wall(None, [-8.0, 36.0], [-7.0, 50.0]),
        wall(None, [7.0, 36.0], [8.0, 46.0]),
        wall(None, [-8.0, 49.0], [5.0, 50.0]),
    ],
};

impl Wall {
    /// Returns the wall's lowest and highest corners, moved outwards by `margin`.
    fn grown(&self, margin: f32) -> (Vec2, Vec2) {
        (self.min - margin, self.max + margin)
    }

    /// Returns the fraction of the way at which a line first comes within `margin` of the wall.
    fn hit(&self, from: Vec2, to: Vec2, margin: f32) -> Option<f32> {
        let (min, max) = self.grown(margin);
        let (a, b) = ((min - from) / (to - from), (max - from) / (to - from));
        let (enters, leaves) = (a.min(b).max_element().max(0.0), a.max(b).min_element().min(1.0));
        (enters < leaves).then_some(enters)
    }

    fn is_too_near(&self, spot: Vec2) -> bool {
        let (min, max) = self.grown(CLEARANCE);
        spot.cmpge(min).all() && spot.cmple(max).all()
    }
}

/// The default map is open ground.
#[derive(Default)]
pub(crate) struct Map {
    pub(crate) walls: &'static [Wall],
}

impl Map {
    pub(crate) fn can_see(&self, from: Vec2, to: Vec2) -> bool {
        self.is_clear(from, to, 0.0)
    }

    /// Returns the point at which a look towards `to` meets a wall, or else `to`.
    pub(crate) fn end_of_sight(&self, from: Vec2, to: Vec2) -> Vec2 {
        from.lerp(to, self.walls.iter().filter_map(|wall| wall.hit(from, to, 0.0)).fold(1.0, f32::min))
    }

    /// Returns `spot` if somebody can stand there, or else a place beside the wall that it is in.
    pub(crate) fn free_spot(&self, spot: Vec2) -> Vec2 {
        let beside = self.walls.iter().filter(|wall| wall.is_too_near(spot)).flat_map(|wall| {
            let (min, max) = wall.grown(2.0 * CLEARANCE);
            [spot.with_x(min.x), spot.with_x(max.x), spot.with_y(min.y), spot.with_y(max.y)]
        });
        let free = beside.filter(|&place| !self.walls.iter().any(|wall| wall.is_too_near(place)));
        free.min_by(|a, b| a.distance(spot).total_cmp(&b.distance(spot))).unwrap_or(spot)
    }

    /// Returns the points of the shortest walk between two free spots, including both.
    ///
    /// A shortest walk turns only at the corners of walls, so this is an A* search over those corners.
    pub(crate) fn path(&self, from: Vec2, to: Vec2) -> Option<Vec<Vec2>> {
        if self.is_clear(from, to, CLEARANCE) {
            return Some(vec![from, to]);
        }
        let corners = self.walls.iter().flat_map(|wall| {
            let (min, max) = wall.grown(2.0 * CLEARANCE);
            [min, min.with_x(max.x), max, max.with_x(min.x)]
        });
        let mut unvisited: Vec<Vec2> = corners.chain([to]).collect();
        // Each open walk has its length, its last point, and the points before that.
        let mut open = vec![(0.0, from, Vec::new())];
        loop {
            let estimate = |index: usize| -> f32 { open[index].0 + open[index].1.distance(to) };
            let best = (0..open.len()).min_by(|&a, &b| estimate(a).total_cmp(&estimate(b)))?;
            let (length, last, mut points) = open.swap_remove(best);
            points.push(last);
            if last == to {
                return Some(points);
            }
            unvisited.retain(|&point| point != last);
            open.retain(|walk| walk.1 != last);
            for &next in unvisited.iter().filter(|&&next| self.is_clear(last, next, CLEARANCE)) {
                open.push((length + last.distance(next), next, points.clone()));
            }
        }
    }

    fn is_clear(&self, from: Vec2, to: Vec2, margin: f32) -> bool {
        self.walls.iter().all(|wall| wall.hit(from, to, margin).is_none())
    }
}
