//! Masks the values of secret-named keys, credentials in URLs, and private keys.
//!
//! Names are found in the text, so that a file that cannot be parsed is masked too, and comments
//! with it. A masked file is still valid in its syntax.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use roadsign_model::MASK;

use super::named_values::{Scanner, Style};
use super::pattern;
use crate::{FileClass, classify};

static URL_CREDENTIALS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"://([^\x00-\x20/"'<>,]+(?:@[^\x00-\x20"'<>,@:.]+/[^\x00-\x20"'<>,@/]+)?)@"#)
});
static PRIVATE_KEY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----([A-Za-z0-9+/=\\ \t\n:,]+)"#)
});
/// Shows that a document's structure may hold a secret which no name does.
static STRUCTURED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"kind: *["']?Secret|(?:secrets|credentials):|[-{] *value:"#));
static OPTION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"--(?:[a-z]+-)*(?:token|password|secret|api-key)(?: +|["'], *["'])([^\x00-\x20"'$<{\[`-][^\x00-\x20"'`]*)"#,
    )
});

/// A line of a file of variables: blank, a comment, `NAME=value`, or a name to pass through.
static VARIABLE_LINE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?-u)\A[ \t]*(?:#|\z|(?:export +)?[A-Za-z_][\w.-]* *(?:=|\z))"));

/// The files that hold nothing but credentials, as the ends of their paths.
const CREDENTIAL_FILES: [&str; 5] =
    [".pgpass", ".htpasswd", "master.key", ".git-credentials", "pgpass.conf"];

/// Whether this value of a variable would be masked in a file.
pub fn is_secret(name: &str, value: &str) -> bool {
    matches!(mask_secrets(".env", &format!("{name}={value}")), Cow::Owned(it) if it.ends_with(&format!("={MASK}")))
}

/// `text` with its secrets masked and its lines kept. Source code is left as it is.
pub fn mask_secrets<'a>(path: &str, text: &'a str) -> Cow<'a, str> {
    if matches!(classify(path), FileClass::Source(_)) {
        return text.into();
    }
    let group = |found: regex::Captures<'_>| found.get(1).map(|group| group.range());
    let mut secrets: Vec<Range<usize>> = Vec::new();
    if memchr::memchr(b'@', text.as_bytes()).is_some() {
        secrets.extend(URL_CREDENTIALS.captures_iter(text).filter_map(group));
    }
    secrets.extend(PRIVATE_KEY.captures_iter(text).filter_map(group));
    let style = Style::of(path).or_else(|| holds_only_variables(text).then_some(Style::Line));
    if let Some(style) = style {
        secrets.extend(Scanner { text, style }.named_secrets());
    }
    if style == Some(Style::Yaml) && STRUCTURED.is_match(text) {
        secrets.extend(super::structure::secrets(text));
    }
    secrets.extend(style.iter().flat_map(|_| OPTION.captures_iter(text).filter_map(group)));
    if CREDENTIAL_FILES.iter().any(|ending| path.ends_with(ending)) {
        secrets.push(0..text.len());
    }
    if secrets.is_empty() { text.into() } else { replaced(text, secrets, style).into() }
}

/// Compose's `env_file` can have any name, so a file of variables is also known by its lines.
fn holds_only_variables(text: &str) -> bool {
    text.lines().all(|line| VARIABLE_LINE.is_match(line))
}

