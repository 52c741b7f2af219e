clgl_rust_library(clgl_compare SHARED STATIC)
