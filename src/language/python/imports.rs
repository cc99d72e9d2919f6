//! Which files a module's import statements can mean.

use crate::files;
use crate::text::pattern;

/// The first imports go on a command line.
const MOST_FIRST: usize = 32;
const LONGEST_NAME: usize = 32;

/// The paths that the imports in `text`, the module at `path`, may load.
pub(super) fn paths(path: &str, text: &str) -> Vec<String> {
    let statement = pattern!(r"(?:^|[;:])\s*(?:from\s+(\S+)\s+)?import\b([^;]*)");
    let mut paths = Vec::new();
    for line in logical_lines(text).iter().filter(|line| line.contains("import")) {
        for found in statement.captures_iter(line) {
            let package = found.get(1).map_or("", |package| package.as_str());
            let inner = package.trim_start_matches('.');
            let mut folder = if inner.len() < package.len() { path } else { "" };
            for _ in inner.len()..package.len() {
                folder = files::parent(folder);
            }
            let names =
                found[2].split([',', '(', ')']).filter_map(|name| name.split_whitespace().next());
            for name in names {
                let mut module = folder.to_owned();
                for part in inner.split('.').chain(name.split('.')).filter(|part| !part.is_empty())
                {
                    module = files::join(&module, part);
                    paths.extend([format!("{module}.py"), format!("{module}/__init__.py")]);
                }
            }
        }
    }
    paths
}

/// The modules that `text` imports before any code of its own can tell when that was done.
pub(super) fn first(text: &str) -> Vec<&str> {
    let remark = pattern!(r#"\A(?:\s+|#.*|"""(?s:.*?)"""|'''(?s:.*?)''')"#);
    let statement =
        pattern!(r"\A(?:from +([\w.]+) +import +(?:\([^)]*\)|[\w ,*]+)|import +([\w ,.]+))");
    let mut rest = text;
    let mut modules = Vec::new();
    while modules.len() < MOST_FIRST {
        if let Some(remark) = remark.find(rest) {
            rest = &rest[remark.end()..];
        } else if let Some(found) = statement.captures(rest) {
            let names = found.get(1).or(found.get(2)).map_or("", |names| names.as_str());
            let names = names.split(',').filter_map(|name| name.split_whitespace().next());
            modules
                .extend(names.take(MOST_FIRST).map(|name| &name[..name.len().min(LONGEST_NAME)]));
            rest = &rest[found[0].len()..];
        } else {
            break;
        }
    }
    modules
}

/// The lines without their comments. An import that goes on over several is one.
fn logical_lines(text: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    let mut in_brackets = false;
    let mut goes_on = false;
    for line in text.lines().filter_map(|line| line.split('#').next()) {
        let bare = line.trim_end().trim_end_matches('\\');
        match lines.last_mut() {
            Some(last) if goes_on => *last += &format!(" {bare}"),
            _ => lines.push(bare.to_owned()),
        }
        let opens = line.trim_start().starts_with("from ") && line.contains('(');
        in_brackets = (in_brackets || opens) && !line.contains(')');
        goes_on = in_brackets || line.trim_end().ends_with('\\');
    }
    lines
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_first_imports_end_at_the_first_other_code() {
        let text = "#!/bin/python\n\"\"\"Title\nimport no\n\"\"\"\r\nimport a as b, c.d  # import no\n\
                    from e import (f,\n  g)\nfrom h import *\nimported = 1\nimport late";
        assert_eq!(super::first(text), ["a", "c.d", "e", "h"]);
    }
}
