//! Choosing where to land.

use sortie::{Action, Context, Leaf};

use crate::geometry::Hull;
use crate::{Cockpit, DroneHost, Landing, LandingPhase, Space};

/// Keeps the home carrier until it is lost, and then takes the nearest friendly one. Fails if there is none.
#[derive(Clone, Debug, Leaf)]
#[leaf(group = "Return to base")]
#[non_exhaustive]
pub struct ChooseHome;

impl<H: DroneHost> Action<H> for ChooseHome {
    fn act(&self, cx: &mut Context<H>) -> bool {
        if home_hull(cx.world, cx.agent.pilot()).is_none() {
            let (ship, pilot) = cx.agent.split();
            pilot.set_home(cx.world.nearest_carrier(&ship.body));
        }
        let home = cx.agent.pilot().home;
        cx.explain(|| home.map_or("no friendly carrier".to_owned(), |home| format!("home is {home}")));
        home.is_some()
    }
}

/// Takes the home carrier's landing zone with the nearest approach point, once. A busy carrier may
/// then give the ship another. Fails without a home.
#[derive(Clone, Debug, Leaf)]
#[leaf(group = "Return to base")]
#[non_exhaustive]
pub struct ChooseLandingZone;

impl<H: DroneHost> Action<H> for ChooseLandingZone {
    fn act(&self, cx: &mut Context<H>) -> bool {
        let (ship, pilot) = cx.agent.split();
        if pilot.landing.is_none()
            && let Some(hull) = home_hull(cx.world, pilot)
        {
            let at = hull.frame.to_local(ship.body.at);
            let distances = hull.shape.zones.iter().map(|zone| zone.approach.distance_squared(at));
            let nearest = distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
            pilot.landing = nearest.map(|(zone, _)| Landing { zone, phase: LandingPhase::Inbound });
            pilot.awaits_zone = true;
        }
        let landing = pilot.landing;
        cx.explain(|| {
            landing.map_or("no zone to choose".to_owned(), |landing| format!("zone {}", landing.zone))
        });
        landing.is_some()
    }
}

pub(super) fn home_hull<'w>(world: &'w (impl Space + ?Sized), pilot: &crate::Pilot) -> Option<Hull<'w>> {
    world.hull(&world.contact(pilot.home?)?)
}
