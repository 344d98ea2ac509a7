//! CREATE and DROP DATABASE.

use std::rc::Rc;

use crate::bail;
use crate::database::execution::Execution;
use crate::error::{Error, Result};
use crate::sql::ast;

impl Execution {
    pub fn create_database(&mut self, create: &ast::CreateDatabase) -> Result<()> {
        let name = create.name.as_str();
        if self.database.check_database(name).is_ok() {
            return if create.if_not_exists {
                Ok(())
            } else {
                bail!(DatabaseAlreadyExists, "The database {name} already exists")
            };
        }
        if let Some(engine) = &create.engine
            && !matches!(engine.name.as_str(), "Atomic" | "Ordinary" | "Memory" | "Replicated" | "Shared")
        {
            return Err(Error::unsupported(format_args!("the database engine {}", engine.name)).at(engine.span));
        }
        Rc::make_mut(&mut self.database.databases).insert(name.into(), create.comment.clone());
        Ok(())
    }

    pub fn drop_database(&mut self, name: &str, if_exists: bool) -> Result<()> {
        if !if_exists {
            self.database.check_database(name)?;
        }
        if name == "system" {
            return Err(Error::unsupported("dropping the system database"));
        }
        Rc::make_mut(&mut self.database.databases).remove(name);
        for tables in [&mut self.database.tables, &mut self.database.detached] {
            Rc::make_mut(tables).retain(|id, _| &*id.database != name);
        }
        Ok(())
    }
}
