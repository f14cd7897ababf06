//! Renders the privacy notes to HTML, which the page embeds.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let output_directory = PathBuf::from(env::var("OUT_DIR")?);
    for name in ["privacy", "privacy.ja"] {
        let (path, mut html) = (format!("docs/{name}.md"), String::new());
        println!("cargo::rerun-if-changed={path}");
        pulldown_cmark::html::push_html(&mut html, pulldown_cmark::Parser::new(&fs::read_to_string(path)?));
        fs::write(output_directory.join(format!("{name}.html")), html)?;
    }
    Ok(())
}
