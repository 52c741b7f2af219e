//! The types of the original signatures, and the functions between them and GL's.

use std::ffi::{c_uint, c_void};

use clgl_helpers::format::{Element, HALF_FLOAT_OES, name};
use clgl_helpers::{Error, Format, Layout, Result};
use gl::types::GLenum;

use crate::Flavour;

/// The CTS's `enum ExplicitTypes`. A plain integer, since C may pass any.
pub type ExplicitType = c_uint;

/// The host's generator.
pub type MTdata = *mut c_void;

const K_FLOAT: ExplicitType = 13;

/// The types that the helpers generate: `kChar`, `kUChar`, `kShort`, `kUShort`, `kInt`, `kUInt`, `kFloat`, `kHalf`.
const EXPLICIT: [(ExplicitType, Element); 8] = [
    (1, Element::I8),
    (2, Element::U8),
    (4, Element::I16),
    (5, Element::U16),
    (7, Element::I32),
    (8, Element::U32),
    (K_FLOAT, Element::F32),
    (14, Element::F16),
];

/// `kUnsignedChar`, `kUnsignedShort` and `kUnsignedInt`, each one more than the type that it equals.
const SYNONYMS: [ExplicitType; 3] = [3, 6, 9];

fn known(ty: ExplicitType) -> Option<Element> {
    EXPLICIT.iter().find(|row| row.0 == ty).map(|row| row.1)
}

/// The element of an `ExplicitType`. Most GLES functions take no synonyms.
pub fn element(ty: ExplicitType, with_synonyms: bool) -> Result<Element> {
    known(ty - ExplicitType::from(with_synonyms && SYNONYMS.contains(&ty))).ok_or_else(|| {
        Error::invalid(format!(
            "the ExplicitType {ty} is not one of kChar, kUChar, kShort, kUShort, kInt, kUInt, kFloat and kHalf"
        ))
    })
}

impl Flavour {
    /// What this flavour calls `GL_HALF_FLOAT_ARB`.
    pub(crate) fn half_type(self) -> GLenum {
        if self == Self::Gles2 { HALF_FLOAT_OES } else { gl::HALF_FLOAT }
    }

    fn gl_type(self, element: Element) -> GLenum {
        if element == Element::F16 { self.half_type() } else { element.gl_type() }
    }

    /// `GetGLTypeForExplicitType`.
    pub fn gl_type_for(self, ty: ExplicitType) -> GLenum {
        known(ty).map_or(gl::INT, |element| self.gl_type(element))
    }

    /// `GetExplicitTypeForGLType`.
    pub fn explicit_type_for(self, ty: GLenum) -> ExplicitType {
        EXPLICIT.iter().find(|row| self.gl_type(row.1) == ty).map_or(K_FLOAT, |row| row.0)
    }

    /// `GetGLTypeSize`.
    pub fn type_size(self, ty: GLenum) -> Result<usize> {
        let packed = match ty {
            _ if self != Self::Desktop => None,
            // The suites treat this one as four bytes.
            gl::UNSIGNED_INT_8_8_8_8_REV => Some(1),
            gl::UNSIGNED_INT_10_10_10_2
            | gl::UNSIGNED_INT_2_10_10_10_REV
            | gl::UNSIGNED_INT_24_8
            | gl::FLOAT_32_UNSIGNED_INT_24_8_REV => Layout::new(gl::RGBA, ty).texel_bytes(),
            _ => None,
        };
        let plain = Element::ALL.into_iter().find(|&element| self.gl_type(element) == ty);
        plain
            .map(Element::bytes)
            .or(packed)
            .ok_or_else(|| Error::invalid(format!("Unknown type {}", name(ty))))
    }

    /// `GetGLFormat`.
    pub fn transfer_format(self, internal: GLenum) -> GLenum {
        let is_integer =
            Format::find(internal).is_some_and(|format| format.layout.format == gl::RGBA_INTEGER);
        if self == Self::Desktop && is_integer { gl::RGBA_INTEGER } else { gl::RGBA }
    }
}
