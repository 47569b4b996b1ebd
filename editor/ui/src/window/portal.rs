//! Reads the desktop's dark or light preference from the XDG portal, because winit does not report it on X11 or
//! Wayland.

use egui::{Context, Theme};
use futures_lite::StreamExt;
use zbus::zvariant::{OwnedValue, Value};
use zbus::{Connection, Proxy};

const SETTING: (&str, &str) = ("org.freedesktop.appearance", "color-scheme");

/// Starts a thread that keeps egui's fallback theme equal to the desktop's. Without a portal, the theme stays dark.
pub(super) fn follow_theme(ctx: Context) {
    std::thread::spawn(move || futures_lite::future::block_on(listen(&ctx)));
}

async fn listen(ctx: &Context) -> zbus::Result<()> {
    let take = |scheme: OwnedValue| {
        ctx.options_mut(|options| options.fallback_theme = theme_of(&scheme));
        ctx.request_repaint();
    };
    let (bus, portal) = (Connection::session().await?, "org.freedesktop.portal.Desktop");
    let settings =
        Proxy::new(&bus, portal, "/org/freedesktop/portal/desktop", "org.freedesktop.portal.Settings")
            .await?;
    let mut changes =
        settings.receive_signal_with_args("SettingChanged", &[(0, SETTING.0), (1, SETTING.1)]).await?;
    take(settings.call("Read", &SETTING).await?);
    while let Some(change) = changes.next().await {
        take(change.body().deserialize::<(String, String, OwnedValue)>()?.2);
    }
    Ok(())
}

/// Converts the portal's value: 1 is dark and 2 is light. 0 means no preference, which GNOME reports for its light
/// style.
fn theme_of(scheme: &Value) -> Theme {
    match scheme {
        Value::Value(inner) => theme_of(inner),
        Value::U32(0 | 2) => Theme::Light,
        _ => Theme::Dark,
    }
}
