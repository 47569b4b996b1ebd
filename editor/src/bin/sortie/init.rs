//! `sortie init`

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use clap::Args;
use sortie::__private::count;

use crate::console::{Failure, Outcome, print, tell};

#[derive(Args)]
pub(crate) struct Init {
    /// The folder, which is made if need be
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl Init {
    pub(crate) fn run(self) -> Outcome {
        let mut written = 0;
        for source in sortie_trees::sources() {
            let path = self.folder.join(format!("{}.ron", source.name()));
            let parent = path.parent().unwrap_or(&self.folder);
            fs::create_dir_all(parent).map_err(Failure::writing(parent))?;
            match File::create_new(&path) {
                Err(cause) if cause.kind() == ErrorKind::AlreadyExists => {
                    tell(format_args!("kept {}, which exists", path.display()))
                }
                created => {
                    let result =
                        created.map_err(Failure::writing(&path))?.write_all(source.text().as_bytes());
                    // Half a file would be kept by the next `init`, as if it were the user's.
                    result.inspect_err(|_| drop(fs::remove_file(&path))).map_err(Failure::writing(&path))?;
                    written += 1;
                }
            }
        }
        print(format_args!("wrote {} to {}", count(written, "file"), self.folder.display()))
    }
}
