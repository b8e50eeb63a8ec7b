//! What the operator allows one plugin.

use fragbox_abi::plugin::meaning;
use fragbox_sandbox::Limits;

use super::PluginError;

/// A plugin's rights and budgets. By default it has no right, unless it ships with fragbox.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Terms {
    granted: Vec<String>,
    /// Of those that it would have by shipping.
    revoked: Vec<String>,
    pub limits: Limits,
}

impl Default for Terms {
    fn default() -> Self {
        Self { granted: Vec::new(), revoked: Vec::new(), limits: Limits::PLUGIN }
    }
}

fn checked(right: &str) -> Result<String, PluginError> {
    let right = right.to_ascii_lowercase();
    if meaning(&right).is_none() {
        return Err(PluginError::NoSuchRight(right));
    }
    Ok(right)
}

impl Terms {
    pub fn grant(&mut self, right: &str) -> Result<(), PluginError> {
        let right = checked(right)?;
        self.revoked.retain(|other| *other != right);
        if !self.granted.contains(&right) {
            self.granted.push(right);
        }
        Ok(())
    }

    pub fn revoke(&mut self, right: &str) -> Result<(), PluginError> {
        let right = checked(right)?;
        self.granted.retain(|other| *other != right);
        if !self.revoked.contains(&right) {
            self.revoked.push(right);
        }
        Ok(())
    }

    pub fn granted(&self) -> &[String] {
        &self.granted
    }

    pub fn revoked(&self) -> &[String] {
        &self.revoked
    }

    /// All that a plugin has, if it has the `usual` ones without a grant.
    pub(super) fn rights(&self, usual: &[String]) -> Vec<String> {
        let usual = usual.iter().map(|right| right.to_ascii_lowercase());
        let usual = usual.filter(|right| !self.revoked.contains(right) && !self.granted.contains(right));
        usual.chain(self.granted.iter().cloned()).collect()
    }
}
