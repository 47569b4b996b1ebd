//! `cargo godot`: builds the add-on, zips it, and copies it into Godot projects.

use std::collections::BTreeMap;
use std::env::{self, consts};
use std::error::Error;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

const USAGE: &str = "\
Usage: cargo godot [--debug] [PROJECT]...

Builds Sortie's add-on for this computer, zips it, and copies it into each PROJECT, which is a folder with a project.godot.

  --debug  Build sooner, and run slower";

/// The add-on's files, by their paths below `addons/sortie`.
type Files = BTreeMap<String, PathBuf>;

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    let (mut is_debug, mut projects) = (false, Vec::new());
    for argument in env::args_os().skip(1).map(PathBuf::from) {
        match argument.to_str() {
            Some("--debug") => is_debug = true,
            Some("-h" | "--help") => return Ok(writeln!(io::stdout(), "{USAGE}")?),
            Some(flag) if flag.starts_with('-') => {
                return Err(format!("unknown flag {flag}\n\n{USAGE}").into());
            }
            _ if argument.join("project.godot").is_file() => projects.push(argument),
            _ => {
                let folder = argument.display();
                return Err(
                    format!("{folder} has no project.godot; create the project in Godot first").into()
                );
            }
        }
    }
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().ok_or("this crate has been moved")?;
    let target = env::var_os("CARGO_TARGET_DIR").map_or_else(|| root.join("target"), PathBuf::from);
    let library = build(root, &target, is_debug)?;

    let mut files = Files::new();
    list(&root.join("addons/sortie"), "", &mut files)?;
    files.insert(format!("bin/{}-{}/{}", consts::OS, consts::ARCH, library_name()), library);
    files.extend(
        ["LICENSE-APACHE", "LICENSE-MIT"].map(|name| (name.to_owned(), root.join("../..").join(name))),
    );

    let archive = target.join("sortie.zip");
    zip(&files, &archive).map_err(|cause| format!("cannot write {}: {cause}", archive.display()))?;
    println!("Wrote {}", archive.display());
    for folder in projects.iter().map(|project| project.join("addons/sortie")) {
        install(&files, &folder).map_err(|cause| format!("cannot write {}: {cause}", folder.display()))?;
        println!("Wrote {}", folder.display());
    }
    Ok(())
}

fn library_name() -> String {
    format!("{}sortie_godot{}", consts::DLL_PREFIX, consts::DLL_SUFFIX)
}

/// Builds the native library, and returns its path.
fn build(root: &Path, target: &Path, is_debug: bool) -> Result<PathBuf, Box<dyn Error>> {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(["build", "--locked", "--manifest-path"]).arg(root.join("Cargo.toml"));
    cargo.arg("--target-dir").arg(target).args((!is_debug).then_some("--release"));
    if !cargo.status()?.success() {
        return Err("the library did not build".into());
    }
    Ok(target.join(if is_debug { "debug" } else { "release" }).join(library_name()))
}

fn list(folder: &Path, prefix: &str, files: &mut Files) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
        if entry.file_type()?.is_dir() {
            list(&entry.path(), &format!("{name}/"), files)?;
        } else {
            files.insert(name, entry.path());
        }
    }
    Ok(())
}

fn zip(files: &Files, archive: &Path) -> Result<(), Box<dyn Error>> {
    let mut zip = zip::ZipWriter::new(File::create(archive)?);
    for (name, path) in files {
        zip.start_file(format!("addons/sortie/{name}"), zip::write::SimpleFileOptions::default())?;
        io::copy(&mut File::open(path)?, &mut zip)?;
    }
    zip.finish()?;
    Ok(())
}

/// Copies the files into `folder`. Other platforms' libraries, and the ids that Godot has given to the files, stay.
fn install(files: &Files, folder: &Path) -> io::Result<()> {
    for (name, from) in files {
        let to = folder.join(name);
        fs::create_dir_all(to.parent().unwrap_or(folder))?;
        // Writing into a library that Godot has loaded would crash it, so each file is replaced by a new one.
        if to.exists() {
            fs::remove_file(&to)?;
        }
        fs::copy(from, to)?;
    }
    Ok(())
}
