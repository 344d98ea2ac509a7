//! `SETTINGS` clauses.

use std::rc::Rc;

use super::evaluate_constant;
use crate::error::{At, Result};
use crate::functions::cast_value;
use crate::runtime::Environment;
use crate::sql::ast;
use crate::types::DataType;
use crate::types::time::Zone;

pub fn with_settings(environment: &Environment, settings: &[ast::Setting]) -> Result<Environment> {
    let mut changed = environment.clone();
    for setting in settings {
        let text = setting_text(setting)?;
        Rc::make_mut(&mut changed.settings).set(&setting.name, &text).at(setting.span)?;
        if setting.name == "session_timezone" && !changed.settings.session_timezone.is_empty() {
            Zone::named(&text).at(setting.span)?;
        }
    }
    Ok(changed)
}

/// The value of a setting, without quotes.
pub fn setting_text(setting: &ast::Setting) -> Result<String> {
    if let Some(text) = setting.value.as_name().or_else(|| setting.value.as_str().map(str::to_owned)) {
        return Ok(text);
    }
    let environment = Environment::default();
    let (data_type, value) = evaluate_constant(&setting.value, &environment)?;
    let text = cast_value(&value, &data_type, &DataType::String, &environment).at(setting.span)?;
    Ok(String::from_utf8_lossy(text.as_bytes().unwrap_or_default()).into_owned())
}
