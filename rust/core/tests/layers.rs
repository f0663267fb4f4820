//! Each module uses only those before it, so that there is no cycle.

use std::fs;
use std::path::Path;

const LAYERS: [&str; 12] =
    ["error", "deadline", "system", "fitted", "text", "zim", "document", "page", "index", "query", "rank", "excerpt"];

fn source_of(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(folder) => folder.map(|file| source_of(&file.unwrap().path())).collect(),
        Err(_) => fs::read_to_string(path.with_extension("rs")).unwrap(),
    }
}

#[test]
fn no_module_uses_a_later_one() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    assert_eq!(source_of(&src.join("lib")).matches("pub mod ").count(), LAYERS.len(), "list the new module here");
    for (number, layer) in LAYERS.iter().enumerate() {
        let source = source_of(&src.join(layer));
        assert!(!source.contains("crate::{"), "{layer} must name each module that it uses after its own `crate::`");
        for later in &LAYERS[number + 1..] {
            assert!(!source.contains(&format!("crate::{later}")), "{layer} uses {later}");
        }
    }
}
