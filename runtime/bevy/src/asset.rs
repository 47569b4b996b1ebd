//! Tree files as assets.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetLoader, AssetServer, LoadContext};
use bevy_reflect::TypePath;
use sortie::Source;

/// The text of one tree file. Loading it never fails for its contents: the engine reports their
/// mistakes, and keeps the last good tree running.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct TreeAsset(pub Source);

/// It claims no extension, as a game may have other `.ron` files. `.meta` files hold its name.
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

/// The same for `load_folder` and the asset processor, which go by a file's extension alone.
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

/// Takes the extension `ron`, unless some loader has it. Call it once the game has added its own.
pub(crate) fn claim_extension(server: &AssetServer) {
    // It is pending only for a loader that has been announced.
    let owner =
        pin!(server.get_asset_loader_with_extension("ron")).poll(&mut Context::from_waker(Waker::noop()));
    if matches!(owner, Poll::Ready(Err(_))) {
        server.register_loader(RonLoader);
    }
}
