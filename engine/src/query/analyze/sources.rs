//! The columns that `FROM` offers, and the names by which they are found and shown.

use crate::bail;
use crate::error::Result;
use crate::expr::{Expr, find_column};
use crate::runtime::Environment;

pub type Named = (String, Expr);

#[derive(Clone, Default)]
pub struct Sources {
    pub tables: Vec<Source>,
    /// The merged columns of `USING`, and the elements that `ARRAY JOIN` names. They hide the columns of tables.
    pub shared: Vec<Named>,
    /// The columns in the order of `*`: a name, and the table that has it unless it is shared.
    pub listed: Vec<(String, Option<usize>, Visibility)>,
    /// Columns that an inner join has made equal, so that a name for both is not ambiguous.
    pub equal: Vec<Expr>,
    /// The columns that `ARRAY JOIN` made, which are shown as they were written.
    pub elements: Vec<Expr>,
}

#[derive(Clone)]
pub struct Source {
    pub alias: Option<String>,
    /// The database and name of a table, the name of a `WITH` query, or nothing.
    pub path: Vec<String>,
    pub columns: Vec<Named>,
    /// One for each column.
    pub visibility: Vec<Visibility>,
    /// The `ALIAS` columns that are constants: the position and value of each.
    pub constants: Vec<(usize, Expr)>,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Visibility {
    ByName,
    /// Also matched by `COLUMNS('…')`.
    ByPattern,
    /// Also included in `*`.
    Always,
}

impl Source {
    pub fn anonymous(columns: Vec<Named>) -> Self {
        let visibility = vec![Visibility::Always; columns.len()];
        Self { alias: None, path: Vec::new(), columns, visibility, constants: Vec::new() }
    }

    pub fn first_column(&self) -> Option<usize> {
        self.columns.first().and_then(|column| column.1.as_input())
    }

    pub fn has_qualifier(&self, qualifier: &[String]) -> bool {
        !qualifier.is_empty() && (qualifier == self.alias.as_slice() || self.path.ends_with(qualifier))
    }

    pub fn column(&self, name: &str) -> Option<&Expr> {
        self.columns.iter().find(|column| column.0 == name).map(|column| &column.1)
    }

    /// Its entries in [`Sources::listed`], as table number `position`.
    pub fn listed(&self, position: usize) -> Vec<(String, Option<usize>, Visibility)> {
        self.columns
            .iter()
            .zip(&self.visibility)
            .map(|(column, visibility)| (column.0.clone(), Some(position), *visibility))
            .collect()
    }

    /// Whether a name could be taken for one of this table's.
    fn claims(&self, parts: &[String]) -> bool {
        let is_own = |name: &str| self.columns.iter().any(|column| column.0 == name);
        is_own(&parts.join("."))
            || is_own(&parts[0])
            || (1..parts.len()).any(|length| self.has_qualifier(&parts[..length]))
    }

    /// The column that `parts` names, and how many of them are qualifiers.
    fn find(&self, parts: &[String], environment: &Environment) -> Result<Option<(Expr, usize)>> {
        for qualifiers in (0..parts.len()).filter(|&length| length == 0 || self.has_qualifier(&parts[..length])) {
            if let Some(found) = find_column(&self.columns, &parts[qualifiers..], environment)? {
                return Ok(Some((found, qualifiers)));
            }
        }
        Ok(None)
    }
}

impl Sources {
    pub fn add(&mut self, table: Source) {
        self.listed.extend(table.listed(self.tables.len()));
        self.tables.push(table);
    }

    pub fn find(&self, parts: &[String], environment: &Environment) -> Result<Option<Expr>> {
        if let Some(shared) = find_column(&self.shared, parts, environment)? {
            return Ok(Some(shared));
        }
        let mut found: Option<Expr> = None;
        for table in &self.tables {
            match (table.find(parts, environment)?, &found) {
                (None, _) => {}
                (Some((column, _)), None) if self.tables.len() <= 2 => return Ok(Some(column)),
                (Some((column, _)), None) => found = Some(column),
                (Some((column, _)), Some(first)) if self.equal.contains(first) && self.equal.contains(&column) => {}
                _ => bail!(
                    AmbiguousIdentifier,
                    "Several of the joined tables have {}: say which is meant",
                    parts.join(".")
                ),
            }
        }
        Ok(found)
    }

    pub fn all_columns(&self) -> impl Iterator<Item = &Named> {
        self.shared.iter().chain(self.tables.iter().flat_map(|table| &table.columns))
    }

    /// `t.k` is shown as `k`, unless that name means something else.
    pub fn shown_name(&self, parts: &[String], is_alias: &dyn Fn(&str) -> bool, environment: &Environment) -> String {
        let found = self.tables.iter().enumerate().find_map(|(table, source)| {
            source
                .find(parts, environment)
                .ok()
                .flatten()
                .filter(|found| !self.elements.contains(&found.0))
                .map(|(_, qualifiers)| (table, qualifiers))
        });
        let (table, qualifiers) = found.unwrap_or_default();
        let dropped =
            (1..=qualifiers).take_while(|&dropped| !self.is_taken(&parts[dropped..], table, is_alias)).count();
        parts[dropped..].join(".")
    }

    /// The name under which `*` shows a column of `table`.
    pub fn listed_name(&self, name: &str, table: usize, is_alias: &dyn Fn(&str) -> bool) -> String {
        let source = &self.tables[table];
        let mut parts: Vec<String> = name.split('.').map(str::to_owned).collect();
        for qualifier in if source.alias.is_some() { source.alias.as_slice() } else { &source.path }.iter().rev() {
            if !self.is_taken(&parts, table, is_alias) {
                break;
            }
            parts.insert(0, qualifier.clone());
        }
        parts.join(".")
    }

    fn is_taken(&self, parts: &[String], table: usize, is_alias: &dyn Fn(&str) -> bool) -> bool {
        let is_claimed = |(other, source): (usize, &Source)| other != table && source.claims(parts);
        // Of two tables, a bare name means the left one, except after `RIGHT JOIN … USING`.
        let is_right_column = |shared: &Named| {
            shared.0 == parts[0] && self.tables.last().and_then(|right| right.column(&shared.0)) == Some(&shared.1)
        };
        let yields_names = table > 0 || self.tables.len() > 2 || self.shared.iter().any(is_right_column);
        is_alias(&parts[0]) || yields_names && self.tables.iter().enumerate().any(is_claimed)
    }
}
