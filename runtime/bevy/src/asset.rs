//! Loads tree files as assets.
//!
//! A game may have its own loader for `.ron` files, so the plugin cannot simply claim that extension. `TreeLoader`
//! claims none, and is chosen by asset type. But `load_folder` and the asset processor choose by extension alone,
//! so `RonLoader` is added for them if no other loader has claimed `ron`.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetLoader, AssetServer, LoadContext};
use bevy_reflect::TypePath;
use sortie::Source;

/// The text of one tree file. Mistakes in the text never make the asset fail to load: the engine reports them, and
/// keeps the last valid tree running.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct TreeAsset(pub Source);

/// The loader that claims no extension. Games' `.meta` files name it, so its type path must not change.
#[derive(TypePath)]
#[type_path = "sortie_bevy::asset"]
pub(crate) struct TreeLoader;

impl AssetLoader for TreeLoader {
    type Asset = TreeAsset;
    type Settings = ();
    type Error = std::io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> std::io::Result<TreeAsset> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(TreeAsset(Source::from_bytes(context.path().to_string(), bytes)))
    }
}

/// A [`TreeLoader`] that claims the extension `ron`.
#[derive(TypePath)]
#[type_path = "sortie_bevy::asset"]
struct RonLoader;

impl AssetLoader for RonLoader {
    type Asset = TreeAsset;
    type Settings = ();
    type Error = std::io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> std::io::Result<TreeAsset> {
        TreeLoader.load(reader, &(), context).await
    }

    fn extensions(&self) -> &[&str] {
        &["ron"]
    }
}

/// Registers [`RonLoader`], unless another loader has claimed `ron`. Call this after the game has added its
/// loaders.
pub(crate) fn claim_extension(server: &AssetServer) {
    // One poll is enough: the future is pending only if a loader for the extension has been preregistered.
    let owner =
        pin!(server.get_asset_loader_with_extension("ron")).poll(&mut Context::from_waker(Waker::noop()));
    if matches!(owner, Poll::Ready(Err(_))) {
        server.register_loader(RonLoader);
    }
}
