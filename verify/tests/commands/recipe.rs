use crate::ddc::{RECIPE, audit, toy};
use moth_verify::ddc::recipe::Recipe;
use std::path::Path;

fn parse(text: &str) -> anyhow::Result<Recipe> {
    Recipe::parse(text, Path::new("recipe.toml"))
}

#[test]
fn a_mistake_names_its_line_and_key() {
    for (right, wrong, line, key) in [
        ("version = 1", "version = 3\nnovelty = 1", 1, "version"),
        ("name = \"toycc\"", "name = toycc", 2, "name"),
        ("name = \"toycc\"", "name = \" \"", 2, "name"),
        ("name = \"toycc\"", "", 1, "name"),
        ("source =", "sorce =", 3, "sorce"),
        ("[\"notes\"]", "\"notes\"", 5, "exclude"),
        ("[\"notes\"]", "[\"../notes\"]", 5, "exclude"),
        ("inputs = []", "inputs = [\"*.o\"]", 6, "binary_inputs"),
        ("\"source\"", "{ tarball = \"a.tar\" }", 3, "sha256"),
        ("\"source\"", "{ tarball = \"a.tar\", sha256 = \"12\" }", 3, "64 hexadecimal"),
        ("timeout = 60", "path = \"build\"", 7, "path"),
        ("timeout = 60", "path = \"/\"", 7, "path"),
        ("timeout = 60", "path = \"/a/../b\"", 7, "path"),
        ("timeout = 60", "compiler = \"../cc\"", 7, "compiler"),
        ("timeout = 60", "tools = [\"\"]", 7, "tools"),
        ("timeout = 60", "finish = 1", 7, "finish"),
        ("60", "0", 7, "timeout"),
        ("FLAVOUR", "CC", 10, "environment.CC"),
        ("{ program = \"./first\" }", "\"gcc\"", 13, "first"),
        ("{ program = \"./first\" }", "{}", 13, "trusted.first"),
        ("\"./first\"", "\"gcc\", build = \"make\"", 13, "trusted.first"),
        ("program =", "programme =", 13, "programme"),
        ("[environment]", "[parent]\nsource = \".\"\n[environment]", 9, "build"),
    ] {
        let message = parse(&RECIPE.replacen(right, wrong, 1)).unwrap_err().to_string();
        assert!(message.starts_with(&format!("recipe.toml:{line}: ")) && message.contains(key), "{wrong}: {message}");
    }
}

#[test]
fn a_missing_program_or_source_names_its_line_and_key() {
    let toy = toy();
    toy.write("recipe.toml", RECIPE.replace("./first", "no-such-compiler"));
    audit(&toy, &[]).expect(2, "recipe.toml:13: `trusted.first.program`: there is no program");
    toy.write("recipe.toml", RECIPE.replace("\"source\"", "\"elsewhere\""));
    audit(&toy, &[]).expect(2, "recipe.toml:3: `source`: cannot read");
    audit(&toy, &["--source", "source"]).expect(0, "lead to the same");
}

#[test]
fn a_recipe_means_the_same_however_it_is_saved() {
    let meaning = |text: &str| Recipe { text: String::new(), ..parse(text).unwrap() };
    for saved in [format!("\u{feff}{RECIPE}"), RECIPE.replace('\n', "\r\n"), RECIPE.trim_end().replace(" = ", "\t=\t")]
    {
        assert_eq!(meaning(&saved), meaning(RECIPE));
    }
}

#[test]
fn stored_recipes_of_version_1_still_work() {
    let toy = toy();
    toy.write("recipe.toml", include_str!("../stored/recipe-v1.toml"));
    audit(&toy, &["suspect"]).expect(0, "byte for byte");
    let tcc = parse(include_str!("../stored/recipe-v1-tcc.toml")).unwrap();
    assert_eq!((tcc.trusted.len(), tcc.compiler.exclude.len(), tcc.compiler.compiler), (2, 2, None));
}

#[test]
fn the_recipes_that_we_ship_can_be_read() {
    for name in ["go", "tcc"] {
        let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../recipes/{name}.toml"));
        assert_eq!(Recipe::read(&file).unwrap().name, name);
    }
}
