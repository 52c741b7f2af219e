# clgl_add_rust_tests seals a user's archive as ours are sealed.
install(FILES cmake/Seal.cmake DESTINATION lib/cmake/CLGLHelpers)
