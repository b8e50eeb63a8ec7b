//! The links in all of the repository's Markdown files. The test is in this crate because it is quick to build.

use std::fs;
use std::path::{Path, PathBuf};

/// The Markdown files under a folder, but for those in hidden folders, behind symbolic links and among build outputs.
fn pages(folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().to_string_lossy().into_owned();
        let kind = entry.file_type().unwrap();
        if kind.is_dir() && !name.starts_with('.') && !["target", "shared"].contains(&name.as_str()) {
            found.extend(pages(&entry.path()));
        } else if kind.is_file() && name.ends_with(".md") {
            found.push(entry.path());
        }
    }
    found
}

/// The paths in a page's `[text](path#part)` and `[label]: path` links. Code, fenced or inline, holds no links.
fn relative_links(page: &str) -> Vec<&str> {
    let mut targets = Vec::new();
    for prose in page.split("```").step_by(2).flat_map(|text| text.split('`').step_by(2)) {
        targets.extend(prose.split("](").skip(1).filter_map(|rest| rest.split([')', ' ']).next()));
        let definitions = prose.lines().filter_map(|line| line.strip_prefix('[')?.split_once("]: "));
        targets.extend(definitions.map(|(_, target)| target.trim()));
    }
    let paths = targets.into_iter().filter_map(|target| target.split('#').next());
    paths.filter(|path| !path.is_empty() && !path.contains(':')).collect()
}

#[test]
fn links_are_told_from_code_and_from_addresses() {
    let page = "[a](a.md#top) [`b`](../b.rs) ![c](c.png) [d](#top) [e](https://example.org) `f[0](x)`\n\
                ```\ng[0](y)\n```\n[h]: h.md\n";
    assert_eq!(relative_links(page), ["a.md", "../b.rs", "c.png", "h.md"]);
}

#[test]
fn every_relative_link_leads_to_a_file() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().find(|folder| folder.join("docs").is_dir()).unwrap();
    let pages = pages(root);
    assert!(pages.contains(&root.join("README.md")));
    let mut broken = Vec::new();
    for page in &pages {
        let text = fs::read_to_string(page).unwrap();
        for link in relative_links(&text) {
            if !page.parent().unwrap().join(link).exists() {
                broken.push(format!("{}: {link}", page.strip_prefix(root).unwrap().display()));
            }
        }
    }
    assert!(broken.is_empty(), "these links lead nowhere:\n{}", broken.join("\n"));
}
