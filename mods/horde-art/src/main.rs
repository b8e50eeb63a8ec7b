//! Writes the horde mod's art as a pk3, or as a folder such as the `assets` that `fragbox pack` takes.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs, io};

fn write(to: &Path) -> io::Result<()> {
    let files = mod_horde_art::files();
    if to.extension().is_some_and(|extension| extension == "pk3") {
        return fs::write(to, fragbox_assets::write_pk3(files.iter().map(|(path, bytes)| (&**path, &**bytes)))?);
    }
    for (path, bytes) in files {
        let file = to.join(path);
        fs::create_dir_all(file.parent().unwrap_or(to))?;
        fs::write(file, bytes)?;
    }
    Ok(())
}

fn main() -> ExitCode {
    let [to] = &env::args_os().skip(1).map(PathBuf::from).collect::<Vec<_>>()[..] else {
        eprintln!("usage: mod-horde-art FILE.pk3 | FOLDER");
        return ExitCode::FAILURE;
    };
    if let Err(error) = write(to) {
        eprintln!("{}: {error}", to.display());
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
