//! Chooses what of `fixtures/` goes into the binary, and names the targets whose kernel we can talk to.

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
    let copy = PathBuf::from(env::var("OUT_DIR")?).join(root);
    if copy.exists() {
        fs::remove_dir_all(&copy)?;
    }
    // Students get this binary, so the sample solutions stay out of it.
    for entry in
        WalkDir::new(root).into_iter().filter_entry(|entry| entry.file_name() != "submissions")
    {
        let entry = entry?;
        let target = copy.join(entry.path().strip_prefix(root)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(target)?;
        } else {
            fs::copy(entry.path(), target)?;
        }
    }
    Ok(())
}
