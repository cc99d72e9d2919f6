//! Packs `fixtures/` into the binary, and names the targets whose kernel we can talk to.

use std::fmt::Write as _;
use std::path::{Path, PathBuf};
use std::{env, fs};

use walkdir::WalkDir;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rustc-check-cfg=cfg(linux_kernel, fuzzing)");
    let arch = env::var("CARGO_CFG_TARGET_ARCH")?;
    if env::var("CARGO_CFG_TARGET_OS")? == "linux" && ["x86_64", "aarch64"].contains(&&*arch) {
        println!("cargo::rustc-cfg=linux_kernel");
    }

    println!("cargo::rerun-if-changed=fixtures");
    let root = Path::new("fixtures");
    let mut table = String::from("&[\n");
    let mut bytes = Vec::new();
    let walk = WalkDir::new(root).sort_by(|a, b| a.file_name().cmp(b.file_name()));
    // Students get this binary, so the sample solutions stay out of it.
    for entry in walk.into_iter().filter_entry(|entry| entry.file_name() != "submissions") {
        let entry = entry?;
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(root)?.to_string_lossy().replace('\\', "/");
            let start = bytes.len();
            bytes.extend(fs::read(entry.path())?);
            writeln!(table, "({name:?}, {start}, {}),", bytes.len())?;
        }
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("bundled.rs"), table + "]")?;
    fs::write(out.join("bundled.bin"), bytes)?;
    Ok(())
}
