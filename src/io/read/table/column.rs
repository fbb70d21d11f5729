//! What a header says about its column.

/// What pandas calls its index once it has read it back. It writes the name blank.
pub(super) const UNNAMED: &str = "Unnamed: 0";

#[derive(Clone, Default)]
pub(super) struct Column {
    /// Empty without a header.
    pub name: String,
    pub is_text: bool,
    /// Whether its numbers are an array's booleans.
    pub is_flag: bool,
    /// Whether its name [suggests ids](Self::suggests_ids), and no two of its cells are the same.
    pub is_unique: bool,
}

impl Column {
    /// Whether the name is one of `names`, which spaces part.
    pub fn is_called(&self, names: &str) -> bool {
        names.split(' ').any(|name| name == key(&self.name))
    }

    /// Lower for a surer name of ids.
    pub fn id_rank(&self) -> Option<usize> {
        const IDS: &str = "id nodeid vertexid pointid nid vid node vertex index idx no nr # unnamed:0";
        IDS.split(' ')
            .position(|name| name == key(&self.name))
            .or(self.is_unique.then_some(usize::MAX - 1))
            .or(self.is_label().then_some(usize::MAX))
    }

    /// Such as `sensor_id` or `Node Number`. It may as well say which track or cluster a row belongs to.
    pub fn suggests_ids(&self) -> bool {
        let ends_so = ["id", "idx", "index", "no", "nr", "num", "number"]
            .map(Some)
            .contains(&self.words().last().map(String::as_str));
        (ends_so || self.name.ends_with("Id") || self.name.ends_with("ID") || self.is_called("point pid uid"))
            && !self.is_time()
    }

    /// The words of the name, in lower case.
    pub fn words(&self) -> Vec<String> {
        self.name
            .split(|letter: char| !letter.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .map(str::to_lowercase)
            .collect()
    }

    /// Labels serve as ids if they differ.
    pub fn is_label(&self) -> bool {
        self.is_text && self.is_called("name label")
    }

    pub fn is_time(&self) -> bool {
        const STEMS: &str = "t frame step iteration iter tick epoch sec second minute hour day year date";
        const ENDS: &str = " s ms us ns sec seconds id idx index no nr num number";
        let key = key(&self.name);
        let is_stem = |stem| ENDS.split(' ').any(|end| key.strip_prefix(stem) == Some(end));
        key.starts_with("time") || key.ends_with("time") || STEMS.split(' ').any(is_stem)
    }
}

/// A name without its letter case, its separators and a unit in brackets.
pub fn key(name: &str) -> String {
    name.split(['(', '[']).next().unwrap_or_default().replace([' ', '_', '-', '.'], "").to_lowercase()
}