fn replaced(text: &str, mut secrets: Vec<Range<usize>>, style: Option<Style>) -> String {
    secrets.sort_by_key(|range| (range.start, std::cmp::Reverse(range.end)));
    let (mut masked, mut done) = (String::with_capacity(text.len()), 0);
    for range in secrets {
        let start = range.start.max(done);
        if start >= range.end {
            continue;
        }
        masked.push_str(&text[done..start]);
        let is_number = text[start..range.end].parse::<f64>().is_ok();
        let bare = is_number && style == Some(Style::Quoted) && !masked.ends_with(['"', '\'']);
        for line in text[start..range.end].split_inclusive('\n') {
            let content = line.trim();
            masked.push_str(&line[..line.len() - line.trim_start().len()]);
            if !content.is_empty() {
                let quote = if bare { "\"" } else { "" };
                let continues = if line.ends_with("\\\n") { "\\" } else { "" };
                let end = if line.ends_with('\n') { "\n" } else { "" };
                masked.extend([quote, MASK, quote, continues, end]);
            }
        }
        done = range.end;
    }
    masked + &text[done..]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `«…»` marks what must go. All else must stay.
    fn check(path: &str, marked: &str) {
        let expected = pattern("«[^»]*»").replace_all(marked, MASK);
        assert_eq!(mask_secrets(path, &marked.replace(['«', '»'], "")), expected);
    }

    #[test]
    fn yaml() {
        check("a.yml", "db:\n  password: «hunter2» # set it\n  host: db\n");
        check("a.yml", "password: &pw '«it''s»'\nagain: *pw\n");
        check("a.yml", "env:\n- name: API_TOKEN\n  value: \"«abc»\"\n- name: B\n  value: c\n");
        check("a.yml", "environment:\n  - DB_PASS=«a b»\n  - \"JWT_SECRET=«c»\"\n  - PORT=1\n");
        check("a.yml", "private_key: |\n  «one»\n\n  «two»\nnext: 1\n");
        check("a.yml", "passwords:\n  - «one»\n  - «two»\nnext: 1\n");
        check("a.yml", "a: { password: «x», user: y }\n");
        check("a.yml", "a: [DB_PASSWORD=«x»]\npassword: «a, b]»\nb: {token: ${T}}\n");
        check("a.yml", "a: ${API_TOKEN:-«abc»}\npassword: «${PW:abc}»\n");
        check("a.yml", "tokens: [«one», '«two»']\n# token: '«open»\nname: 'kept'\n");
        check("a.yml", "# old password: «hunter2»\n");
    }

    #[test]
    fn names_and_references_stay() {
        check("a.yml", "token:\n  image: token:1\n  url: http://token:3000/a\n");
        check("a.yml", "password: ${DB_PASSWORD}\nsecret: {{ .Values.secret }}\ntoken: false\n");
        check("package.json", r#"{"exports": {"./token": "./token.js"}}"#);
        check("Cargo.toml", "token = { path = \"../token\" }\n");
        check(
            "nginx.conf",
            "proxy_pass http://api;\nupstream token { server a; } # the token is here\n",
        );
        check("a.properties", "user-auth=http://auth:80\nzuul.routes.token=/token/**\n");
        check("settings.py", "PASSWORD = 'source code is not rewritten'\n");
    }

    #[test]
    fn a_kubernetes_secret_loses_every_value() {
        check("a.yaml", "kind: Secret\ndata:\n  a: «YQ==»\n---\nkind: ConfigMap\ndata:\n  a: b\n");
    }

    #[test]
    fn structure_shows_what_no_name_does() {
        check("a.yaml", "kind: List\nitems:\n- kind: Secret\n  stringData:\n    smtp: «x»\n");
        check("a.yaml", "env:\n- value: «x»\n  name: API_TOKEN\n- value: y\n  name: HOST\n");
        check("a.yaml", "secrets:\n  mail: «x»\n  db:\n    file: db.txt\n");
    }

    #[test]
    fn files_of_credentials_and_commands() {
        check(".pgpass", "«db:5432:shop:me:x»\n");
        check(".aws/credentials", "[default]\naws_secret_access_key = «x»\n");
        check(".envs/.production/.postgres", "POSTGRES_PASSWORD=«x»\nPOSTGRES_DB=shop\n");
        check("deploy/api-settings", "# For the API.\nPORT=1\n\nTZ\nDB_PASSWORD=«x»\n");
        check("notes.txt", "To sign in, set this:\nDB_PASSWORD=yours\n");
        check("a.yml", "command: run --token «abc» --port 1\n");
        check("a.properties", "db.password «x»\n");
        check("a.json", "{\"clientSecret\":\n  \"«x»\"}");
        check(".env", "URL=postgres://«app:p@ss/x»@db/app\n");
    }

    #[test]
    fn addresses_and_versions_stay() {
        check("a.yml", "PASSWORD_API: http://accounts/pw\n");
        check("package.json", r#"{"dependencies": {"js-tokens": "^9.0.1"}}"#);
    }

    #[test]
    fn other_syntaxes() {
        check(".env", "export API_KEY=\"«a b»\"\nDB_PASSWORD=«p#ss»\nHOST=db\n");
        check("a.json", r#"{"apiKey":"«a\"b»","tokens":["«c»","«d»"],"port":1}"#);
        check("package.json", r#"{"scripts": {"a": "env API_TOKEN=«abc» node a.js"}}"#);
        check("a.toml", "password = \"\"\"\n«one»\n\"\"\"\n");
        check("a.properties", "db.password=«one»\\\n  «two»\ndb.user=me\n");
        check("pom.xml", r#"<password>«x»</password><property name="apiKey" value="«y»"/>"#);
        check("Dockerfile", "ENV DB_PASSWORD «x»\nENV API_KEY=«y» \\\n  PORT=1\n");
        assert_eq!(mask_secrets("a.json", r#"{"pwd": 1234}"#), r#"{"pwd": "(masked)"}"#);
    }

    #[test]
    fn credentials_in_urls_and_private_keys() {
        check("a.yml", "url: postgres://«me:p@ss»@db:5432/shop\n");
        check("a.yml", "url: jdbc:mysql://db/shop?user=me&password=«x»&ssl=1\n");
        check("README.md", "Use amqp://«guest:guest»@rabbit or mail me@example.com.\n");
        check(
            "key.pem",
            "-----BEGIN PRIVATE KEY-----\n«QUJD»\n«REVG»\n-----END PRIVATE KEY-----\n",
        );
    }
}
