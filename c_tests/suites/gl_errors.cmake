program(gl_errors_fake gl_errors gl_errors.cpp)
target_compile_definitions(gl_errors_fake PRIVATE FAKE)
set_target_properties(gl_errors_fake PROPERTIES ENABLE_EXPORTS ON)
expect(gl_errors.are_joined_bounded_and_named 0
    [=[^several: 13 '\[GL_INVALID_ENUM\]: [^,]+,\[UNKNOWN_GL_ERROR\],\[GL_OUT_OF_MEMORY\]: [^,]+'$]=]
    [=[^lost: 13 '\[GL_CONTEXT_LOST\]: [^,]+'$]=]
    [=[^12287: 2 'EGL error: 12287'\n12288: 0 ''\n(\d+: 13 '\[EGL_\w+\]: .+'\n){14}12303: 2 'EGL error: 12303'$]=]
    [=[^12297: 13 '\[EGL_BAD_MATCH\]]=] [=[^12302: 13 '\[EGL_CONTEXT_LOST\]]=]
    RUN ${gl_errors_fake})

program(gl_errors_real gl_errors gl_errors.cpp)
target_link_libraries(gl_errors_real PRIVATE CLGLHelpers::headless EGL GLESv2)
expect(gl_errors.come_from_the_driver 0 "^return: 10 'first'$"
    [=[^gl: 13 '\[GL_INVALID_ENUM\]: .+'\ngl again: 0 ''$]=] [=[^egl: 13 '\[EGL_BAD_DISPLAY\]: .+'\negl again: 0 ''$]=]
    RUN ${gl_errors_real})

if(EXISTS "${CLGL_REFERENCE_DIR}/gl_call.h")
    target_compile_definitions(gl_errors_real PRIVATE WITH_REFERENCE)
    target_include_directories(gl_errors_real SYSTEM PRIVATE "${CLGL_REFERENCE_DIR}")
    expect(gl_errors.reference_header_works 0 [=[^call: 0 ''\nis shader: 1$]=]
        [=[^bad call: 13 '\[GL_INVALID_VALUE\]: .+: glLineWidth in .*gl_errors.cpp:\d+'$]=]
        [=[^bad egl call: 13 '\[EGL_BAD_PARAMETER\]: .+: eglBindAPI in ]=] RUN ${gl_errors_real})
else()
    skip_without_reference(gl_errors.reference_header_works gl_call.h)
endif()
