//! Files that are empty, cut, damaged or not what their names say.

use std::fs;
use std::path::Path;

use bratec::Position;
use bratec::internals::tablebase::folders::{Format, find_tables};
use bratec::internals::tablebase::syzygy::Syzygy;
use bratec::internals::tablebase::{Dtm, Material, Tablebases};
use fastrand::Rng;

use crate::endings::sample;
use crate::{common, solved};

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

fn set_both_paths(folders: &str) -> (Tablebases, Vec<String>) {
    let mut tablebases = Tablebases::default();
    let lines = [tablebases.set_syzygy_path(folders), tablebases.set_gaviota_path(folders)].concat();
    (tablebases, lines)
}

#[test]
fn each_unusable_file_is_named_once_with_its_cause() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("KQvK.rtbw", 0, "it is empty"),
        ("KRvK.rtbw", 100, "it is cut short"),
        ("kpvk.RTBZ", 80, "it is not the table"),
        ("KQvK (1).rtbw", 80, "no table has this name"),
        ("kqk.gtb.cp4", 20, "it is cut short"),
        ("kpk.gtb.cp4", 2000, "it is not the table"),
        ("krk.gtb", 2000, "it is cut short"),
    ];
    for (name, len, _) in files {
        fs::write(folder.path().join(name), vec![b'x'; len]).unwrap();
    }
    fs::write(folder.path().join("kqk.gtb.cp2"), "").unwrap();
    fs::create_dir(folder.path().join("KNvK.rtbw")).unwrap();

    let (tablebases, lines) = set_both_paths(&format!("{0};{0}/.;{0}/gone", text(folder.path())));
    let count = |part: &str| lines.iter().filter(|line| line.contains(part)).count();
    for (name, _, cause) in files.into_iter().chain([("KNvK.rtbw", 0, "it is not a file")]) {
        assert_eq!(count(&format!("{name} is left out: {cause}")), 1, "{name} in {lines:#?}");
    }
    assert_eq!([count("only .cp4 is read"), count("cannot read the folder"), count("found 0 ")], [1, 2, 2]);
    assert_eq!(tablebases.probe(&"k7/8/2K5/8/8/8/8/7R w - - 0 1".parse().unwrap(), 9), None);
    assert!(tablebases.take_warnings().is_empty());
}

#[test]
fn a_sound_copy_stands_in_for_a_damaged_one_until_the_path_is_cleared() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("krk.gtb"), "").unwrap();
    let (mut tablebases, _) = set_both_paths(&format!("{}:{}", text(folder.path()), text(&solved::FOLDER)));
    let position: Position = "k7/8/2K5/8/8/8/8/7R w - - 0 1".parse().unwrap();
    assert_eq!(tablebases.dtm(&position), Some(Dtm::MateIn(3)));
    assert!(tablebases.set_gaviota_path("<empty>").is_empty());
    assert_eq!(tablebases.dtm(&position), None);
}

#[test]
#[cfg(unix)]
fn a_file_that_is_cut_while_in_use_is_named_and_left_out() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("krk.gtb");
    let position: Position = "k7/8/2K5/8/8/8/8/7R w - - 0 1".parse().unwrap();
    let sound = fs::read(solved::FOLDER.join("krk.gtb")).unwrap();
    // Only the first two cuts take away whole pages.
    for len in [0, sound.len() / 2, sound.len() - 100] {
        fs::write(&path, &sound).unwrap();
        let (tablebases, _) = set_both_paths(text(folder.path()));
        assert_eq!(tablebases.dtm(&position), Some(Dtm::MateIn(3)));
        fs::File::options().write(true).open(&path).unwrap().set_len(len as u64).unwrap();
        assert_eq!([tablebases.dtm(&position), tablebases.dtm(&position)], [None; 2]);
        let warning = format!("{} is left out: it was shortened or overwritten while in use", path.display());
        assert_eq!(tablebases.take_warnings(), [warning]);
    }
}

/// A copy with one byte changed, more often than not in the header.
fn mutated(sound: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = sound.to_vec();
    let reach = [32, 256, 2048, usize::MAX][rng.usize(..4)].min(bytes.len());
    bytes[rng.usize(..reach)] ^= rng.u8(1..);
    bytes
}

