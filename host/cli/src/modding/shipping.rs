//! `fragbox pack` and `fragbox build`: modules for other people's servers.

use std::path::PathBuf;

use anyhow::{Result, bail};
use fragbox_kit::{Built, Project, Role, check_roles, replace_file};
use fragbox_server::{ModuleName, PluginError};

/// Checks that a module would load, so that its author hears of a refusal before an operator does.
fn shippable(module: &Built) -> Result<Vec<u8>> {
    if let Role::Plugin(name) = &module.role {
        plugin_name(name)?;
    }
    let wasm = module.slim()?;
    match fragbox_wasmtime::inspect(&wasm).refusal {
        Some(refusal) => bail!("{} would not load: {refusal}", module.name),
        None => Ok(wasm),
    }
}

pub fn plugin_name(name: &str) -> Result<ModuleName, PluginError> {
    name.parse().map_err(|_| PluginError::BadName(name.to_owned()))
}

/// With `split`, the modules that only a server runs are written beside the pk3.
pub fn pack(split: bool) -> Result<String> {
    let project = Project::find()?;
    let name = project.name()?;
    let modules = project.build_all(&[])?;
    check_roles(&modules)?;

    let mut files = Vec::new();
    let mut packed = Vec::new();
    let mut news = String::new();
    for module in &modules {
        let (path, wasm) = (module.role.path(), shippable(module)?);
        if split && module.role != Role::Cgame {
            replace_file(&project.folder().join(&path), &wasm)?;
            news += &format!("Wrote {path}, which clients cannot download\n");
            files.push(path);
        } else {
            packed.push((path, wasm));
        }
    }
    let paths: String = packed.iter().map(|(path, _)| format!("{path}, ")).collect();
    let pack = fragbox_kit::pack(packed, &project.assets())?;
    if !paths.is_empty() || pack.assets > 0 {
        let file = format!("{name}.pk3");
        replace_file(&project.folder().join(&file), &pack.bytes)?;
        news += &format!("Wrote {file} ({} KiB): {paths}assets: {}\n", pack.bytes.len().div_ceil(1024), pack.assets);
        files.push(file);
    }
    Ok(news + &how_to_serve(name, &modules, &files.join(" and ")))
}

fn how_to_serve(name: &str, modules: &[Built], files: &str) -> String {
    let load = |module: &Built| match &module.role {
        Role::Plugin(name) => Some(format!(" +plugin load {name} trust")),
        Role::Game | Role::Cgame => None,
    };
    let loads: Vec<_> = modules.iter().filter_map(load).collect();
    let (folder, settings) = if loads.len() == modules.len() {
        ("the game's folder, such as baseq3,".to_owned(), String::new())
    } else {
        (format!("a folder {name}"), format!(" +set fs_game {name} +set sv_allowDownload 1"))
    };
    format!(include_str!("packed.txt"), files = files, folder = folder, arguments = settings + &loads.concat())
}

pub fn build(output: Option<PathBuf>, cargo: &[String]) -> Result<String> {
    let project = Project::find()?;
    let write = |module: &Built| {
        let usual = project.target().join(if matches!(module.role, Role::Plugin(_)) { "plugins" } else { "mods" });
        let file = output.as_ref().unwrap_or(&usual).join(format!("{}.wasm", module.name));
        replace_file(&file, &shippable(module)?)?;
        Ok(format!("Wrote {}\n", file.display()))
    };
    project.build_all(cargo)?.iter().map(write).collect()
}
