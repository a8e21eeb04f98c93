//! Imports run one way, as docs/code.md says.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// For each file, by its module path, the paths that its code names. Tests and comments are left out.
fn collect(folder: &Path, module: &[String], named: &mut BTreeMap<Vec<String>, Vec<Vec<String>>>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let own =
            if name == "mod" { module.to_vec() } else { [module, std::slice::from_ref(&name)].concat() };
        if ["tests", "lib", "main"].contains(&&*name) {
            continue;
        } else if path.is_dir() {
            collect(&path, &own, named);
            continue;
        }
        let text = fs::read_to_string(path).unwrap();
        let code =
            text.split("mod tests {").next().unwrap().lines().filter_map(|line| line.split("//").next());
        let code = code.collect::<String>().replace(", ", ",");
        let mut paths = Vec::new();
        for word in code.split(|c: char| !c.is_alphanumeric() && !"_:{,".contains(c)) {
            let (stem, last) = word.split_once("::{").unwrap_or((word, ""));
            let (start, rest) = match stem.split_once("::").unwrap_or((stem, "")) {
                ("crate", rest) => (&own[..0], rest),
                ("super", rest) => (&own[..own.len() - 1], rest),
                _ => continue,
            };
            for last in last.split(',') {
                let steps = rest.split("::").chain([last]).filter(|step| !step.is_empty()).map(String::from);
                paths.push(start.iter().cloned().chain(steps).collect());
            }
        }
        named.insert(own, paths);
    }
}

#[test]
fn modules_use_only_the_floors_below_them_and_siblings_form_no_cycle() {
    let (manual, mut named) = (fs::read_to_string("docs/code.md").unwrap(), BTreeMap::new());
    collect(Path::new("src"), &[], &mut named);
    let floor = |name: &str| {
        let is_listed = |line: &str| {
            line.starts_with('|')
                && ["/`", ".rs`"].iter().any(|end| line.contains(&format!("`src/{name}{end}")))
        };
        manual.lines().position(is_listed).unwrap_or_else(|| panic!("{name} is not a floor in docs/code.md"))
    };
    let mut edges = BTreeSet::new();
    for (from, to) in named.iter().flat_map(|(from, paths)| paths.iter().map(move |to| (from, to))) {
        let Some(parting) = from.iter().zip(to).position(|(a, b)| a != b) else { continue };
        assert!(parting > 0 || floor(&from[0]) <= floor(&to[0]), "{from:?} uses {to:?}, which is above it");
        edges.insert((&from[..=parting], &to[..=parting]));
    }
    assert!(edges.len() > 100);
    // Whatever uses nothing is on no cycle.
    while let Some(&edge) = edges.iter().find(|(_, to)| edges.iter().all(|(from, _)| from != to)) {
        edges.remove(&edge);
    }
    assert!(edges.is_empty(), "these lead into a cycle: {edges:?}");
}
