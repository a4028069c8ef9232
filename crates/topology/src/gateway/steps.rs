//! What a rule asks of a request and does to its path, step by step.

use regex::Regex;

use super::MAX_PATH;

/// Something that is true of a request.
#[derive(Debug, Clone)]
pub(super) enum Condition {
    /// This expression finds a match in its path.
    Path(Regex),
    /// It has one of these verbs.
    Method(Vec<String>),
    /// It asks about a header, a query or a host, and so may go either way.
    Unknown,
    Not(Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

impl Condition {
    pub(super) const ALWAYS: Self = Self::All(Vec::new());

    pub(super) fn path(pattern: &str) -> Self {
        super::compile(pattern).map_or(Self::Unknown, Self::Path)
    }

    pub(super) fn method<'a>(verbs: impl IntoIterator<Item = &'a str>) -> Self {
        Self::Method(verbs.into_iter().map(str::to_ascii_uppercase).collect())
    }

    pub(super) fn negated(self) -> Self {
        Self::Not(Box::new(self))
    }

    /// None where a request's verb and path do not tell.
    fn holds(&self, method: &str, path: &str) -> Option<bool> {
        let settled_by = |all: &[Self], decisive: bool| {
            let each: Vec<_> = all.iter().map(|it| it.holds(method, path)).collect();
            match each.contains(&Some(decisive)) {
                true => Some(decisive),
                false => (!each.contains(&None)).then_some(!decisive),
            }
        };
        match self {
            Self::Path(pattern) => Some(pattern.is_match(path)),
            Self::Method(verbs) => (method != "ANY").then(|| verbs.iter().any(|it| it == method)),
            Self::Unknown => None,
            Self::Not(inner) => inner.holds(method, path).map(|it| !it),
            Self::All(all) => settled_by(all, false),
            Self::Any(all) => settled_by(all, true),
        }
    }
}

/// One change to a path.
#[derive(Debug, Clone)]
pub(super) struct Rewrite {
    pub(super) only_if: Condition,
    pub(super) pattern: Regex,
    pub(super) with: String,
}

impl Rewrite {
    /// `with` may name the groups of `pattern`.
    pub(super) fn new(pattern: &str, with: &str) -> Option<Self> {
        let (pattern, with) = (super::compile(pattern)?, super::replacement(with));
        Some(Self { only_if: Condition::ALWAYS, pattern, with })
    }

    /// Replaces the whole of any path in which `pattern` finds a match.
    pub(super) fn whole(pattern: &str, with: &str) -> Option<Self> {
        Self::new(&format!("^.*?(?:{pattern}).*$"), with)
    }

    pub(super) fn prefix(prefix: &str, with: &str) -> Option<Self> {
        Self::new(&format!("^{}", regex::escape(prefix)), &with.replace('$', "$$"))
    }

    /// Whether it applied.
    fn apply(&self, method: &str, path: &mut String) -> bool {
        let applies = path.len() <= MAX_PATH
            && self.only_if.holds(method, path) == Some(true)
            && self.pattern.is_match(path);
        if applies {
            *path = self.pattern.replace(path, &self.with).into_owned();
        }
        applies
    }
}

#[derive(Debug, Clone)]
pub(super) enum Step {
    /// The rule is passed over if this is false of the path as it now stands.
    Require(Condition),
    /// The first of these that applies.
    Rewrite(Vec<Rewrite>),
    /// If it applies, only `Restore` and `Finally` follow.
    RewriteAndStop(Rewrite),
    /// If it applies, a rule is chosen anew for the changed path.
    RewriteAndStartOver(Rewrite),
    /// The same, if any step before has changed the path.
    StartOverIfChanged,
    /// Goes back to the path that the client sent.
    Restore,
    Finally(Rewrite),
}

/// What steps come to.
pub(super) enum End {
    PassedOver,
    StartOver(String),
    Path(String),
}

/// Takes `path` through `steps`. `sent` is what the client asked for.
pub(super) fn run(steps: &[Step], method: &str, sent: &str, given: &str) -> End {
    let (mut path, mut has_stopped) = (given.to_owned(), false);
    for step in steps {
        match step {
            Step::Restore => sent.clone_into(&mut path),
            Step::Finally(rewrite) => _ = rewrite.apply(method, &mut path),
            _ if has_stopped => {}
            Step::Require(it) if it.holds(method, &rooted(&path)) == Some(false) => {
                return End::PassedOver;
            }
            Step::Rewrite(all) => _ = all.iter().any(|it| it.apply(method, &mut path)),
            Step::RewriteAndStop(rewrite) => has_stopped = rewrite.apply(method, &mut path),
            Step::RewriteAndStartOver(rewrite) if rewrite.apply(method, &mut path) => {
                return End::StartOver(rooted(&path));
            }
            Step::StartOverIfChanged if path != given => return End::StartOver(rooted(&path)),
            Step::Require(_) | Step::RewriteAndStartOver(_) | Step::StartOverIfChanged => {}
        }
    }
    End::Path(rooted(&path))
}

/// With one slash before it, and no query.
fn rooted(path: &str) -> String {
    format!("/{}", path.split('?').next().unwrap_or(path).trim_start_matches('/'))
}
