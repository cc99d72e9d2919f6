//! Which files a module's import statements can mean.

use crate::files;
use crate::text::pattern;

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