#[test]
#[ignore = "needs BRATEC_TEST_DATA"]
fn a_small_syzygy_file_is_refused_for_any_changed_byte_or_cut() {
    let (folder, mut rng) = (tempfile::tempdir().unwrap(), Rng::with_seed(8));
    for name in ["KBvK.rtbw", "KRvK.rtbw", "KPvK.rtbz", "KBBvK.rtbw"] {
        let (sound, path) =
            (fs::read(common::test_data("syzygy").join(name)).unwrap(), folder.path().join(name));
        for round in 0..60 {
            let cut = || sound[..(16 + 64 * round) % (sound.len() - 1)].to_vec();
            fs::write(&path, if round % 3 == 0 { cut() } else { mutated(&sound, &mut rng) }).unwrap();
            let lines = Tablebases::default().set_syzygy_path(text(folder.path()));
            assert!(lines.len() == 2 && lines[0].contains(name), "{lines:?}");
        }
        fs::remove_file(path).unwrap();
    }
}

/// Large files go without the checksum, so the reader alone has to survive what is in them.
#[test]
#[ignore = "needs BRATEC_TEST_DATA"]
fn unverified_syzygy_files_never_crash_the_reader() {
    let (folder, mut rng) = (tempfile::tempdir().unwrap(), Rng::with_seed(9));
    let mut noticed = 0;
    for name in
        ["KRvK.rtbw", "KPvK.rtbw", "KPvK.rtbz", "KBBvK.rtbw", "KPPvK.rtbz", "KPvKP.rtbw", "KRvKN.rtbz"]
    {
        let (sound, path) =
            (fs::read(common::test_data("syzygy").join(name)).unwrap(), folder.path().join(name));
        let positions = sample(&[Material::from_name(&name[..name.len() - 5], 4).unwrap()], 40, 10);
        fs::write(&path, &sound).unwrap();
        let folders = format!("{};{}", text(folder.path()), crate::folder("syzygy"));
        let files = find_tables(&folders, &Format::SYZYGY, &mut Vec::new());
        for _ in 0..200 {
            fs::write(&path, mutated(&sound, &mut rng)).unwrap();
            let syzygy = Syzygy::new(files.clone(), 0);
            for position in &positions {
                syzygy.wdl(position).and_then(|wdl| syzygy.dtz(position, wdl));
            }
            let warnings: Vec<_> =
                syzygy.wdl_tables.take_warnings().chain(syzygy.dtz_tables.take_warnings()).collect();
            assert!(warnings.iter().filter(|line| line.contains(name)).count() <= 1, "{warnings:?}");
            noticed += warnings.len();
        }
        fs::remove_file(path).unwrap();
    }
    assert!(noticed > 100, "{noticed}");
}

#[test]
#[ignore = "needs BRATEC_TEST_DATA"]
fn a_damaged_gaviota_file_gives_no_wrong_answer_and_is_named_once() {
    let (folder, mut rng) = (tempfile::tempdir().unwrap(), Rng::with_seed(11));
    let (reference, sound) = (crate::gaviota(), fs::read(common::test_data("gaviota/kqk.gtb.cp4")).unwrap());
    let positions = sample(&[Material::from_name("kqk", 3).unwrap()], 60, 12);
    let mut noticed = 0;
    for _ in 0..300 {
        fs::write(folder.path().join("kqk.gtb.cp4"), mutated(&sound, &mut rng)).unwrap();
        let (tablebases, mut lines) = set_both_paths(text(folder.path()));
        let answers: Vec<_> = positions.iter().map(|position| tablebases.dtm(position)).collect();
        assert!(positions.iter().zip(&answers).all(|(it, dtm)| dtm.is_none() || *dtm == reference.dtm(it)));
        lines.extend([tablebases.take_warnings(), tablebases.take_warnings()].concat());
        let named = lines.iter().filter(|line| line.contains("kqk.gtb.cp4")).count();
        assert_eq!(named, usize::from(answers.contains(&None)));
        noticed += named;
    }
    assert!(noticed > 150, "{noticed}");
}
