//! The fonts that a request asks for.

use super::fonts::Fonts;
use crate::figure::latex::check_maths;
use crate::figure::markup;
use crate::request::Look;
use crate::request::error::{Result, refuse};

impl Fonts {
    /// Also refuses maths in the user's texts that cannot be set.
    pub fn for_look(look: &Look) -> Result<Self> {
        for (field, text) in look.texts() {
            if let Err(why) = check_maths(&markup::typed(text)) {
                refuse!(field, "{field}, {why}; write \\$ for a dollar sign");
            }
        }
        Self::open(look.family, look.font.as_deref())
    }
}
