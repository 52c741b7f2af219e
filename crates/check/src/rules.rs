//! The rules that the checks test: a section of the OpenCL API Specification, and what it asks.

use std::fmt;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Rule {
    /// A short name, for the family of its checks.
    pub name: &'static str,
    section: &'static str,
    demand: &'static str,
    /// Otherwise programs rely on it, though its section stops short of it.
    pub is_promised: bool,
}

impl Rule {
    /// The rule that asks the same of EGL images, if one does.
    pub fn for_egl_images(self) -> Option<Self> {
        match self {
            FORMAT | IMAGE | LEVEL | SAMPLER => Some(EGL_IMAGE),
            HAND_OVER | ALL_QUEUES => Some(EGL_HAND_OVER),
            ORDER | EVENTS => Some(EGL_ORDER),
            HAND_OVER_ERRORS => Some(EGL_HAND_OVER_ERRORS),
            _ => None,
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let source = if self.is_promised { "" } else { "not promised by " };
        write!(f, "{} ({source}\"{}\")", self.demand, self.section)
    }
}

/// `NAME = "..."` is a demand of the section, and `NAME ~ "..."` is not promised there.
macro_rules! rules {
    (@promised =) => { true };
    (@promised ~) => { false };
    ($($section:literal { $($name:ident $force:tt $demand:literal;)* })*) => {
        $($(pub const $name: Rule = Rule {
            name: stringify!($name),
            section: $section,
            demand: $demand,
            is_promised: rules!(@promised $force),
        };)*)*
    };
}

rules! {
    "Contexts" {
        CONTEXT = "a context shares with the GL context that its properties name, current or not";
        CONTEXT_ERRORS = "properties that name no single valid GL context get their error code";
    }
    "cl_khr_gl_sharing" {
        FUNCTIONS = "a device that lists an extension has its functions, and the extensions that it needs";
    }
    "Querying Devices That Support Sharing With OpenGL" {
        DEVICES = "clGetGLContextInfoKHR lists the devices that can share with a GL context";
        DEVICES_ERRORS = "clGetGLContextInfoKHR gives each bad argument its error code";
    }
    "Creating Buffer Objects From OpenGL Buffer Objects" {
        BUFFER = "a shared buffer is the whole data store of the GL buffer";
        BUFFER_STORAGE ~ "a buffer from glBufferStorage is shared like one from glBufferData";
        BUFFER_AS_IMAGE = "a shared buffer can be the store of a 1D image";
        BUFFER_ERRORS = "clCreateFromGLBuffer gives each bad argument its error code";
    }
    "Image Formats for OpenGL Texture and Renderbuffer Sharing" {
        FORMAT = "a GL format of the table is shared in its OpenCL format, with the same texels";
        MAPPING = "each format of the table that GL has made can be shared";
        FLOAT_RGBA ~ "unsized GL_RGBA that GLES made from floats is shared as floats";
        OTHER_FORMAT = "another format is refused, or keeps every channel and bit";
    }
    "Creating Image Objects From OpenGL Textures and Renderbuffers" {
        IMAGE = "a shared image has the size and the texels of the GL image";
        LEVEL = "a shared image is the one level and face that was named";
        SAMPLER = "a kernel reads the same texels through a sampler";
        BINDINGS = "sharing goes by the name that it is given, whatever is bound in GL";
        TEXTURE_ERRORS = "clCreateFromGLTexture gives each bad argument its error code";
        RENDERBUFFER_ERRORS = "clCreateFromGLRenderbuffer gives each bad argument its error code";
    }
    "Restrictions on Depth/Stencil Images" {
        DEPTH_STENCIL = "kernels read the depth of a depth-stencil image, and host commands refuse it";
        PLAIN_DEPTH_STENCIL = "only clCreateFromGLTexture makes a depth-stencil image";
    }
    "Setting Kernel Arguments" {
        MULTISAMPLE_ARGUMENT = "a multisample parameter takes only an image of its own type";
    }
    "Restrictions on Multi-Sample Images" {
        MULTISAMPLE = "kernels read each sample of a multisample image, and host commands refuse it";
    }
    "Querying OpenGL Object Information From an OpenCL Memory Object" {
        QUERIES = "queries give back the GL object, target and level, and the image's own properties";
        QUERY_ERRORS = "the queries give each bad argument its error code";
    }
    "Acquiring, Releasing, and Synchronizing Access to Shared OpenCL/OpenGL Memory Objects" {
        HAND_OVER = "OpenCL sees GL's data after each acquire, and GL sees OpenCL's after each release";
        ORDER = "acquire and release are commands: they wait for their wait list and their queue";
        EVENTS = "acquire and release return events like those of any command";
        ALL_QUEUES = "an acquired object may be used by every queue of the context";
        THREADS = "any thread may acquire and release, whichever GL context it has";
        HAND_OVER_ERRORS = "acquire and release give each bad argument its error code";
        IMPLICIT = "with cl_khr_gl_event, the thread that has GL current need not finish either API";
        SHARED_TWICE ~ "two memory objects of one GL object see each other's data";
    }
    "Synchronization With OpenGL" {
        IMPLICIT_ACQUIRE = "an acquire waits for the GL context that is current on its thread";
    }
    "Linking Event Objects to OpenGL Fence Sync Objects" {
        FENCE = "an event from a GL fence completes with it, and keeps it";
        FENCE_ERRORS = "an event needs a fence of the share group, and only an acquire may wait for it";
    }
    "Lifetime of Shared OpenCL/OpenGL Memory Objects" {
        LIFETIME = "a shared object is valid while it is retained and its GL object exists";
        DELETED = "use of an object that GL has deleted may fail, but must not end the program";
    }
    "Creating Image Objects From EGL Images" {
        EGL_IMAGE = "an image from an EGL image is 2D, and has its size and its texels";
        EGL_FUNCTIONS = "a device that lists an EGL extension has its functions";
        EGL_IMAGE_ERRORS = "clCreateFromEGLImageKHR gives each bad argument its error code";
    }
    "Lifetime of Shared EGLImage Objects" {
        EGL_SIBLING = "an image stays valid while it is retained, without its source and its EGL image";
    }
    "Sharing Memory Objects Created From EGL Resources Between EGL and OpenCL Contexts" {
        EGL_HAND_OVER = "OpenCL sees GL's data after each acquire, and GL sees OpenCL's after each release";
        EGL_ORDER = "acquire and release are commands, with a wait list and an event";
        EGL_HAND_OVER_ERRORS = "acquire and release give each bad argument its error code";
        EGL_NOT_ACQUIRED ~ "a command on an image that is not acquired runs, or fails with the code for that";
    }
    "Linking Event Objects to EGL Fence Sync Objects" {
        EGL_FENCE = "an event from an EGL fence completes with it, and keeps it";
        EGL_FENCE_ERRORS = "an event needs a fence of the display, and only an acquire or a release may wait for it";
    }
}
