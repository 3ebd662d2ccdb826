//! What can be told from the text of a source file, without its compiler.

use std::io;
use std::path::Path;

use encoding_rs::{UTF_8, WINDOWS_1252};

/// The text of a file in UTF-8 or UTF-16, or failing that in Latin-1.
pub fn read(path: &Path) -> io::Result<String> {
    let bytes = std::fs::read(path)?;
    let encoding = if str::from_utf8(&bytes).is_ok() { UTF_8 } else { WINDOWS_1252 };
    // A byte-order mark overrides the encoding, and is dropped.
    Ok(encoding.decode(&bytes).0.into_owned())
}

/// The words and the punctuation of a language like C, without its comments and its strings.
pub fn tokens(mut text: &str) -> Vec<&str> {
    let is_letter = |character: char| character.is_alphanumeric() || matches!(character, '_' | '$');
    let after = |text: &str, skipped: usize, end: &str| {
        text[skipped..].find(end).map_or(text.len(), |at| skipped + at + end.len())
    };
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let length = match text.as_bytes() {
            [b'/', b'/', ..] => after(text, 2, "\n"),
            [b'/', b'*', ..] => after(text, 2, "*/"),
            [b'\'', b'\\', 0..=127, b'\'', ..] => 4,
            [b'\'', _, b'\'', ..] => 3,
            [b'"', ..] => string_length(text),
            _ if first.is_whitespace() => first.len_utf8(),
            _ => {
                let word = text.find(|next| !is_letter(next)).unwrap_or(text.len());
                tokens.push(&text[..word.max(first.len_utf8())]);
                word.max(first.len_utf8())
            }
        };
        text = &text[length..];
    }
    tokens
}

/// The length of the string that `text` starts with. One that is not closed ends with its line.
fn string_length(text: &str) -> usize {
    let mut bytes = text.bytes().enumerate().skip(1);
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' | b'\n' => return at + 1,
            _ => {}
        }
    }
    text.len()
}

/// The name of a Java file's public class, which the file must be named after.
pub fn public_class(text: &str) -> Option<&str> {
    let mut depth = 0;
    let mut is_public = false;
    for pair in tokens(text).windows(2) {
        match pair[0] {
            "{" => depth += 1,
            "}" => depth -= 1,
            "public" if depth == 0 => is_public = true,
            "class" | "interface" | "enum" | "record" if depth == 0 && is_public => {
                return Some(pair[1]).filter(|name| {
                    name.starts_with(|first: char| first.is_alphabetic() || first == '_')
                });
            }
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_public_class_is_found_in_any_layout() {
        for text in [
            "public class\nA {}",
            "/* public class B\n*/ // public class C\npublic\nfinal class A{}",
            "class H { public class I {} char c = '{'; String s = \"\\\"{\"; } public class A {}",
            "@SuppressWarnings({\"all\"}) public record A() {}",
        ] {
            assert_eq!(public_class(text), Some("A"), "{text}");
        }
        assert_eq!(public_class("class A { public static class B {} }"), None);
    }
}
