clgl_rust_file(bin clgl)
