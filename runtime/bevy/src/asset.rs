//! Tree files as assets.

use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetLoader, LoadContext};
use bevy_reflect::TypePath;
use sortie::Source;

/// The text of one tree file. Loading it never fails for its contents: the engine reports their
/// mistakes, and keeps the last good tree running.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct TreeAsset(pub Source);

/// It claims no extension, as a game has other `.ron` files. Trees are loaded by their type.
#[derive(TypePath)]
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
