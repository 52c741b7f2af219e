//! The rules that the checks test: a section of the OpenCL API Specification, and what it asks.

use std::fmt;

#[derive(Clone, Copy)]
pub struct Rule {
    section: &'static str,
    demand: &'static str,
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} (\"{}\")", self.demand, self.section)
    }
}

macro_rules! rules {
    ($($section:literal { $($name:ident = $demand:literal;)* })*) => {
        $($(pub const $name: Rule = Rule { section: $section, demand: $demand };)*)*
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
        BUFFER_AS_IMAGE = "a shared buffer can be the store of a 1D image";
        BUFFER_ERRORS = "clCreateFromGLBuffer gives each bad argument its error code";
    }
    "Image Formats for OpenGL Texture and Renderbuffer Sharing" {
        FORMAT = "a GL format of the table is shared in its OpenCL format, with the same texels";
        OTHER_FORMAT = "another format is refused, or keeps every channel and bit";
    }
    "Creating Image Objects From OpenGL Textures and Renderbuffers" {
        IMAGE = "a shared image has the size and the texels of the GL image";
        LEVEL = "a shared image is the one level and face that was named";
        BINDINGS = "sharing goes by the name that it is given, and binds nothing in GL";
        TEXTURE_ERRORS = "clCreateFromGLTexture gives each bad argument its error code";
        RENDERBUFFER_ERRORS = "clCreateFromGLRenderbuffer gives each bad argument its error code";
    }
    "Restrictions on Depth/Stencil Images" {
        DEPTH_STENCIL = "kernels read the depth of a depth-stencil image, and host commands refuse it";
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
    }
    "Linking Event Objects to OpenGL Fence Sync Objects" {
        FENCE = "an event from a GL fence completes with it, and keeps it";
        FENCE_ERRORS = "an event needs a fence of the share group, and only an acquire may wait for it";
    }
    "Lifetime of Shared OpenCL/OpenGL Memory Objects" {
        LIFETIME = "a shared object is valid while it is retained and its GL object exists";
        DELETED = "use of an object that GL has deleted may fail, but must not end the program";
    }
}
