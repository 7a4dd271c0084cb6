//! Every block of the manual that is marked `rules` is a whole file, which must compile and pass its tests.

use crate::binary::{Desk, files_under, project};

#[test]
fn examples_run() {
    let mut examples = 0;
    for page in files_under(&project("docs")).into_iter().chain([project("README.md")]) {
        for block in std::fs::read_to_string(&page).unwrap().split("```rules\n").skip(1) {
            let desk = Desk::new();
            desk.write("example.rules", block.split("```").next().unwrap());
            for arguments in [&["check", "example.rules", "--strict"][..], &["test", "example.rules"]] {
                let outcome = desk.run(arguments, "");
                assert_eq!(outcome.status, 0, "{}: {outcome}", page.display());
            }
            examples += 1;
        }
    }
    assert!(examples >= 5);
}

#[test]
fn the_readme_shows_the_example_as_it_is() {
    let [readme, example] = ["README.md", "examples/dragons.rules"].map(|path| std::fs::read_to_string(project(path)).unwrap());
    assert!(readme.contains(&example));
}
