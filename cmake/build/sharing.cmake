clgl_rust_file(lib libclgl_sharing.so)
