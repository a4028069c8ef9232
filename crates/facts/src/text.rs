//! A file's names and strings, each kept once.

use serde::{Deserialize, Serialize};

/// A name or string of one file: an index into its [`Texts`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Text(pub u32);

impl Text {
    /// The empty string, which every file has first.
    pub const EMPTY: Self = Self(0);
}

/// A name's hash: what is compared across files, in place of the name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct NameKey(pub u64);

impl NameKey {
    /// The key of `name`. It is FNV-1a because that can run at compile time.
    #[inline]
    pub const fn of(name: &str) -> Self {
        Self(0xcbf2_9ce4_8422_2325).then(name)
    }

    /// The top bits, which sort as the key does.
    #[inline]
    pub const fn rank(self) -> u16 {
        (self.0 >> 48) as u16
    }

    /// The key of this name with `more` appended.
    #[inline]
    pub const fn then(self, more: &str) -> Self {
        let bytes = more.as_bytes();
        let mut hash = self.0;
        let mut at = 0;
        while at < bytes.len() {
            hash = (hash ^ bytes[at] as u64).wrapping_mul(0x0100_0000_01b3);
            at += 1;
        }
        Self(hash)
    }
}

/// The strings of one file, in one buffer.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "StoredTexts")]
pub struct Texts {
    buffer: String,
    ends: Vec<u32>,
    /// Not stored: hashing again is cheaper than eight bytes a name on disk.
    #[serde(skip_serializing)]
    keys: Vec<NameKey>,
}

#[derive(Deserialize)]
struct StoredTexts {
    buffer: String,
    ends: Vec<u32>,
}

impl From<StoredTexts> for Texts {
    fn from(StoredTexts { buffer, ends }: StoredTexts) -> Self {
        let mut texts = Self { buffer, ends, keys: Vec::new() };
        let all = (0..texts.ends.len() as u32).map(Text);
        texts.keys = all.map(|text| NameKey::of(texts.get(text))).collect();
        texts
    }
}

impl Default for Texts {
    fn default() -> Self {
        Self { buffer: String::new(), ends: vec![0], keys: vec![NameKey::of("")] }
    }
}

impl Texts {
    /// Adds `text`, whose key is `key`. The caller sees to it that no string is added twice.
    pub fn push(&mut self, text: &str, key: NameKey) -> Text {
        self.buffer.push_str(text);
        self.ends.push(self.buffer.len() as u32);
        self.keys.push(key);
        Text(self.ends.len() as u32 - 1)
    }

    /// The string.
    #[inline]
    pub fn get(&self, text: Text) -> &str {
        let at = text.0 as usize;
        let start = at.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.buffer[start as usize..self.ends[at] as usize]
    }

    /// The string's key.
    #[inline]
    pub fn key(&self, text: Text) -> NameKey {
        self.keys[text.0 as usize]
    }

    /// How many strings there are.
    pub fn count(&self) -> usize {
        self.ends.len()
    }

    /// Makes room for about so many strings.
    pub fn with_room_for(strings: usize) -> Self {
        const USUAL_LENGTH: usize = 16;
        let mut texts = Self::default();
        texts.buffer.reserve(strings * USUAL_LENGTH);
        texts.ends.reserve(strings);
        texts.keys.reserve(strings);
        texts
    }

    /// Whether the file has a name or string with this key.
    pub fn contains(&self, key: NameKey) -> bool {
        self.keys.contains(&key)
    }
}
