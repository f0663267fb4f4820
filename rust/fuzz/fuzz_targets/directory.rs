//! Any bytes, as a ZIM file: scan it, index its titles and read its entries.
#![no_main]

use openzim_core::index::titles::TitleIndex;
use openzim_core::index::{Progress, Scratch};
use openzim_core::text::Language;
use openzim_core::zim::{Target, Zim};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let Ok(zim) = Zim::open(&[file.path().into()]) else { return };
    let _ = (zim.namespaces(), zim.find("A/Moon"));
    if let Ok(index) =
        TitleIndex::build(&zim, &Language::get("en"), &Scratch::new(&std::env::temp_dir()), &Progress::default())
    {
        index.starting_with("m", 5).unwrap();
        index.near("moon", 1).unwrap();
    }
    for id in 0..zim.entry_count.min(12) {
        if let Ok(Target::Stored { cluster, blob, .. }) = zim.entry(id).and_then(|e| zim.follow(e)).map(|e| e.target) {
            zim.blobs(cluster, &[(blob / 2, 1 << 20), (blob, 1 << 20)]);
        }
    }
});
