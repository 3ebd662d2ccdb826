//! What can be told from the text of a source file, without its compiler.

use std::io;
use std::path::Path;

use encoding_rs::UTF_8;

use super::script::first_bytes;

/// The text of a file, which is in UTF-8 unless its byte-order mark says otherwise. What is
/// malformed, such as Latin-1 in a comment, becomes U+FFFD.
pub fn read(path: &Path) -> io::Result<String> {
    Ok(UTF_8.decode(&std::fs::read(path)?).0.into_owned())
}

/// Whether a file starts with the byte-order mark of UTF-16, which most compilers cannot read.
pub fn is_utf16(path: &Path) -> bool {
    matches!(first_bytes(path)[..], [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..])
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

/// The text of Python, or else of a language like C, without its comments. Python's long strings
/// count as comments, and other strings stay, since an import may name its file in one.
pub fn without_comments(mut text: &str, is_python: bool) -> String {
    let comments = match is_python {
        true => &[("#", "\n"), ("\"\"\"", "\"\"\""), ("'''", "'''")][..],
        false => &[("//", "\n"), ("/*", "*/")],
    };
    let mut code = String::new();
    while let Some(first) = text.chars().next() {
        if let Some((opening, closing)) = comments.iter().find(|pair| text.starts_with(pair.0)) {
            text = text[opening.len()..].split_once(closing).map_or("", |(_, rest)| rest);
            code.push('\n');
            continue;
        }
        let length = if first == '"' { string_length(text) } else { first.len_utf8() };
        let (kept, rest) = text.split_at(length);
        // Python imports nothing by a string.
        code += if is_python && first == '"' { "\n" } else { kept };
        text = rest;
    }
    code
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
