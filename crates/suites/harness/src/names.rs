//! The names of OpenCL's constants.

use std::ffi::c_char;
use std::ptr::null;

use clgl_core::sys::cl::{CL_DEPTH_STENCIL, CL_UNORM_INT24};
use clgl_helpers::opencl::error_name;
use clgl_suites::ffi::lasting;

use opencl_sys::*;

const UNKNOWN: &str = "(unknown)";

/// The name of `value` among the constants, or what the constant's group maps it to.
macro_rules! lookup {
    ($value:expr; $($($name:ident)+ => $with:expr,)+) => {
        match $value {
            $($(self::$name => Some((stringify!($name), $with)),)+)+
            _ => None,
        }
    };
    ($value:expr; $($name:ident)+) => {
        lookup!($value; $($name)+ => (),).map(|(name, ())| name)
    };
}

pub struct ChannelOrder {
    name: &'static str,
    pub channels: usize,
}

pub fn channel_order(order: cl_channel_order) -> Option<ChannelOrder> {
    let (name, channels) = lookup! { order;
        CL_R CL_A CL_Rx CL_INTENSITY CL_LUMINANCE CL_DEPTH CL_DEPTH_STENCIL => 1,
        CL_RG CL_RA CL_RGx => 2,
        CL_RGB CL_sRGB => 3,
        CL_RGBA CL_ARGB CL_BGRA CL_ABGR CL_sRGBA CL_sBGRA CL_RGBx CL_sRGBx => 4,
    }?;
    Some(ChannelOrder { name, channels })
}

pub struct ChannelType {
    name: &'static str,
    pub bytes: usize,
    /// Whether `bytes` holds all channels.
    pub packed: bool,
}

pub fn channel_type(kind: cl_channel_type) -> Option<ChannelType> {
    let (name, (bytes, packed)) = lookup! { kind;
        CL_SNORM_INT8 CL_UNORM_INT8 CL_SIGNED_INT8 CL_UNSIGNED_INT8 => (1, false),
        CL_SNORM_INT16 CL_UNORM_INT16 CL_SIGNED_INT16 CL_UNSIGNED_INT16 CL_HALF_FLOAT => (2, false),
        CL_UNSIGNED_INT10X6_EXT CL_UNSIGNED_INT12X4_EXT CL_UNSIGNED_INT14X2_EXT
        CL_UNORM_INT10X6_EXT CL_UNORM_INT12X4_EXT CL_UNORM_INT14X2_EXT => (2, false),
        CL_SIGNED_INT32 CL_UNSIGNED_INT32 CL_FLOAT => (4, false),
        CL_UNORM_SHORT_565 CL_UNORM_SHORT_555
        CL_UNSIGNED_INT_RAW10_EXT CL_UNSIGNED_INT_RAW12_EXT => (2, true),
        CL_UNORM_INT_101010 CL_UNORM_INT_101010_2 CL_UNORM_INT_2_101010_EXT
        CL_UNORM_INT24 => (4, true),
    }?;
    Some(ChannelType { name, bytes, packed })
}

/// The name of a value. Tests print it unchecked, so it is never null.
fn to_c(name: Option<&'static str>) -> *const c_char {
    lasting(name.unwrap_or(UNKNOWN))
}

#[unsafe(export_name = "IGetErrorString")]
extern "C" fn status_name(status: cl_int) -> *const c_char {
    to_c(error_name(status))
}

/// Null for an unknown order, which tests use as a check.
#[unsafe(export_name = "GetChannelOrderName")]
extern "C" fn order_name(order: cl_channel_order) -> *const c_char {
    channel_order(order).map_or(null(), |order| lasting(order.name))
}

/// Null for an unknown type, which tests use as a check.
#[unsafe(export_name = "GetChannelTypeName")]
extern "C" fn type_name(kind: cl_channel_type) -> *const c_char {
    channel_type(kind).map_or(null(), |kind| lasting(kind.name))
}

#[unsafe(no_mangle)]
extern "C" fn get_channel_order_channel_count(order: cl_channel_order) -> u32 {
    channel_order(order).map_or(0, |order| order.channels as u32)
}

#[unsafe(no_mangle)]
extern "C" fn get_channel_data_type_size(kind: cl_channel_type) -> u32 {
    channel_type(kind).map_or(0, |kind| kind.bytes as u32)
}

#[unsafe(export_name = "GetAddressModeName")]
extern "C" fn address_mode_name(mode: cl_addressing_mode) -> *const c_char {
    to_c(lookup! { mode;
        CL_ADDRESS_NONE CL_ADDRESS_CLAMP_TO_EDGE CL_ADDRESS_CLAMP CL_ADDRESS_REPEAT
        CL_ADDRESS_MIRRORED_REPEAT
    })
}

#[unsafe(export_name = "GetQueuePropertyName")]
extern "C" fn queue_property_name(property: cl_command_queue_properties) -> *const c_char {
    to_c(lookup! { property;
        CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE CL_QUEUE_PROFILING_ENABLE CL_QUEUE_ON_DEVICE
        CL_QUEUE_ON_DEVICE_DEFAULT
    })
}

#[unsafe(export_name = "GetDeviceTypeName")]
extern "C" fn device_type_name(kind: cl_device_type) -> *const c_char {
    to_c(lookup! { kind;
        CL_DEVICE_TYPE_DEFAULT CL_DEVICE_TYPE_CPU CL_DEVICE_TYPE_GPU CL_DEVICE_TYPE_ACCELERATOR
        CL_DEVICE_TYPE_CUSTOM CL_DEVICE_TYPE_ALL
    })
}

#[unsafe(export_name = "GetImageTypeName")]
extern "C" fn image_type_name(kind: cl_mem_object_type) -> *const c_char {
    to_c(lookup! { kind;
        CL_MEM_OBJECT_IMAGE1D CL_MEM_OBJECT_IMAGE1D_ARRAY CL_MEM_OBJECT_IMAGE1D_BUFFER
        CL_MEM_OBJECT_IMAGE2D CL_MEM_OBJECT_IMAGE2D_ARRAY CL_MEM_OBJECT_IMAGE3D
    })
}

#[unsafe(no_mangle)]
extern "C" fn convert_image_type_to_string(kind: cl_mem_object_type) -> *const c_char {
    let found = lookup! { kind;
        CL_MEM_OBJECT_IMAGE1D => "1D",
        CL_MEM_OBJECT_IMAGE1D_ARRAY => "1D array",
        CL_MEM_OBJECT_IMAGE1D_BUFFER => "1D image buffer",
        CL_MEM_OBJECT_IMAGE2D => "2D",
        CL_MEM_OBJECT_IMAGE2D_ARRAY => "2D array",
        CL_MEM_OBJECT_IMAGE3D => "3D",
    };
    to_c(found.map(|(_, words)| words))
}
