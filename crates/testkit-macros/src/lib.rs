//! Whether a test is ignored is fixed when it is compiled, so these attributes look around then.

use std::env;
use std::path::{Path, PathBuf};

use proc_macro::{Literal, TokenStream, TokenTree};

/// A `#[test]` that reads the corpus.
#[proc_macro_attribute]
pub fn corpus_test(_: TokenStream, test: TokenStream) -> TokenStream {
    test_unless((!corpus().is_dir()).then(|| "the corpus is absent".into()), test)
}

/// A `#[test]` that runs outside programs: `#[program_test("ffmpeg", "ffprobe")]`.
/// It may stand above or below `#[corpus_test]`.
#[proc_macro_attribute]
pub fn program_test(programs: TokenStream, test: TokenStream) -> TokenStream {
    let mut names = programs.into_iter().filter_map(|token| match token {
        TokenTree::Literal(name) => Some(name.to_string().trim_matches('"').to_owned()),
        _ => None,
    });
    test_unless(names.find(|name| !installed(name)).map(|name| format!("{name} is not installed")), test)
}

/// Where the corpus should be, as a string.
#[proc_macro]
pub fn corpus_folder(_: TokenStream) -> TokenStream {
    let folder = Literal::string(&corpus().to_string_lossy());
    code(&format!("{{ {} {folder} }}", watch("GREENROOM_CORPUS")))
}

fn corpus() -> PathBuf {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    workspace.join(env::var_os("GREENROOM_CORPUS").unwrap_or_else(|| "../shared/corpus".into()))
}

fn installed(program: &str) -> bool {
    let file = format!("{program}{}", env::consts::EXE_SUFFIX);
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(|folder| folder.join(&file).is_file())
}

/// Makes cargo compile the caller again when `variable` changes.
fn watch(variable: &str) -> String {
    format!("const _: Option<&str> = option_env!({variable:?});")
}

fn test_unless(absence: Option<String>, test: TokenStream) -> TokenStream {
    let required = env::var_os("GREENROOM_REQUIRE_CORPUS").is_some_and(|value| value == "1");
    let mut head = watch("GREENROOM_CORPUS") + &watch("GREENROOM_REQUIRE_CORPUS");
    let attributes: String = (test.clone().into_iter())
        .take_while(|token| !matches!(token, TokenTree::Ident(_)))
        .map(|token| token.to_string())
        .collect();
    // Of two such attributes, the last adds `#[test]`.
    if !["corpus_test", "program_test"].iter().any(|other| attributes.contains(other)) {
        head += "#[test]";
    }
    let mut tokens = code(&head);
    if let Some(reason) = absence.filter(|_| !required && !attributes.contains("[ignore")) {
        // Behind the other attributes, where the second of ours can see it.
        let mut rest = test.into_iter().peekable();
        tokens.extend(std::iter::from_fn(|| rest.next_if(|token| !matches!(token, TokenTree::Ident(_)))));
        tokens.extend(code(&format!("#[ignore = {reason:?}]")));
        tokens.extend(rest);
    } else {
        tokens.extend(test);
    }
    tokens
}

fn code(source: &str) -> TokenStream {
    source.parse().expect("the source is our own")
}
