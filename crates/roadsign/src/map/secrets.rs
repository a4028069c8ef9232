//! Masks the secrets that are written into source code.
//!
//! The tools quote source as it is, a few lines at a time, to someone who has the checkout. A map
//! holds all of it and is passed around, so it also hides the literals that look like credentials.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use roadsign_extract::text::{is_secret, mask_secrets};
use roadsign_model::MASK;

const PASSWORDS: [&str; 7] =
    ["password", "passwd", "passphrase", "pass", "pwd", "secret", "secretkey"];
const SHORTEST_KEY: usize = 12;

/// A name, then a literal with no space or hole in it, as its value or as a variable's default.
static NAMED_LITERAL: LazyLock<Regex> = LazyLock::new(|| {
    let assigned = r#"["']?\]?(?:: *[&\w']+(?: \w+)?)? *(?::=|=>|=|:|\|\||\?\?) *"#;
    let pattern =
        format!(r#"(?-u)([\w.-]+)(?:{assigned}|(["']), *)[a-z]?["'`]([!#-&(-_a-z|~]+)["'`]"#);
    Regex::new(&pattern).expect("the pattern is fixed, and tested")
});

/// Source with its lines kept, and without its private keys, credentials in URLs and secret literals.
pub(super) fn masked_source(source: &str) -> String {
    let mask = |found: &Captures| {
        let (name, value) = (&found[1], &found[3]);
        // Two strings in a row are a default only after the name of a variable.
        let is_a_pair = found.get(2).is_some() && name.contains(char::is_lowercase);
        if is_a_pair || !could_open_something(name, value) || !is_secret(name, value) {
            return found[0].to_owned();
        }
        let (start, end) = found[0].split_at(found[0].len() - 1);
        [&start[..start.len() - value.len()], MASK, end].concat()
    };
    NAMED_LITERAL.replace_all(&mask_secrets("source.txt", source), mask).into_owned()
}

/// Code has many keys and tokens that open nothing, and many names that only speak of a password.
/// A password may be any word, while a key or a token is long and has digits.
fn could_open_something(name: &str, value: &str) -> bool {
    let plain = |text: &str| text.replace(|it: char| !it.is_alphanumeric(), "").to_lowercase();
    let (name, letters) = (plain(name), plain(value));
    let is_made_up = value.len() >= SHORTEST_KEY && value.contains(|it: char| it.is_ascii_digit());
    !value.starts_with('/')
        && !name.contains(&letters)
        && (is_made_up || PASSWORDS.iter().any(|ending| name.ends_with(ending)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_between_the_marks_goes_and_all_else_stays() {
        let marked = r#"
            SECRET_KEY = "«a*b9!c»"
            const dbPassword: string = '«opensesame»';
            const API_TOKEN: &'static str = "«t0k3n-of-some-length»";
            apiKey := `«k3y-of-some-length»`
            config = {"password": "«hunter2»", "user": "me2"}
            os.environ.get("JWT_SECRET", "«fallback»")
            process.env.JWT_SECRET || "«fallback»"
            connect("postgres://«me:pw»@db/shop")
            CONF_PASSWORD = "password"
            state_key = "battery_level"
            itemKey: "h6", forgotPassword: "/users/forgot", PASSWORD_TOO_WEAK = "5021"
            <PasswordStrength :value="typed" />
            fields = ["password", "email"]
            password_error = "Too short, by 2"
            token = f"{prefix}1"
            if password == "x1": pass
        "#;
        let expected = Regex::new("«[^»]*»").unwrap().replace_all(marked, MASK);
        assert_eq!(masked_source(&marked.replace(['«', '»'], "")), expected);
    }
}
